// Package project writes a game's first files, for the command "new".
package project

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

// The templates are a project themselves, so that the compilers and linters check them.
//
//go:embed all:template
var templates embed.FS

// GameFile is the name of a project's game file.
const GameFile = "game.toml"

// Options say what to write.
type Options struct {
	Folder string // which is made if it is missing
	From   string // a built-in game or a game file; by default a small deathmatch
	Go     bool   // write the rules in Go
	Module Module // where the go command finds Hindsight
	Site   fs.FS  // the built pages, with the SDK
	// Load, if set, loads a game as the running program does, with its own tables and movers.
	Load func(game.Options) (room.Config, error)
}

// load loads a game as whatever serves the project will. A project in Go is a program of its own.
func (o Options) load(opts game.Options) (room.Config, error) {
	if o.Load == nil || o.Go || o.From == "" || game.IsBuiltin(o.From) {
		return game.Load(opts)
	}
	return o.Load(opts)
}

// Result describes a project that has been written.
type Result struct {
	Game  room.Config // as its game file loads
	Notes []string    // for the user: how it differs from the usual project
}

// Create writes a project. It replaces no file, and after an error it leaves nothing behind.
func Create(opts Options) (*Result, error) {
	if opts.Folder == "" {
		return nil, errors.New(`the folder's name is empty: write "." for the current one`)
	}
	folder, err := filepath.Abs(opts.Folder)
	if err != nil {
		return nil, err
	}
	p, err := newPlan(opts, filepath.Base(folder))
	if err != nil {
		return nil, err
	}
	if err := p.fitInto(opts.Folder); err != nil {
		return nil, err
	}
	result := &Result{Notes: p.notes}
	w := writer{folder: folder}
	err = w.writeAll(p.files)
	if err == nil {
		result.Game, err = opts.load(game.Options{Game: filepath.Join(folder, GameFile)})
	}
	if err != nil {
		w.undo()
		return nil, fmt.Errorf("no project was written: %w", err)
	}
	return result, nil
}

// A plan is all that a project will have.
type plan struct {
	files map[string]file // by their paths in the project, with slashes
	notes []string
}

// A file is some bytes, or a copy of one on disk.
type file struct {
	data   []byte
	copyOf string
}

func newPlan(opts Options, folderName string) (*plan, error) {
	name := gameName(folderName)
	src, err := readSource(opts, name)
	if err != nil {
		return nil, err
	}
	p := &plan{files: map[string]file{}}
	fill := strings.NewReplacer(
		"# starter", "# "+name,
		"Deathmatch", src.modeType(),
		"players = 2", fmt.Sprint("players = ", src.players),
		"PLAYERS = 2", fmt.Sprint("PLAYERS = ", src.players),
	)
	add := func(path, template string) { p.files[path] = file{data: []byte(fill.Replace(readTemplate(template)))} }

	add(".gitignore", "gitignore")
	for _, path := range templatesUnder("client") {
		add(path, path)
	}
	if opts.Go {
		add("README.md", "README-go.md")
		for _, path := range []string{"main.go", "playground.go", playgroundMark, "rules.go", "rules_test.go"} {
			add(path, path)
		}
		p.files["go.mod"] = file{data: opts.Module.goMod(folderName)}
	} else {
		add("README.md", "README.md")
		add("tsconfig.json", "tsconfig.json")
		if src.hasScript() {
			add("game.test.ts", "game.test.ts")
		} else {
			add(scriptFile, scriptFile)
			add("rules.test.ts", "rules.test.ts")
		}
	}
	generated, err := generate(opts.Site, parts{types: !opts.Go, sdk: true, playground: opts.Go})
	if errors.Is(err, errNoPages) {
		note := fmt.Sprintf(`%v, so the client cannot be installed yet. To add them, run "new --refresh" with %s`, err, pagesCure)
		p.notes = append(p.notes, note)
	} else if err != nil {
		return nil, err
	}
	for path, data := range generated {
		p.files[path] = file{data: data}
	}
	return p, src.addTo(p, opts.Go)
}

// fitInto refuses a folder that has a file or folder of the plan, but for those that it can do without.
func (p *plan) fitInto(folder string) error {
	info, err := os.Stat(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%q is a file: name a folder", folder)
	}
	var taken []string
	for _, path := range sortedPaths(p.files) {
		top, _, _ := strings.Cut(path, "/")
		_, err := os.Lstat(filepath.Join(folder, top))
		switch {
		case err != nil:
		case sameFile(p.files[path].copyOf, filepath.Join(folder, path)):
			delete(p.files, path)
		case path == "README.md" || path == ".gitignore": // as in a new repository
			delete(p.files, path)
			p.notes = append(p.notes, fmt.Sprintf("the folder has a %s, which was kept in place of the project's", path))
		case len(taken) == 0 || taken[len(taken)-1] != top:
			taken = append(taken, top)
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%q already has %q, so nothing was written: name another folder, or give --refresh to update a project's types and SDK",
			folder, taken)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// readTemplate returns a template with the line ends that it was committed with, whatever the checkout made of them.
func readTemplate(path string) string {
	data, err := templates.ReadFile("template/" + path)
	if err != nil {
		panic(err) // only this package names templates
	}
	return unixLines(string(data))
}

func templatesUnder(folder string) (paths []string) {
	entries, _ := templates.ReadDir("template/" + folder) // only this package names templates
	for _, entry := range entries {
		path := folder + "/" + entry.Name()
		if entry.IsDir() {
			paths = append(paths, templatesUnder(path)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}
