package character

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// chain is a run of joints out to the end of a limb, along its longest branches.
type chain struct {
	nodes  []int
	points []geom.Vec3 // of each node, and then the farthest skin of the last
	length float64
}

func (m *model) chainFrom(n int) chain {
	var c chain
	for n != none {
		c.nodes = append(c.nodes, n)
		c.points = append(c.points, m.position(n))
		next := none
		for _, child := range m.nodes[n].children {
			if m.nodes[child].areaBelow > 0 && (next == none || m.reachThrough(child) > m.reachThrough(next)) {
				next = child
			}
		}
		n = next
	}
	c.points = append(c.points, m.farthestSkin(c.nodes[len(c.nodes)-1]))
	for i := range c.nodes {
		c.length += c.points[i].Dist(c.points[i+1])
	}
	return c
}

// reachThrough returns the length of the longest run of bones from a node's parent through it.
func (m *model) reachThrough(n int) float64 {
	return m.position(n).Dist(m.position(m.nodes[n].parent)) + m.nodes[n].reach
}

// farthestSkin returns the point of a node's own skin that is farthest from it.
func (m *model) farthestSkin(n int) geom.Vec3 {
	origin := m.position(n)
	farthest := origin
	for _, s := range m.samples {
		if int(m.vertices[s.vertex].nodes[0]) == n && s.pos.Dist(origin) > farthest.Dist(origin) {
			farthest = s.pos
		}
	}
	return farthest
}

// limbJoints returns the upper, lower and end joints of a chain: those of its two longest
// neighbouring bones. A collarbone before them and fingers after them are shorter.
func (c *chain) limbJoints() []int {
	for i := len(c.nodes) - 5; i >= 0; i-- {
		isLong := c.points[i].Dist(c.points[i+4]) > c.length/2 // unlike a finger
		if isLong && c.isHalved(i) && c.isHalved(i+2) {
			return []int{c.nodes[i], c.nodes[i+2], c.nodes[i+4]}
		}
	}
	best, most := 0, 0.0
	for i := range len(c.nodes) - 1 {
		size := c.points[i].Dist(c.points[i+1]) * c.points[i+1].Dist(c.points[i+2])
		if i > 0 && i+2 == len(c.nodes) { // so it would have no hand or foot
			size /= 2
		}
		if size > most {
			best, most = i, size
		}
	}
	return append(slices.Clone(c.nodes[best:]), none)[:3]
}

// isHalved reports whether the node after the given one is halfway to the next, as a twist segment is.
func (c *chain) isHalved(i int) bool {
	from, to := c.points[i], c.points[i+2]
	return c.points[i+1].Dist(from.Lerp(to, 0.5)) < from.Dist(to)/50
}

// limbPair is two chains that start at the same joint and are alike.
type limbPair struct {
	chains [2]chain
	area   float64
}

// start returns the point between where the two limbs start.
func (p *limbPair) start(m *model) geom.Vec3 {
	return m.position(p.chains[0].limbJoints()[0]).Lerp(m.position(p.chains[1].limbJoints()[0]), 0.5)
}

// awayFrom returns the mean cosine between the limbs and the way to them from another pair.
func (p *limbPair) awayFrom(m *model, other *limbPair) (cosine float64) {
	way := p.start(m).Sub(other.start(m)).Unit()
	for _, c := range p.chains {
		cosine += c.points[len(c.nodes)].Sub(m.position(c.limbJoints()[0])).Unit().Dot(way) / 2
	}
	return cosine
}

