package room

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// update takes in a player's datagram.
func (r *Room) update(p *player, u *wire.Upd) {
	if u.Ack > r.now {
		p.conn.refuse(BadAck)
	} else if u.Ack > p.acked {
		p.acked, p.ackedBefore = u.Ack, p.acked
	}
	if first := p.tickOf(u.First, r.now); r.current(p.unit, u.Life, u.Round) && first > p.seqZeroTick() {
		for i := range u.Inputs {
			if why, refused := p.inputs.add(first+sim.Tick(i), &u.Inputs[i], p.viewer.Possible(u.Inputs[i].View), r.now); refused {
				p.conn.refuse(why)
			}
		}
	} else if len(u.Inputs) > 0 {
		p.conn.refuse(StaleInput)
	}
	for i := range u.Shots {
		r.requestShot(p, &u.Shots[i])
	}
}

// knownInputs returns how many inputs in a row, from one on, update would take for repeats.
func (c *Conn) knownInputs(life sim.Life, round sim.Round, seq message.Seq) int {
	r, p := c.room, c.player
	if p == nil || !r.current(p.unit, life, round) {
		return 0
	}
	first := p.tickOf(seq, r.now)
	if first <= max(p.born, r.now-inputMemory) || first < p.inputs.unbroken {
		return 0
	}
	return int(max(p.inputs.newest+1-first, 0))
}

// current reports whether a message is from a unit's present life and round.
func (r *Room) current(u *unit, life sim.Life, round sim.Round) bool {
	return life == r.world.Status(u.id).Life && round == r.round
}

// inputMemory is how long an input is kept after its tick, for the shots that
// arrive after it.
const inputMemory sim.Tick = 128

// inputQueue holds a player's inputs by the tick that each belongs to. A tick
// runs its own input or repeats the last, so nothing can be saved up and no
// pattern of packets moves a body faster.
type inputQueue struct {
	arrivals history.Ring[arrival]
	newest   sim.Tick // of any input in this life; 0 for none
	unbroken sim.Tick // every input from this one to the newest has arrived
	timeout  sim.Tick
	resumed  sim.Tick // the first tick after the last that were lost; earlier ones ran other inputs

	current wire.Input // what the running tick uses
	heard   sim.Tick   // the last tick that had an input of its own
	margin  sim.Tick   // the worst since it was last reported

	lateClick sim.Tick // the input of a press of the fire button that missed its tick; 0 for none
}

type arrival struct {
	wire.Input
	seen  history.View // its view, if that had been sent by then
	early sim.Tick     // ticks to spare; negative if it came too late
}

const noMargin sim.Tick = math.MaxInt64

func newInputQueue(timeout sim.Tick) inputQueue {
	return inputQueue{arrivals: history.NewRing[arrival](inputMemory + wire.MaxInputLead), timeout: timeout, margin: noMargin}
}

// reset forgets the inputs of a life that is over.
func (q *inputQueue) reset(neutral sim.Input) {
	q.arrivals.Clear()
	q.newest = 0
	q.margin = noMargin
	q.lateClick = 0
	q.current.Input = neutral
}

// add files the input for a tick. The first copy to arrive is final.
func (q *inputQueue) add(tick sim.Tick, in *wire.Input, seen history.View, now sim.Tick) (why Refusal, refused bool) {
	switch {
	case tick > now+wire.MaxInputLead:
		return EarlyInput, true
	case tick < q.resumed:
		return 0, false
	case tick <= now-inputMemory:
		return LateInput, true
	case q.arrivals.Get(tick) != nil:
		return 0, false
	case tick > q.newest+1:
		q.unbroken = tick
	}
	*q.arrivals.Put(tick) = arrival{*in, seen, tick - now - 1}
	q.newest = max(q.newest, tick)
	if tick > now {
		return 0, false
	}
	// Late movement is dropped, but the fire button still counts: a release stops
	// the gun, and a press is worth one shot.
	if tick > q.heard && !in.Buttons.Has(sim.Fire) {
		q.current.Buttons &^= sim.Fire
	} else if tick > q.heard && !q.current.Buttons.Has(sim.Fire) && q.lateClick == 0 {
		q.lateClick = tick
	}
	return LateInput, true
}

// writeOff drops the inputs of some lost ticks from one on, and moves up those behind them.
func (q *inputQueue) writeOff(from, lost sim.Tick) {
	for tick := from; tick <= q.newest; tick++ {
		later := q.arrivals.Get(tick + lost)
		if later == nil {
			q.arrivals.Delete(tick)
			continue
		}
		moved := *later
		moved.early = max(moved.early-lost, 0)
		*q.arrivals.Put(tick) = moved
	}
	if q.newest >= from {
		q.newest = max(q.newest-lost, from-1)
	}
	q.unbroken = max(q.unbroken-lost, from)
	q.resumed = from
	q.lateClick = 0
}

// run makes current the input for a tick. It returns the tick's own input, or
// nil if held state had to stand in for it.
func (q *inputQueue) run(tick sim.Tick) *arrival {
	if own := q.arrivals.Get(tick); own != nil {
		q.current = own.Input
		q.heard = tick
		q.margin = min(q.margin, own.early)
		return own
	}
	if q.newest != 0 && q.newest < tick {
		q.margin = min(q.margin, q.newest-tick)
	}
	q.current.Input = q.current.Held()
	if tick-q.heard >= q.timeout {
		q.current.Input = q.current.Neutral()
	}
	return nil
}

// counts reports whether a shot can belong to the input for a tick: it cannot
// if that input, or failing that a later one, has arrived with a lower count.
func (q *inputQueue) counts(shot weapons.ShotID, tick sim.Tick) bool {
	for ; tick <= q.newest; tick++ {
		if a := q.arrivals.Get(tick); a != nil {
			return !shot.After(a.Shots)
		}
	}
	return true
}

// countedBefore reports whether the last input to have arrived for a tick before
// this one had already counted a shot, which then cannot belong to this one.
func (q *inputQueue) countedBefore(shot weapons.ShotID, tick sim.Tick) bool {
	for earlier := tick - 1; earlier > tick-inputMemory; earlier-- {
		if a := q.arrivals.Get(earlier); a != nil {
			return !shot.After(a.Shots)
		}
	}
	return false
}

// sawAfter reports whether an input for a tick between two others has a later view than this one.
func (q *inputQueue) sawAfter(view history.View, after, before sim.Tick) bool {
	for tick := after + 1; tick < before; tick++ {
		if a := q.arrivals.Get(tick); a != nil && a.View.Time() > view.Time() {
			return true
		}
	}
	return false
}

// report returns wire.Self's Ahead and Margin, and starts a new margin.
func (q *inputQueue) report(now sim.Tick) (ahead, margin int8) {
	narrow := func(ticks sim.Tick, known bool) int8 {
		if !known {
			return wire.Unknown
		}
		return int8(min(max(ticks, wire.LongAgo), math.MaxInt8))
	}
	ahead = narrow(q.newest-now, q.newest != 0)
	margin = narrow(q.margin, q.margin != noMargin)
	q.margin = noMargin
	return ahead, margin
}
