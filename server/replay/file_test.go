package replay

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// The fixture was written by the first release. It must never be written again.
const fixture = "testdata/v1.hsr"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixtureBytes(t testing.TB) []byte {
	raw, err := os.ReadFile(fixture)
	check(t, err)
	return raw
}

func openBytes(raw []byte) (*File, error) {
	f := &File{path: "file"}
	return f, f.open(io.NewSectionReader(bytes.NewReader(raw), 0, int64(len(raw))))
}

// readAll uses every part of a file, and returns the chunks before the first error.
func readAll(raw []byte) (f *File, chunks []*Chunk, err error) {
	f, err = openBytes(raw)
	if err != nil {
		return nil, nil, err
	}
	for c, err := range f.Chunks(0) {
		if err != nil {
			return f, chunks, err
		}
		chunks = append(chunks, c)
	}
	_, err = f.Level()
	return f, chunks, err
}

// all collects what an iterator yields, none of which may be an error.
func all[T any](t testing.TB, items iter.Seq2[T, error]) (collected []T) {
	for item, err := range items {
		check(t, err)
		collected = append(collected, item)
	}
	return collected
}

// rewrite returns a sound file with a header and chunks, and the level of another.
func rewrite(t testing.TB, f *File, chunks func(write func(*Chunk))) []byte {
	var out bytes.Buffer
	w := blockWriter{to: &out, deflaters: new(sync.Pool)}
	s := chunkEncoder{verdictCodec: verdictCodec{game: &f.Game}}
	l, err := f.Level()
	check(t, errors.Join(err, w.begin(&f.Header, l)))
	chunks(func(c *Chunk) {
		s.start(&chunkBuffer{end: c.End})
		for i := range c.Frames {
			s.frame(&c.Frames[i])
		}
		for i := range c.Entities {
			s.entity(&c.Entities[i])
		}
		for _, e := range c.Events {
			s.event(e.Tick, wire.AppendEvent(nil, e.Event))
		}
		for i := range c.Verdicts {
			s.verdict(&c.Verdicts[i])
		}
		check(t, w.chunk(s.chunkBuffer))
	})
	check(t, w.end(s.end))
	return out.Bytes()
}

// altered returns the fixture after a change to its header or chunks.
func altered(t *testing.T, change func(f *File, chunks []*Chunk)) *File {
	f, chunks, err := readAll(fixtureBytes(t))
	check(t, err)
	change(f, chunks)
	f, err = openBytes(rewrite(t, f, func(write func(*Chunk)) {
		for _, c := range chunks {
			write(c)
		}
	}))
	check(t, err)
	f.format = 1 // its bytes are in today's format, but it has no more than the fixture had
	return f
}

func TestTheStoredRecordingIsUnchanged(t *testing.T) {
	if got := fmt.Sprintf("%.8x", sha256.Sum256(fixtureBytes(t))); got != "2e9cc6b5954d54c8" {
		t.Errorf("%s has changed: restore it, and give a new format a file of its own", fixture)
	}
}

