package script

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 16 << 20

	// builtinNamespace is esbuild's for the modules that a runtime provides.
	builtinNamespace = "builtin"
	// modulesGlobal holds those modules, and exportsGlobal what a program exports.
	modulesGlobal = "__modules"
	exportsGlobal = "__exports"
)

var loaders = map[string]api.Loader{
	".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS,
	".js": api.LoaderJS, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS,
	".json": api.LoaderJSON,
}

// Program is a script with all that it imports. Any number of runtimes can run it at once.
type Program struct {
	entry    string
	code     string
	file     *file.File // maps offsets in code to the sources
	compiled *goja.Program
}

// Bundle reads a script and what it imports. modules has the exports of each module that [Runtime.Provide] will
// give it besides "hindsight". reading, which may be nil, is told of each file before that is read or looked for.
func Bundle(entry string, modules map[string][]string, reading func(path string)) (*Program, error) {
	if reading == nil {
		reading = func(string) {}
	}
	startLimits()
	reading(entry)
	folder, err := filepath.Abs(filepath.Dir(entry))
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder) // as esbuild does with the paths that it reports
	}
	if err == nil {
		_, err = readSource(entry)
	}
	if err != nil {
		return nil, &Error{File: entry, Message: withoutPath(err).Error(), Unreadable: true}
	}
	b := &bundler{entry: entry, folder: folder, reading: reading, modules: map[string][]string{"hindsight": exportedNames()}}
	b.project = projectOf(folder)
	b.noted = map[string]bool{}
	b.noteSettings(folder)
	maps.Copy(b.modules, modules)
	result := api.Build(api.BuildOptions{
		EntryPoints:    []string{"./" + filepath.Base(entry)},
		AbsWorkingDir:  folder,
		Outfile:        "bundle.js",
		Bundle:         true,
		Format:         api.FormatIIFE,
		GlobalName:     exportsGlobal,
		Platform:       api.PlatformBrowser, // which picks the builds of packages that need nothing of Node
		Target:         api.ES2022,
		Supported:      map[string]bool{"async-generator": false, "for-await": false, "dynamic-import": false, "import-meta": false},
		Define:         map[string]string{"process.env.NODE_ENV": `"production"`},
		Sourcemap:      api.SourceMapInline,
		SourcesContent: api.SourcesContentExclude,
		LegalComments:  api.LegalCommentsNone,
		LogOverride:    map[string]api.LogLevel{"import-is-undefined": api.LogLevelError},
		Plugins:        []api.Plugin{{Name: "hindsight", Setup: b.setUp}},
	})
	if len(result.Errors) > 0 {
		return nil, b.explain(result.Errors[0])
	}
	return compile(entry, string(result.OutputFiles[0].Contents))
}

func compile(entry, code string) (*Program, error) {
	p := &Program{entry: entry}
	p.code, _, _ = strings.Cut(code, "\n//# sourceMappingURL=data:")
	tree, err := parser.ParseFile(nil, "bundle.js", code, 0)
	if err != nil {
		return nil, &Error{File: entry, Message: "the interpreter cannot read the bundled script: " + err.Error()}
	}
	p.file = tree.File
	p.compiled, err = goja.CompileAST(tree, true)
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return nil, p.errorAt(p.file.Position(syntax.Offset), syntax.Message)
	} else if err != nil {
		return nil, &Error{File: entry, Message: err.Error()}
	}
	return p, nil
}

type bundler struct {
	entry   string // as it was given
	folder  string // that it is in, as an absolute path
	project string // around that
	modules map[string][]string

	searched sync.Map // has the folders whose settings have been noted

	mu      sync.Mutex // esbuild loads files in parallel
	reading func(path string)
	noted   map[string]bool
}

func (b *bundler) setUp(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: `^(hindsight(/|$)|https?:)`}, b.resolveBuiltin)
	build.OnResolve(api.OnResolveOptions{Filter: `^([./\\]|[A-Za-z]:)`, Namespace: "file"}, confinePackage)
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: builtinNamespace}, b.loadBuiltin)
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, b.loadFile)
}

func (b *bundler) resolveBuiltin(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if b.modules[args.Path] == nil {
		known := slices.Sorted(maps.Keys(b.modules))
		return api.OnResolveResult{}, fmt.Errorf("cannot import %q here: the built-in modules are %q", args.Path, known)
	}
	return api.OnResolveResult{Path: args.Path, Namespace: builtinNamespace}, nil
}

