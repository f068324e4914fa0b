package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/level/importer"
)

// With quantized positions, any bytes are vertices, and the baked level gives them back exactly.
func TestALevelCannotPublishOtherFiles(t *testing.T) {
	const (
		secret   = "HINDSIGHT_ADMIN_TOKEN=made-up-for-this-test\r\n"
		geometry = "\x00\x00\x00\x00\x09\x00\x00\x00\x00\x00\x09\x00"
		document = `{"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_mesh_quantization"], "nodes": [{"mesh": 0}],
			"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
			"accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3}],
			"bufferViews": [{"buffer": 0, "byteLength": 12, "byteStride": 4}], "buffers": [{"uri": %q, "byteLength": 12}]}`
	)
	home := t.TempDir()
	write := func(name, content string) string {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	write("shared/mesh.bin", geometry)
	write("maps/mesh.dat", geometry)
	write("maps/server.env", secret)
	refusals := map[string]string{
		"../shared/mesh.bin":       "",
		"mesh.dat":                 "",
		"server.env":               "a text file",
		"../server.env":            "outside the .gltf file's folder",
		write("key.der", geometry): "outside the .gltf file's folder",
	}
	if os.Symlink(write("server.env", secret), filepath.Join(home, "maps/link.bin")) == nil {
		refusals["link.bin"] = "a text file"
	}
	for uri, want := range refusals {
		_, err := importer.Load(write("maps/level.gltf", fmt.Sprintf(document, uri)), 1)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("the buffer %s: got %v, want %q", uri, err, want)
		}
	}
}