func TestTheFirstFormatOpensWhole(t *testing.T) {
	f, chunks, err := readAll(fixtureBytes(t))
	check(t, err)
	var verdicts []any
	poses := sha256.New()
	events := map[string]int{}
	for _, c := range chunks {
		for _, frame := range c.Frames {
			for id := range frame.Present.All() {
				s := &frame.Samples[id]
				_, _ = fmt.Fprintln(poses, frame.Tick, id, s.Kind, s.Life, s.Teleports, s.Health, s.Team, s.Weapon, s.Grounded, s.Reloading, s.Pose.Pos, s.Pose.Facing, s.Pose.Aim, s.Pose.Crouch)
			}
		}
		for _, e := range c.Events {
			events[strings.TrimPrefix(fmt.Sprintf("%T", e.Event), "*message.")]++
		}
		for _, v := range c.Verdicts {
			verdicts = append(verdicts, verdict.Explain(&v, &f.Game))
		}
	}
	verified, err := f.Verify()
	check(t, err)
	text, err := json.Marshal(map[string]any{
		"room": f.Room, "started": f.Started, "game": f.Game.Name, "seconds": f.Duration().Seconds(), "cut_short": f.CutShort,
		"poses_sha256": fmt.Sprintf("%x", poses.Sum(nil)), "events": events, "traced": verified.Traced, "verdicts": verdicts,
	})
	check(t, err)
	pinned, err := os.ReadFile("testdata/v1.json")
	var got, want any
	check(t, errors.Join(err, json.Unmarshal(text, &got), json.Unmarshal(pinned, &want)))
	// A later release may say more, but nothing else.
	added := cmp.FilterPath(func(p cmp.Path) bool {
		_, isKey := p.Last().(cmp.MapIndex)
		was, _ := p.Last().Values()
		return isKey && !was.IsValid()
	}, cmp.Ignore())
	if diff := cmp.Diff(want, got, added); diff != "" {
		t.Error(diff)
	}
	if verified.Mismatches > 0 {
		t.Errorf("its shots trace differently: %+v", verified.First)
	}
}

func TestOneAlteredPoseFailsVerification(t *testing.T) {
	for name, c := range map[string]struct {
		number  int64
		axis    int
		problem string
	}{
		"that was hit":         {1, 0, "ending in hitbox 1 of body 1"},
		"that was missed":      {2, 2, "coming within 0.0"},
		"that a wall shielded": {3, 0, "coming within 11.00"},
	} {
		f := altered(t, func(_ *File, chunks []*Chunk) {
			var shot *verdict.Verdict
			for _, chunk := range slices.Backward(chunks) {
				if i := slices.IndexFunc(chunk.Verdicts, func(v verdict.Verdict) bool { return v.Number == c.number }); i >= 0 {
					shot = &chunk.Verdicts[i]
				}
				for i := range chunk.Frames {
					if frame := &chunk.Frames[i]; shot != nil && frame.Tick == shot.Used.From {
						frame.Samples[shot.Target.Body].Pose.Pos[c.axis]++ // the least that a pose can move
					}
				}
			}
		})
		got, err := f.Verify()
		if err != nil || got.Mismatches != 1 || got.First[0].Number != c.number || !strings.Contains(got.First[0].Problem, c.problem) {
			t.Errorf("a pose %s: %+v, %v", name, got, err)
		}
	}
}

func TestAnotherRevisionIsToldAndStillVerified(t *testing.T) {
	got, err := altered(t, func(f *File, _ []*Chunk) { f.Revision = sim.Revision + 1 }).Verify()
	if err != nil || !got.OtherRevision || got.Traced != 9 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAFileCutAnywhereOpensUpToItsLastWholeSecond(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one goroutine")
	}
	raw := fixtureBytes(t)
	whole, every, err := readAll(raw)
	check(t, err)
	var ends []int64
	for _, b := range all(t, whole.blocks(whole.firstChunk)) {
		ends = append(ends, b.next())
	}
	for size := 1; size < len(raw); size += 1 + size%5 {
		f, chunks, err := readAll(raw[:size])
		if int64(size) < whole.firstChunk {
			if !errors.Is(err, ErrDamaged) {
				t.Fatalf("with %d bytes: %v", size, err)
			}
			continue
		}
		want, _ := slices.BinarySearch(ends, int64(size)+1)
		if err != nil || !f.CutShort || len(chunks) != want || want > 0 && f.End != every[want-1].End {
			t.Fatalf("with %d bytes: %d chunks and %v, want %d", size, len(chunks), err, want)
		}
	}
}

func TestAnyChangedBitIsNoticed(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one goroutine")
	}
	raw := fixtureBytes(t)
	for i := 0; i < len(raw); i += 1 + i%3 {
		raw[i] ^= 1 << (i % 8)
		if _, _, err := readAll(raw); err == nil || strings.Contains(err.Error(), "\n") {
			t.Fatalf("byte %d of %d: %v", i, len(raw), err)
		}
		raw[i] ^= 1 << (i % 8)
	}
}

