package character

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Report says what was made of a file, and how well.
type Report struct {
	Clips    []string       `json:"clips"` // all that the files have
	Hitboxes []HitboxReport `json:"hitboxes"`
	Height   float64        `json:"height_m"`
	// Error is the most that the end of a baked capsule is from where the true joints put it.
	Error   float64 `json:"error_m_max"`
	Joints  int     `json:"joints"` // that are baked
	Fit     Fit     `json:"fit"`
	Guessed Guessed `json:"guessed"`
}

// HitboxReport is one hitbox, as it is while the character stands idle.
type HitboxReport struct {
	Part   string        `json:"part"`
	Joint  string        `json:"joint"`
	Radius float64       `json:"radius_m"`
	At     [2][3]float64 `json:"at"`
}

// Guessed is what options could override.
type Guessed struct {
	Unit       string  `json:"unit"`
	FileHeight float64 `json:"file_height_m"`
	Up         string  `json:"up"`
	Facing     string  `json:"facing"`
	FacingBy   string  `json:"facing_by"`

	Joints  []JointGuess `json:"joints"`
	Clips   []ClipGuess  `json:"clips"`
	LeftOut []LeftOut    `json:"left_out"`
}

// JointGuess is the joint of one of [JointKeys].
type JointGuess struct {
	Key   string `json:"key"`
	Joint string `json:"joint"`
	By    string `json:"by"` // given, VRM, name or shape
}

// ClipGuess is what plays for one of [ClipKeys], or for a state.
type ClipGuess struct {
	Key    string  `json:"key"`
	Clip   string  `json:"clip,omitempty"`
	By     string  `json:"by"`             // given, name, movement, fallback or made
	Made   string  `json:"made,omitempty"` // how
	Stride float64 `json:"stride_m,omitempty"`
}

// LeftOut is a mesh or a joint whose skin no hitbox covers.
type LeftOut struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Report measures the character, which takes longer than baking it.
func (result *Result) Report() Report {
	r := result.rig
	report := Report{
		Clips:  result.plan.chosen.library.names(),
		Height: rounded(result.Height),
		Error:  math.Ceil(result.measureError()*1e5) / 1e5,
		Joints: len(r.joints),
		Fit:    result.measureFit(),
		Guessed: Guessed{
			Unit:       r.frame.unit,
			FileHeight: rounded(r.frame.height),
			Up:         axisName(r.frame.up),
			Facing:     axisName(r.frame.facing),
			FacingBy:   r.frame.facingBy,
			Joints:     r.jointGuesses(),
			Clips:      result.clipGuesses(),
			LeftOut:    r.skinLeftOut(),
		},
	}
	_, capsules := result.posed(view{})
	point := func(p geom.Vec3) [3]float64 { return [3]float64{rounded(p.X), rounded(p.Y), rounded(p.Z)} }
	for i, box := range result.Hitboxes {
		at := [2][3]float64{point(capsules[i].A), point(capsules[i].B)}
		report.Hitboxes = append(report.Hitboxes, HitboxReport{box.Part, r.model.label(r.joints[box.Joint].node), rounded(box.Radius), at})
	}
	return report
}

// rounded rounds to a thousandth, and turns -0 into 0.
func rounded(x float64) float64 { return math.Round(x*1000)/1000 + 0 }

func (r *rig) jointGuesses() (guesses []JointGuess) {
	for i, key := range JointKeys() {
		if j := r.jointOfRole(role(i)); j != none {
			n := r.joints[j].node
			guesses = append(guesses, JointGuess{key, r.model.label(n), r.humanoid.by[slices.Index(r.humanoid.nodes[:], n)]})
		}
	}
	return guesses
}

// clipGuesses returns what plays for each key.
func (result *Result) clipGuesses() (guesses []ClipGuess) {
	p := result.plan
	for _, key := range p.keys {
		m := p.byKey[key]
		if m == nil {
			continue
		}
		guess := ClipGuess{Key: key, By: p.chosen.by[key], Made: m.made, Stride: rounded(m.stride)}
		if m.clip != nil {
			guess.Clip = m.clip.name
		}
		switch {
		case p.chosen.clips[key] != nil:
		case m.made != "":
			guess.By = "made"
		default:
			guess.By = "fallback"
		}
		guesses = append(guesses, guess)
	}
	return guesses
}

func (r *rig) skinLeftOut() []LeftOut {
	m := r.model
	list := []LeftOut{}
	for _, mesh := range m.meshes {
		if mesh.leftOut != "" {
			list = append(list, LeftOut{cmp.Or(m.nodes[mesh.node].name, mesh.name, m.label(mesh.node)), mesh.leftOut})
		}
	}
	hasSkin := make([]bool, len(m.nodes)) // at or below it, in a mesh that is not left out
	for _, s := range m.samples {
		if v := &m.vertices[s.vertex]; m.meshes[v.mesh].leftOut == "" && r.leftOut[v.nodes[0]] != "" {
			for n := int(v.nodes[0]); n != none && !hasSkin[n]; n = m.nodes[n].parent {
				hasSkin[n] = true
			}
		}
	}
	for i, n := range m.nodes {
		if hasSkin[i] && r.leftOut[i] != "" && (n.parent == none || r.leftOut[n.parent] == "") {
			list = append(list, LeftOut{m.label(i), r.leftOut[i]})
		}
	}
	return list
}

// measureError places the hitboxes as the simulation does, and compares them with the motions that they
// were baked from. Its phases are irrational, so they fall between both the samples and the keys.
// It also looks just before each key.
func (result *Result) measureError() (worst float64) {
	baker := newBaker(result.rig, result.Hitboxes)
	for index, m := range result.motions {
		character := *result.Character
		character.Plays[sim.Standing][sim.Idle] = uint8(index)
		shape := sim.Shape{Character: &character, Hitboxes: result.Hitboxes}
		var capsules []geom.Capsule
		for i := range min(max(6*m.intervals, 64), 2000) {
			_, phase := math.Modf(float64(i) * math.Phi)
			pose := sim.Body{}.Pose()
			pose.Animation = sim.AnimationPose{Stride: float32(phase), Age: float32(phase * m.duration)}
			pose.Animation.PreviousAge = pose.Animation.Age
			capsules = shape.Place(capsules[:0], pose)
			joints := m.at(phase)
			for k, box := range result.Hitboxes {
				joint := &joints[box.Joint]
				worst = max(worst, capsules[k].A.Dist(joint.Point(box.Standing.A)), capsules[k].B.Dist(joint.Point(box.Standing.B)))
			}
		}
		if m.clip != nil {
			worst = max(worst, baker.errorBeforeKeys(&character.Clips[index], m, m.intervals))
			worst = max(worst, result.rig.stretchOf(m.clip, result.Hitboxes))
		}
	}
	return worst
}

// stretchOf returns how far the scales in a clip move the end of a hitbox, which a baked joint cannot follow.
func (r *rig) stretchOf(c *clip, boxes []sim.Hitbox) (worst float64) {
	const samples = 16

	atRest, player := r.newPlayer(nil), r.newPlayer(c)
	rest := atRest.poseAt(0)
	for i := range samples {
		joints := player.poseAt(geom.Lerp(c.start, c.end, float64(i)/samples))
		for _, box := range boxes {
			n := r.joints[box.Joint].node
			for _, end := range []geom.Vec3{box.Standing.A, box.Standing.B} {
				inNode := solve(&atRest.worlds[n], rest[box.Joint].Point(end))
				worst = max(worst, player.worlds[n].Point(inNode).Dist(joints[box.Joint].Point(end)))
			}
		}
	}
	return worst
}
