package v1

import (
	"go/build"
	"slices"
	"testing"
)

// Package replay tests the decoding itself, on the recordings that release 1 wrote.
func TestImportsNothingThatCanChange(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"encoding/binary", "errors", "math", "math/bits", "time", "unicode/utf8"}
	if !slices.Equal(pkg.Imports, want) {
		t.Errorf("the frozen decoder imports %v, want only %v", pkg.Imports, want)
	}
}