// confinePackage refuses a path that leads from an installed package to a file that is in none.
func confinePackage(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if inPackages(args.Importer) && !inPackages(beside(args.Importer, args.Path)) {
		return api.OnResolveResult{}, fmt.Errorf("cannot import %q: a package can import only what is in %s", args.Path, packagesFolder)
	}
	return api.OnResolveResult{}, nil // esbuild goes on to look for it
}

// loadBuiltin lists a module's exports, so that a misspelt import is an error.
func (b *bundler) loadBuiltin(args api.OnLoadArgs) (api.OnLoadResult, error) {
	code := fmt.Sprintf("export const { %s } = %s[%q];", strings.Join(b.modules[args.Path], ", "), modulesGlobal, args.Path)
	return api.OnLoadResult{Contents: &code}, nil
}

func (b *bundler) loadFile(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if strings.HasPrefix(args.Path, "(disabled)") || !filepath.IsAbs(args.Path) { // a package has left it out for browsers
		return api.OnLoadResult{}, nil
	}
	b.note(args.Path)
	b.noteSettings(filepath.Dir(args.Path))
	code := ""
	err := b.checkData(args.Path)
	if err == nil {
		code, err = readSource(args.Path)
	}
	if err != nil {
		return api.OnLoadResult{}, fmt.Errorf("cannot import %s: %w", filepath.Base(args.Path), withoutPath(err))
	}
	return api.OnLoadResult{Contents: &code, Loader: loaders[strings.ToLower(filepath.Ext(args.Path))]}, nil
}

// note tells of a file, by a path from where the entry's was given. It reports whether that is the first time.
func (b *bundler) note(path string) (first bool) {
	if relative, err := filepath.Rel(b.folder, path); err == nil {
		path = beside(b.entry, relative)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.noted[path] {
		return false
	}
	b.noted[path] = true
	b.reading(path)
	return true
}

// beside returns a path that is relative to the folder of the entry.
func beside(entry, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(entry), path)
}

// readSource returns a file's text, which may be UTF-8 or, after a byte order mark, UTF-16.
func readSource(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular() || loaders[strings.ToLower(filepath.Ext(path))] == api.LoaderNone:
		return "", errors.New("a script is a .ts or .js file, and can import those and .json files")
	case info.Size() > maxFileBytes:
		return "", fmt.Errorf("a file of a script has at most %d MiB", maxFileBytes>>20)
	}
	text, err := os.ReadFile(path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err == nil && bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 {
		err = errors.New("it looks like UTF-16 without a byte order mark: save it as UTF-8")
	}
	return string(text), err
}

func withoutPath(err error) error {
	if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		return ofPath.Err
	}
	return err
}

// packageOf returns the package that an import names, such as "@scope/name" for "@scope/name/file.js".
func packageOf(name string) string {
	parts := strings.Split(name, "/")
	if strings.HasPrefix(name, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// explain returns a message of esbuild's in words that do not depend on its options.
func (b *bundler) explain(m api.Message) *Error {
	e := &Error{File: b.entry, Message: strings.ReplaceAll(m.Text, builtinNamespace+":", "")}
	if at := m.Location; at != nil {
		e.File = beside(b.entry, at.File)
		e.Line = at.Line
		e.Column = at.Column + 1
		b.reading(e.File) // which may be a tsconfig.json or a package.json
	}
	hasNote := func(text string) bool {
		return slices.ContainsFunc(m.Notes, func(n api.Note) bool { return strings.Contains(n.Text, text) })
	}
	quoted, unresolved := strings.CutPrefix(m.Text, "Could not resolve ")
	name := strings.Trim(quoted, `"`)
	switch {
	case unresolved && (strings.HasPrefix(name, "node:") || hasNote("built into node")):
		e.Message = "cannot import " + quoted + ": it is part of Node, and a script has no files, sockets or other parts of Node"
	case unresolved && strings.HasPrefix(name, "."):
		e.Message = "cannot import " + quoted + ": there is no such file"
		stem := beside(e.File, strings.TrimSuffix(name, ".js"))
		for _, ending := range []string{"", ".ts", ".js"} {
			b.reading(stem + ending)
		}
	case unresolved:
		e.Message = "cannot import " + quoted + `: no such package is installed. Run npm install, or start the name of a file with "./"`
		b.note(filepath.Join(b.folder, packagesFolder, packageOf(name), "package.json"))
	case strings.HasPrefix(m.Text, "Top-level await"):
		e.Message = "a script cannot await at its top level: do that in an async function"
	case hasNote("Did you mean"):
		e.Message += ". " + m.Notes[0].Text
	}
	return e
}
