package character

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// humanoid is the nodes of a model that are its hips, spine, head and limbs.
type humanoid struct {
	nodes [roles]int
	by    [roles]string // how each was found
	spine []int         // upward from above the hips to below the head

	skeleton []int // all the joints of its armature
}

// How a joint was found, or a clip chosen.
const (
	byOption   = "given"
	byVRM      = "VRM"
	byName     = "name"
	byShape    = "shape"
	byMovement = "movement"
)

func findHumanoid(m *model, given map[string]string) (*humanoid, error) {
	h := &humanoid{skeleton: m.mainSkeleton()}
	for r := range roles {
		h.nodes[r] = none
	}
	if err := h.takeGiven(m, given); err != nil {
		return nil, err
	}
	named := newNamedJoints(m, h.skeleton)
	byNames := named.roles()
	for r := range roles {
		if n, mapped := m.vrm[vrmNames[r]]; mapped {
			h.take(r, n, byVRM)
		}
		if r != hipsRole {
			h.take(r, byNames[r], byName)
		}
	}
	if err := h.completeLimbs(m); err != nil {
		return nil, err
	}
	h.take(headRole, m.headByShape(h.skeleton, &h.nodes), byShape)
	if h.nodes[headRole] == none {
		return nil, errors.New("found no head: no joint above the shoulders moves any skin. Name it under joints, as head")
	}
	h.findHips(m, byNames[hipsRole])
	if h.nodes[hipsRole] == none {
		return nil, errors.New("found no hips: no joint is near the top of the legs. Name it under joints, as hips")
	}
	if err := h.checkGiven(m); err != nil {
		return nil, err
	}
	h.findSpine(m, named)
	return h, h.checkDistinct(m)
}

// mainSkeleton returns the joints that have skin at or below them, in the armature that has the most.
func (m *model) mainSkeleton() []int {
	armature := make([]int, len(m.nodes)) // the parent of the highest joint above each node
	belowJoint := make([]bool, len(m.nodes))
	area := map[int]float64{}
	main := none
	for _, i := range m.order {
		n := &m.nodes[i]
		armature[i] = n.parent
		belowJoint[i] = n.isJoint
		if n.parent != none && belowJoint[n.parent] {
			armature[i] = armature[n.parent]
			belowJoint[i] = true
		}
		area[armature[i]] += n.area
		if area[armature[i]] > area[main] {
			main = armature[i]
		}
	}
	return slices.DeleteFunc(slices.Clone(m.order), func(i int) bool {
		return !belowJoint[i] || armature[i] != main || m.nodes[i].areaBelow == 0
	})
}

// take fills a role that is still open.
func (h *humanoid) take(r role, n int, by string) {
	if h.nodes[r] == none && n != none && !slices.Contains(h.nodes[:], n) {
		h.nodes[r] = n
		h.by[r] = by
	}
}

func (h *humanoid) takeGiven(m *model, given map[string]string) error {
	keys := JointKeys()
	for _, key := range slices.Sorted(maps.Keys(given)) {
		r := slices.Index(keys, key)
		if r < 0 {
			return &OptionError{Option: "joints", Key: key, Problem: "unknown key; the keys are " + strings.Join(keys, ", ")}
		}
		n, err := m.findJoint(given[key])
		if err != nil {
			return &OptionError{Option: "joints", Key: key, Problem: err.Error()}
		}
		if other := slices.Index(h.nodes[:], n); other >= 0 {
			return &OptionError{Option: "joints", Key: key, Problem: fmt.Sprintf("%.80q is also given as %s", given[key], keys[other])}
		}
		h.take(role(r), n, byOption)
	}
	return nil
}

// completeLimbs finds by the skeleton's shape what names have left open.
func (h *humanoid) completeLimbs(m *model) error {
	h.followLimbs(m)
	if len(h.missingLimbs()) == 0 {
		return nil
	}
	limbs, problem := m.limbsByShape(h.skeleton)
	for pair := 0; pair < len(limbs) && problem == ""; pair += 2 {
		if h.nodes[limbRole(pair, 0)] == limbs[pair+1][0] || h.nodes[limbRole(pair+1, 0)] == limbs[pair][0] {
			limbs[pair], limbs[pair+1] = limbs[pair+1], limbs[pair]
		}
		for i, n := range slices.Concat(limbs[pair], limbs[pair+1]) {
			h.take(limbRole(pair, i), n, byShape)
		}
	}
	missing := strings.Join(h.missingLimbs(), ", ")
	switch {
	case missing == "":
		return nil
	case !m.skinned:
		return errors.New("it has no skin, so no skeleton moves its meshes: rig it, and export it with skinning")
	}
	return fmt.Errorf("it does not look like a humanoid: no joint is named as %s, and %s. "+
		"Name them under joints, or give the body hitboxes and no character", missing, cmp.Or(problem, "its shape does not tell"))
}

