package replay_test

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"reflect"
	"regexp"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/storedtest"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/sim/geom"
)

// digests has one digest for each field of a frame, an event or a verdict, over a whole recording.
type digests struct {
	paths  []string // in the order in which they were first seen
	byPath map[string]*digest
}

type digest struct {
	hash.Hash
	values int
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// add adds the fields of an item. place says where in the recording it is.
func (d *digests) add(name, place string, item any) {
	for _, field := range storedtest.Fields(name, item) {
		path := listIndex.ReplaceAllString(field.Path, "[]")
		if d.byPath[path] == nil {
			d.byPath[path] = &digest{Hash: sha256.New()}
			d.paths = append(d.paths, path)
		}
		d.byPath[path].values++
		_, _ = fmt.Fprintln(d.byPath[path], place, field.Path, field.Value)
	}
}

// content lists all that a recording says: its header in full, and the rest as digests.
func content(t *testing.T, f *replay.File) []storedtest.Field {
	t.Helper()
	l, err := f.Level()
	if err != nil {
		t.Fatal(err)
	}
	d := digests{byPath: map[string]*digest{}}
	for c, err := range f.Chunks(0) {
		if err != nil {
			t.Fatal(err)
		}
		for i := range c.Frames {
			frame := &c.Frames[i]
			d.add("Frame.Tick", "", frame.Tick)
			for _, body := range history.Blend(nil, f.Game.Precision, frame, frame, 0) {
				d.add("Frame.Body", fmt.Sprint(frame.Tick), body)
			}
		}
		for i, e := range c.Events {
			d.add(reflect.TypeOf(e.Event).Elem().Name(), fmt.Sprint(c.End, i, e.Tick), e.Event)
		}
		for i, v := range c.Verdicts {
			d.add("Verdict", fmt.Sprint(c.End, i), v)
		}
	}

	fields := storedtest.Fields("File", f)
	fields = append(fields, storedtest.Fields("File.Started", f.Started.UnixMilli())...)
	fields = append(fields, storedtest.Fields("Level", struct {
		Hash   string
		Bounds geom.Box
	}{l.Hash().String(), l.Bounds()})...)
	for _, path := range d.paths {
		sum := d.byPath[path]
		fields = append(fields, storedtest.Field{Path: path, Value: fmt.Sprintf("%d values, %.6x", sum.values, sum.Sum(nil))})
	}
	return fields
}
