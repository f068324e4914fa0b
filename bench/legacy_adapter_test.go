package bench

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

var updateAdapter = flag.Bool("update-adapter", false, "rewrite testdata/adapter.jsonl")

// adapterFrame is a line of the transcript: what a bot heard and sent in one frame.
// client/web/test/legacy.test.js plays the same lines through the real adapter.
type adapterFrame struct {
	At    float64           `json:"ms"`
	Heard []json.RawMessage `json:"heard,omitempty"`
	Sent  []map[string]any  `json:"sent,omitempty"`
}

func (f *adapterFrame) hear(format string, args ...any) {
	f.Heard = append(f.Heard, fmt.Appendf(nil, format, args...))
}

func (f *adapterFrame) Poll(deliver func(transport.Channel, []byte)) error {
	for _, payload := range f.Heard {
		deliver(transport.Event, payload)
	}
	return nil
}

// Send keeps all of a message but what the page itself works out, whose last bits depend on the processor.
func (f *adapterFrame) Send(_ transport.Channel, payload []byte) error {
	var fields map[string]any
	err := json.Unmarshal(payload, &fields)
	for _, own := range []string{"p", "q", "sp", "o", "d", "s", "dm", "sl", "part", "ts"} {
		delete(fields, own)
	}
	for key, value := range fields {
		if number, ok := value.(float64); ok {
			fields[key] = math.Round(number*1e6) / 1e6
		}
	}
	f.Sent = append(f.Sent, fields)
	return err
}

func TestLegacyBotsSendWhatTheAdapterDoes(t *testing.T) {
	air := load(t, "air", message.ServerJudge)
	cfg, err := housebot.LegacyConfig(&air)
	if err != nil {
		t.Fatal(err)
	}
	cfg.ID = "a"
	frame := &adapterFrame{}
	bot := legacybot.New(frame, cfg)
	frame.hear(`{"t":"team","team":0,"slot":0}`)
	frame.hear(`{"t":"roster","ns":2,"roster":[{"peerId":"a","team":0},{"peerId":"b","team":1}]}`)
	frame.hear(`{"t":"go"}`)
	frame.hear(`{"t":"round","rn":1}`)

	// Frames jitter and some are dropped. Syncs jitter, are lost in a run, and then take a slower route into a second round.
	chance := rand.New(rand.NewPCG(1, 1))
	var transcript bytes.Buffer
	tick := 3
	for i := range 210 {
		if i%41 == 40 {
			continue
		}
		now := time.Duration(i)*16680*time.Microsecond + time.Duration(chance.IntN(900))*time.Microsecond
		frame.At = float64(now) / float64(time.Millisecond)
		for ; tick+tick/100*2+chance.IntN(2) <= i; tick += 3 {
			if tick < 60 || tick > 72 {
				frame.hear(`{"t":"sync","seq":%d,"tick":%[1]d,"rn":%d,"lst":[{"id":"a","p":[0,280,900]},{"id":"b","p":[0,280,500],"al":true}]}`, tick, 1+tick/150)
			}
		}
		if err := bot.Frame(now, true); err != nil {
			t.Fatal(err)
		}
		if err := json.NewEncoder(&transcript).Encode(frame); err != nil {
			t.Fatal(err)
		}
		*frame = adapterFrame{}
	}

	const path = "testdata/adapter.jsonl"
	if *updateAdapter {
		if err := os.WriteFile(path, transcript.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(transcript.Bytes(), want) || bot.Report().Shots < 10 {
		t.Errorf("with %d shots, the bot no longer sends what %s has (%v): run with -update-adapter, and then the adapter's tests", bot.Report().Shots, path, err)
	}
}
