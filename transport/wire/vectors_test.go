package wire

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// vector is an entry of docs/vectors.json. Its bytes are a promise to other
// implementations, so nothing writes them again: a change is a new version.
type vector struct {
	Name, About, Message string
	Now                  sim.Tick // the receiver's tick
	Baseline, Prior      string   // the names of vectors
	Game                 string   // the name of the welcome that entities are read by
	Batch                string   // the name of the entities that a sync carries
	Value                json.RawMessage
	Hex                  []string // one for each datagram or event
}

type vectors []vector

func loadVectors(t testing.TB) (all vectors) {
	text, err := os.ReadFile("../../docs/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	decode(t, text, &all)
	return all
}

func decode(t testing.TB, text []byte, into any) {
	t.Helper()
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	if err := d.Decode(into); err != nil {
		t.Fatal(err)
	}
}

func (all vectors) named(t testing.TB, name string) vector {
	t.Helper()
	i := slices.IndexFunc(all, func(v vector) bool { return v.Name == name })
	if i < 0 {
		t.Fatalf("no vector is named %q", name)
	}
	return all[i]
}

func (v vector) payloads(t testing.TB) (payloads [][]byte) {
	for _, text := range v.Hex {
		payload, err := hex.DecodeString(text)
		if err != nil {
			t.Fatal(err)
		}
		payloads = append(payloads, payload)
	}
	return payloads
}

func (v vector) snapshot(t testing.TB) *Snapshot {
	var value struct {
		Tick   sim.Tick
		Self   Self
		Bodies map[sim.BodyID]history.Sample
		Hidden []sim.BodyID

		Paced, Full bool
		Far         []sim.BodyID
		Farness     map[sim.BodyID]int
	}
	decode(t, v.Value, &value)
	s := &Snapshot{Frame: history.Frame{Tick: value.Tick, Samples: make([]history.Sample, sim.MaxBodies)}, Self: value.Self}
	for id, sample := range value.Bodies {
		s.Present.Put(id, true)
		s.Samples[id] = sample
	}
	for _, id := range value.Hidden {
		s.Hidden.Put(id, true)
	}
	s.Detail = history.Detail{Paced: value.Paced, Full: value.Full, Far: sim.SetOf(value.Far...)}
	for id, farness := range value.Farness {
		s.Detail.Farness.Set(id, farness)
	}
	return s
}

// batch returns the value of a vector of entities, the game that they are of, and a writer that has them.
func (all vectors) batch(t testing.TB, v vector) (*Batch, *message.Game, *BatchWriter) {
	game := &all.named(t, v.Game).event(t).(*message.Welcome).Game
	batch := &Batch{}
	decode(t, v.Value, batch)
	return batch, game, writeBatch(t, batch, game)
}

// nameOf returns the name that the protocol gives an event.
func nameOf(e message.Event) string {
	switch e.(type) {
	case *message.Judging:
		return "judge"
	case *message.Claim:
		return "hitRep"
	case *message.Rejected:
		return "hitReject"
	}
	name := reflect.TypeOf(e).Elem().Name()
	return strings.ToLower(name[:1]) + name[1:]
}

// event returns the value of a vector that is no datagram.
func (v vector) event(t testing.TB) message.Event {
	for _, kind := range eventTypes() {
		if e := newEvent(kind); nameOf(e) == v.Message {
			decode(t, v.Value, e)
			return e
		}
	}
	t.Fatalf("no message is named %q", v.Message)
	return nil
}

func TestVectorsHoldInBothDirections(t *testing.T) {
	all := loadVectors(t)
	for _, v := range all {
		t.Run(v.Name, func(t *testing.T) {
			encodes := func(payloads ...[]byte) {
				t.Helper()
				if !slices.EqualFunc(payloads, v.payloads(t), bytes.Equal) {
					t.Fatalf("encodes as %x, want %s", payloads, v.Hex)
				}
			}
			switch v.Message {
			case "upd":
				u := &Upd{}
				decode(t, v.Value, u)
				encodes(AppendUpd(nil, u))
				equal(t, u, parseUpd(t, v.payloads(t)[0], v.Now))
			case "killcam", "killcamAck":
				checkKillcamVector(t, v, encodes)
			case "effects":
				checkEffectsVector(t, all, v, encodes)
			case "voice":
				var voice message.Voice
				decode(t, v.Value, &voice)
				encodes(AppendVoice(nil, voice))
				parsed, _ := ParseVoice(v.payloads(t)[0])
				equal(t, voice, parsed)
			case "entities":
				batch, game, w := all.batch(t, v)
				encodes(w.AppendDatagram(nil))
				payload, _ := BatchOf(v.payloads(t)[0])
				equal(t, batch, parseBatch(t, payload, game))
			case "sync":
				client := NewSnapshots()
				s := v.snapshot(t)
				held := func(name string) (earlier *Snapshot) {
					if name != "" {
						earlier = all.named(t, name).snapshot(t)
						deliver(t, client, earlier, nil, nil)
					}
					return earlier
				}
				prior, base := held(v.Prior), held(v.Baseline)
				parts := split(s, base, prior)
				var section []byte
				if v.Batch != "" {
					_, _, w := all.batch(t, all.named(t, v.Batch))
					parts[len(parts)-1] = w.AppendSection(parts[len(parts)-1])
					section, _ = BatchOf(all.named(t, v.Batch).payloads(t)[0])
				}
				encodes(parts...)
				var last Part
				for _, part := range parts {
					last, _ = client.Parse(part)
				}
				sameSnapshot(t, s, client.Whole(s.Tick))
				equal(t, section, last.Entities)
			default:
				encodes(AppendEvent(nil, v.event(t)))
				equal(t, v.event(t), parseEvent(t, v.payloads(t)[0], v.Now))
			}
		})
	}
}

func TestEveryEventHasAVector(t *testing.T) {
	all := loadVectors(t)
	for _, kind := range eventTypes() {
		name := nameOf(newEvent(kind))
		if !slices.ContainsFunc(all, func(v vector) bool { return v.Message == name }) {
			t.Errorf("%s has none", name)
		}
	}
}

func loadDoc(t *testing.T) string {
	text, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// An example in the document is a block fenced as "hex NAME" or "bits NAME", in
// which each line may end with a comment after a #.
func TestTheDocumentShowsTheVectors(t *testing.T) {
	all := loadVectors(t)
	doc := loadDoc(t)
	examples := regexp.MustCompile("(?s)```(hex|bits) (\\S+)\n(.*?)```").FindAllStringSubmatch(doc, -1)
	if fences := strings.Count(doc, "```hex") + strings.Count(doc, "```bits"); len(examples) == 0 || len(examples) != fences {
		t.Fatalf("%d of %d examples name a vector", len(examples), fences)
	}
	for _, example := range examples {
		format := map[string]string{"hex": "%02x", "bits": "%08b"}[example[1]]
		name := example[2]
		var want strings.Builder
		for _, b := range slices.Concat(all.named(t, name).payloads(t)...) {
			fmt.Fprintf(&want, format, b)
		}
		if got := regexp.MustCompile(`#.*|\s`).ReplaceAllString(example[3], ""); got != want.String() {
			t.Errorf("%s: the document shows\n%s, and the vector is\n%s", name, got, &want)
		}
	}
}

func TestTheDocumentNumbersTheEventsResultsAndOutcomes(t *testing.T) {
	doc := loadDoc(t)
	lists := func(number byte, name string) {
		if row := fmt.Sprintf("\n| %d | `%s` |", number, name); name != "unknown" && !strings.Contains(doc, row) {
			t.Errorf("no table has the row %q", row)
		}
	}
	for _, kind := range eventTypes() {
		lists(kind, nameOf(newEvent(kind)))
	}
	for n := range byte(255) {
		lists(n, weapons.Result(n).String())
		lists(n, message.Judge(n).String())
		lists(n, message.Outcome(n).String())
	}
}

func TestTheDocumentGivesTheOrdersOfBusyFields(t *testing.T) {
	doc := loadDoc(t)
	for _, l := range []layout{newestInputLayout, bodyLayout, newBodyLayout} {
		orders := fmt.Sprint(l.busyOrders[:slices.Index(l.busyOrders[:], 0)])
		if want := "| " + strings.ReplaceAll(strings.Trim(orders, "[]"), " ", ", ") + " |\n"; !strings.Contains(doc, want) {
			t.Errorf("no table has a row that ends with %q", want)
		}
	}
}

// A row's table has the columns index, field, order and meaning, with one line
// for several fields in a row.
func TestTheDocumentGivesTheLayouts(t *testing.T) {
	doc := loadDoc(t)
	for heading, l := range map[string]layout{
		"The input row": inputLayout, "The self row": selfLayout, "The arms row": armsLayout,
		"The effects row": effectsLayout, "The body row": bodyLayout, "The entity row": entityLayout,
	} {
		_, section, _ := strings.Cut(doc, "### "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		var orders []string
		for _, line := range regexp.MustCompile(`(?m)^\| \d[^|]*\|[^|]*\|([^|]*)\|`).FindAllStringSubmatch(section, -1) {
			orders = append(orders, strings.Fields(strings.ReplaceAll(line[1], ",", ""))...)
		}
		groups := fmt.Sprintf("The rare fields start at %d.", l.rare)
		if fmt.Sprint(orders) != fmt.Sprint(l.orders) || !strings.Contains(section, groups) {
			t.Errorf("%s: the document has the orders %v; want %v, and %q", heading, orders, l.orders, groups)
		}
	}
}
