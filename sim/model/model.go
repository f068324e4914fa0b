// Package model writes the GLB files that clients draw a game with. Each is made anew from what a glTF file shows,
// and so has nothing else of that file: no custom properties, paths, cameras, hidden meshes or metadata of images.
// It needs no other file and no decoder.
package model

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// MaxBytes bounds a model.
const MaxBytes = 512 << 20

// ErrTooLarge is the error for a model past MaxBytes.
var ErrTooLarge = fmt.Errorf("its meshes and textures pass the limit of %d MiB", MaxBytes>>20)

// Model is a finished file.
type Model struct {
	GLB []byte
	// Warnings say what had to be left out, such as a texture whose file is missing, in a line each.
	Warnings []string
}

// Source is a glTF file to make a model of.
type Source struct {
	// Path is where it is, or only its name if Data is set.
	Path string
	// Data is the file itself, if it is in memory. It then cannot refer to other files.
	Data []byte
	// Folder, if set, is one more that its images may be in, besides its own.
	Folder string
	// Reading, if not nil, is called with the path of each file before that is read, even if it is missing.
	Reading func(path string)
}

// Open reads the document. The caller closes it.
func (s Source) Open() (*gltf.File, error) {
	data := s.Data
	open := gltf.Opener(refuseFiles)
	if data == nil {
		files := gltf.Reader(s.Reading)
		read, err := files.ReadFile(s.Path, gltf.MaxBytes)
		if err != nil {
			return nil, err
		}
		data = read
		open = files.OpenerBeside(s.Path)
	}
	file, err := gltf.Open(data, open)
	if err != nil {
		return nil, err
	}
	file.ForDrawing = true
	return file, nil
}

// Writer makes one model, of meshes and materials that it takes from one file.
type Writer struct {
	// KeepsMaterialNames is for a model whose materials a client must tell apart.
	KeepsMaterialNames bool

	source Source
	file   *gltf.File
	looks  looks

	document document
	bin      []byte
	pending  int // bytes of geometry that are not yet in bin
	warnings []string

	// By their indexes in the file. A texture or image that cannot be had is none.
	materials, textures, images map[int]int
}

// none is the index of what is not there.
const none = -1

// object is an object of JSON.
type object = map[string]any

// document is the JSON of a model.
type document struct {
	Asset              object   `json:"asset"`
	ExtensionsUsed     []string `json:"extensionsUsed,omitempty"`
	ExtensionsRequired []string `json:"extensionsRequired,omitempty"`
	Scene              int      `json:"scene"`
	Scenes             []object `json:"scenes"`
	Nodes              []Node   `json:"nodes"`
	Meshes             []object `json:"meshes,omitempty"`
	Skins              []object `json:"skins,omitempty"`
	Animations         []object `json:"animations,omitempty"`
	Materials          []object `json:"materials,omitempty"`
	Textures           []object `json:"textures,omitempty"`
	Samplers           []object `json:"samplers,omitempty"`
	Images             []object `json:"images,omitempty"`
	Accessors          []object `json:"accessors,omitempty"`
	BufferViews        []object `json:"bufferViews,omitempty"`
	Buffers            []object `json:"buffers,omitempty"`
}

// Node is a node of a model.
type Node struct {
	Name        string         `json:"name,omitempty"`
	Children    []gltf.Natural `json:"children,omitempty"`
	Mesh        *int           `json:"mesh,omitempty"`
	Skin        *int           `json:"skin,omitempty"`
	Matrix      []float64      `json:"matrix,omitempty"`
	Translation []float64      `json:"translation,omitempty"`
	Rotation    []float64      `json:"rotation,omitempty"`
	Scale       []float64      `json:"scale,omitempty"`
}

// NewWriter takes the file that source has opened.
func NewWriter(source Source, file *gltf.File) *Writer {
	return &Writer{
		source:    source,
		file:      file,
		looks:     readLooks(file),
		materials: map[int]int{},
		textures:  map[int]int{},
		images:    map[int]int{},
	}
}

