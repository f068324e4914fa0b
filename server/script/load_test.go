package script_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/script"
)

func TestAMistakeAtLoadingNamesItsPlace(t *testing.T) {
	rules := class("Deathmatch", "")
	for _, c := range []struct{ source, place, text string }{
		{"\nlet a = ;", "rules.ts:2:9: ", "Unexpected"},
		{"import { Deathmach } from 'hindsight'; Deathmach", "rules.ts:1:", `Did you mean to import "Deathmatch"`},
		{"import fs from 'fs'; fs", "rules.ts:1:", "part of Node"},
		{"import fs from 'node:fs'; fs", "rules.ts:1:", "part of Node"},
		{"import 'lodash'", "rules.ts:1:", "npm install"},
		{"import './gone'", "rules.ts:1:", "no such file"},
		{"import './game.toml'", "rules.ts:1:", ".json"},
		{"import 'hindsight/test'", "rules.ts:1:", "built-in modules"},
		{"import './my lib/100% bad'", filepath.FromSlash("my lib/100% bad.ts:2:"), "Error: bad"},
		{"\nawait 1; export {}", "rules.ts:2:", "top level"},
		{"\nprocess.exit()", "rules.ts:2:", "nothing of Node"},
		{"\n/x{2,1}/.test('x')", "rules.ts:2:", "regular expression"},
		{"", "rules.ts: ", "export default class MyRules extends Deathmatch"},
		{"export default { tick() {} }", "rules.ts: ", "default export"},
		{"export default class {}", "rules.ts: ", "extends Deathmatch"},
		{strings.Replace(rules, "default ", "", 1), "rules.ts: ", "default export"},
		{class("Coop", ""), "rules.ts:2:", `set mode = "coop" under [rules], or extend Deathmatch`},
		{class("Rules", ""), "rules.ts:2:", `set mode = "custom"`},
		{class("Deathmatch", "constructor() { super(); null.a; }"), "rules.ts:3:", "TypeError"},
		{class("Deathmatch", "killLimit = 'ten'"), "rules.ts:2:", "Deathmatch.killLimit"},
		{class("Deathmatch", "tick = 0"), "rules.ts:2:", "tick is the name of a hook"},
		{class("Deathmatch", "onTick() {}"), "rules.ts:3:", "Did you mean tick?"},
		{class("Deathmatch", "Join() {}"), "rules.ts:3:", "Did you mean join?"},
		{class("Deathmatch", "damgae() {}"), "rules.ts:3:", "Did you mean damage?"},
		{class("Deathmatch", "onKill(room, kill) { super.onKill(room, kill); }"), "rules.ts:3:", "Did you mean kill?"},
		{class("Deathmatch", "decide() { return 1; }"), "rules.ts:3:", "Only Elimination"},
		{class("Deathmatch", "respawn_delay = 1"), "rules.ts:2:", "Did you mean respawnDelay?"},
		{class("Deathmatch", "constructor() { super(); this.killLimt = 1; }"), "rules.ts:2:", "Did you mean killLimit?"},
		{class("Deathmatch", "onScore() {}"), "rules.ts:3:", "The hooks are admit, "},
	} {
		_, err := load(t, "", "rules.ts", c.source, "my lib/100% bad.ts", "\nthrow new Error('bad')")
		if err == nil || !strings.HasPrefix(err.Error(), c.place) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%q gives %v, want %s%s", c.source, err, c.place, c.text)
		}
	}
	if _, err := load(t, ""); err == nil || !strings.HasPrefix(err.Error(), "game.toml:13") {
		t.Errorf("a missing script gives %v", err)
	}
}

