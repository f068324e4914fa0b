package game

import (
	"path/filepath"
	"slices"
	"testing"
)

// A triangle of 40 m with a spawn on it, whose buffer and texture are files of their own.
const levelOfThreeFiles = `{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}, {"name": "spawn", "translation": [9, 0, 9]}],
	"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
	"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
	"textures": [{"source": 0}], "images": [{"uri": "floor.png"}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
	"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "depot.bin", "byteLength": 36}]}`

func TestEveryFileIsAnnouncedBeforeItIsReadEvenIfItIsMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	var announced []string
	opts := Options{Game: "depot.toml", Reading: func(path string) {
		if name := filepath.Base(path); !slices.Contains(announced, name) {
			announced = append(announced, name)
		}
	}}
	figure, err := builtin.ReadFile("builtin/figure.glb")
	if err != nil {
		t.Fatal(err)
	}
	vertices := make([]byte, 36)
	copy(vertices[22:], "\x20\x42\x00\x00\x20\x42")
	var want []string
	for _, next := range []struct{ name, content string }{
		{"depot.toml", `name = "depot"
			level = { file = "depot.gltf" }
			body = [{ name = "hero", character = { file = "hero.glb", clip_files = ["clips.glb"] } }]
			weapon = [{ name = "rifle", interval = "100ms", magazine = 10, damage = 1 }]`},
		{"hero.glb", string(figure)},
		{"clips.glb", string(figure)},
		{"depot.gltf", levelOfThreeFiles},
		{"depot.bin", string(vertices)},
	} {
		want = append(want, next.name)
		if _, err := Load(opts); err == nil || !slices.Equal(announced, want) {
			t.Fatalf("without %s the error is %v, and the files are %q", next.name, err, announced)
		}
		write(t, next.name, next.content)
	}

	cfg := mustLoad(t, opts)
	cfg.Models.Levels[cfg.Level].Pack()
	want = append(want, "floor.png")
	if !slices.Equal(announced, want) {
		t.Errorf("the files are %q, want %q", announced, want)
	}
	mustLoad(t, Options{Game: "ctf", Character: BuiltinFigure, Reading: func(path string) { t.Errorf("a built-in game reads %q", path) }})
}