// Finish returns the model, with these nodes. Those that roots lists are its scene.
func (w *Writer) Finish(nodes []Node, roots []gltf.Natural) (*Model, error) {
	const headers = 12 + 8 + 8 // of the file and its two chunks

	d := &w.document
	d.Asset = object{"version": "2.0", "generator": "Hindsight"}
	d.Nodes = nodes
	d.Scenes = []object{{"nodes": roots}}
	w.bin = padded(w.bin, 0)
	d.Buffers = []object{{"byteLength": len(w.bin)}}
	slices.Sort(d.ExtensionsUsed)
	text, err := json.Marshal(d)
	if err != nil {
		return nil, err
	}
	text = padded(text, ' ')
	size := headers + len(text) + len(w.bin)
	if size > MaxBytes {
		return nil, ErrTooLarge
	}

	glb := append(make([]byte, 0, size), gltf.Magic...)
	glb = binary.LittleEndian.AppendUint32(glb, 2)
	glb = binary.LittleEndian.AppendUint32(glb, uint32(size))
	glb = appendChunk(glb, "JSON", text)
	glb = appendChunk(glb, "BIN\x00", w.bin)
	return &Model{GLB: glb, Warnings: w.listedWarnings()}, nil
}

func appendChunk(glb []byte, kind string, data []byte) []byte {
	glb = binary.LittleEndian.AppendUint32(glb, uint32(len(data)))
	return append(append(glb, kind...), data...)
}

func padded(data []byte, with byte) []byte {
	return append(data, bytes.Repeat([]byte{with}, -len(data)&3)...)
}

// add appends an item to one of the document's lists, and returns its index.
func add(list *[]object, item object) int {
	*list = append(*list, item)
	return len(*list) - 1
}

// addView returns the index of a new buffer view.
func (w *Writer) addView(data []byte) int {
	w.bin = padded(w.bin, 0)
	view := object{"buffer": 0, "byteOffset": len(w.bin), "byteLength": len(data)}
	w.bin = append(w.bin, data...)
	return add(&w.document.BufferViews, view)
}

// The component types of glTF that models have.
const (
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

// addAccessor returns the index of a new accessor, whose elements have some number of components.
func (w *Writer) addAccessor(data []byte, componentType, components, count int) int {
	kind := map[int]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[components]
	return add(&w.document.Accessors, object{"bufferView": w.addView(data), "componentType": componentType, "type": kind, "count": count})
}

// addFloats is addAccessor for finite numbers. glTF wants the bounds of positions and of times.
func (w *Writer) addFloats(numbers []float32, components int, bounded bool) int {
	data := make([]byte, 0, 4*len(numbers))
	for _, number := range numbers {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(number))
	}
	index := w.addAccessor(data, typeFloat32, components, len(numbers)/components)
	if bounded {
		lowest := slices.Clone(numbers[:components])
		highest := slices.Clone(lowest)
		for i, number := range numbers {
			lowest[i%components] = min(lowest[i%components], number)
			highest[i%components] = max(highest[i%components], number)
		}
		w.document.Accessors[index]["min"] = lowest
		w.document.Accessors[index]["max"] = highest
	}
	return index
}

// finite returns 0 for what a float32 cannot hold.
func finite(number float64) float32 {
	if math.Abs(number) <= math.MaxFloat32 {
		return float32(number)
	}
	return 0
}

// hasRoomFor reports whether so many more bytes stay within the limit.
func (w *Writer) hasRoomFor(bytes int64) bool { return int64(len(w.bin)+w.pending)+bytes <= MaxBytes }

func (w *Writer) useExtension(name string) {
	if !slices.Contains(w.document.ExtensionsUsed, name) {
		w.document.ExtensionsUsed = append(w.document.ExtensionsUsed, name)
	}
}

func (w *Writer) warn(format string, args ...any) {
	w.warnings = append(w.warnings, fmt.Sprintf(format, args...))
}

func (w *Writer) listedWarnings() []string {
	const most = 8
	if len(w.warnings) <= most {
		return w.warnings
	}
	return append(w.warnings[:most], fmt.Sprintf("%d more textures or clips are left out", len(w.warnings)-most))
}
