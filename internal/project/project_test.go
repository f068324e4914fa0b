package project

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

// site is the pages of a binary, in small.
func site(version string) fs.FS {
	files := fstest.MapFS{"sdk/package.json": {Data: []byte(`{"name": "@hindsight/client"}`)}}
	for _, path := range []string{".gitignore", "index.html", "core.wasm", "inspector/index.html", "sdk/dist/index.js"} {
		files[path] = &fstest.MapFile{Data: []byte(path + " " + version)}
	}
	return files
}

func put(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(folder, path)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, path), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// contents returns every file in a folder, and every folder as a path that ends in a slash.
func contents(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			files[path+"/"] = ""
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, path))
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func create(t *testing.T, opts Options) (files map[string]string, notes string) {
	t.Helper()
	if opts.Site == nil {
		opts.Site = site("1")
	}
	result, err := Create(opts)
	if err != nil {
		t.Fatal(err)
	}
	return contents(t, opts.Folder), strings.Join(result.Notes, "\n")
}

func load(t *testing.T, folder string) room.Config {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: filepath.Join(folder, GameFile)})
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func wantText(t *testing.T, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s lacks %q:\n%s", what, part, text)
	}
}

func wantFiles(t *testing.T, files map[string]string, want bool, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if _, has := files[path]; has != want {
			t.Errorf("%s is there: %v, want %v; the files are %q", path, has, want, slices.Sorted(maps.Keys(files)))
		}
	}
}

func TestEachLanguageGetsItsOwnFiles(t *testing.T) {
	inScript := []string{"rules.ts", "rules.test.ts", "hindsight.d.ts", "hindsight-test.d.ts", "tsconfig.json"}
	inGo := []string{"go.mod", "main.go", "rules.go", "rules_test.go", "playground/index.html", "playground/core.wasm"}
	for _, isGo := range []bool{false, true} {
		files, notes := create(t, Options{Folder: filepath.Join(t.TempDir(), "a", "b"), Go: isGo})
		wantFiles(t, files, true, GameFile, "README.md", ".gitignore", "client/package.json", "client/src/main.ts", "client/sdk/dist/index.js")
		wantFiles(t, files, !isGo, inScript...)
		wantFiles(t, files, isGo, inGo...)
		wantFiles(t, files, false, "playground/inspector/", "playground/sdk/", "playground/.gitignore")
		if files["client/sdk/dist/core.wasm"] != "core.wasm 1" || notes != "" {
			t.Errorf("the SDK's core is %q, and the notes are %q", files["client/sdk/dist/core.wasm"], notes)
		}
		if strings.Contains(files[GameFile], "script =") == isGo {
			t.Errorf("with Go %v the game file is:\n%s", isGo, files[GameFile])
		}
	}
}

func TestTheGameIsNamedAfterItsFolder(t *testing.T) {
	for folder, want := range map[string][2]string{
		"My Game":               {"My Game", "my-game"},
		"Über \"it's\" $1":      {"Über \"it's\" $1", "ber-it-s-1"},
		"射击":                    {"射击", "game"},
		"v1":                    {"v1", "game"},
		"Deathmatch":            {"Deathmatch", "deathmatch"},
		" \x1b\u202e":           {"game", "game"},
		strings.Repeat("射", 30): {strings.Repeat("射", 21), "game"},
	} {
		path := filepath.Join(t.TempDir(), folder)
		files, _ := create(t, Options{Folder: path, Go: true})
		if name := load(t, path).Game.Name; name != want[0] {
			t.Errorf("in %q the game is %q, want %q", folder, name, want[0])
		}
		wantText(t, "go.mod", files["go.mod"], "module example.com/"+want[1]+"\n")
	}
}

func TestTheCurrentFolderMayHaveOtherFiles(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "clone")
	own := map[string]string{".git/HEAD": "main", "README.md": "mine", "hindsight": "the binary"}
	put(t, folder, own)
	t.Chdir(folder)
	files, notes := create(t, Options{Folder: "."})
	for path, text := range own {
		if files[path] != text {
			t.Errorf("%s is now %q", path, files[path])
		}
	}
	wantText(t, "the notes", notes, "README.md")
	wantText(t, GameFile, files[GameFile], `name = "clone"`)
}

