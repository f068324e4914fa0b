package generate

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"go/format"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

const notice = "// Code generated from the Go API by server/script/generate. DO NOT EDIT.\n"

//go:embed basics.d.ts
var basics string

type generator struct {
	source          source
	glue, types     bytes.Buffer
	imports         map[string]bool
	outputs, inputs []reflect.Type // the structs that scripts get, and those that they give
}

func (g *generator) code(format string, args ...any)    { fmt.Fprintf(&g.glue, format+"\n", args...) }
func (g *generator) declare(format string, args ...any) { fmt.Fprintf(&g.types, format+"\n", args...) }

// Files returns the generated files by their names in package script. root is the module's folder.
// It panics if the API has something that is neither bound nor listed as hidden.
func Files(root string) (map[string][]byte, error) {
	g := &generator{source: source{root: root, packages: map[string]map[string]declaration{}}, imports: map[string]bool{}}
	g.writeGlue()
	g.declareModule()

	head := notice + "\npackage script\n\nimport (\n\"github.com/dop251/goja\"\n"
	for _, path := range slices.Sorted(maps.Keys(g.imports)) {
		if bytes.Contains(g.glue.Bytes(), []byte(filepath.Base(path)+".")) {
			head += fmt.Sprintf("%q\n", path)
		}
	}
	glue, err := format.Source([]byte(head + ")\n\n" + g.glue.String()))
	return map[string][]byte{"glue.go": glue, "hindsight.d.ts": g.types.Bytes()}, err
}

func (g *generator) writeGlue() {
	g.writeHooks(g.hooks())
	g.writeMethods("baseMethods", "room.Rules", g.hooks())
	g.writeMethods("moduleFunctions", "struct{}", g.extras(""))
	for _, c := range slices.Concat(handles, modeClasses) {
		g.writeMethods(lowerCamel(c.name)+"Methods", g.goName(c.goType), g.methodsOf(c))
	}
	for _, c := range modeClasses {
		g.writeSettings(c)
	}
	g.code("func modeClasses() []modeClass {\nreturn []modeClass{")
	for _, c := range modeClasses {
		g.code("newModeClass(%q, %sMethods, %[2]sSettings),", c.name, lowerCamel(c.name))
	}
	g.code("}\n}\n\nvar constants = map[string]int{")
	for _, c := range constants {
		g.code("%q: %d,", c.name, c.value)
	}
	g.code("}\n")
	g.writeStructs()
}

func (g *generator) writeSettings(c class) {
	self := g.goName(c.goType)
	g.code("func %sSettings() []setting[%s] {\nreturn []setting[%[2]s]{", lowerCamel(c.name), self)
	for _, f := range fieldsOf(c.goType.Elem()) {
		g.code("{%q,\nfunc(rt *Runtime, self %s) goja.Value { return %s },", f.key, self, g.from(f.Type, f.Name, "self."+f.Name))
		g.code("func(rt *Runtime, self %s, v goja.Value) { self.%s = %s },\n},", self, f.Name, g.to(f.Type, f.Name, "v", `"it"`))
	}
	g.code("}\n}\n")
}

func (g *generator) declareModule() {
	head, tail, _ := strings.Cut(basics, "  // The rest is generated.\n")
	g.declare("%s\n%s", notice, head)
	for _, c := range constants {
		g.declare("%s  export const %s: %d;", comment("  ", "", c.doc), c.name, c.value)
	}
	g.declare("\n  /** Rules that build on no mode, for `mode = \"custom\"`. Override the hooks that matter to the game. */")
	g.declare("  export class Rules {")
	g.declareMethods(g.hooks(), true)
	g.declare("  }")
	for _, c := range modeClasses {
		g.declareMode(c)
	}
	docs := map[string]string{"Room": "One match. A call that the room refuses changes nothing, and throws the reason."}
	for _, c := range handles {
		t := c.goType
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		doc := cmp.Or(docs[c.name], g.source.find(t.PkgPath(), t.Name()).doc)
		g.declare("\n%s  export interface %s {", comment("  ", t.Name(), doc), c.name)
		g.declareMethods(g.methodsOf(c), false)
		g.declare("  }")
	}
	g.declare("")
	for _, f := range g.extras("") {
		g.declare("%s  export function %s%s", comment("  ", f.goName, f.doc), f.name(), g.signature(&f, false))
	}
	g.declareStructs()
	g.types.WriteString(tail)
}

func (g *generator) declareMode(c class) {
	t := c.goType.Elem()
	g.declare("\n%s  export class %s extends Rules {", comment("  ", t.Name(), g.source.find(t.PkgPath(), t.Name()).doc), c.name)
	for _, f := range fieldsOf(t) {
		g.declare("%s    %s: %s;", comment("    ", f.Name, g.source.member(t, f.Name).doc), f.key, g.ts(f.Type, f.Name, false))
	}
	if decide, ok := t.FieldByName("Decide"); ok {
		f := newFunction(c.name, decide.Name, decide.Type, 0, g.source.member(t, decide.Name))
		g.declare("%s    decide%s", comment("    ", "", decideDoc), g.signature(&f, true))
	}
	g.declareMethods(g.methodsOf(c), false)
	g.declare("  }")
}

const decideDoc = `Override it to say when a round ends and who wins it: 1, 2, NoTeam for a draw, or null to play on.
It is asked in each tick of a round. By default it is [Elimination.DecideBySurvivors].`