func TestAMethodThatIsCalledMayLookLikeAHook(t *testing.T) {
	m := play(t, "", class("Deathmatch", "join() { this.kick(); this.onScore(); }\nkick() { console.log(1); }\nonScore() {}"), 1)
	m.wantLines(t, "1")
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	source := class("Deathmatch", "name: string = 'é';\njoin() { console.log(this.name); throw new Error('here'); }")
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(source)
		return text
	}
	const tsconfig = `{ // a comment
		"compilerOptions": { "target": "es5", "useDefineForClassFields": false, "paths": { "hindsight": ["./hindsight.d.ts"] } } }`
	for name, files := range map[string][]string{
		"BOM":       {"rules.ts", "\ufeff" + source},
		"CRLF":      {"rules.ts", strings.ReplaceAll(source, "\n", "\r\n")},
		"UTF-16 LE": {"rules.ts", utf16(unicode.LittleEndian)},
		"UTF-16 BE": {"rules.ts", utf16(unicode.BigEndian)},
		"tsconfig":  {"rules.ts", source, "tsconfig.json", "\ufeff" + tsconfig, "hindsight.d.ts", script.Types()},
		"module":    {"rules.ts", source, "package.json", `{"type": "module"}`},
	} {
		cfg, err := load(t, "", files...)
		if err != nil {
			t.Fatal(name, err)
		}
		m := open(t, cfg, 1)
		m.wantFailure(t, 4, "here")
		if !slices.Equal(m.lines, []string{"é"}) {
			t.Errorf("%s logs %q", name, m.lines)
		}
	}
}

func TestImportsOfFilesAndPackages(t *testing.T) {
	cfg, err := load(t, "",
		"rules.ts", `export { default } from "./src/rules.js";`,
		"src/rules.js", `import twice from "old"; import { half } from "new"; import data from "../data.json"; import { Colour } from "./colour.js";`+
			class("Deathmatch", "#n = data.n;\njoin() { console.log(twice(this.#n), half(this.#n), Colour.Blue); half(null); }"),
		"src/colour.ts", "export enum Colour { Red, Blue }",
		"data.json", `{"n": 8}`,
		"node_modules/old/package.json", `{"browser": {"fs": false}}`,
		"node_modules/old/index.js", `require("fs"); try { require("crypto"); } catch {} module.exports = (n) => 2 * n;`,
		"node_modules/new/package.json", `{"type": "module", "exports": "./lib.js"}`,
		"node_modules/new/lib.js", `export const half = (n) => n.valueOf() / 2;`)
	if err != nil {
		t.Fatal(err)
	}
	m := open(t, cfg, 1)
	if !slices.Equal(m.lines, []string{"16 4 1"}) || len(m.fails) != 1 || !strings.HasPrefix(m.fails[0], filepath.FromSlash("src/rules.js:4:")) {
		t.Errorf("logged %q and failed with %q", m.lines, m.fails)
	}

	var read []string
	if _, err := game.Load(game.Options{Game: "game.toml", Reading: func(path string) { read = append(read, filepath.ToSlash(path)) }}); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"rules.ts", "src/colour.ts", "data.json", "node_modules/new/lib.js", "node_modules/new/package.json"} {
		if !slices.Contains(read, path) {
			t.Errorf("%s is not among %q", path, read)
		}
	}
}

func TestAScriptReachesNoFile(t *testing.T) {
	m := play(t, "", class("Deathmatch", `join() {
		console.log(typeof globalThis.require, typeof globalThis.process, typeof globalThis.fetch);
		console.log((0, eval)("1\n//# sourceMappingURL=file:///" + "missing.map"));
	}`), 1)
	m.wantLines(t, "undefined undefined undefined", "1")
}

func TestTheGuardedBuiltinsActAsTheStandardSays(t *testing.T) {
	m := play(t, "", class("Deathmatch", `join() {
		const value = { a: [1, { b: 2, c: new Date(0) }], d: undefined, e: "[" };
		console.log(JSON.stringify(value), JSON.stringify(value, ["a", "b"]), JSON.stringify(value.a[1], (k, v) => (k === "c" ? 0 : v), 1));
		console.log(JSON.parse('{"a": "\\"' + "[".repeat(2000) + '"}').a.length, [1, [2, [3]], , 4].flat(), String([1, [2]]));
		const copy = structuredClone({ value, map: new Map([[1, value]]) });
		console.log(copy.map.get(1) === copy.value, copy.value !== value, copy.value.a);
	}`), 1)
	m.wantLines(t,
		`{"a":[1,{"b":2,"c":"1970-01-01T00:00:00.000Z"}],"e":"["} {"a":[1,{"b":2}]} `+"{\n \"b\": 2,\n \"c\": 0\n}",
		"2001 [1, 2, [3], 4] 1,2",
		"true true [1, {b: 2, c: 1970-01-01T00:00:00.000Z}]")
}
