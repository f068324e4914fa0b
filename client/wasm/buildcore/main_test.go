package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func TestAModuleRunsAndNamesItsCrashWithOrWithoutLines(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	for _, lines := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "crash.wasm")
		if err := build("./testdata/crash", path, lines); err != nil {
			t.Fatal(err)
		}
		trace := sumAndCrash(t, path)
		for _, want := range []string{"index out of range [5]", "main.pick", "main.crash"} {
			if !strings.Contains(trace, want) || strings.Contains(trace, "crash/main.go:") != lines {
				t.Fatalf("with lines %v, the trace is:\n%s", lines, trace)
			}
		}
	}
}

// sumAndCrash returns what the module of testdata prints as it crashes.
func sumAndCrash(t *testing.T, path string) string {
	t.Helper()
	module, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer func() { _ = runtime.Close(t.Context()) }()
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var printed strings.Builder
	config := wazero.NewModuleConfig().WithStderr(&printed).WithStartFunctions("_initialize")
	instance, err := runtime.InstantiateWithConfig(t.Context(), module, config)
	if err != nil {
		t.Fatal(err)
	}
	total, err := instance.ExportedFunction("sum").Call(t.Context(), 1000)
	if err != nil || total[0] != 500_500 {
		t.Fatalf("the sum is %v: %v\n%s", total, err, &printed)
	}
	if _, err := instance.ExportedFunction("crash").Call(t.Context(), 5); err == nil {
		t.Error("it did not crash")
	}
	return printed.String()
}

func TestMemoryOfAnotherLayoutKeepsItsLines(t *testing.T) {
	for _, memory := range []string{"no table", tableMagic, tableMagic + strings.Repeat("\x07", 200)} {
		after := []byte(memory)
		if dropLines(after) || string(after) != memory {
			t.Errorf("%q became %q", memory, after)
		}
	}
}
