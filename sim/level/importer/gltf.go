package importer

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer/internal/decoder"
)

// maxMarkerInstances bounds the GPU instances in a file that may each be a spawn.
const maxMarkerInstances = 1 << 16

// gltf is a document being read.
type gltf struct {
	*document
	bin     []byte // the binary chunk of a GLB file
	open    opener
	options Options
	decoder *decoder.Decoder

	// What has been read or worked out so far, by index.
	buffers map[natural][]byte
	views   map[natural][]byte
	arrays  map[natural]*array
	meshes  map[natural]*mesh
	skins   map[natural][]affine
	parents map[natural]natural
	worlds  map[natural]affine

	materials  []label
	joints     map[natural]bool
	placements []placement

	// What has been counted toward a limit so far.
	triangles       natural
	deformations    natural
	sparseElements  natural
	markerInstances natural
}

// readGLTF reads glTF as JSON or as GLB. It counts the scene's triangles before
// it reads any, since a small file can place a mesh very many times.
func readGLTF(data []byte, open opener, options Options) (_ *scene, err error) {
	g := gltf{
		open:    open,
		options: options,
		decoder: decoder.New(),
		buffers: map[natural][]byte{},
		views:   map[natural][]byte{},
		arrays:  map[natural]*array{},
		meshes:  map[natural]*mesh{},
		skins:   map[natural][]affine{},
		parents: map[natural]natural{},
		worlds:  map[natural]affine{},
	}
	defer g.decoder.Close()
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		data, g.bin, err = splitGLB(data)
		if err != nil {
			return nil, err
		}
	}
	g.document, err = parseDocument(data)
	if err != nil {
		return nil, err
	}
	g.findParents()
	g.findJoints()
	g.materials = materialLabels(g.Materials)
	roots, err := g.roots()
	if err != nil {
		return nil, err
	}
	s := &scene{options: options, materials: g.materials}
	for _, root := range roots {
		o, err := g.visit(root, inherited{world: identity()})
		if err != nil {
			return nil, err
		}
		s.objects = append(s.objects, o)
	}

	s.triangles = make([]geom.Triangle, 0, g.triangles)
	for _, p := range g.placements {
		p.object.span.first = len(s.triangles)
		s.triangles, err = g.appendPlaced(s.triangles, &p)
		if err != nil {
			return nil, p.node.wrapError(err)
		}
		p.object.span.end = len(s.triangles)
	}
	return s, nil
}

// inherited is what a node inherits.
type inherited struct {
	world    affine
	depth    int
	solidity solidity
	inSpawn  bool // it or a node above it has a spawn's name
}

// visit makes an object of a node and of those below it, and notes their meshes.
func (g *gltf) visit(index natural, parent inherited) (*object, error) {
	n, err := pick(g.Nodes, index, "node")
	if err != nil {
		return nil, err
	}
	if _, visited := g.worlds[index]; visited {
		return nil, fmt.Errorf("node %d is in a cycle or has two parents", index)
	}
	if parent.depth == maxDepth {
		return nil, errTooDeep
	}
	local, err := n.local()
	if err != nil {
		return nil, n.wrapError(err)
	}
	o := newObject(n.Name)
	own := inherited{
		world:    parent.world.around(local),
		depth:    parent.depth + 1,
		solidity: parent.solidity.child(n.Name, g.hasMesh(n), n.invisible()),
		inSpawn:  parent.inSpawn || o.spawn.isCandidate(),
	}
	g.worlds[index] = own.world
	o.solid = own.solidity.solid()
	o.hidden = !o.solid && !own.solidity.ignored()
	o.ignored = own.solidity.ignored() || (n.Mesh == nil && (n.Camera != nil || n.Extensions.Light != nil || g.joints[index]))
	o.empty = !o.ignored && !g.hasMesh(n)
	o.properties = propertiesOf(n.Extras)
	o.pivot = g.pivot(own.world, local)

	// A mesh that is not solid is read only if it may say where a spawn or some markup is.
	if n.Mesh != nil && (o.solid || own.inSpawn || (o.hidden && !g.options.Markup.empty())) {
		if err := g.addMesh(o, n, own); err != nil {
			return nil, n.wrapError(err)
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
func (g *gltf) hasMesh(n *node) bool {
	for _, child := range n.Children {
		if child < natural(len(g.Nodes)) && g.Nodes[child].Name == "" && g.Nodes[child].Mesh != nil {
			return true
		}
	}
	return n.Mesh != nil
}

// addMesh notes that n's mesh is to be read into o. Where the mesh's instances
// may be markers, each becomes a child of o with n's name.
func (g *gltf) addMesh(o *object, n *node, own inherited) error {
	p, err := g.place(n, own.world)
	if err != nil {
		return err
	}
	o.aliases = []*label{&p.mesh.label}
	if !own.inSpawn || !p.instanced() || g.markerInstances+p.copies > maxMarkerInstances {
		o.pivot.quantized = p.mesh.quantized
		p.object = o
		g.placements = append(g.placements, p)
		return nil
	}
	g.markerInstances += p.copies
	for i := range p.copies {
		local := p.instance(i)
		instance := &object{label: o.label, spawn: o.spawn, solid: o.solid, hidden: o.hidden, ignored: o.ignored}
		instance.pivot = g.pivot(own.world.around(local), local)
		instance.pivot.quantized = p.mesh.quantized
		o.children = append(o.children, instance)

		single := p
		single.object = instance
		single.first = i
		single.copies = 1
		g.placements = append(g.placements, single)
	}
	return nil
}

func (g *gltf) pivot(world, local affine) *pivot {
	return &pivot{
		origin:  g.options.toWorld(world.origin),
		forward: g.options.toWorld(world.direction(g.options.forward())),
		up:      g.options.toWorld(world.direction(g.options.up())),
		axes:    [...]geom.Vec3{g.options.toWorld(world.x), g.options.toWorld(world.y), g.options.toWorld(world.z)},
		moved:   local.origin != geom.Vec3{},
	}
}

// countTriangles counts triangles toward the limit.
func (g *gltf) countTriangles(triangles natural) error {
	g.triangles += triangles
	if g.triangles > level.MaxTriangles {
		return errTooManyTriangles
	}
	return nil
}

// wrapError names n in err, unless err is nil or about the whole file.
func (n *node) wrapError(err error) error {
	if err == nil || n.Name == "" || errors.Is(err, errTooManyTriangles) || errors.Is(err, decoder.ErrNotBuilt) {
		return err
	}
	return fmt.Errorf("node %.80q: %w", n.Name, err)
}