func TestAFileThatIsNoSoundRecordingSaysWhy(t *testing.T) {
	raw := fixtureBytes(t)
	for _, c := range []struct {
		raw  []byte
		is   error
		text string
	}{
		{nil, ErrForeign, "file: not a Hindsight recording"},
		{[]byte("\x89PNG\r\n\x1a\n and so on"), ErrForeign, "not a Hindsight"},
		{slices.Concat(raw[:8], []byte{3, 0}, raw[10:]), ErrNewer, "it has format 3, and this release reads up to 2"},
		{slices.Concat(raw[:8], []byte{0, 0}, raw[10:]), ErrDamaged, "format 0"},
		{bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")), ErrDamaged, "as text"},
		{bytes.ToValidUTF8(raw, []byte("\uFFFD")), ErrDamaged, "as text"},
	} {
		if _, err := openBytes(c.raw); !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("got %v, want %q", err, c.text)
		}
	}
}

func TestTextFromAFileCannotSteerATerminal(t *testing.T) {
	const hostile = "\x1b[2J\u202e\n"
	f := altered(t, func(f *File, chunks []*Chunk) {
		f.Room = hostile
		f.Game.Name = hostile
		f.Game.Weapons[0].Name = hostile
		f.Game.Kinds[0].Name = hostile
		f.Game.Physics.Covers[0].Name = hostile
		chunks[0].Events[0].Event = &message.Joined{Name: hostile}
		chunks[1].Verdicts[0].Shooter = verdict.Player{ID: hostile, Name: hostile}
	})
	chunks := all(t, f.Chunks(0))
	if text := fmt.Sprint(f.Header, chunks[0].Events[0].Event, chunks[1].Verdicts[0].Shooter.ID, chunks[1].Verdicts[0].Shooter); strings.ContainsAny(text, "\x1b\u202e\n") {
		t.Errorf("got %q", text)
	}
}

func TestReadingFromAnyTickGivesTheSameChunks(t *testing.T) {
	f, every, err := readAll(fixtureBytes(t))
	check(t, err)
	for i, want := range every {
		for _, from := range []sim.Tick{want.End, every[max(i-1, 0)].End + sim.Tick(min(i, 1))} {
			for got, err := range f.Chunks(from) {
				if diff := cmp.Diff(want, got); err != nil || diff != "" {
					t.Errorf("from tick %d: %v %s", from, err, diff)
				}
				break
			}
		}
	}
}

func TestAnHourIsReadInConstantMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one goroutine")
	}
	f, chunks, err := readAll(fixtureBytes(t))
	check(t, err)
	f, err = openBytes(rewrite(t, f, func(write func(*Chunk)) {
		c := chunks[1]
		c.Verdicts = slices.Repeat(c.Verdicts[:1], 30)
		for range 3600 {
			write(c)
			c.End += 64
			for i := range c.Frames {
				c.Frames[i].Tick += 64
			}
			for i := range c.Verdicts {
				c.Verdicts[i].Used.From = c.End - 70
				c.Verdicts[i].Used.To = c.End - 69
			}
		}
	}))
	check(t, err)

	var live []uint64
	read := 0
	for v, err := range f.Verdicts() {
		check(t, err)
		if len(v.Bodies) != 3 && read >= 30 {
			t.Fatalf("verdict %d has %d poses", read, len(v.Bodies))
		}
		read++
		if read%9000 == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.GC() // which also empties the pools
			runtime.ReadMemStats(&stats)
			live = append(live, stats.HeapAlloc)
		}
	}
	if read != 108_000 || slices.Max(live) > live[0]+200_000 {
		t.Errorf("read %d verdicts, with a heap of %v every five minutes", read, live)
	}
}
