package main

import (
	"bytes"
	"testing"

	"github.com/tetratelabs/wazero"
)

// scattered has one page of memory, a custom section on each side of its data, and three segments out of order.
// The lowest address, 64, has the bit set that would make it negative if it were written in one byte.
const scattered = header +
	"\x05\x03\x01\x00\x01" +
	"\x00\x03\x01ax" +
	"\x0b\x19\x03" +
	"\x00\x41\xac\x02\x0b\x02\x07\x08" +
	"\x00\x41\xc0\x00\x0b\x03\x01\x02\x03" +
	"\x00\x41\xd0\x00\x0b\x01\x09" +
	"\x00\x03\x01by"

func initialMemory(t *testing.T, module []byte) []byte {
	t.Helper()
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer func() { _ = runtime.Close(t.Context()) }()
	instance, err := runtime.Instantiate(t.Context(), module)
	if err != nil {
		t.Fatal(err)
	}
	memory, _ := instance.Memory().Read(0, instance.Memory().Size())
	return bytes.Clone(memory)
}

func TestJoiningKeepsTheInitialMemory(t *testing.T) {
	joined, err := joinDataSegments([]byte(scattered), func([]byte) {})
	if err != nil {
		t.Fatal(err)
	}
	got := initialMemory(t, joined)
	if got[301] != 8 || !bytes.Equal(got, initialMemory(t, []byte(scattered))) {
		t.Errorf("the memory begins %v", got[:302])
	}
	if !bytes.Contains(joined, got[64:302]) || !bytes.HasSuffix(joined, []byte("\x01by")) {
		t.Errorf("the module is %q", joined)
	}
}

func TestAModuleOfAnotherLayoutIsRefused(t *testing.T) {
	for name, module := range map[string]string{
		"no header":         "MZ",
		"cut short":         scattered[:len(scattered)-10],
		"a passive segment": header + "\x0b\x04\x01\x01\x01\x07",
		"a data count":      header + "\x0c\x01\x01",
		"too few segments":  header + "\x0b\x07\x02\x00\x41\x01\x0b\x01\x07",
	} {
		if _, err := joinDataSegments([]byte(module), func([]byte) {}); err == nil {
			t.Errorf("%s: it was taken", name)
		}
	}
}