func TestARefusalChangesNothing(t *testing.T) {
	const weapon = "name = \"x\"\nweapon = [{ name = \"gun\", interval = \"1s\", damage = 1 }]\n"
	for name, c := range map[string]struct {
		has  map[string]string
		opts Options
		want string
	}{
		"a file is taken":   {has: map[string]string{"p/rules.ts": "mine"}, want: `already has ["rules.ts"]`},
		"a folder is taken": {has: map[string]string{"p/client/own.js": "mine"}, want: `already has ["client"]`},
		"not a folder":      {has: map[string]string{"p": "mine"}, want: "is a file"},
		"no such game":      {opts: Options{From: "quake"}, want: "neither a file nor a built-in game"},
		"a legacy game":     {opts: Options{From: "air"}, want: "legacy dialect"},
		"a broken game":     {has: map[string]string{"g.toml": weapon + "speed = 1"}, opts: Options{From: "g.toml"}, want: "g.toml:3: speed"},
		"a mover of its own": {
			has:  map[string]string{"g.toml": weapon + `body = [{ name = "plane", mover = "wings" }]`},
			opts: Options{From: "g.toml"}, want: "give --go",
		},
		"a script for Go": {
			has:  map[string]string{"g.toml": weapon + `rules.script = "r.ts"`, "r.ts": ownRules},
			opts: Options{From: "g.toml", Go: true}, want: "leave out --go",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			put(t, ".", c.has)
			before := contents(t, ".")
			c.opts.Folder = "p"
			c.opts.Site = site("1")
			_, err := Create(c.opts)
			wantText(t, "the error", fmt.Sprint(err), c.want)
			if diff := cmp.Diff(before, contents(t, ".")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAFailedWriteIsTakenBack(t *testing.T) {
	folder := t.TempDir()
	put(t, folder, map[string]string{"z.txt": "mine"})
	before := contents(t, folder)
	w := writer{folder: folder}
	if w.writeAll(map[string]file{"a/b/c.txt": {}, "z.txt": {data: []byte("ours")}}) == nil {
		t.Error("a file was replaced")
	}
	w.undo()
	if diff := cmp.Diff(before, contents(t, folder)); diff != "" {
		t.Error(diff)
	}
}

// floor returns a level of 12 m square as glTF, with its buffer and a texture in other files.
func floor(bufferURI, imageURI string) (gltf, buffer string) {
	vertices := []float32{-6, 0, -6, -6, 0, 6, 6, 0, 6, -6, 0, -6, 6, 0, 6, 6, 0, -6}
	data, _ := binary.Append(nil, binary.LittleEndian, append(vertices, make([]float32, 12)...))
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
		"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "textures": [{"source": 0}], "images": [{"uri": %q}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
			{"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 6, "type": "VEC2"}],
		"bufferViews": [{"buffer": 0, "byteLength": 120}], "buffers": [{"uri": %q, "byteLength": 120}]}`, imageURI, bufferURI), string(data)
}

const ownRules = `import { Deathmatch } from "hindsight"; export default class extends Deathmatch {}`

func TestAGameFileBringsTheFilesThatItNeeds(t *testing.T) {
	const head = "name = \"depot\" # kept\r\nweapon = [{ name = \"gun\", interval = \"1s\", damage = 1 }]\r\n"
	pixel, _ := base64.StdEncoding.DecodeString("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==")
	figure, err := os.ReadFile("../../server/game/builtin/figure.glb")
	if err != nil {
		t.Fatal(err)
	}
	level, buffer := floor("a%20floor.bin", "art/floor.png")
	farLevel, _ := floor("../shared/a%20floor.bin", "art/floor.png")
	in := func(folder string) map[string]string {
		return map[string]string{folder + "/floor.gltf": level, folder + "/a floor.bin": buffer, folder + "/art/floor.png": string(pixel)}
	}
	for name, c := range map[string]struct {
		game string
		has  map[string]string
		want []string
	}{
		"beside it":       {`level.file = 'maps\floor.gltf'`, in("old/maps"), []string{"maps/floor.gltf", "maps/a floor.bin", "maps/art/floor.png"}},
		"above it":        {`level = { file = "../maps/floor.gltf" }`, in("maps"), []string{"assets/floor.gltf", "assets/art/floor.png"}},
		"by its own path": {"[level]\nfile = 'ROOT/old/floor.gltf'", in("old"), []string{"floor.gltf", "a floor.bin"}},
		"through a level": {
			"[level]\nfile = 'floor.gltf'", map[string]string{"old/floor.gltf": farLevel, "shared/a floor.bin": buffer},
			[]string{"assets/old/floor.gltf", "assets/shared/a floor.bin"},
		},
		"a second map": {
			"[[map]]\nname = 'a'\n[[map]]\nname = 'b'\nfile = '../maps/floor.gltf'", in("maps"),
			[]string{"assets/floor.gltf", "assets/art/floor.png"},
		},
		"a character": {
			"[[body]]\nname = 'a'\ncharacter = 'figure'\n[[body]]\nname = 'b'\ncharacter = '../art/b.glb'",
			map[string]string{"art/b.glb": string(figure)}, []string{"assets/b.glb"},
		},
		"a script": {
			"[rules]\nscript = 'src/own.ts'",
			map[string]string{
				"old/src/own.ts":                     `import "./more"; import "@a/b";` + ownRules,
				"old/src/more.ts":                    "console.log(1)",
				"old/package.json":                   "{}",
				"old/node_modules/@a/b/package.json": `{"main": "lib/b.js"}`,
				"old/node_modules/@a/b/lib/b.js":     "console.log(2)",
			},
			[]string{"src/own.ts", "src/more.ts", "package.json", "node_modules/@a/b/package.json", "game.test.ts"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			put(t, root, c.has)
			put(t, root, map[string]string{"old/depot.toml": "\ufeff" + head + strings.ReplaceAll(c.game, "ROOT", root), "old/private.txt": ""})
			folder := t.TempDir()
			files, _ := create(t, Options{Folder: folder, From: filepath.Join(root, "old/depot.toml")})
			wantFiles(t, files, true, c.want...)
			wantFiles(t, files, false, "private.txt", "depot.toml")
			wantText(t, GameFile, files[GameFile], "name = \"depot\" # kept\n")
			if err := os.RemoveAll(root); err != nil {
				t.Fatal(err)
			}
			load(t, folder)
		})
	}
}

func TestAProjectMayBeWrittenAroundItsGameFile(t *testing.T) {
	t.Chdir(t.TempDir())
	level, buffer := floor("floor.bin", "none.png")
	put(t, ".", map[string]string{"floor.gltf": level, "floor.bin": buffer, "depot.toml": `name = "depot"
		level.file = "floor.gltf"
		rules.mode = "custom"
		weapon = [{ name = "gun", interval = "1s", damage = 1 }]`})
	files, notes := create(t, Options{Folder: ".", From: "depot.toml"})
	wantText(t, "the notes", notes, `"custom"`)
	wantText(t, GameFile, files[GameFile], `rules.mode = "deathmatch"`)
}

func TestRefreshWritesOnlyWhatIsGenerated(t *testing.T) {
	for _, isGo := range []bool{false, true} {
		folder := t.TempDir()
		_, notes := create(t, Options{Folder: folder, Go: isGo, Site: fstest.MapFS{}})
		wantText(t, "the notes", notes, "built without the SDK")
		_, err := Refresh(folder, fstest.MapFS{})
		wantText(t, "the error", fmt.Sprint(err), "built without the SDK")

		edits := map[string]string{"client/src/main.ts": "mine", "client/sdk/notes.txt": "mine"}
		put(t, folder, edits)
		if !isGo {
			put(t, folder, map[string]string{typesFile: `declare module "hindsight" {}`})
		}
		for _, version := range []string{"1", "2"} {
			if changed, err := Refresh(folder, site(version)); err != nil || len(changed) == 0 {
				t.Fatal(changed, err)
			}
		}
		if changed, err := Refresh(folder, site("2")); err != nil || len(changed) > 0 {
			t.Error("a second refresh:", changed, err)
		}

		fresh := filepath.Join(t.TempDir(), filepath.Base(folder))
		create(t, Options{Folder: fresh, Go: isGo, Site: site("2")})
		put(t, fresh, edits)
		if diff := cmp.Diff(contents(t, fresh), contents(t, folder)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestRefreshRefusesWhatIsNotOurs(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"no game file":                    {"notes.txt": ""},
		`hindsight.d.ts" was not written`: {GameFile: "", typesFile: "mine"},
		`package.json" was not written`:   {GameFile: "", "client/package.json": `"file:sdk"`, "client/sdk/package.json": `{"name": "mine"}`},
	} {
		folder := t.TempDir()
		put(t, folder, files)
		before := contents(t, folder)
		_, err := Refresh(folder, site("1"))
		wantText(t, "the error", fmt.Sprint(err), want)
		if diff := cmp.Diff(before, contents(t, folder)); diff != "" {
			t.Error(diff)
		}
	}
}

// The client is type-checked and tried with the checkout's packages, so it must ask for those.
func TestTheClientAsksForTheVersionsThatAreTested(t *testing.T) {
	var ours, theirs struct{ Dependencies, DevDependencies map[string]string }
	checkout, err := os.ReadFile("../../client/web/package.json")
	if err != nil || json.Unmarshal(checkout, &ours) != nil || json.Unmarshal([]byte(readTemplate("client/package.json")), &theirs) != nil {
		t.Fatal("a package.json cannot be read:", err)
	}
	maps.Copy(theirs.DevDependencies, theirs.Dependencies)
	delete(theirs.DevDependencies, "@hindsight/client")
	for name, version := range theirs.DevDependencies {
		if version != ours.DevDependencies[name] {
			t.Errorf("the template has %s %s, and client/web has %q", name, version, ours.DevDependencies[name])
		}
	}
}
