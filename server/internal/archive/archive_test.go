package archive

import (
	"bytes"
	"testing"

	"github.com/hindsight/hindsight/sim"
)

func TestRowsKeepTheirSpanAsTheyWiden(t *testing.T) {
	const span, every = 20, 2

	rows := NewRows[sim.Tick](span, every)
	for now := sim.Tick(every); now < 190; now += every {
		rows.Put(now, sim.SetOf(sim.BodyID(now)))[now] = now
		for tick := max(now-span, 1); tick <= now; tick++ {
			values, ids, kept := rows.Get(tick)
			if kept != (tick%every == 0) || kept && (ids != sim.SetOf(sim.BodyID(tick)) || values[tick] != tick) {
				t.Fatalf("at %d, the row of %d is %v", now, tick, values)
			}
		}
		if _, _, kept := rows.Get(now - 2*span); kept {
			t.Fatalf("at %d it keeps twice its span", now)
		}
	}
}

func TestALogKeepsTheLatestEventsWhole(t *testing.T) {
	const events, size = 8, 100

	eventOf := func(n int) []byte { return bytes.Repeat([]byte{byte(n)}, 1+n*7%30) }
	log := NewLog[int](events, size)
	for n := range 500 {
		log.Add(n, eventOf(n))
		for i := range log.Len() {
			note, event := log.At(i)
			if want := n + 1 - log.Len() + i; *note != want || !bytes.Equal(event, eventOf(want)) {
				t.Fatalf("after %d, event %d is %d: %v", n, i, *note, event)
			}
		}
		if log.Len() < min(n+1, 2) || log.Len() > events || n == 0 && log.NearlyFull() {
			t.Fatalf("after %d it has %d", n, log.Len())
		}
	}
	for range events {
		log.Add(0, []byte{1})
	}
	if !log.NearlyFull() {
		t.Error("a full log is not nearly full")
	}
}
