package gltf

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim/level/importer/internal/decoder"
)

// MaxDepth bounds the nesting of nodes.
const MaxDepth = 10_000

// ErrTooDeep is the error for nodes past MaxDepth.
var ErrTooDeep = fmt.Errorf("nodes form a cycle or are nested more than %d deep", MaxDepth)

// findParents notes the parent of each node that has one.
func (f *File) findParents() {
	for i, n := range f.Nodes {
		for _, child := range n.Children {
			f.parents[child] = Natural(i)
		}
	}
}

// Roots returns the top nodes of the default scene, or else of the first, or
// else of the whole document.
func (f *File) Roots() ([]Natural, error) {
	if len(f.Scenes) > 0 {
		s, err := pick(f.Scenes, f.Scene, "scene")
		if err != nil {
			return nil, err
		}
		return s.Nodes, nil
	}
	if len(f.Nodes) == 0 {
		for i := range f.Meshes {
			f.Nodes = append(f.Nodes, Node{Mesh: new(Natural(i))})
		}
	}
	var roots []Natural
	for n := range Natural(len(f.Nodes)) {
		if _, isChild := f.parents[n]; !isChild {
			roots = append(roots, n)
		}
	}
	if len(roots) == 0 && len(f.Nodes) > 0 {
		return nil, errors.New("the nodes form a cycle")
	}
	return roots, nil
}

// Node returns a node by its index.
func (f *File) Node(index Natural) (*Node, error) { return pick(f.Nodes, index, "node") }

// world returns the transform from a node to the scene. It also takes
// joints that an exporter has left out of the scene that they move.
func (f *File) world(index Natural, depth int) (Affine, error) {
	if world, ok := f.worlds[index]; ok {
		return world, nil
	}
	if depth == MaxDepth {
		return Affine{}, ErrTooDeep
	}
	n, err := pick(f.Nodes, index, "node")
	if err != nil {
		return Affine{}, err
	}
	world, err := n.Local()
	if err != nil {
		return Affine{}, n.WrapError(err)
	}
	above := Identity()
	if parent, ok := f.parents[index]; ok {
		above, err = f.world(parent, depth+1)
		if err != nil {
			return Affine{}, err
		}
	}
	world = above.Around(world)
	f.worlds[index] = world
	return world, nil
}

// WrapError names n in err, unless err is nil or about the whole file.
func (n *Node) WrapError(err error) error {
	if err == nil || n.Name == "" || errors.Is(err, ErrTooManyTriangles) || errors.Is(err, decoder.ErrNotBuilt) {
		return err
	}
	return fmt.Errorf("node %.80q: %w", n.Name, err)
}
