package importer

import (
	"fmt"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"

	"github.com/hindsight/hindsight/sim/geom"
)

// maxMarkerInstances bounds the GPU instances in a file that may each be a spawn.
const maxMarkerInstances = 1 << 16

// gltfReader makes a scene of a glTF file.
type gltfReader struct {
	*gltf.File
	options Options
	drawing *drawing // or nil

	materials  []label
	meshLabels map[gltf.Natural]*label
	joints     map[gltf.Natural]bool
	visited    map[gltf.Natural]bool
	placements []placement

	markerInstances gltf.Natural // so far
}

// readGLTF reads glTF as JSON or as GLB.
func readGLTF(data []byte, open gltf.Opener, options Options) (*scene, error) {
	file, err := gltf.Open(data, open)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readScene(file, options, nil)
}

// readScene counts the scene's triangles before it reads any, since a small file can place a mesh very many times.
func readScene(file *gltf.File, options Options, d *drawing) (*scene, error) {
	g := gltfReader{File: file, options: options, meshLabels: map[gltf.Natural]*label{}, visited: map[gltf.Natural]bool{}}
	g.drawing = d
	g.findJoints()
	g.materials = materialLabels(g.Materials)
	roots, err := g.Roots()
	if err != nil {
		return nil, err
	}
	s := &scene{options: options, materials: g.materials, drawing: d}
	for _, root := range roots {
		o, err := g.visit(root, inherited{world: gltf.Identity()})
		if err != nil {
			return nil, err
		}
		s.objects = append(s.objects, o)
	}

	s.triangles = make([]geom.Triangle, 0, g.Triangles())
	for _, p := range g.placements {
		p.object.span.first = len(s.triangles)
		s.triangles, err = g.appendPlaced(s.triangles, &p)
		if err != nil {
			return nil, p.node.WrapError(err)
		}
		p.object.span.end = len(s.triangles)
	}
	return s, nil
}

// inherited is what a node inherits.
type inherited struct {
	world    gltf.Affine
	depth    int
	solidity solidity
	inSpawn  bool // it or a node above it has a spawn's name
}

// visit makes an object of a node and of those below it, and notes their meshes.
func (g *gltfReader) visit(index gltf.Natural, parent inherited) (*object, error) {
	n, err := g.Node(index)
	if err != nil {
		return nil, err
	}
	if g.visited[index] {
		return nil, fmt.Errorf("node %d is in a cycle or has two parents", index)
	}
	if parent.depth == gltf.MaxDepth {
		return nil, gltf.ErrTooDeep
	}
	local, err := n.Local()
	if err != nil {
		return nil, n.WrapError(err)
	}
	o := newObject(n.Name)
	own := inherited{
		world:    parent.world.Around(local),
		depth:    parent.depth + 1,
		solidity: parent.solidity.child(n.Name, g.hasMesh(n), n.Invisible()),
		inSpawn:  parent.inSpawn || o.spawn.isCandidate(),
	}
	g.visited[index] = true
	o.solid = own.solidity.solid()
	o.hidden = !o.solid && !own.solidity.ignored()
	o.ignored = own.solidity.ignored() || (n.Mesh == nil && (n.Camera != nil || n.Extensions.Light != nil || g.joints[index]))
	o.empty = !o.ignored && !g.hasMesh(n)
	o.properties = propertiesOf(n.Extras)
	o.pivot = g.pivot(own.world, local)

	// A mesh that is not solid is read only if it may say where a spawn or some markup is.
	if n.Mesh != nil && (o.solid || own.inSpawn || (o.hidden && !g.options.Markup.empty())) {
		if err := g.addMesh(o, n, own); err != nil {
			return nil, n.WrapError(err)
		}
	}
	for _, index := range n.Children {
		child, err := g.visit(index, own)
		if err != nil {
			return nil, err
		}
		o.children = append(o.children, child)
	}
	return o, nil
}

// hasMesh also looks at n's unnamed children, to which optimizers move a mesh.
func (g *gltfReader) hasMesh(n *gltf.Node) bool {
	for _, child := range n.Children {
		if child < gltf.Natural(len(g.Nodes)) && g.Nodes[child].Name == "" && g.Nodes[child].Mesh != nil {
			return true
		}
	}
	return n.Mesh != nil
}

// addMesh notes that n's mesh is to be read into o. Where the mesh's instances
// may be markers, each becomes a child of o with n's name.
func (g *gltfReader) addMesh(o *object, n *gltf.Node, own inherited) error {
	p, err := g.place(n, own.world)
	if err != nil {
		return err
	}
	p.unseen = own.solidity.unseen()
	o.aliases = []*label{g.meshLabel(*n.Mesh)}
	if !own.inSpawn || !p.instanced() || g.markerInstances+p.copies > maxMarkerInstances {
		o.pivot.quantized = p.mesh.Quantized
		p.object = o
		g.placements = append(g.placements, p)
		return nil
	}
	g.markerInstances += p.copies
	for i := range p.copies {
		local := p.instance(i)
		instance := &object{label: o.label, spawn: o.spawn, solid: o.solid, hidden: o.hidden, ignored: o.ignored}
		instance.pivot = g.pivot(own.world.Around(local), local)
		instance.pivot.quantized = p.mesh.Quantized
		o.children = append(o.children, instance)

		single := p
		single.object = instance
		single.first = i
		single.copies = 1
		g.placements = append(g.placements, single)
	}
	return nil
}

func (g *gltfReader) pivot(world, local gltf.Affine) *pivot {
	return &pivot{
		origin:  g.options.toWorld(world.Origin),
		forward: g.options.toWorld(world.Direction(g.options.forward())),
		up:      g.options.toWorld(world.Direction(g.options.up())),
		axes:    [...]geom.Vec3{g.options.toWorld(world.X), g.options.toWorld(world.Y), g.options.toWorld(world.Z)},
		moved:   local.Origin != geom.Vec3{},
	}
}

// findJoints notes the nodes that are bones.
func (g *gltfReader) findJoints() {
	g.joints = map[gltf.Natural]bool{}
	for _, skin := range g.Skins {
		for _, joint := range skin.Joints {
			g.joints[joint] = true
		}
	}
}

func (g *gltfReader) meshLabel(n gltf.Natural) *label {
	if g.meshLabels[n] == nil {
		g.meshLabels[n] = new(labelOf(g.Meshes[n].Name, g.Meshes[n].Extras))
	}
	return g.meshLabels[n]
}
