package gltf

import (
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/level/importer/internal/decoder"
)

func TestTheConversionSuitsTheExtension(t *testing.T) {
	for extension, want := range map[string]string{
		extensionDraco:          "@gltf-transform/cli copy",
		extensionKhronosMeshopt: "gltfpack -i in.glb -o out.glb -kn -noq",
	} {
		if err := explainNotBuilt(decoder.ErrNotBuilt, extension); !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", extension, err)
		}
	}
}
