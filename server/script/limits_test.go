package script_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/script"
	"github.com/hindsight/hindsight/server/script/watchdog"
)

// runAlone runs a script that no time limit ends, unless it logs something.
func runAlone(t *testing.T, source string) error {
	path := filepath.Join(t.TempDir(), "alone.ts")
	if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	program, err := script.Bundle(path, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(*testing.T) {
		_, err = script.NewRuntime(script.Options{Limit: time.Hour, Log: func(string) { watchdog.SpendLatest() }}).Run(program)
	})
	return err
}

func wantEndless(t *testing.T, source, text string) {
	t.Helper()
	err := runAlone(t, source)
	if e, ok := errors.AsType[*script.Error](err); !ok || !e.Endless || e.Line != 1 || !strings.Contains(e.Message, text) {
		t.Errorf("%s gives %v", source, err)
	}
}

// An interrupt between two links of a chain finds no line running, so only the file is certain.
func TestAnEndlessChainOfPromisesIsInterrupted(t *testing.T) {
	for _, source := range []string{
		`const next = () => { Promise.resolve().then(next); }; console.log("spin"); next();`,
		`(async () => { console.log("spin"); for (;;) try { await 0; } catch {} })();`,
	} {
		err := runAlone(t, source)
		if e, ok := errors.AsType[*script.Error](err); !ok || !e.Endless || filepath.Base(e.File) != "alone.ts" {
			t.Errorf("%s gives %v", source, err)
		}
	}
}

func TestALoopThatAllocatesIsInterruptedBeforeItsTimeIsUp(t *testing.T) {
	// The loops end by themselves, should the limit fail. The inner one keeps a fast machine from getting there first.
	const keep = `const kept = []; while (kept.length < 2048) { kept.push("x".repeat(1024).repeat(1024));`
	wantEndless(t, keep+` for (let i = 0; i < 1e4; i++); }`, "over 256 MiB of memory")
	wantEndless(t, `for (let i = 0; i < 4; i++) new Float64Array(1e7);`, "over 256 MiB of memory")
}

func TestARegularExpressionThatBacktracksThrowsEvenInVirtualTime(t *testing.T) {
	err := runAlone(t, "\n"+`/^(\w+\s?)+\1$/.test("a".repeat(60) + "!");`)
	if e, ok := errors.AsType[*script.Error](err); !ok || e.Endless || e.Line != 2 || !strings.Contains(e.Message, "has backtracked") {
		t.Errorf("it gives %v", err)
	}
}

func TestTheBoundedBuiltinsActAsTheStandardSays(t *testing.T) {
	m := play(t, "", class("Deathmatch", `join() {
		class Stack extends Array {}
		const bytes = new Uint8Array([1, 2, 3]);
		console.log([
			[].constructor === Array, [] instanceof Array, Array.isArray(Array(2)), Array.name === "Array",
			Stack.of(1).map((n) => n) instanceof Stack, Stack.from([1]) instanceof Stack, new Stack(2).length === 2,
			bytes.constructor === Uint8Array, bytes.subarray(1) instanceof Uint8Array, ArrayBuffer.isView(bytes),
			Float64Array.BYTES_PER_ELEMENT === 8, new Uint8Array(bytes.buffer, 1, 1)[0] === 2, bytes.buffer.slice(1).byteLength === 2,
		].indexOf(false));
		console.log(Array(3).fill(7, 1), Array(1e9, 2), Array.from("ab", (c) => c.repeat(2)), "7".padStart(3, "0"), Int8Array.from([4]).join());
	}`), 1)
	m.wantLines(t, "-1", `[, 7, 7] [1000000000, 2] ["aa", "bb"] 007 4`)
}

func TestImportsStayWithinTheProject(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret.json")
	if err := os.WriteFile(outside, []byte(`{"key": 1}`), 0o644); err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		"import '" + filepath.ToSlash(outside) + "';": "must be in the game's folder",
		"import 'nosy';": "a package can import only",
	} {
		_, err := load(t, "", "rules.ts", source+class("Deathmatch", ""), "own.json", "{}", "node_modules/nosy/index.js", `require("../../own.json")`)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", source, err)
		}
	}
	for _, marker := range []string{"repo/.git", "repo/package.json", "repo/game.toml"} {
		_, err := load(t, "", "rules.ts", class("Deathmatch", ""), marker, "{}", "repo/data.json", "{}", "repo/src/a.ts", "import '../data.json'")
		if err == nil {
			_, err = script.Bundle("repo/src/a.ts", nil, nil)
		}
		if err != nil {
			t.Errorf("beside %s it gives %v", marker, err)
		}
	}
}

func TestSettingsAndMissingPackagesAreWatched(t *testing.T) {
	_, _ = load(t, "", "rules.ts", "import '@a/b/c.js'",
		"tsconfig.json", `{"extends": ["./config/base"]}`, "config/base.json", `{"extends": "../tsconfig.json"}`)
	var read []string
	_, _ = game.Load(game.Options{Game: "game.toml", Reading: func(path string) { read = append(read, filepath.ToSlash(path)) }})
	for _, path := range []string{"tsconfig.json", "config/base.json", "package.json", "node_modules/@a/b/package.json"} {
		if !slices.Contains(read, path) {
			t.Errorf("%s is not among %q", path, read)
		}
	}
}
