package character

import (
	"encoding/json"
	"slices"
	"strings"
)

// role is a joint that every humanoid has. Only the hands and feet may be lacking.
type role int

// After the hips and the head come the three joints of each limb: left arm, right arm, left leg, right leg.
const (
	hipsRole role = iota
	headRole
	firstLimbRole
	roles = firstLimbRole + 4*3
)

func limbRole(limb, segment int) role { return firstLimbRole + role(3*limb+segment) }

// JointKeys returns the keys of [Options.Joints].
func JointKeys() []string {
	return []string{
		"hips", "head",
		"left_upper_arm", "left_forearm", "left_hand", "right_upper_arm", "right_forearm", "right_hand",
		"left_thigh", "left_shin", "left_foot", "right_thigh", "right_shin", "right_foot",
	}
}

// vrmNames has VRM's name for each role.
var vrmNames = [roles]string{
	"hips", "head",
	"leftUpperArm", "leftLowerArm", "leftHand", "rightUpperArm", "rightLowerArm", "rightHand",
	"leftUpperLeg", "leftLowerLeg", "leftFoot", "rightUpperLeg", "rightLowerLeg", "rightFoot",
}

// vrmBones returns the humanoid map of a VRM file of either version. It leaves out what is malformed.
func vrmBones(extensions json.RawMessage, nodes int) map[string]int {
	type bone struct {
		Bone string
		Node *int
	}
	var e struct {
		Version0 struct{ Humanoid struct{ HumanBones []bone } } `json:"VRM"`
		Version1 struct {
			Humanoid struct{ HumanBones map[string]bone }
		} `json:"VRMC_vrm"`
	}
	_ = json.Unmarshal(extensions, &e) // the joints' names and shape remain to go by
	bones := map[string]int{}
	add := func(name string, b bone) {
		if b.Node != nil && *b.Node >= 0 && *b.Node < nodes {
			bones[name] = *b.Node
		}
	}
	for _, b := range e.Version0.Humanoid.HumanBones {
		add(b.Bone, b)
	}
	for name, b := range e.Version1.Humanoid.HumanBones {
		add(name, b)
	}
	return bones
}

// jointName is what the name of a joint says.
type jointName struct {
	side  int    // 0 for left, 1 for right, or none
	bone  string // one of knownBones, or empty
	index string // the number at its end
}

const (
	knownBones wordSet = "hips hip pelvis spine chest upperchest torso abdomen waist neck head " +
		"upperarm uparm armupper arm shoulder shldr forearm lowerarm lowarm armlower elbow hand wrist " +
		"thigh upleg upperleg legupper leg shin calf lowerleg lowleg leglower knee foot ankle"
	// controlWords mark the joints that steer or smooth others.
	controlWords wordSet = "ik fk mch vis wgt twist roll pole target ctrl control tweak end top nub tip share helper"
)

func parseJointName(name string) jointName {
	parsed := jointName{side: none}
	var words []string
	for _, word := range wordsOf(withoutNamespace(name)) {
		if isNumber(word) {
			parsed.index = word
			continue
		}
		parsed.index = ""
		word = strings.TrimPrefix(word, "mixamorig")
		for side, sideName := range []string{"left", "right"} {
			if word == sideName[:1] {
				word = sideName
			}
			if rest, found := strings.CutPrefix(word, sideName); found {
				parsed.side = side
				word = rest
			}
		}
		if controlWords.has(word) {
			return jointName{side: none}
		}
		if word != "" && !wordSet("bend jnt joint bone bind def x").has(word) {
			words = append(words, word)
		}
	}
	// The bone's name comes last, after any prefix.
	for first := range words {
		if bone := strings.Join(words[first:], ""); knownBones.has(bone) {
			parsed.bone = bone
			break
		}
	}
	return parsed
}

// namedJoints are the joints of a skeleton whose names say what they are.
type namedJoints struct {
	model *model
	nodes []int
	names []jointName
}

func newNamedJoints(m *model, joints []int) *namedJoints {
	named := &namedJoints{model: m}
	for _, n := range joints {
		if name := parseJointName(m.nodes[n].name); name.bone != "" {
			named.nodes = append(named.nodes, n)
			named.names = append(named.names, name)
		}
	}
	return named
}

// find returns the joint on a side that has the first of some names, or none. It prefers one that
// moves skin itself, as Rigify's DEF- joints do, and then the first segment of several.
func (j *namedJoints) find(side int, bones wordSet) int {
	for bone := range strings.FieldsSeq(string(bones)) {
		best := none
		for i, n := range j.nodes {
			if j.names[i].side == side && j.names[i].bone == bone && (best == none || j.better(n, best)) {
				best = n
			}
		}
		if best != none {
			return best
		}
	}
	return none
}

func (j *namedJoints) better(a, b int) bool {
	first, second := &j.model.nodes[a], &j.model.nodes[b]
	if (first.area > 0) != (second.area > 0) {
		return first.area > 0
	}
	return first.depth < second.depth || (first.depth == second.depth && first.name < second.name)
}

// roles returns the joint of each role that a name gives away.
func (j *namedJoints) roles() (found [roles]int) {
	found[hipsRole] = j.find(none, "hips pelvis hip")
	found[headRole] = j.find(none, "head")
	for i, name := range j.names {
		if found[headRole] == none && name.bone == "spine" && name.index == "006" && j.model.nodes[j.nodes[i]].area > 0 {
			found[headRole] = j.nodes[i] // Rigify's
		}
	}
	for side := range 2 {
		copy(found[limbRole(side, 0):], j.limb(side, "upperarm uparm armupper", "arm", "shldr shoulder",
			"forearm lowerarm lowarm armlower elbow", "hand wrist"))
		copy(found[limbRole(2+side, 0):], j.limb(side, "thigh upleg upperleg legupper", "leg", "hip",
			"shin calf lowerleg lowleg leglower knee", "foot ankle"))
	}
	return found
}

// limb finds the three joints of one. The word for the whole limb may mean either half, as Mixamo's
// Arm and Leg do, and that for the place where it starts means the upper half only if nothing else does.
func (j *namedJoints) limb(side int, uppers, whole, start, lowers, ends wordSet) []int {
	upper, lower := j.find(side, uppers), j.find(side, lowers)
	switch {
	case upper != none && lower == none:
		lower = j.find(side, whole)
	case upper == none && lower != none:
		upper = j.find(side, whole+" "+start)
	}
	return []int{upper, lower, j.find(side, ends)}
}

// trunk returns the joints that move skin and are named as part of the spine or the neck.
func (j *namedJoints) trunk() []int {
	var trunk []int
	for i, name := range j.names {
		if name.side == none && wordSet("spine chest upperchest torso abdomen waist neck").has(name.bone) {
			trunk = append(trunk, j.nodes[i])
		}
	}
	return slices.DeleteFunc(trunk, func(n int) bool { return j.model.nodes[n].area == 0 })
}
