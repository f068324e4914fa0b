package character

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// Axis is a direction in a file, such as "+z". The zero value leaves it to be found.
type Axis uint8

var (
	axisNames   = []string{"", "+x", "-x", "+y", "-y", "+z", "-z"}
	axisVectors = []geom.Vec3{{}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}
)

// UnmarshalText takes x, y or z, with or without a sign.
func (a *Axis) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	i := max(slices.Index(axisNames, name), slices.Index(axisNames, "+"+name))
	if i <= 0 {
		return fmt.Errorf("%.40q is not an axis, such as +z or -z", text)
	}
	*a = Axis(i)
	return nil
}

func (a Axis) String() string { return axisNames[a] }

// frameGuess is how a file's space was read.
type frameGuess struct {
	up, facing geom.Vec3
	facingBy   string
	unit       string
	height     float64 // in metres, before it was scaled
}

func (f *frameGuess) rotation() geom.Quat {
	return rotationOf(f.facing, f.up.Cross(f.facing), f.up).Inverse()
}

// placeInBodyFrame finds the transform from the file to the body's frame. A clip in which the character
// is upright is trusted over the rest pose, which exporters leave lying down or sunk in the floor.
func (r *rig) placeInBodyFrame(upright *clip, options *Options) error {
	const samples = 8

	if r.isOnAllFours() {
		return errors.New("it stands on four legs, and a character is a humanoid: give the body hitboxes and no character")
	}
	atRest := r.restFrame()
	r.frame = atRest
	poses := []pose{r.rest}
	if upright != nil {
		player := r.newPlayer(upright)
		poses = nil
		for i := range samples {
			poses = append(poses, player.poseAt(geom.Lerp(upright.start, upright.end, float64(i)/samples)))
		}
		r.followClip(poses)
	}
	found := r.frame.rotation()
	foundUp := r.frame.up
	if err := r.frame.override(options); err != nil {
		return err
	}
	if r.frame.up != foundUp {
		r.warn("up is given as %s, but from its feet to its head is %s: leave out up if it lies down in the game",
			axisName(r.frame.up), axisName(foundUp))
	}
	if r.frame.facingBy == byConvention {
		r.warn("nothing shows which way it faces: set facing if it walks backwards")
	}

	restLow, restHigh := r.extent(r.rest, atRest.up)
	floor, height := math.Inf(1), restHigh-restLow
	for _, p := range poses {
		low, high := r.extent(p, r.frame.up)
		floor = min(floor, low)
		if high-low > 1.1*height { // so the rest pose does not stand straight
			height = high - low
		}
	}
	if !(height > 0) {
		return fmt.Errorf("it has no height along %s", axisName(r.frame.up))
	}
	r.frame.unit, r.frame.height = guessUnit(height)
	r.height = cmp.Or(options.Height, r.frame.height)
	scale := r.height / height
	turn := r.frame.rotation()
	r.setTransform(sim.ModelTransform{Scale: scale, Rotation: turn, Offset: r.offsetOf(poses[0][hips].Pos, floor, scale)})
	r.standRestPose(turn.Mul(found.Inverse()).Mul(atRest.rotation()), scale)
	return nil
}

// offsetOf puts the body's origin on the floor under the hips. It keeps an origin that is about there: the
// file's, or else that of a node above the hips, such as an armature that was moved in its scene.
func (r *rig) offsetOf(hipsAt geom.Vec3, floor, scale float64) geom.Vec3 {
	turn := r.frame.rotation()
	var origins []geom.Vec3
	for n := r.model.nodes[r.joints[hips].node].parent; n != none; n = r.model.nodes[n].parent {
		origins = append(origins, turn.Rotate(r.model.position(n)))
	}
	origins = append(origins, geom.Vec3{})

	underHips := turn.Rotate(hipsAt).Flat()
	flat, height := underHips, floor
	for _, origin := range origins { // of which the last that suits is the highest in the hierarchy
		if origin.Flat().Dist(underHips)*scale <= 0.1*r.height {
			flat = origin.Flat()
		}
		if math.Abs(origin.Z-floor)*scale <= 0.015*r.height {
			height = origin.Z
		}
	}
	return geom.Vec3{}.Sub(flat.Up(height).Scale(scale))
}

func (r *rig) setTransform(t sim.ModelTransform) {
	r.transform = t
	r.root = gltf.Compose(t.Offset, t.Rotation, geom.Vec3{X: t.Scale, Y: t.Scale, Z: t.Scale})
	for i := range r.joints {
		j := &r.joints[i]
		for k := range j.skin {
			j.skin[k] = j.skin[k].Scale(t.Scale)
		}
		for k := range j.hull {
			j.hull[k].centre = j.hull[k].centre.Scale(t.Scale)
		}
	}
	for _, l := range r.limbs() {
		l.tip = l.tip.Scale(t.Scale)
	}
}

// standRestPose takes the rest pose from the file's space to the body's frame. Then it is known which side is the left.
func (r *rig) standRestPose(turn geom.Quat, scale float64) {
	for i, j := range r.rest {
		r.rest[i] = sim.JointPose{Pos: turn.Rotate(j.Pos).Scale(scale), Rotation: turn.Mul(j.Rotation)}
	}
	low, _ := r.extent(r.rest, up)
	r.rest.move(r.rest[hips].Pos.Flat().Up(low).Scale(-1))
	for _, pair := range []*[2]limb{&r.arms, &r.legs} {
		if r.rest[pair[0].upper].Pos.Y < r.rest[pair[1].upper].Pos.Y {
			pair[0], pair[1] = pair[1], pair[0]
		}
	}
}

func (r *rig) upOf(p pose) geom.Vec3 {
	return p[r.head].Pos.Sub(r.legs[0].endOf(p).Lerp(r.legs[1].endOf(p), 0.5)).Unit()
}

