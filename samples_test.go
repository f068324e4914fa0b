package hindsight_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/docs/doctest"
)

// A Go sample in the docs is a whole file, or else a fragment: some declarations, or the
// body of a function that returns an error. A fragment needs no imports, and may use
// the variables in given without declaring them.
var given = map[string]string{
	"ctx":     "context.Context",
	"cfg":     "room.Config",
	"r":       "*room.Room",
	"srv":     "*server.Server",
	"sockets": "server.Sockets",
	"port":    "uint16",
	"log":     "zerolog.Logger",
}

// foreign has the packages of others that a sample may use.
var foreign = strings.Fields("context errors fmt log math net/http os slices strings testing time github.com/rs/zerolog")

// A library has the compiled packages that a game can import.
type library struct {
	types.Importer
	files *token.FileSet
	paths map[string]string // import paths, by package name
}

func loadLibrary(t *testing.T) library {
	list := []string{"list", "-export", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}"}
	listing := goTool(t, nil, slices.Concat(list, foreign, []string{"./..."})...)
	listing += goTool(t, nil, slices.Concat([]string{"-C", "docs/examples"}, list, []string{"./aircraft"})...)

	lib := library{files: token.NewFileSet(), paths: map[string]string{}}
	compiled := map[string]string{}
	for _, fields := range regexp.MustCompile(`(?m)^(\w+) (\S+) (.+)$`).FindAllStringSubmatch(listing, -1) {
		name, importPath := fields[1], fields[2]
		if name != "main" && !strings.Contains(importPath, "/internal/") {
			lib.paths[name] = importPath
			compiled[importPath] = fields[3]
		}
	}
	lib.Importer = importer.ForCompiler(lib.files, "gc", func(importPath string) (io.ReadCloser, error) {
		if compiled[importPath] == "" {
			return nil, fmt.Errorf("%s is neither a public package nor listed in foreign", importPath)
		}
		return os.Open(compiled[importPath])
	})
	return lib
}

var (
	packageClause = regexp.MustCompile(`(?m)^package \w+$`)
	selector      = regexp.MustCompile(`\b([a-z]\w*)\.[A-Z]`)
)

// complete returns a sample as a file, in which positions are those of its page.
func (lib library) complete(sample doctest.Snippet) (*ast.File, error) {
	parse := func(source string) (*ast.File, error) {
		return parser.ParseFile(lib.files, "", source, parser.SkipObjectResolution)
	}
	code := "//line " + sample.Place() + "\n" + sample.Text
	if packageClause.MatchString(sample.Text) {
		return parse(code)
	}

	var variables string
	for _, name := range slices.Sorted(maps.Keys(given)) {
		variables += fmt.Sprintf("var %s %s\n", name, given[name])
	}
	imported := map[string]bool{}
	header := "package sample\n"
	for _, match := range selector.FindAllStringSubmatch(variables+sample.Text, -1) {
		name := match[1]
		if lib.paths[name] != "" && given[name] == "" && !imported[name] {
			imported[name] = true
			header += fmt.Sprintf("import %q\n", lib.paths[name])
		}
	}
	if file, err := parse(header + code + variables); err == nil {
		return file, nil
	}
	return parse(header + variables + "func _() error {\n" + code + "return nil\n}")
}

// check returns what the compiler would say of a sample.
func (lib library) check(sample doctest.Snippet) (problems []error) {
	file, err := lib.complete(sample)
	if err != nil {
		return []error{err}
	}
	fragment := !packageClause.MatchString(sample.Text)
	config := types.Config{Importer: lib, Error: func(err error) {
		unused := strings.Contains(err.Error(), "and not used") // the reader's own code uses it
		if !fragment || !unused {
			problems = append(problems, err)
		}
	}}
	checked, _ := config.Check("sample", lib.files, []*ast.File{file}, nil) // Error has had them all
	return append(problems, misquoted(sample, checked)...)
}

