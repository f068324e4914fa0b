package importer

import (
	"bytes"
	"math"
	"os"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func decodersBuilt() bool {
	_, err := os.Stat("internal/decoder/wasm/draco.wasm")
	return err == nil
}

func needDecoders(t *testing.T) {
	t.Helper()
	if !decodersBuilt() {
		t.Skip("the decoders are not built: run make web")
	}
}

func readTestdata(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// wantYard checks a level against what testdata/README.md describes.
func wantYard(t *testing.T, l *level.Level, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if l.Len() != 8*12 {
		t.Errorf("%d triangles", l.Len())
	}
	wantSpawns(t, l, spawnAt(-5, 7, 0, 90), spawnAt(-5, -7, 0, -135), spawnAt(-8, 0, 0, 30))
	for name, top := range map[string]geom.Vec3{
		"floor":  vec(-8, 8, 0),
		"crate":  vec(6, 3, 1),
		"statue": vec(0, -4.55, 1.8),
		"lift":   vec(0, 4, 3),
	} {
		hit, _ := l.Cast(geom.Ray{Origin: top.Up(5), Dir: vec(0, 0, -1)}, 10)
		if math.Abs(hit.Distance-5) > 0.005 || hit.Normal.Z < 0.99 {
			t.Errorf("the top of the %s is %v m too low, and faces %v", name, hit.Distance-5, hit.Normal)
		}
	}
}

func TestLevelsThatNeedNoDecoder(t *testing.T) {
	for _, name := range []string{"yard", "yard-quantized", "yard-gltfpack-fallback"} {
		t.Run(name, func(t *testing.T) {
			l, err := Load("testdata/"+name+".glb", 1)
			wantYard(t, l, err)
		})
	}
}

func TestCompressedLevels(t *testing.T) {
	for name, conversion := range map[string]string{
		"yard-draco.glb":        "npx @gltf-transform/cli copy",
		"yard-meshopt.glb":      "npx @gltf-transform/cli copy",
		"yard-gltfpack-ext.glb": "npx @gltf-transform/cli copy",
		"yard-gltfpack-khr.glb": "npx gltfpack -i in.glb -o out.glb -kn -noq",
	} {
		t.Run(name, func(t *testing.T) {
			l, err := Load("testdata/"+name, 1)
			if decodersBuilt() {
				wantYard(t, l, err)
			} else {
				wantError(t, err, conversion)
			}
		})
	}
}

func TestAMissingFallbackIsNotNeeded(t *testing.T) {
	needDecoders(t)
	l, err := loadFiles(t, "a.glb", string(readTestdata(t, "yard-gltfpack-fallback.glb")))
	wantYard(t, l, err)
}

func TestDracoDataOverrulesTheCountsOfItsAccessors(t *testing.T) {
	needDecoders(t)
	data := readTestdata(t, "yard-draco.glb")
	for _, count := range []string{`"count":12`, `"count":99`} {
		changed := bytes.ReplaceAll(data, []byte(`"count":36`), []byte(count))
		if bytes.Equal(changed, data) {
			t.Fatal("no count was changed")
		}
		l, err := loadFiles(t, "a.glb", string(changed))
		wantYard(t, l, err)
	}
}

func TestDamagedDracoNamesItsNode(t *testing.T) {
	needDecoders(t)
	data := bytes.Replace(readTestdata(t, "yard-draco.glb"), []byte("DRACO"), []byte("DRECK"), 1)
	_, err := loadFiles(t, "a.glb", string(data))
	wantError(t, err, `node "Floor": the Draco data is damaged`)
}
