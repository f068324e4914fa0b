package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	v1 "github.com/hindsight/hindsight/server/replay/internal/v1"
	"github.com/hindsight/hindsight/server/verdict"
)

// sample is a recording, and its payloads past the checksums.
type sample struct {
	name   string
	format uint16
	raw    []byte
	file   *File
	chunks []*Chunk

	headerPayload []byte
	chunkPayloads [][]byte
}

func newSample(t testing.TB, name string, format uint16, raw []byte) sample {
	f, chunks, err := readAll(raw)
	check(t, err)
	s := sample{name: fmt.Sprint(name, " in format ", format), format: format, raw: raw, file: f, chunks: chunks}
	for _, b := range all(t, f.blocks(int64(preambleBytes))) {
		payload, err := f.inflate(b, b.kind, maxChunkBytes)
		check(t, err)
		switch b.kind {
		case headerBlock:
			s.headerPayload = payload
		case chunkBlock:
			s.chunkPayloads = append(s.chunkPayloads, payload)
		}
	}
	return s
}

// samples returns each recording of release 1, followed by the same in the current format.
func samples(t testing.TB) (list []sample) {
	paths, err := filepath.Glob("testdata/release1/*.hsr")
	check(t, err)
	for _, path := range append(paths, fixture) {
		raw, err := os.ReadFile(path)
		check(t, err)
		stored := newSample(t, path, 1, raw)
		rewritten := rewrite(t, stored.file, func(write func(*Chunk)) {
			for _, c := range stored.chunks {
				write(c)
			}
		})
		list = append(list, stored, newSample(t, path, formatVersion, rewritten))
	}
	return list
}

func TestTheCurrentFormatHoldsAllThatFormat1Does(t *testing.T) {
	list := samples(t)
	for i := 0; i < len(list); i += 2 {
		stored, rewritten := list[i], list[i+1]
		if diff := cmp.Diff(stored.file.Header, rewritten.file.Header, cmpopts.IgnoreUnexported(Header{})); diff != "" {
			t.Errorf("%s: %s", rewritten.name, diff)
		}
		if !reflect.DeepEqual(stored.chunks, rewritten.chunks) {
			t.Errorf("%s: %s", rewritten.name, cmp.Diff(stored.chunks, rewritten.chunks))
		}
	}
}

// The names are those that release 1 gave to 0, 1, 2 and so on.
func TestEachEnumOfFormat1KeepsItsMeaning(t *testing.T) {
	var d format1
	for want, name := range map[string]func(uint8) any{
		"server client shadow":                        func(n uint8) any { return d.judge(v1.Judge(n)) },
		"miss wall hit gone spared launched deferred": func(n uint8) any { return d.result(v1.Result(n)) },
		"too_fast empty reloading dead stale too_late too_early uncounted switching bad_camera crowded bad_origin no_weapon": func(n uint8) any {
			return d.result(v1.Result(16 + n))
		},
		"none future unsent span backwards lag rewind":    func(n uint8) any { return d.clamp(v1.Clamp(n)) },
		"none met passed shielded named":                  func(n uint8) any { return d.relation(v1.Relation(n)) },
		"unweighed confirmed overclaimed missed baseless": func(n uint8) any { return d.opinion(v1.Opinion(n)) },
		"settled round_over incomplete overruled repeated dead far no_shot out_of_range too_strong": func(n uint8) any {
			return d.outcome(v1.Outcome(n))
		},
	} {
		for n, want := range strings.Fields(want) {
			if got := fmt.Sprint(name(uint8(n))); got != want {
				t.Errorf("%s has become %s", want, got)
			}
		}
	}
}

func TestAPayloadThatIsCutShortOrRunsOnIsRefused(t *testing.T) {
	for _, s := range samples(t) {
		for size := 0; size < len(s.headerPayload); size += 7 {
			if _, _, err := decodeHeader(newDecoder(s.format), s.headerPayload[:size]); err == nil {
				t.Fatalf("%s: %d bytes of its header were accepted", s.name, size)
			}
		}
		payload := s.chunkPayloads[len(s.chunkPayloads)/2]
		for size := 0; size < len(payload); size += 1 + len(payload)/50 {
			if _, err := decodeChunk(s.file.decoder, payload[:size]); err == nil {
				t.Fatalf("%s: %d bytes of a chunk were accepted", s.name, size)
			}
		}
		if _, err := decodeChunk(s.file.decoder, append(payload, 0)); err == nil {
			t.Errorf("%s: a byte after a chunk was accepted", s.name)
		}
	}
}

func TestNamesInFormat1CannotSteerATerminal(t *testing.T) {
	s := newSample(t, fixture, 1, fixtureBytes(t))
	escapes := strings.NewReplacer("main", "\x1b[2J", "rifle", "\x1b[2J\n", "Ada", "\u202e")
	spoil := func(payload []byte) []byte { return []byte(escapes.Replace(string(payload))) }

	d := newDecoder(1)
	h, _, err := decodeHeader(d, spoil(s.headerPayload))
	check(t, err)
	text := fmt.Appendln(nil, h.Room, h.Game.Weapons[0].Name)
	for _, payload := range s.chunkPayloads {
		c, err := decodeChunk(d, spoil(payload))
		check(t, err)
		for _, e := range c.Events {
			text = fmt.Append(text, e.Event)
		}
		for _, v := range c.Verdicts {
			text = fmt.Append(text, v.Shooter.Name, v.Target.Name)
		}
	}
	if bytes.ContainsAny(text, "\x1b\u202e") || bytes.Count(text, []byte("\uFFFD")) < 10 {
		t.Errorf("got %q", text)
	}
}

// useChunk does with a chunk what the commands do, if it parses.
func useChunk(t *testing.T, f *File, payload []byte) {
	c, err := decodeChunk(f.decoder, payload)
	if err != nil {
		return
	}
	(&recentFrames{game: &f.Game}).addChunk(c)
	if f.checkParts(c, block{}) != nil {
		return
	}
	verifier, err := newVerifier(f)
	check(t, err)
	verifier.addChunk(c)
	var ledger verdict.Ledger
	for i := range c.Verdicts {
		v := &c.Verdicts[i]
		if _, err := json.Marshal(verdict.Explain(v, &f.Game)); err != nil {
			t.Error(err)
		}
		ledger.Add(v)
		new(Verification).add(verifier.check(v))
	}
}

// FuzzChunk gets past the checksums, in each format.
func FuzzChunk(f *testing.F) {
	list := samples(f)
	for i, s := range list {
		for _, payload := range s.chunkPayloads {
			f.Add(payload, uint8(i))
		}
		f.Add(s.chunkPayloads[1], uint8(i+1)) // of another game or format
	}
	f.Fuzz(func(t *testing.T, payload []byte, which uint8) { useChunk(t, list[int(which)%len(list)].file, payload) })
}

func FuzzHeader(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.headerPayload)
		f.Add(s.raw)
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, format := range []uint16{1, formatVersion} {
			if h, _, err := decodeHeader(newDecoder(format), raw); err == nil && h.Game.Check() != nil {
				t.Error("a game that cannot be played was accepted")
			}
		}
		_, _, err := readAll(raw)
		if err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrForeign) && !errors.Is(err, ErrNewer) {
			t.Error(err)
		}
	})
}
