package character

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	// propWords name what a character holds or trails, and a bullet passes through.
	propWords wordSet = "weapon weapons gun rifle pistol shotgun sword knife dagger blade bow crossbow arrow quiver axe hammer mace " +
		"spear staff wand shield grenade torch prop props slot handslot socket holster scabbard sheath " +
		"cape cloak scarf ponytail tail wing wings hat backpack antenna"
	// bodyWords overrule them, as in "SwordKnight_Body".
	bodyWords wordSet = "body head torso chest arm arms leg legs hand hands foot feet"
)

// longestHand is as a share of the arm's length.
const longestHand = 0.6

// Why skin is left out.
const (
	heldReason     = "it is held in a hand"
	propReason     = "its name is that of a prop or of loose clothing"
	trailsReason   = "it hangs far from the body"
	detachedReason = "it does not follow the body's joints"
	optionReason   = "as asked"
)

func isPropName(name string) bool {
	words := wordsOf(withoutNamespace(name))
	last := len(words) - 1
	for last > 0 && (isNumber(words[last]) || wordSet("l r left right").has(words[last])) {
		last--
	}
	return propWords.hasAny(words) && !bodyWords.has(words[last])
}

// assignSkin decides which skin is the body's, and gives each joint the samples that follow it.
func (r *rig) assignSkin(choices map[string]bool) error {
	r.judgeJoints()
	r.judgeMeshes()
	kept, err := r.applySkinChoices(choices)
	if err != nil {
		return err
	}
	m := r.model
	for _, s := range m.samples {
		v := &m.vertices[s.vertex]
		if j := r.strongestJoint(v); kept[v.mesh] || (r.isCovered(v) && !r.isBeyondHand(j, s.pos)) {
			r.joints[j].skin = append(r.joints[j].skin, toLocal(&r.rest[j], s.pos))
		}
	}
	for _, l := range r.limbs() {
		if l.end == none {
			r.findTip(l)
		}
	}
	for i := range r.joints {
		r.joints[i].hull = hullOf(r.joints[i].skin)
	}
	if len(r.joints[r.head].skin) == 0 {
		return fmt.Errorf("no skin follows its head joint %.80q: name the right one under joints, as head", m.label(r.joints[r.head].node))
	}
	return nil
}

// isCovered reports whether hitboxes are fitted to a vertex.
func (r *rig) isCovered(v *vertex) bool {
	return r.model.meshes[v.mesh].leftOut == "" && r.leftOut[v.nodes[0]] == ""
}

// strongestJoint returns the joint whose nodes together have most of a vertex.
func (r *rig) strongestJoint(v *vertex) int {
	best, most := hips, float32(0)
	for _, n := range v.nodes {
		share := float32(0)
		for k, other := range v.nodes {
			if r.jointOf[other] == r.jointOf[n] {
				share += v.shares[k]
			}
		}
		if share > most {
			best, most = r.jointOf[n], share
		}
	}
	return best
}

// judgeJoints gives each node its joint, and leaves out tails, capes and the like.
func (r *rig) judgeJoints() {
	m := r.model
	r.jointOf = make([]int, len(m.nodes))
	r.leftOut = make([]string, len(m.nodes))
	attached := make([]bool, len(m.nodes))
	for _, i := range m.order {
		n := &m.nodes[i]
		own := r.index(i)
		attached[i] = own != none || (n.parent != none && attached[n.parent])
		switch {
		case own != none:
			r.jointOf[i] = own
		case attached[i]:
			r.jointOf[i] = r.jointOf[n.parent]
			r.leftOut[i] = r.leftOut[n.parent]
			if r.leftOut[i] == "" && !r.wanted[i] && n.areaBelow > 0 {
				r.leftOut[i] = r.judgeBranch(i)
			}
		case n.area > 0:
			r.jointOf[i] = r.nearestBone(r.skinCentre(i), len(r.joints))
			if r.wanted[i] || isPropName(n.name) || !slices.Contains(r.humanoid.skeleton, i) {
				r.leftOut[i] = detachedReason
			}
		}
	}
}

