package model

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// Character returns the model of a rigged file, in the file's own frame. Nodes keep their indexes. Nodes, clips and materials
// keep their names. Morph targets are applied at their default weights.
func Character(source Source) (*Model, error) {
	file, err := source.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	roots, err := file.Roots()
	if err != nil {
		return nil, err
	}
	r := rig{Writer: NewWriter(source, file), meshes: map[meshKey]*int{}, skins: map[gltf.Natural]*int{}, keys: map[gltf.Natural]int{}}
	r.KeepsMaterialNames = true
	r.nodes = make([]Node, len(file.Nodes))
	r.visited = make([]bool, len(file.Nodes))
	for i, n := range file.Nodes {
		r.nodes[i] = Node{Children: n.Children, Matrix: n.Matrix, Translation: n.Translation, Rotation: n.Rotation, Scale: n.Scale}
	}
	for _, root := range roots {
		if err := r.visit(root, false, 0); err != nil {
			return nil, err
		}
	}
	r.addClips()
	return r.Finish(r.nodes, roots)
}

// rig is a character's model in the making.
type rig struct {
	*Writer
	nodes   []Node
	visited []bool

	// By their indexes in the file.
	meshes map[meshKey]*int
	skins  map[gltf.Natural]*int
	keys   map[gltf.Natural]int // the accessors of clips
}

type meshKey struct {
	mesh    gltf.Natural
	skinned bool
}

// visit gives a node of the scene and those below it their names, and their meshes unless they are hidden.
func (r *rig) visit(index gltf.Natural, hidden bool, depth int) error {
	n, err := r.file.Node(index)
	if err != nil {
		return err
	}
	if r.visited[index] || depth == gltf.MaxDepth {
		return gltf.ErrTooDeep
	}
	r.visited[index] = true
	r.nodes[index].Name = n.Name
	hidden = hidden || n.Invisible()
	if n.Mesh != nil && !hidden {
		if err := r.addMeshOf(n, &r.nodes[index]); err != nil {
			return n.WrapError(err)
		}
	}
	for _, child := range n.Children {
		if err := r.visit(child, hidden, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *rig) addMeshOf(n *gltf.Node, written *Node) error {
	key := meshKey{mesh: *n.Mesh, skinned: n.Skin != nil}
	if _, known := r.meshes[key]; !known {
		mesh, err := r.readMesh(n)
		if err != nil {
			return err
		}
		r.meshes[key] = r.AddMesh(mesh)
	}
	written.Mesh = r.meshes[key]
	if written.Mesh == nil || n.Skin == nil {
		return nil
	}
	err := r.addSkin(*n.Skin)
	written.Skin = r.skins[*n.Skin]
	return err
}

// readMesh returns a node's mesh in its bind pose.
func (r *rig) readMesh(n *gltf.Node) (*Mesh, error) {
	source, err := r.file.Mesh(*n.Mesh)
	if err != nil {
		return nil, err
	}
	var mesh Mesh
	for _, part := range source.Parts {
		vertices, err := r.file.VertexSource(part, &gltf.Node{Weights: n.Weights}, source, 1)
		if err != nil {
			return nil, err
		}
		err = r.Append(&mesh, &Piece{Part: part, Vertices: vertices, Transform: gltf.Identity(), keepsJoints: n.Skin != nil})
		if err != nil {
			return nil, err
		}
	}
	return &mesh, nil
}

func (r *rig) addSkin(index gltf.Natural) error {
	if r.skins[index] != nil {
		return nil
	}
	if index >= gltf.Natural(len(r.file.Skins)) {
		return fmt.Errorf("skin %d does not exist", index)
	}
	source := r.file.Skins[index]
	for _, joint := range source.Joints {
		n, err := r.file.Node(joint)
		if err != nil {
			return err
		}
		r.nodes[joint].Name = n.Name // an exporter may have left it out of the scene
	}
	skin := object{"joints": source.Joints}
	if source.InverseBindMatrices != nil {
		matrices, err := r.copyAccessor(*source.InverseBindMatrices, "MAT4")
		if err != nil {
			return err
		}
		skin["inverseBindMatrices"] = matrices
	}
	r.skins[index] = new(add(&r.document.Skins, skin))
	return nil
}

// copyAccessor returns the index in the model of one of the file's accessors, as floats.
func (r *rig) copyAccessor(index gltf.Natural, kind string) (int, error) {
	array, err := r.file.Array(index, kind)
	if err != nil {
		return none, err
	}
	if known, ok := r.keys[index]; ok {
		return known, nil
	}
	components := array.Components()
	switch {
	case array.Count == 0:
		return none, fmt.Errorf("accessor %d is empty", index)
	case !r.hasRoomFor(int64(4 * array.Count * components)):
		return none, ErrTooLarge
	}
	numbers := make([]float32, 0, array.Count*components)
	for i := range array.Count {
		for component := range components {
			numbers = append(numbers, finite(array.Number(i, component)))
		}
	}
	r.keys[index] = r.addFloats(numbers, int(components), kind == "SCALAR")
	return r.keys[index], nil
}

// clip is an animation as a file has it.
type clip struct {
	Name     string
	Channels []struct {
		Sampler gltf.Natural
		Target  struct {
			Node *gltf.Natural
			Path string
		}
	}
	Samplers []struct {
		Input, Output gltf.Natural
		Interpolation string
	}
}

// addClips warns of a faulty clip, which the game may never play.
func (r *rig) addClips() {
	var clips []json.RawMessage
	_ = json.Unmarshal(r.file.Animations, &clips) // or else there are none
	for i, text := range clips {
		var c clip
		err := json.Unmarshal(text, &c)
		if c.Name == "" {
			c.Name = fmt.Sprint("animation_", i) // as three.js calls it, whatever is left out before it
		}
		if err == nil {
			err = r.addClip(&c)
		}
		if err != nil {
			r.warn("the clip %.80q is left out: %v", c.Name, err)
		}
	}
}

// addClip keeps the channels that move nodes.
func (r *rig) addClip(c *clip) error {
	var channels, samplers []object
	for _, channel := range c.Channels {
		target := channel.Target
		kind, moves := map[string]string{"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3"}[target.Path]
		if !moves || target.Node == nil {
			continue
		}
		if channel.Sampler >= gltf.Natural(len(c.Samplers)) || *target.Node >= gltf.Natural(len(r.nodes)) {
			return errors.New("it names a sampler or a node that does not exist")
		}
		source := c.Samplers[channel.Sampler]
		times, err := r.copyAccessor(source.Input, "SCALAR")
		if err != nil {
			return err
		}
		values, err := r.copyAccessor(source.Output, kind)
		if err != nil {
			return err
		}
		sampler := object{"input": times, "output": values}
		if source.Interpolation == "STEP" || source.Interpolation == "CUBICSPLINE" {
			sampler["interpolation"] = source.Interpolation
		}
		add(&channels, object{"sampler": add(&samplers, sampler), "target": object{"node": *target.Node, "path": target.Path}})
	}
	if len(channels) > 0 {
		add(&r.document.Animations, object{"name": c.Name, "channels": channels, "samplers": samplers})
	}
	return nil
}