// misquoted compares each type of a sample with any of that name in the packages that it imports.
// A sample that quotes a declaration would otherwise compile whatever became of the real one.
func misquoted(sample doctest.Snippet, checked *types.Package) (problems []error) {
	for _, name := range checked.Scope().Names() {
		quote, isType := checked.Scope().Lookup(name).(*types.TypeName)
		if !isType || !quote.Exported() {
			continue
		}
		for _, used := range checked.Imports() {
			original := used.Scope().Lookup(name)
			shown := strings.Contains(sample.Text, used.Name()+".")
			if shown && original != nil && !types.Identical(quote.Type().Underlying(), original.Type().Underlying()) {
				problems = append(problems, fmt.Errorf("%s: it differs from %v", sample.Place(), original))
			}
		}
	}
	return problems
}

// has reports whether one of Hindsight's packages has a name, and that name a field or method, if one is given.
func (lib library) has(t *testing.T, importPath, name, member string) bool {
	pkg, err := lib.Import(importPath)
	if err != nil {
		t.Fatal(err)
	}
	object := pkg.Scope().Lookup(name)
	if object != nil && member != "" {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, member)
	}
	return object != nil
}

func TestTheGoInTheDocs(t *testing.T) {
	lib := loadLibrary(t)
	snippets := doctest.Snippets(t, ".")

	t.Run("samples compile", func(t *testing.T) {
		samples := 0
		for _, sample := range snippets {
			if sample.Language != "go" || sample.File != "" { // a quote compiles with its file
				continue
			}
			samples++
			for _, problem := range lib.check(sample) {
				t.Error(problem)
			}
		}
		if samples == 0 {
			t.Error("found no samples")
		}
	})

	t.Run("names in prose exist", func(t *testing.T) {
		qualified := regexp.MustCompile(`(?:^|[^.\w])([a-z]+)\.([A-Z]\w*)(?:\.([A-Z]\w*))?`)
		names := 0
		for _, span := range snippets {
			// That page describes the insides, so it names internal packages too.
			if span.Fenced || path.Base(span.Path) == "architecture.md" {
				continue
			}
			for _, match := range qualified.FindAllStringSubmatch(span.Text, -1) {
				importPath := lib.paths[match[1]]
				if !strings.HasPrefix(importPath, module) {
					continue
				}
				names++
				if !lib.has(t, importPath, match[2], match[3]) {
					t.Errorf("%s: `%s` is not in %s", span.Place(), span.Text, importPath)
				}
			}
		}
		if names == 0 {
			t.Error("found no names")
		}
	})
}

// A block that quotes an example is what that example's tests run. The guides by task have no other Go or TOML.
func TestQuotesInTheDocsMatchTheirFiles(t *testing.T) {
	indent := regexp.MustCompile(`(?m)^\t+|\r`)
	quotes := 0
	for _, block := range doctest.Snippets(t, ".") {
		inGuide := strings.HasPrefix(path.Base(block.Path), "add-")
		if block.File == "" {
			if inGuide && (block.Language == "go" || block.Language == "toml") {
				t.Errorf("%s: the block names no file that it quotes", block.Place())
			}
			continue
		}
		quotes++
		source := "\n" + indent.ReplaceAllString(readText(t, block.File), "")
		if !strings.Contains(source, "\n"+indent.ReplaceAllString(block.Text, "")) {
			t.Errorf("%s: %s does not have these lines", block.Place(), block.File)
		}
	}
	if quotes == 0 {
		t.Error("found no quotes")
	}
}

// A sample is found by its language, so one under no label or a wrong one would go unchecked.
func TestEveryBlockInTheDocsNamesItsLanguage(t *testing.T) {
	languages := strings.Fields("go js ts html sh console toml json yaml hex bits mermaid text")
	code := regexp.MustCompile(`(?m) := |^\s*(package|import|func|const|let|await|export) |^(\$ |bin/)?hindsight [a-z]|^\s*[a-z]\w*\.\w+\(.*\);?$`)
	for _, block := range doctest.Snippets(t, ".") {
		switch {
		case !block.Fenced:
		case !slices.Contains(languages, block.Language):
			t.Errorf("%s: the block's language is %q, want one of %s", block.Place(), block.Language, languages)
		case block.Language == "text" && code.MatchString(block.Text):
			t.Errorf("%s: the block is marked as text, but has the code %q", block.Place(), code.FindString(block.Text))
		}
	}
}
