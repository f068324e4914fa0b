package model

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pngWithNote returns an image of 2 by 2 pixels, with a text as Blender writes one.
func pngWithNote(t testing.TB) []byte {
	var file bytes.Buffer
	check(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 2))))
	note := []byte("tEXtFile\x00/home/SECRET/hero.blend")
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(note)-4)), note...)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(note))
	const afterHeader = 33
	return append(slices.Insert(file.Bytes(), afterHeader, chunk...), "SECRET"...)
}

func jpegWithNote(t testing.TB) []byte {
	var file bytes.Buffer
	check(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 2)), nil))
	return append(slices.Insert(file.Bytes(), 2, []byte("\xff\xe1\x00\x08SECRET\xff\xfe\x00\x08SECRET")...), "SECRET"...)
}

const webPWithNote = "RIFF\x30\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x18\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"VP8L\x03\x00\x00\x00abc\x00EXIF\x06\x00\x00\x00SECRET"

func TestImagesKeepTheirPixelsAndLoseTheirMetadata(t *testing.T) {
	for want, file := range map[string][]byte{typePNG: pngWithNote(t), typeJPEG: jpegWithNote(t)} {
		mediaType, clean, err := withoutMetadata(file)
		check(t, err)
		decoded, _, err := image.Decode(bytes.NewReader(clean))
		check(t, err)
		if mediaType != want || decoded.Bounds().Dx() != 2 || bytes.Contains(clean, []byte("SECRET")) {
			t.Errorf("an %s became the %s %q", want, mediaType, clean)
		}
	}
	_, clean, err := withoutMetadata([]byte(webPWithNote))
	check(t, err)
	want := "RIFF\x22\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00\x00\x00\x00VP8L\x03\x00\x00\x00abc\x00"
	if string(clean) != want {
		t.Errorf("the WebP image became %q", clean)
	}
}

func TestAnImageThatIsCutShortIsRefused(t *testing.T) {
	for _, file := range [][]byte{pngWithNote(t), jpegWithNote(t), []byte(webPWithNote + "SECRET")} {
		for length := range len(file) - len("SECRET") {
			if _, _, err := withoutMetadata(file[:length:length]); err == nil {
				t.Errorf("%q is taken", file[:length])
			}
		}
	}
}

