package importer

import (
	"errors"
	"fmt"
)

// maxDepth bounds the nesting of nodes.
const maxDepth = 10_000

var errTooDeep = fmt.Errorf("nodes form a cycle or are nested more than %d deep", maxDepth)

// findParents notes the parent of each node that has one.
func (g *gltf) findParents() {
	for i, n := range g.Nodes {
		for _, child := range n.Children {
			g.parents[child] = natural(i)
		}
	}
}

// findJoints notes the nodes that are bones.
func (g *gltf) findJoints() {
	g.joints = map[natural]bool{}
	for _, skin := range g.Skins {
		for _, joint := range skin.Joints {
			g.joints[joint] = true
		}
	}
}

// roots returns the top nodes of the default scene, or else of the first, or
// else of the whole document.
func (g *gltf) roots() ([]natural, error) {
	if len(g.Scenes) > 0 {
		s, err := pick(g.Scenes, g.Scene, "scene")
		if err != nil {
			return nil, err
		}
		return s.Nodes, nil
	}
	if len(g.Nodes) == 0 {
		for i := range g.Meshes {
			g.Nodes = append(g.Nodes, node{Mesh: new(natural(i))})
		}
	}
	var roots []natural
	for n := range natural(len(g.Nodes)) {
		if _, isChild := g.parents[n]; !isChild {
			roots = append(roots, n)
		}
	}
	if len(roots) == 0 && len(g.Nodes) > 0 {
		return nil, errors.New("the nodes form a cycle")
	}
	return roots, nil
}

// worldTransform returns the transform from a node to the scene. It is for
// joints, which some exporters leave out of the scene that they move.
func (g *gltf) worldTransform(index natural, depth int) (affine, error) {
	if world, ok := g.worlds[index]; ok {
		return world, nil
	}
	if depth == maxDepth {
		return affine{}, errTooDeep
	}
	n, err := pick(g.Nodes, index, "node")
	if err != nil {
		return affine{}, err
	}
	world, err := n.local()
	if err != nil {
		return affine{}, n.wrapError(err)
	}
	if parent, ok := g.parents[index]; ok {
		above, err := g.worldTransform(parent, depth+1)
		if err != nil {
			return affine{}, err
		}
		world = above.around(world)
	}
	g.worlds[index] = world
	return world, nil
}
