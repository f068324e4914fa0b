package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheEmbeddedFileIsUpToDate(t *testing.T) {
	want, err := encode(soldier(), clips())
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("it is not: run go generate ./server/game/...")
	}
}
