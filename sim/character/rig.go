package character

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// The parts of a character.
const (
	headPart  = "head"
	torsoPart = "torso"
	armsPart  = "arms"
	legsPart  = "legs"
)

// hips is the index of the first joint, on which the others hang.
const hips = 0

// rig is the joints that are baked. They hang on each other as a body's do, whatever the file's hierarchy.
type rig struct {
	model    *model
	humanoid *humanoid

	joints      []joint
	spine       []int // upward from above the hips to the chest
	neck        []int
	chest, head int
	arms, legs  [2]limb // left and right

	jointOf []int    // for each node, the joint that its skin follows
	leftOut []string // for each node, why no hitbox covers its skin, if none does
	wanted  []bool   // for each node, whether it moves a joint
	posed   []int    // those nodes, each after its parent

	// What placeInBodyFrame sets. Until then poses are in the file's space.
	transform sim.ModelTransform
	root      gltf.Affine // the same as a matrix
	rest      pose        // upright, on the floor
	height    float64
	frame     frameGuess

	warnings  []string
	stretched bool // one of them says that a clip scales its bones
}

type joint struct {
	node, parent int
	part         string
	axis         int   // which of its axes runs along its bone
	below        []int // itself and those that hang on it

	skin []geom.Vec3 // the samples that follow it, in its frame
	hull []ball      // the outermost of those, and its hitboxes' ends
}

type ball struct {
	centre geom.Vec3
	radius float64
}

// limb is the joints of an arm or a leg.
type limb struct {
	upper, lower, end int       // the end may be none
	tip               geom.Vec3 // where the lower bone then ends, in its frame
}

// pose has each joint of a rig in the body's frame.
type pose []sim.JointPose

func newRig(m *model, options *Options) (*rig, error) {
	h, err := findHumanoid(m, options.Joints)
	if err != nil {
		return nil, err
	}
	r := &rig{model: m, humanoid: h, root: gltf.Identity()}
	r.addTrunk()
	for side := range 2 {
		r.arms[side] = r.addLimb(side, r.addCollarbone(h.nodes[limbRole(side, 0)]), armsPart)
		r.legs[side] = r.addLimb(2+side, hips, legsPart)
	}
	r.addLooseJoints()
	if err := r.addHitboxJoints(options.Hitboxes); err != nil {
		return nil, err
	}
	r.link()
	r.rest = r.newPlayer(nil).poseAt(0)
	if err := r.assignSkin(options.Skin); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *rig) add(node, parent int, part string) int {
	r.joints = append(r.joints, joint{node: node, parent: parent, part: part, axis: 1})
	return len(r.joints) - 1
}

// index returns the joint of a node, or none.
func (r *rig) index(node int) int {
	return slices.IndexFunc(r.joints, func(j joint) bool { return j.node == node })
}

// above returns the joint that a node is or hangs on, or none.
func (r *rig) above(node int) int {
	for ; node != none; node = r.model.nodes[node].parent {
		if j := r.index(node); j != none {
			return j
		}
	}
	return none
}

// addTrunk adds the joints from the hips to the head. The chest is the last of them under the shoulders.
func (r *rig) addTrunk() {
	m, h := r.model, r.humanoid
	base := m.position(h.nodes[hipsRole])
	toShoulders := m.position(h.nodes[limbRole(0, 0)]).Lerp(m.position(h.nodes[limbRole(1, 0)]), 0.5).Sub(base)
	last := r.add(h.nodes[hipsRole], none, torsoPart)
	for _, n := range h.spine {
		last = r.add(n, last, torsoPart)
		isLow := m.position(n).Sub(base).Dot(toShoulders) < 0.95*toShoulders.Dot(toShoulders)
		if len(r.neck) == 0 && isLow && parseJointName(m.nodes[n].name).bone != "neck" {
			r.spine = append(r.spine, last)
			r.chest = last
		} else {
			r.neck = append(r.neck, last)
		}
	}
	r.head = r.add(h.nodes[headRole], last, headPart)
}

// addCollarbone returns the joint that an upper arm hangs on.
func (r *rig) addCollarbone(upperArm int) int {
	m := r.model
	n := m.nodes[upperArm].parent
	isTaken := r.index(n) != none || slices.Contains(r.humanoid.nodes[:], n)
	if n == none || isTaken || m.nodes[n].area == 0 || m.within(r.joints[r.head].node, n) {
		return r.chest
	}
	return r.add(n, r.chest, torsoPart)
}

func (r *rig) addLimb(index, parent int, part string) limb {
	nodes := r.humanoid.nodes[limbRole(index, 0):]
	l := limb{upper: r.add(nodes[0], parent, part), end: none}
	l.lower = r.add(nodes[1], l.upper, part)
	if nodes[2] != none {
		l.end = r.add(nodes[2], l.lower, part)
	}
	return l
}