// isOnAllFours reports whether the rest pose has its spine across its legs, and its hands about as low as its feet.
func (r *rig) isOnAllFours() bool {
	p := r.rest
	between := func(pair *[2]limb) (top, end geom.Vec3) {
		return p[pair[0].upper].Pos.Lerp(p[pair[1].upper].Pos, 0.5), pair[0].endOf(p).Lerp(pair[1].endOf(p), 0.5)
	}
	shoulders, wrists := between(&r.arms)
	thighs, ankles := between(&r.legs)
	leg := thighs.Sub(ankles)
	isLevel := math.Abs(shoulders.Sub(thighs).Unit().Dot(leg.Unit())) < 0.6
	return isLevel && wrists.Sub(ankles).Dot(leg) < 0.5*leg.Dot(leg)
}

// restFrame finds which way the rest pose stands and faces. Feet point ahead; failing that the
// names of the sides tell, and then the way that the knees bend.
func (r *rig) restFrame() frameGuess {
	p := r.rest
	f := frameGuess{up: snapToAxis(r.upOf(p), 0)}
	toLeft := p[r.legs[0].upper].Pos.Sub(p[r.legs[1].upper].Pos).Add(p[r.arms[0].upper].Pos.Sub(p[r.arms[1].upper].Pos))
	if across(toLeft, f.up).Len() == 0 {
		toLeft = perpendicular(f.up)
	}
	f.facing = snapToAxis(toLeft.Cross(f.up).Unit(), nearlyParallel)

	var toes, knees float64 // how far ahead they are, as shares of a leg
	for _, leg := range r.legs {
		foot := max(leg.end, leg.lower)
		ankle := leg.endOf(p)
		if skin := r.joints[foot].skin; len(skin) > 0 {
			way := p[foot].Rotation.Inverse().Rotate(f.facing)
			middle := p[foot].Pos.Dot(f.facing) + (support(skin, way)-support(skin, way.Scale(-1)))/2
			toes += (middle - ankle.Dot(f.facing)) / leg.length(p) / 2
		}
		knees += p[leg.lower].Pos.Sub(p[leg.upper].Pos.Lerp(ankle, 0.5)).Dot(f.facing) / leg.length(p) / 2
	}
	sign := 1.0
	switch {
	case math.Abs(toes) > 0.025:
		f.facingBy, sign = "its feet", toes
	case r.humanoid.by[limbRole(2, 0)] != byShape:
		f.facingBy = "the names of its sides"
		if r.model.nodes[r.joints[hips].node].world.Mirrors() {
			sign = -1
		}
	case math.Abs(knees) > 0.005:
		f.facingBy, sign = "its knees", knees
	default:
		f.facingBy, sign = byConvention, f.facing.Z-f.facing.Y
	}
	if sign < 0 {
		f.facing = f.facing.Scale(-1)
	}
	return f
}

const byConvention = "glTF's convention"

// nearlyParallel is the cosine of 10°.
const nearlyParallel = 0.985

// snapToAxis returns the nearest axis, if the cosine to it is at least some number.
func snapToAxis(v geom.Vec3, cosine float64) geom.Vec3 {
	nearest := slices.MaxFunc(axisVectors[1:], func(a, b geom.Vec3) int { return cmp.Compare(a.Dot(v), b.Dot(v)) })
	if nearest.Dot(v) < cosine {
		return v
	}
	return nearest
}

// followClip turns the frame as far as a clip has the whole body turned from its rest.
func (r *rig) followClip(poses []pose) {
	const bladed = 0.35 // the cosine of 70°, more than a stance with a rifle turns the hips

	var upward, facing geom.Vec3
	for _, p := range poses {
		upward = upward.Add(r.upOf(p))
		for _, j := range []int{hips, r.head} {
			facing = facing.Add(p[j].Rotation.Mul(r.rest[j].Rotation.Inverse()).Rotate(r.frame.facing))
		}
	}
	upward = snapToAxis(upward, 0)
	facing = across(facing, upward).Unit()
	if facing != (geom.Vec3{}) && (upward != r.frame.up || facing.Dot(r.frame.facing) < bladed) {
		r.frame.up = upward
		r.frame.facing = snapToAxis(facing, 0)
	}
}

func (f *frameGuess) override(options *Options) error {
	if options.Up != 0 {
		f.facing = between(f.up, axisVectors[options.Up]).Rotate(f.facing)
		f.up = axisVectors[options.Up]
	}
	if options.Facing != 0 {
		f.facing = axisVectors[options.Facing]
		f.facingBy = byOption
	}
	if math.Abs(f.facing.Dot(f.up)) > 0.5 {
		problem := fmt.Sprintf("it cannot face %s, since it stands along %s", axisName(f.facing), axisName(f.up))
		return &OptionError{Option: "facing", Problem: problem}
	}
	return nil
}

func axisName(v geom.Vec3) string {
	if i := slices.Index(axisVectors, snapToAxis(v, 0.9999)); i > 0 {
		return axisNames[i]
	}
	return fmt.Sprintf("[%.2f %.2f %.2f]", rounded(v.X), rounded(v.Y), rounded(v.Z))
}

// guessUnit returns the unit in which a height is that of some creature, and the metres that it then is.
func guessUnit(height float64) (name string, metres float64) {
	switch {
	case height < 0.001:
		return "unknown", sim.DefaultWalker().Height
	case height < 0.05: // centimetres that were converted twice
		return "100 m", height * 100
	case height < 20:
		return "m", height
	case height > 60 && height < 80:
		return "in", height * 0.0254
	case height < 700:
		return "cm", height / 100
	case height < 7000:
		return "mm", height / 1000
	}
	return "0.1 mm", min(height/10_000, 20)
}

func (r *rig) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}
