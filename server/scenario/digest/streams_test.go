package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/hindsight/hindsight/sim"
)

// streams are the outputs of a run, by name. Each is hashed apart from the others,
// so that only the order within a stream counts.
type streams struct {
	now    func() sim.Tick
	byName map[string]*stream
	entry  []byte // scratch space
}

type stream struct {
	hash    hash.Hash
	entries int
	text    []byte // only for -dump
}

// add appends an entry to a stream, stamped with the room's tick.
func (s *streams) add(name string, values ...any) {
	st := s.byName[name]
	if st == nil {
		st = &stream{hash: sha256.New()}
		s.byName[name] = st
	}
	st.entries++
	s.entry = s.appendEntry(s.entry[:0], values, false)
	st.hash.Write(s.entry)
	if *dumpDir != "" {
		st.text = s.appendEntry(st.text, values, true)
	}
}

func (s *streams) appendEntry(dst []byte, values []any, readable bool) []byte {
	dst = strconv.AppendInt(dst, int64(s.now()), 10)
	for _, value := range values {
		dst = appendValue(append(dst, ' '), reflect.ValueOf(value), readable)
	}
	return append(dst, '\n')
}

// appendValue writes all of a value, exactly. Fields go by their names, so renaming one moves the digests.
func appendValue(dst []byte, v reflect.Value, readable bool) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Invalid:
		return append(dst, "nil"...)
	case kind == reflect.Bool:
		return strconv.AppendBool(dst, v.Bool())
	case v.CanInt():
		return strconv.AppendInt(dst, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(dst, v.Uint(), 10)
	case v.CanFloat() && readable:
		return strconv.AppendFloat(dst, v.Float(), 'g', -1, 64)
	case v.CanFloat():
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.Float()))
	case kind == reflect.String:
		return strconv.AppendQuote(dst, v.String())
	case kind == reflect.Pointer || kind == reflect.Interface:
		return appendValue(dst, v.Elem(), readable)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		if readable && json.Valid(v.Bytes()) {
			return append(dst, v.Bytes()...)
		}
		return hex.AppendEncode(dst, v.Bytes())
	case kind == reflect.Struct:
		dst = append(dst, '{')
		for i := range v.NumField() {
			// A field that a run does not use is left out, so that adding one changes no digest.
			field := v.Field(i)
			if field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0 {
				continue
			}
			dst = append(dst, v.Type().Field(i).Name...)
			dst = append(dst, ':')
			dst = append(appendValue(dst, field, readable), ' ')
		}
		return append(dst, '}')
	}
	dst = append(dst, '[')
	for i := range v.Len() {
		dst = append(appendValue(dst, v.Index(i), readable), ' ')
	}
	return append(dst, ']')
}

// digests returns a line for each stream: the run, the stream, its length and its hash.
func (s *streams) digests(run string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(s.byName)) {
		st := s.byName[name]
		lines = append(lines, fmt.Sprintf("%s %s %d %x\n", run, name, st.entries, st.hash.Sum(nil)[:8]))
	}
	return lines
}

func (s *streams) dump(t *testing.T, dir string) {
	must(t, os.MkdirAll(dir, 0o755))
	for name, st := range s.byName {
		must(t, os.WriteFile(filepath.Join(dir, name+".txt"), st.text, 0o644))
	}
}