// followLimbs finds the rest of each limb whose start is known.
func (h *humanoid) followLimbs(m *model) {
	for limb := range 4 {
		for segment := range 2 {
			from, next := h.nodes[limbRole(limb, segment)], limbRole(limb, segment+1)
			if from == none || h.nodes[next] != none {
				continue
			}
			if c := m.chainFrom(from); len(c.nodes) > 1 {
				h.take(next, c.nodes[1], byShape)
			}
		}
	}
}

func (h *humanoid) missingLimbs() (keys []string) {
	for limb := range 4 {
		for segment := range 2 {
			if r := limbRole(limb, segment); h.nodes[r] == none {
				keys = append(keys, JointKeys()[r])
			}
		}
	}
	return keys
}

// findHips takes a joint near the top of the legs: the one so named, or that which joins the
// legs to the spine, or the nearest that moves skin.
func (h *humanoid) findHips(m *model, named int) {
	leftThigh := h.nodes[limbRole(2, 0)]
	rightThigh := h.nodes[limbRole(3, 0)]
	head := h.nodes[headRole]
	middle := m.position(leftThigh).Lerp(m.position(rightThigh), 0.5)
	near := func(n int) bool { return n != none && m.position(n).Dist(middle) < 0.5*m.position(head).Dist(middle) }

	fork := m.commonAncestor(m.commonAncestor(leftThigh, rightThigh), head)
	if near(named) && (m.within(head, named) || !near(fork)) {
		h.take(hipsRole, named, byName)
	}
	if near(fork) {
		h.take(hipsRole, fork, byShape)
	}
	nearest := none
	for _, n := range h.skeleton {
		free := near(n) && m.nodes[n].area > 0 && !slices.Contains(h.nodes[:], n)
		if free && (nearest == none || m.position(n).Dist(middle) < m.position(nearest).Dist(middle)-m.size/100) {
			nearest = n
		}
	}
	for n := head; n != none; n = m.nodes[n].parent {
		if near(n) && m.nodes[n].area > 0 { // the lowest of the spine is better than a bone beside it
			nearest = n
		}
	}
	h.take(hipsRole, nearest, byShape)
}

// findSpine takes the joints above the head that move skin, or in a flat hierarchy those named for it.
func (h *humanoid) findSpine(m *model, named *namedJoints) {
	const most = 10

	hips, head := h.nodes[hipsRole], h.nodes[headRole]
	for n := m.nodes[head].parent; n != none && !m.within(hips, n); n = m.nodes[n].parent {
		if m.nodes[n].area > 0 {
			h.spine = append(h.spine, n)
		}
	}
	slices.Reverse(h.spine)
	if len(h.spine) == 0 {
		h.spine = named.trunk()
		slices.SortStableFunc(h.spine, func(a, b int) int {
			return cmp.Compare(m.position(b).Dist(m.position(head)), m.position(a).Dist(m.position(head)))
		})
	}
	h.spine = slices.DeleteFunc(h.spine, func(n int) bool { return slices.Contains(h.nodes[:], n) })
	h.spine = h.spine[:min(len(h.spine), most)]
}

// checkGiven refuses a joint that was given as the hips, the head or the start of a limb, and is part of another limb.
func (h *humanoid) checkGiven(m *model) error {
	keys := JointKeys()
	starts := []role{limbRole(0, 0), limbRole(1, 0), limbRole(2, 0), limbRole(3, 0)}
	for _, r := range append([]role{hipsRole, headRole}, starts...) {
		for _, start := range starts {
			if h.by[r] == byOption && r != start && m.within(h.nodes[r], h.nodes[start]) {
				problem := fmt.Sprintf("%.80q hangs on its %s %.80q, so it is part of that limb",
					m.label(h.nodes[r]), keys[start], m.label(h.nodes[start]))
				return &OptionError{Option: "joints", Key: keys[r], Problem: problem}
			}
		}
	}
	return nil
}

// checkDistinct refuses limbs that have no length, which nothing could pose.
func (h *humanoid) checkDistinct(m *model) error {
	keys := JointKeys()
	apart := [][2]role{{hipsRole, headRole}, {limbRole(2, 0), limbRole(3, 0)}}
	for limb := range 4 {
		apart = append(apart, [2]role{limbRole(limb, 0), limbRole(limb, 1)}, [2]role{limbRole(limb, 1), limbRole(limb, 2)})
	}
	for _, pair := range apart {
		a, b := h.nodes[pair[0]], h.nodes[pair[1]]
		if b != none && !(m.position(a).Dist(m.position(b)) > m.size/1000) {
			return fmt.Errorf("its %s %.80q and its %s %.80q are at the same place: name the right ones under joints",
				keys[pair[0]], m.label(a), keys[pair[1]], m.label(b))
		}
	}
	return nil
}
