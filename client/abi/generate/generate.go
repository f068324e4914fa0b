// Package generate makes the files that repeat the tables of package abi for other readers:
// the SDK's types and readers, and the reference in the docs. Its test fails when one is stale,
// and rewrites them with -update.
package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/client/abi"
)

// command rewrites the files.
const command = "go test ./client/abi/generate -update"

// Files returns the text of each file, by its path from the module's root.
func Files() map[string]string {
	return map[string]string{
		"client/web/src/generated/types.ts":   scriptTypes(),
		"client/web/src/generated/readers.ts": scriptReaders(),
		"docs/frame.md":                       reference(),
	}
}

// namedTypes returns the records and choices that some types are made of, each before its parts.
func namedTypes(roots []*abi.Type) (named []*abi.Type) {
	var visit func(t *abi.Type)
	visit = func(t *abi.Type) {
		if t != nil && t.Script != nil {
			t = t.Script.From
		}
		if t == nil || slices.Contains(named, t) {
			return
		}
		if t.Name != "" {
			named = append(named, t)
		}
		visit(t.Item)
		for _, f := range t.Fields {
			visit(f.Type)
		}
	}
	for _, t := range roots {
		visit(t)
	}
	return named
}

// allTypes returns the named types of every answer and event.
func allTypes() []*abi.Type {
	roots := abi.Answers()
	for _, e := range abi.Events() {
		roots = append(roots, e.Type)
	}
	return namedTypes(roots)
}

// flatFields returns a record's fields, with those of an embedded record in its place.
func flatFields(t *abi.Type) (fields []abi.Field) {
	for _, f := range t.Fields {
		if f.Embedded {
			fields = append(fields, flatFields(f.Type)...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}

func quoted(names []string) (quoted []string) {
	for _, name := range names {
		quoted = append(quoted, strconv.Quote(name))
	}
	return quoted
}

// page collects the lines of a file.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { p.WriteString(fmt.Sprintf(format, args...) + "\n") }
