package game_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/game"
)

// A triangle of 40 m with a spawn on it, whose texture is in a folder beside its own.
const texturedLevel = `{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}, {"name": "spawn", "translation": [9, 0, 9]}],
	"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
	"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
	"textures": [{"source": 0}], "images": [{"uri": "../art/floor.png"}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
	"bufferViews": [{"buffer": 0, "byteLength": 36}],
	"buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAACBCAAAgQgAAAAAAAAAA"}]}`

func TestOnlyAGameFileOpensItsFolderToALevelsTextures(t *testing.T) {
	var floor bytes.Buffer
	if err := png.Encode(&floor, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"maps/depot.gltf": texturedLevel,
		"art/floor.png":   floor.String(),
		"depot.toml": `name = "depot"
			level = { file = "maps/depot.gltf" }
			rules = { mode = "deathmatch" }
			weapon = [{ name = "rifle", interval = "100ms", magazine = 10, damage = 1 }]`,
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	for warning, opts := range map[string]game.Options{
		"": {Game: "depot.toml"},
		`level "maps/depot.gltf": the texture "../art/floor.png" is left out: it is outside`: {Level: "maps/depot.gltf"},
	} {
		cfg, err := game.Load(opts)
		if err != nil {
			t.Fatal(err)
		}
		glb, warnings := cfg.Models.Levels[cfg.Level].Pack()
		textured := bytes.Contains(glb, floor.Bytes())
		if len(glb) == 0 || textured != (warning == "") || !strings.HasPrefix(strings.Join(warnings, ""), warning) {
			t.Errorf("with %+v the model has %d bytes, is textured: %v, and warns %q", opts, len(glb), textured, warnings)
		}
	}
}