// rigWith returns a skinned triangle with a clip, whose texture is at a URI. Whatever must not be served says SECRET.
func rigWith(uri string) string {
	var bin bytes.Buffer
	for _, values := range []any{
		[]float32{0, 0, 0, 1, 0, 0, 0, 1, 0},          // positions, at 0
		[]float32{0, 0, 1, 0, 0.25, 1},                // texture coordinates, at 36
		[]uint8{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0},   // joints, at 60
		[]float32{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, // weights, at 72
		[]float32{0, 0.5, 2},                          // times, at 120
		[]byte("SECRET"),
	} {
		_ = binary.Write(&bin, binary.LittleEndian, values)
	}
	accessor := func(offset, component int, kind string) string {
		return fmt.Sprintf(`{"name": "SECRET", "bufferView": 0, "byteOffset": %d, "componentType": %d, "type": %q, "count": 3}`,
			offset, component, kind)
	}
	accessors := []string{
		accessor(0, 5126, "VEC3"), accessor(36, 5126, "VEC2"), accessor(60, 5121, "VEC4"), accessor(72, 5126, "VEC4"),
		accessor(120, 5126, "SCALAR"),
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0", "generator": "SECRET", "copyright": "SECRET"}, "extras": {"a": "SECRET"},
		"scenes": [{"name": "SECRET", "nodes": [1, 2, 3]}, {"nodes": [0]}],
		"nodes": [{"name": "SECRET", "mesh": 0}, {"name": "Hips", "translation": [0, 1, 0], "extras": {"a": "SECRET"}},
			{"name": "Skin", "mesh": 0, "skin": 0}, {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}],
		"skins": [{"name": "SECRET", "joints": [1]}],
		"meshes": [{"name": "SECRET", "primitives": [
			{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3, "_SECRET": 4, "NORMAL": 99}, "material": 1}]}],
		"animations": [
			{"name": "Broken", "channels": [{"sampler": 7, "target": {"node": 1, "path": "scale"}}]},
			{"name": "Run", "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
				"samplers": [{"input": 4, "output": 0, "interpolation": "STEP"}]}],
		"materials": [{"name": "SECRET"}, {"name": "team", "alphaMode": "MASK", "SECRET": 1, "extensions": {"SECRET": {"a": 1}},
			"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "extras": "SECRET",
				"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "extras": "SECRET"}}}}}],
		"textures": [{"name": "SECRET", "source": 0, "sampler": 0}], "samplers": [{"name": "SECRET", "wrapS": 33071}],
		"images": [{"name": "SECRET", "uri": %q}],
		"accessors": [%s], "bufferViews": [{"buffer": 0, "byteLength": %d}], "buffers": [{"uri": "data:;base64,%s"}]}`,
		uri, strings.Join(accessors, ","), bin.Len(), base64.StdEncoding.EncodeToString(bin.Bytes()))
}

func TestACharacterKeepsWhatDrawsItAndNothingElse(t *testing.T) {
	uri := "data:image/png;base64," + base64.StdEncoding.EncodeToString(pngWithNote(t))
	m, err := Character(Source{Path: "hero.gltf", Data: []byte(rigWith(uri))})
	check(t, err)
	if bytes.Contains(m.GLB, []byte("SECRET")) {
		t.Errorf("it leaks: %q", m.GLB)
	}
	if len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], `the clip "Broken" is left out`) {
		t.Errorf("the warnings are %q", m.Warnings)
	}

	file, err := gltf.Open(m.GLB, refuseFiles)
	check(t, err)
	defer file.Close()
	var parts map[string]json.RawMessage
	check(t, json.Unmarshal(file.JSON, &parts))
	for key, want := range map[string]string{
		"nodes":    `[{},{"name":"Hips","translation":[0,1,0]},{"name":"Skin","mesh":0,"skin":0},{}]`,
		"skins":    `[{"joints":[1]}]`,
		"samplers": `[{"wrapS":33071}]`,
		"materials": `[{"alphaMode":"MASK","name":"team","pbrMetallicRoughness":{"baseColorFactor":[1,0.5,0,1],` +
			`"baseColorTexture":{"extensions":{"KHR_texture_transform":{"scale":[2,2]}},"index":0}}}]`,
		"animations": `[{"channels":[{"sampler":0,"target":{"node":1,"path":"translation"}}],"name":"Run",` +
			`"samplers":[{"input":5,"interpolation":"STEP","output":6}]}]`,
	} {
		if string(parts[key]) != want {
			t.Errorf("its %s are %s", key, parts[key])
		}
	}
	attributes := file.Meshes[0].Primitives[0].Attributes
	coordinates, err := file.Array(attributes["TEXCOORD_0"], "VEC2")
	check(t, err)
	times, err := file.Array(5, "SCALAR")
	check(t, err)
	if len(attributes) != 4 || coordinates.Number(2, 0) != 0.25 || times.Number(2, 0) != 2 {
		t.Errorf("its attributes are %v", attributes)
	}
}

func TestTexturesComeOnlyFromTheModelsFolderOrTheGames(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string][]byte{
		"game/art/skin tone.png": pngWithNote(t), "game/shared/skin.jpg": jpegWithNote(t), "private/photo.png": pngWithNote(t),
		"game/art/key.png": []byte("-----BEGIN PRIVATE KEY-----"),
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(root, name), content, 0o600))
	}
	warnings := map[string]string{
		"skin%20tone.png":                        "",
		`..\shared\skin.jpg`:                     "",
		"gone.png":                               "no such file",
		"key.png":                                "not a PNG, JPEG or WebP",
		"../../private/photo.png":                "could be private",
		filepath.Join(root, "private/photo.png"): "could be private",
		"https://art.example/skin.png":           "never fetched",
	}
	if os.Symlink(filepath.Join(root, "private"), filepath.Join(root, "game/art/link")) == nil {
		warnings["link/photo.png"] = "could be private"
	}
	source := Source{Path: filepath.Join(root, "game/art/hero.gltf"), Folder: filepath.Join(root, "game")}
	for uri, want := range warnings {
		check(t, os.WriteFile(source.Path, []byte(rigWith(uri)), 0o600))
		m, err := Character(source)
		check(t, err)
		textured := bytes.Contains(m.GLB, []byte("baseColorTexture"))
		if textured != (want == "") || !strings.Contains(m.Warnings[0], want) {
			t.Errorf("with %q it is textured: %v, and the warnings are %q", uri, textured, m.Warnings)
		}
	}
}

func FuzzCharacter(f *testing.F) {
	f.Add([]byte(rigWith("skin.png")))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Character(Source{Path: "hero.gltf", Data: append([]byte{}, data...)})
		if err != nil {
			return
		}
		file, err := gltf.Open(m.GLB, refuseFiles)
		check(t, err)
		file.Close()
	})
}

func FuzzImages(f *testing.F) {
	for _, file := range [][]byte{pngWithNote(f), jpegWithNote(f), []byte(webPWithNote)} {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, clean, _ := withoutMetadata(file); len(clean) > len(file)+len(file)/8 {
			t.Errorf("%d bytes became %d", len(file), len(clean))
		}
	})
}
