// Package importer makes levels of glTF, GLB and OBJ files, and of baked ones. It reads geometry,
// spawns and markup, and it never touches the network.
package importer

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"

	"github.com/hindsight/hindsight/sim/level"
)

// Load reads the level at path. The file is Y-up, and scale is the number of
// metres in one of its units. An error is one line that names the file and the
// cause.
func Load(path string, scale float64) (*level.Level, error) {
	return LoadWith(path, Options{Scale: scale})
}

// LoadWith is [Load] with more options.
func LoadWith(path string, options Options) (*level.Level, error) {
	result, err := Import(path, options)
	if err != nil {
		return nil, err
	}
	return result.Level, nil
}

// Import is [LoadWith] that also says what became of the options' markup.
func Import(path string, options Options) (*Result, error) {
	return checkedImport(path, options, func() (*Result, error) {
		files := gltf.Reader(options.Reading)
		data, err := files.ReadFile(path, gltf.MaxBytes)
		if err != nil {
			return nil, err
		}
		return decode(path, data, files.OpenerBeside(path), options)
	})
}

// ImportBytes is [Import] for a file that is in memory, such as an embedded one. The extension
// of its name gives its format. It cannot refer to other files.
func ImportBytes(name string, data []byte, options Options) (*Result, error) {
	noFiles := func(string) ([]byte, error) {
		return nil, errors.New("a level in memory cannot refer to a file: export it as .glb")
	}
	return checkedImport(name, options, func() (*Result, error) { return decode(name, data, noFiles, options) })
}

// checkedImport checks the options, and names the file in an error of load.
func checkedImport(path string, options Options, load func() (*Result, error)) (*Result, error) {
	if !(options.Scale > 0) || math.IsInf(options.Scale, 0) {
		return nil, fmt.Errorf("the scale must be a finite number above 0, not %v", options.Scale)
	}
	result, err := load()
	if err != nil {
		return nil, fmt.Errorf("level %q: %w", path, err)
	}
	return result, nil
}

func decode(path string, data []byte, open gltf.Opener, options Options) (*Result, error) {
	var s *scene
	var err error
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case bytes.HasPrefix(data, []byte(bakedMagic)):
		return readBaked(data, options)
	case bytes.HasPrefix(data, []byte(gltf.Magic)), ext == ".gltf", ext == ".glb":
		s, err = readGLTF(data, open, options)
	case ext == ".obj":
		s, err = readOBJ(data, options)
	default:
		err = errors.New("unknown format: export the level as .glb, .gltf or .obj")
	}
	if err != nil {
		return nil, err
	}
	return s.level()
}