// addLooseJoints adds the joints of the body that the file hangs on none of the others, as Rigify does its
// shoulders and pelvis. Unless they were baked, their skin would stay behind in a pose that is made here.
func (r *rig) addLooseJoints() {
	const most = sim.MaxJoints - 12 // which leaves some for a game's own hitboxes

	m := r.model
	core := len(r.joints)
	for _, n := range r.humanoid.skeleton {
		holdsBody := slices.ContainsFunc(r.joints, func(j joint) bool { return m.within(j.node, n) })
		if m.nodes[n].area > 0 && !holdsBody && r.above(n) == none && len(r.joints) < most && !isPropName(m.nodes[n].name) {
			nearest := r.nearestBone(r.skinCentre(n), core)
			r.add(n, nearest, r.joints[nearest].part)
		}
	}
}

func (r *rig) skinCentre(node int) geom.Vec3 {
	return r.model.position(node).Lerp(r.model.farthestSkin(node), 0.4)
}

// nearestBone returns which of the first joints has the bone that is nearest to a point of the file.
func (r *rig) nearestBone(p geom.Vec3, joints int) int {
	nearest, least := hips, math.Inf(1)
	for i, j := range r.joints[:joints] {
		bone := geom.Segment{A: r.model.position(j.node), B: r.model.position(j.node)}
		if child := slices.IndexFunc(r.joints[:joints], func(c joint) bool { return c.parent == i }); child != none {
			bone.B = bone.A.Lerp(r.model.position(r.joints[child].node), 0.9)
		}
		if distance := bone.Nearest(p).Dist(p); distance < least {
			nearest, least = i, distance
		}
	}
	return nearest
}

// link works out what follows from the joints.
func (r *rig) link() {
	m := r.model
	r.wanted = make([]bool, len(m.nodes))
	for i, j := range slices.Backward(r.joints) {
		for above := i; above != none; above = r.joints[above].parent {
			r.joints[above].below = append(r.joints[above].below, i)
		}
		for n := j.node; n != none; n = m.nodes[n].parent {
			r.wanted[n] = true
		}
		if j.parent != none {
			parent := &r.joints[j.parent]
			world := &m.nodes[parent.node].world
			bone := m.position(j.node).Sub(world.Origin)
			along := []float64{math.Abs(bone.Dot(world.X.Unit())), math.Abs(bone.Dot(world.Y.Unit())), math.Abs(bone.Dot(world.Z.Unit()))}
			parent.axis = slices.Index(along, slices.Max(along))
		}
	}
	r.posed = slices.DeleteFunc(slices.Clone(m.order), func(n int) bool { return !r.wanted[n] })
}

func (r *rig) limbs() []*limb { return []*limb{&r.arms[0], &r.arms[1], &r.legs[0], &r.legs[1]} }

// endOf returns where a limb's wrist or ankle is.
func (l *limb) endOf(p pose) geom.Vec3 {
	if l.end == none {
		return p[l.lower].Point(l.tip)
	}
	return p[l.end].Pos
}

// length returns that of a limb's two bones.
func (l *limb) length(p pose) float64 {
	return p[l.upper].Pos.Dist(p[l.lower].Pos) + p[l.lower].Pos.Dist(l.endOf(p))
}

// player plays a clip of the file, as three.js would.
type player struct {
	rig      *rig
	channels [][]*channel // by node
	worlds   []gltf.Affine
}

// newPlayer takes a loaded clip, or nil for the rest pose.
func (r *rig) newPlayer(c *clip) *player {
	p := &player{rig: r, channels: make([][]*channel, len(r.model.nodes)), worlds: make([]gltf.Affine, len(r.model.nodes))}
	if c != nil {
		for i := range c.channels {
			ch := &c.channels[i]
			p.channels[ch.node] = append(p.channels[ch.node], ch)
		}
	}
	return p
}

// poseAt returns the joints at some second, and leaves their whole transforms in p.worlds.
func (p *player) poseAt(time float64) pose {
	r := p.rig
	for _, i := range r.posed {
		n := &r.model.nodes[i]
		local := n.local
		if len(p.channels[i]) > 0 {
			t := n.rest
			for _, ch := range p.channels[i] {
				ch.apply(&t, time)
			}
			local = gltf.Compose(t.translation, t.rotation, t.scale)
		}
		parent := &r.root
		if n.parent != none {
			parent = &p.worlds[n.parent]
		}
		p.worlds[i] = parent.Around(local)
	}
	joints := make(pose, len(r.joints))
	for i := range joints {
		joints[i] = rigid(&p.worlds[r.joints[i].node], r.joints[i].axis)
	}
	return joints
}