// judgeBranch says why a node that hangs on a joint is not of the body, if it is not.
func (r *rig) judgeBranch(n int) string {
	const longest = 0.2 // of the model's size

	m := r.model
	if isPropName(m.nodes[n].name) {
		return propReason
	}
	part := r.joints[r.jointOf[n]].part
	if (part == torsoPart || part == headPart) && r.index(m.nodes[n].parent) != none {
		if c := m.chainFrom(n); len(c.nodes) > 1 && c.length > longest*m.size {
			return trailsReason
		}
	}
	return ""
}

// judgeMeshes leaves out what is held, and what is named as a prop.
func (r *rig) judgeMeshes() {
	m := r.model
	samples := make([]int, len(m.meshes))
	inHand := make([]int, len(m.meshes)) // of those, how many follow a hand
	length := make([]float64, len(m.meshes))
	hasBody := false // some mesh reaches from a hand to elsewhere
	for _, s := range m.samples {
		v := &m.vertices[s.vertex]
		samples[v.mesh]++
		for _, arm := range r.arms {
			if arm.end != none && r.jointOf[v.nodes[0]] == arm.end {
				inHand[v.mesh]++
				length[v.mesh] = max(length[v.mesh], s.pos.Dist(r.rest[arm.end].Pos)/arm.length(r.rest))
			}
		}
	}
	for i := range m.meshes {
		hasBody = hasBody || (inHand[i] > 0 && inHand[i] < samples[i])
	}
	for i := range m.meshes {
		mesh := &m.meshes[i]
		names := []string{m.nodes[mesh.node].name, mesh.name}
		isHand := wordSet("hand hands glove gloves gauntlet").hasAny(slices.Concat(wordsOf(names[0]), wordsOf(names[1])))
		switch {
		case mesh.leftOut != "" || samples[i] > len(m.samples)/2:
		case samples[i] > 0 && inHand[i] == samples[i] && !isHand && (length[i] > longestHand || (mesh.rigid && hasBody)):
			mesh.leftOut = heldReason
		case slices.ContainsFunc(names, isPropName):
			mesh.leftOut = propReason
		}
	}
}

// applySkinChoices returns, for each mesh, whether all of it was asked for.
func (r *rig) applySkinChoices(choices map[string]bool) ([]bool, error) {
	m := r.model
	kept := make([]bool, len(m.meshes))
	for _, name := range slices.Sorted(maps.Keys(choices)) {
		reason := optionReason
		if choices[name] {
			reason = ""
		}
		var names []string
		isMesh := false
		for i := range m.meshes {
			mesh := &m.meshes[i]
			names = append(names, m.nodes[mesh.node].name)
			if name == mesh.name || name == m.nodes[mesh.node].name {
				mesh.leftOut = reason
				kept[i] = choices[name]
				isMesh = true
			}
		}
		if isMesh {
			continue
		}
		top, err := m.findJoint(name)
		if err != nil {
			for _, n := range r.humanoid.skeleton {
				names = append(names, m.nodes[n].name)
			}
			return nil, &OptionError{Option: "skin", Key: name, Problem: "no mesh or joint has this name" + nearestNames(name, names)}
		}
		for n := range m.nodes {
			if m.within(n, top) {
				r.leftOut[n] = reason
			}
		}
	}
	return kept, nil
}

// isBeyondHand reports whether some skin of a hand is too far away to be its own, as a sword
// is that was joined to the body's mesh.
func (r *rig) isBeyondHand(j int, p geom.Vec3) bool {
	return slices.ContainsFunc(r.arms[:], func(arm limb) bool {
		return arm.end == j && p.Dist(r.rest[j].Pos) > longestHand*arm.length(r.rest)
	})
}

// findTip finds where a limb with no end joint ends.
func (r *rig) findTip(l *limb) {
	l.tip = toLocal(&r.rest[l.lower], r.rest[l.upper].Pos).Scale(-1)
	if skin := r.joints[l.lower].skin; len(skin) > 0 {
		way := centreOf(skin).Unit()
		l.tip = way.Scale(max(0.85*support(skin, way), l.tip.Len()/10))
	}
}