// limbPairs returns the pairs among some joints, those with the most skin first.
func (m *model) limbPairs(joints []int) []limbPair {
	const (
		leastArea   = 0.01 // of the skin
		leastLength = 0.12 // of the model's size
		alike       = 0.85 // the ratio of two lengths
	)
	var chains []chain
	for _, n := range joints {
		parent := m.nodes[n].parent
		isBranch := parent == none || len(m.nodes[parent].children) > 1
		if !isBranch || m.nodes[n].areaBelow < leastArea {
			continue
		}
		if c := m.chainFrom(n); len(c.nodes) >= 2 && c.length > leastLength*m.size {
			chains = append(chains, c)
		}
	}
	var pairs []limbPair
	for i, a := range chains {
		for _, b := range chains[:i] {
			first, second := &m.nodes[a.nodes[0]], &m.nodes[b.nodes[0]]
			upperA, upperB := a.limbJoints(), b.limbJoints()
			boneA, boneB := m.position(upperA[0]).Dist(m.position(upperA[1])), m.position(upperB[0]).Dist(m.position(upperB[1]))
			if first.parent == second.parent && min(boneA, boneB) > alike*max(boneA, boneB) &&
				min(a.length, b.length) > alike*alike*max(a.length, b.length) &&
				m.branchesAlike(a.nodes[0], b.nodes[0]) {
				pairs = append(pairs, limbPair{[2]chain{b, a}, min(first.areaBelow, second.areaBelow)})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b limbPair) int { return cmp.Compare(b.area, a.area) })
	return pairs
}

// branchesAlike tells two limbs from a limb and the spine, which has far more skin or joints.
// One hand may hold something, so either will do.
func (m *model) branchesAlike(a, b int) bool {
	count := func(top int) (joints int) {
		for n := range m.nodes {
			if m.nodes[n].area > 0 && m.within(n, top) {
				joints++
			}
		}
		return joints
	}
	areaA, areaB := m.nodes[a].areaBelow, m.nodes[b].areaBelow
	return min(areaA, areaB) > 0.75*max(areaA, areaB) || count(a) == count(b)
}

// limbsByShape finds the arms and the legs of a skeleton whose names say nothing, in either order
// of sides. The legs are the pair that points away from the other.
func (m *model) limbsByShape(joints []int) (limbs [4][]int, problem string) {
	const inLine = 0.6 // the cosine from the spine to the legs

	pairs := m.limbPairs(joints)
	if len(pairs) == 0 {
		return limbs, "no two branches of its skeleton are alike, as arms or legs are"
	}
	first := pairs[0]
	second := slices.IndexFunc(pairs, func(p limbPair) bool {
		overlaps := func(c chain) bool {
			return m.within(c.nodes[0], first.chains[0].nodes[0]) || m.within(c.nodes[0], first.chains[1].nodes[0])
		}
		return !slices.ContainsFunc(p.chains[:], overlaps)
	})
	if second < 0 {
		return limbs, "its skeleton has only one pair of limbs with two joints or more"
	}
	arms, legs := first, pairs[second]
	if arms.awayFrom(m, &legs) > legs.awayFrom(m, &arms) {
		arms, legs = legs, arms
	}
	if legs.awayFrom(m, &arms) < inLine {
		return limbs, "neither pair of its limbs is in line with its spine, as legs are"
	}
	for side := range 2 {
		limbs[side] = arms.chains[side].limbJoints()
		limbs[2+side] = legs.chains[side].limbJoints()
	}
	return limbs, ""
}

// headByShape returns the joint with the most skin that is beyond the shoulders and in no limb, or none.
func (m *model) headByShape(joints []int, found *[roles]int) int {
	shoulders := m.position(found[limbRole(0, 0)]).Lerp(m.position(found[limbRole(1, 0)]), 0.5)
	thighs := m.position(found[limbRole(2, 0)]).Lerp(m.position(found[limbRole(3, 0)]), 0.5)
	spine := shoulders.Sub(thighs)
	head := none
	for _, n := range joints {
		inLimb := false
		for limb := range 4 {
			upper := found[limbRole(limb, 0)]
			inLimb = inLimb || m.within(n, upper) || m.within(upper, n)
		}
		beyond := m.position(n).Sub(shoulders).Dot(spine) > -0.1*spine.Dot(spine)
		if !inLimb && beyond && m.nodes[n].area > 0 && (head == none || m.nodes[n].area > m.nodes[head].area) {
			head = n
		}
	}
	return head
}
