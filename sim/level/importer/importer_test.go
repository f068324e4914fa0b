package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// loadFiles writes names and contents into a new folder, and loads the first.
func loadFiles(t *testing.T, files ...string) (*level.Level, error) {
	t.Helper()
	return Load(writeFiles(t, files...), 1)
}

// writeFiles writes names and contents into a new folder, and returns the path of the first.
func writeFiles(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, files[0])
}

func mustLoad(t *testing.T, files ...string) *level.Level {
	t.Helper()
	l, err := loadFiles(t, files...)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.ContainsFunc(err.Error(), unicode.IsControl) {
		t.Errorf("got %q, want one line with %q", err, want)
	}
}

// upwardArea is the area of l seen from above, less that of what faces down.
func upwardArea(l *level.Level) (signed, total float64) {
	for t := range l.Triangles() {
		n := t.B.Sub(t.A).Cross(t.C.Sub(t.A))
		signed += n.Z / 2
		total += n.Len() / 2
	}
	return signed, total
}

func TestFilesThatAreNoLevel(t *testing.T) {
	for _, c := range [][3]string{
		{"a.glb", "", "empty"},
		{"a.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"},
		{"a.glb", "<!DOCTYPE html>", "not valid glTF"},
		{"a.fbx", "Kaydara FBX Binary", "unknown format"},
		{"a.obj", "\x64\x86\x02\x00", "Wavefront"},
		{"a.gltf", "{}", "asset.version"},
	} {
		_, err := loadFiles(t, c[0], c[1])
		wantError(t, err, c[2])
	}
	_, err := Load(t.TempDir(), 1)
	wantError(t, err, "folder")
	_, err = Load("two\nlines.obj", 1)
	wantError(t, err, `two\nlines.obj`)
	_, err = Load("a.obj", -1)
	wantError(t, err, "scale")
}
