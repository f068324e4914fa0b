package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Document is the part of glTF 2.0 that shapes and animates geometry, and its names and extras.
type Document struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              Natural
	Scenes             []struct{ Nodes []Natural }
	Nodes              []Node
	Meshes             []struct {
		Name, Extras json.RawMessage
		Primitives   []Primitive
		Weights      []float64
	}
	Materials json.RawMessage // like a mesh's name, read leniently since it shapes nothing
	Skins     []struct {
		Joints              []Natural
		InverseBindMatrices *Natural
	}
	// Animations and Extensions are left for those who need them to decode, so that a fault in them stops nobody else.
	Animations, Extensions json.RawMessage
	Accessors              []accessor
	BufferViews            []bufferView
	Buffers                []buffer
}

// Node is a node of the scene graph.
type Node struct {
	Name                                 string
	Children                             []Natural
	Mesh, Skin                           *Natural
	Matrix, Translation, Rotation, Scale []float64
	Weights                              []float64
	Extras, Camera                       json.RawMessage
	Extensions                           struct {
		Light      json.RawMessage                 `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes attributes } `json:"EXT_mesh_gpu_instancing"`
		Visibility struct{ Visible *bool }         `json:"KHR_node_visibility"`
	}
}

// Invisible reports whether the node hides itself and those below it.
func (n *Node) Invisible() bool {
	visible := n.Extensions.Visibility.Visible
	return visible != nil && !*visible
}

// Primitive is a primitive as the document has it.
type Primitive struct {
	Attributes    attributes
	Targets       []attributes
	Indices, Mode *Natural
	Material      json.RawMessage
	Extensions    struct {
		Draco *dracoPrimitive `json:"KHR_draco_mesh_compression"`
	}
}

type accessor struct {
	location
	Count      Natural
	Type       string
	Normalized bool
	Sparse     *struct {
		Count           Natural
		Indices, Values location
	}
}

// location is where an array of numbers starts.
type location struct {
	BufferView                *Natural
	ByteOffset, ComponentType Natural
}

type bufferView struct {
	Buffer, ByteOffset, ByteLength, ByteStride Natural
	Extensions                                 struct {
		Meshopt        *meshoptView `json:"EXT_meshopt_compression"`
		KhronosMeshopt *meshoptView `json:"KHR_meshopt_compression"`
	}
}

type buffer struct {
	URI        string
	Extensions struct {
		Meshopt        struct{ Fallback bool } `json:"EXT_meshopt_compression"`
		KhronosMeshopt struct{ Fallback bool } `json:"KHR_meshopt_compression"`
	}
}

// attributes are indices by name, such as POSITION.
type attributes map[string]Natural

// UnmarshalJSON refuses only a malformed attribute that can move a triangle, and leaves out any other.
func (a *attributes) UnmarshalJSON(data []byte) error {
	var all map[string]json.RawMessage
	if err := json.Unmarshal(data, &all); err != nil {
		return err
	}
	*a = attributes{}
	for name, value := range all {
		semantic, _, _ := strings.Cut(name, "_")
		var index Natural
		err := index.UnmarshalJSON(value)
		if err == nil {
			(*a)[name] = index
		} else if slices.Contains([]string{"POSITION", "JOINTS", "WEIGHTS", "TRANSLATION", "ROTATION", "SCALE"}, semantic) {
			return err
		}
	}
	return nil
}

// Natural is an index, a count or a size. The product of two fits an int64.
type Natural int64

// UnmarshalJSON also takes 4.0 and 1e3, as glTF allows.
func (n *Natural) UnmarshalJSON(number []byte) error {
	if string(number) == "null" {
		return nil
	}
	f, err := strconv.ParseFloat(string(number), 64)
	if err != nil || f < 0 || f > math.MaxInt32 || f != math.Trunc(f) {
		return fmt.Errorf("%.40q is not an index, count or size within the limit of %d", number, math.MaxInt32)
	}
	*n = Natural(f)
	return nil
}

// pick returns an element of the document's list of what.
func pick[T any](list []T, n Natural, what string) (*T, error) {
	if n >= Natural(len(list)) {
		return nil, fmt.Errorf("%s %d does not exist", what, n)
	}
	return &list[n], nil
}

func parseDocument(data []byte) (*Document, error) {
	var d Document
	err := json.NewDecoder(TextReader(data)).Decode(&d)
	if v := d.Asset.Version; v != "" && v != "2" && !strings.HasPrefix(v, "2.") {
		return nil, fmt.Errorf("glTF version %.40q is not supported: export as glTF 2.0", v)
	}
	if err != nil {
		return nil, explainJSON(err)
	}
	if d.Asset.Version == "" {
		return nil, errors.New("not glTF: the JSON has no asset.version")
	}
	for _, name := range d.ExtensionsRequired {
		if err := checkExtension(name); err != nil {
			return nil, err
		}
	}
	return &d, nil
}

func explainJSON(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short: its JSON does not end")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not valid glTF: at byte %d of the JSON: %w", syntax.Offset, err)
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("not valid glTF: unexpected %.40s at byte %d of the JSON (%.80q)", kind.Value, kind.Offset, kind.Field)
	}
	return fmt.Errorf("not valid glTF: %w", err)
}

// checkExtension refuses a required extension unless it is read here or cannot
// move a triangle. Extensions say in their names what they are about.
func checkExtension(name string) error {
	lower := strings.ToLower(name)
	about := func(topics ...string) bool {
		return slices.ContainsFunc(topics, func(topic string) bool { return strings.Contains(lower, topic) })
	}
	switch {
	case name == extensionDraco, name == extensionMeshopt, name == extensionKhronosMeshopt,
		about("mesh_quantization", "mesh_gpu_instancing"),
		about("texture", "image", "material", "technique", "blend", "light", "animation", "audio", "xmp", "visibility"):
		return nil
	}
	return fmt.Errorf("the file requires the extension %.80q, which is not supported: re-export without it", name)
}
