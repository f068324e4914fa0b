package character

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// none stands for no node or joint.
const none = -1

// The limits of a file.
const (
	maxNodes = 10_000
	maxDepth = 256
)

// model is a file's nodes and skin as they are when no clip plays, in the file's own space.
type model struct {
	nodes   []node
	order   []int // of the nodes, each after its parent
	skinned bool  // the file has a skin; without one, every node may be a joint
	vrm     map[string]int

	meshes    []mesh
	vertices  []vertex
	triangles [][3]int32
	samples   []sample
	size      float64 // the longest side of the skin's bounds
}

type node struct {
	name     string
	parent   int
	children []int
	depth    int
	isJoint  bool
	inScene  bool

	rest         transform
	local, world gltf.Affine

	// The shares of the skin's area that it moves: itself, and with the nodes below it.
	area, areaBelow float64
	// reach is the length of the longest run of bones below it that move skin.
	reach float64
}

// transform is a node relative to its parent, in the three parts that clips set.
type transform struct {
	translation geom.Vec3
	rotation    geom.Quat
	scale       geom.Vec3
}

func openGLTF(path string, data []byte, open gltf.Opener) (*gltf.File, error) {
	other := []string{".fbx", ".blend", ".dae", ".obj", ".usdz", ".zip"}
	ext := strings.ToLower(filepath.Ext(path))
	if bytes.HasPrefix(data, []byte("Kaydara FBX")) {
		ext = ".fbx"
	}
	if slices.Contains(other, ext) && !bytes.HasPrefix(data, []byte(gltf.Magic)) {
		return nil, fmt.Errorf("it is a %s file, and a character is glTF: export it as .glb, with its skin and animations", ext)
	}
	return gltf.Open(data, open)
}

func readModel(file *gltf.File) (*model, error) {
	m := &model{skinned: len(file.Skins) > 0}
	if err := m.readNodes(file); err != nil {
		return nil, err
	}
	for _, skin := range file.Skins {
		for _, joint := range skin.Joints {
			if _, err := file.Node(joint); err != nil {
				return nil, fmt.Errorf("a skin's joint: %w", err)
			}
			m.nodes[joint].isJoint = true
		}
	}
	m.vrm = vrmBones(file.Extensions, len(m.nodes))
	return m, m.readSkin(file)
}

func (m *model) readNodes(file *gltf.File) error {
	roots, err := file.Roots()
	if err != nil {
		return err
	}
	if len(file.Nodes) > maxNodes {
		return fmt.Errorf("it has %d nodes, and the limit is %d: export the character alone", len(file.Nodes), maxNodes)
	}
	m.nodes = make([]node, len(file.Nodes))
	for i := range file.Nodes {
		source := &file.Nodes[i]
		local, err := source.Local()
		if err != nil {
			return source.WrapError(err)
		}
		m.nodes[i] = node{name: source.Name, parent: none, isJoint: !m.skinned, local: local, world: local, rest: decompose(local)}
		if len(source.Matrix) == 0 && len(source.Scale) == 3 { // whose signs a matrix does not tell
			m.nodes[i].rest = m.nodes[i].rest.withScale(local, geom.Vec3{X: source.Scale[0], Y: source.Scale[1], Z: source.Scale[2]})
		}
	}
	for _, root := range roots {
		if _, err := file.Node(root); err != nil {
			return err
		}
		m.nodes[root].inScene = !file.Nodes[root].Invisible()
	}
	if err := m.linkNodes(file); err != nil {
		return err
	}
	return m.placeNodes(file)
}

func (m *model) linkNodes(file *gltf.File) error {
	for i := range file.Nodes {
		for _, child := range file.Nodes[i].Children {
			if _, err := file.Node(child); err != nil {
				return err
			}
			if m.nodes[child].parent != none {
				return fmt.Errorf("node %d has two parents", child)
			}
			m.nodes[child].parent = i
			m.nodes[i].children = append(m.nodes[i].children, int(child))
		}
	}
	return nil
}

// placeNodes orders the nodes from the roots down, and gives each its place in the scene.
func (m *model) placeNodes(file *gltf.File) error {
	for i := range m.nodes {
		if m.nodes[i].parent == none {
			m.order = append(m.order, i)
		}
	}
	for next := 0; next < len(m.order); next++ {
		parent := &m.nodes[m.order[next]]
		if parent.depth > maxDepth {
			return fmt.Errorf("its nodes are nested more than %d deep", maxDepth)
		}
		for _, i := range parent.children {
			child := &m.nodes[i]
			child.depth = parent.depth + 1
			child.world = parent.world.Around(child.local)
			child.inScene = (child.inScene || parent.inScene) && !file.Nodes[i].Invisible()
			m.order = append(m.order, i)
		}
	}
	if len(m.order) < len(m.nodes) {
		return errors.New("its nodes form a cycle")
	}
	return nil
}

func (m *model) position(n int) geom.Vec3 { return m.nodes[n].world.Origin }

// within reports whether node n is top or hangs below it.
func (m *model) within(n, top int) bool {
	for n != none && n != top {
		n = m.nodes[n].parent
	}
	return n != none
}

// commonAncestor returns the lowest node that holds both, or none.
func (m *model) commonAncestor(a, b int) int {
	for a != none && !m.within(b, a) {
		a = m.nodes[a].parent
	}
	return a
}

// label returns what a node is called in reports and options. One with no name, or with
// that of an earlier joint, goes by its index.
func (m *model) label(n int) string {
	if m.nodes[n].name == "" || m.named(m.nodes[n].name) != n {
		return fmt.Sprintf("%s#%d", m.nodes[n].name, n)
	}
	return m.nodes[n].name
}

// named returns the node that has a name, or none. Of several it takes the joint with the most skin.
func (m *model) named(name string) int {
	best := none
	for i := range m.nodes {
		if m.nodes[i].name == name && (best == none || m.nodes[i].areaBelow > m.nodes[best].areaBelow) {
			best = i
		}
	}
	return best
}

// findJoint returns the node that a user means: by its label, or by its name without a prefix such as "mixamorig:".
func (m *model) findJoint(name string) (int, error) {
	if n := m.named(name); n != none && name != "" {
		return n, nil
	}
	var labels []string
	for i, n := range m.nodes {
		if fmt.Sprintf("%s#%d", n.name, i) == name || (n.isJoint && name != "" && withoutNamespace(n.name) == name) {
			return i, nil
		}
		if n.isJoint && n.name != "" {
			labels = append(labels, n.name)
		}
	}
	return none, fmt.Errorf("no joint is named %.80q%s", name, nearestNames(name, labels))
}
