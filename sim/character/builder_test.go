package character

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// A builder writes a rigged glTF of a person who is 1.8 m tall. Its numbers are in the body's frame,
// and the armature's node takes them to the file's.
type builder struct {
	bones []bone
	props []prop
	clips []testClip

	names      map[string]string // by key; a bone that has none goes by its key
	unit       float64           // of the file, in a metre
	rotation   geom.Quat         // of the armature
	scale      geom.Vec3
	offset     geom.Vec3
	noSkin     bool
	extensions any

	bin              bytes.Buffer
	views, accessors []any
}

type bone struct {
	key, parent string
	pos, tip    geom.Vec3
	radius      float64 // of its skin; 0 for none
	fileParent  string  // if the file hangs it on another bone than the one that moves it
	rigid       bool    // its skin is a mesh of its own, with no weights
}

// A prop is a mesh of its own.
type prop struct {
	name, bone string
	from, to   geom.Vec3
	radius     float64
	skinned    bool
}

// A testPose is how each bone is turned about the body's axes, and how far the root and the hips are moved.
type testPose struct {
	turns      map[string]geom.Quat
	root, hips geom.Vec3
}

type testClip struct {
	name           string
	start, seconds float64
	keys           int
	interpolation  string
	at             func(phase float64) testPose
}

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// yUp takes the body's frame to glTF's, facing +Z.
var yUp = geom.Quat{X: -0.5, Y: -0.5, Z: -0.5, W: 0.5}

const (
	testHeight     = 1.8
	testHeadRadius = 0.11
	testHeadCentre = 1.69
)

// newBuilder returns a person in a T pose, with an idle and a run.
func newBuilder() *builder {
	b := &builder{unit: 1, rotation: yUp, scale: vec(1, 1, 1), names: map[string]string{}}
	b.bones = []bone{
		{key: "root"},
		{key: "hips", parent: "root", pos: vec(0, 0, 0.98), tip: vec(0, 0, 1.08), radius: 0.15},
		{key: "spine", parent: "hips", pos: vec(0, 0, 1.1), tip: vec(0, 0, 1.22), radius: 0.14},
		{key: "chest", parent: "spine", pos: vec(0, 0, 1.28), tip: vec(0, 0, 1.36), radius: 0.16},
		{key: "neck", parent: "chest", pos: vec(0, 0, 1.5), tip: vec(0, 0, 1.58), radius: 0.05},
		{key: "head", parent: "neck", pos: vec(0, 0, testHeadCentre-0.001), tip: vec(0, 0, testHeadCentre), radius: testHeadRadius},
	}
	for side, s := range []string{".L", ".R"} {
		y := outward(side)
		b.bones = append(b.bones,
			bone{key: "shoulder" + s, parent: "chest", pos: vec(0, 0.04*y, 1.44), tip: vec(0, 0.16*y, 1.44), radius: 0.04},
			bone{key: "upperarm" + s, parent: "shoulder" + s, pos: vec(0, 0.19*y, 1.44), tip: vec(0, 0.47*y, 1.44), radius: 0.05},
			bone{key: "forearm" + s, parent: "upperarm" + s, pos: vec(0, 0.47*y, 1.44), tip: vec(0, 0.73*y, 1.44), radius: 0.04},
			bone{key: "hand" + s, parent: "forearm" + s, pos: vec(0, 0.73*y, 1.44), tip: vec(0, 0.81*y, 1.44), radius: 0.035},
			bone{key: "finger" + s, parent: "hand" + s, pos: vec(0, 0.82*y, 1.44), tip: vec(0, 0.88*y, 1.44), radius: 0.025},
			bone{key: "thigh" + s, parent: "hips", pos: vec(0, 0.1*y, 0.92), tip: vec(0, 0.1*y, 0.5), radius: 0.08},
			bone{key: "shin" + s, parent: "thigh" + s, pos: vec(0, 0.1*y, 0.5), tip: vec(0, 0.1*y, 0.056), radius: 0.055},
			bone{key: "foot" + s, parent: "shin" + s, pos: vec(0, 0.1*y, 0.045), tip: vec(0.16, 0.1*y, 0.045), radius: 0.045},
		)
	}
	b.clips = []testClip{{name: "Idle", seconds: 2, keys: 20, at: idleAt}, {name: "Run", seconds: 0.8, keys: 24, at: runAt}}
	return b
}

func hangingArms() map[string]geom.Quat {
	return map[string]geom.Quat{"upperarm.L": about(ahead, -75), "upperarm.R": about(ahead, 75)}
}

func idleAt(phase float64) testPose {
	p := testPose{turns: hangingArms()}
	p.turns["chest"] = about(left, 2*math.Sin(2*math.Pi*phase))
	return p
}

// runAt has the left foot foremost at phase 0.25.
func runAt(phase float64) testPose {
	p := testPose{turns: hangingArms()}
	p.turns["spine"] = about(left, 15)
	for side, s := range []string{".L", ".R"} {
		sin, cos := math.Sincos(2 * math.Pi * (phase + float64(side)/2))
		p.turns["thigh"+s] = about(left, -35*sin-15*max(cos, 0))
		p.turns["shin"+s] = about(left, 50*max(cos, 0))
		p.turns["upperarm"+s] = about(left, 30*sin).Mul(p.turns["upperarm"+s])
	}
	return p
}

func (b *builder) index(key string) int {
	return slices.IndexFunc(b.bones, func(x bone) bool { return x.key == key })
}

func (b *builder) bone(key string) *bone { return &b.bones[b.index(key)] }

func (b *builder) remove(keys ...string) {
	b.bones = slices.DeleteFunc(b.bones, func(x bone) bool { return slices.Contains(keys, x.key) })
}

// name names the trunk from the hips to the head, and the bones of each side from the shoulder to the
// foot. In those {L} stands for L or R, {l} for l or r, and {Left} for Left or Right.
func (b *builder) name(prefix, trunk, side string) {
	for i, name := range strings.Split(trunk, ",") {
		b.names[[]string{"hips", "spine", "chest", "neck", "head"}[i]] = prefix + name
	}
	for i, name := range strings.Split(side, ",") {
		key := []string{"shoulder", "upperarm", "forearm", "hand", "finger", "thigh", "shin", "foot"}[i]
		b.names[key+".L"] = prefix + strings.NewReplacer("{L}", "L", "{l}", "l", "{Left}", "Left").Replace(name)
		b.names[key+".R"] = prefix + strings.NewReplacer("{L}", "R", "{l}", "r", "{Left}", "Right").Replace(name)
	}
}

func (b *builder) nameAll(name func(i int) string) {
	for i, x := range b.bones {
		b.names[x.key] = name(i)
	}
}

// worlds returns each bone in a pose. Bones have axes of their own, as in any real rig.
func (b *builder) worlds(p testPose) []sim.JointPose {
	turned := make([]sim.JointPose, len(b.bones))
	worlds := make([]sim.JointPose, len(b.bones))
	for i, x := range b.bones {
		turned[i] = sim.JointPose{Pos: x.pos.Add(p.root), Rotation: unturned}
		if parent := b.index(x.parent); parent >= 0 {
			turned[i] = sim.JointPose{Pos: turned[parent].Point(x.pos.Sub(b.bones[parent].pos)), Rotation: turned[parent].Rotation}
		}
		if x.key == "hips" {
			turned[i].Pos = turned[i].Pos.Add(p.hips)
		}
		if turn, ok := p.turns[x.key]; ok {
			turned[i].Rotation = turned[i].Rotation.Mul(turn)
		}
		axes := between(left, x.tip.Sub(x.pos).Up(1e-9)).Mul(about(left, float64(50*i)))
		worlds[i] = sim.JointPose{Pos: turned[i].Pos, Rotation: turned[i].Rotation.Mul(axes)}
	}
	return worlds
}

func (b *builder) parentInFile(i int) int {
	if b.bones[i].fileParent != "" {
		return b.index(b.bones[i].fileParent)
	}
	return b.index(b.bones[i].parent)
}

// local returns a bone's translation and rotation as the file has them.
func (b *builder) local(worlds []sim.JointPose, i int) (translation, rotation []float32) {
	j := worlds[i]
	if parent := b.parentInFile(i); parent >= 0 {
		j = sim.JointPose{Pos: toLocal(&worlds[parent], j.Pos), Rotation: worlds[parent].Rotation.Inverse().Mul(j.Rotation)}
	}
	return floats(j.Pos.Scale(b.unit)), quatFloats(j.Rotation)
}

func floats(v geom.Vec3) []float32 { return []float32{float32(v.X), float32(v.Y), float32(v.Z)} }

func quatFloats(q geom.Quat) []float32 {
	return []float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
}

type object = map[string]any

func accessorOf[T float32 | uint16](b *builder, kind string, values []T) int {
	start := b.bin.Len()
	if err := binary.Write(&b.bin, binary.LittleEndian, values); err != nil {
		panic(err)
	}
	component := map[string]int{"[]float32": 5126, "[]uint16": 5123}[fmt.Sprintf("%T", values)]
	count := len(values) / map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	b.views = append(b.views, object{"buffer": 0, "byteOffset": start, "byteLength": b.bin.Len() - start})
	b.accessors = append(b.accessors, object{"bufferView": len(b.views) - 1, "componentType": component, "type": kind, "count": count})
	return len(b.accessors) - 1
}

// capsuleCorners returns three corners for each triangle of a capsule.
func capsuleCorners(from, to geom.Vec3, radius float64) (corners []geom.Vec3) {
	const rings, sides = 7, 12
	axis := to.Sub(from).Unit()
	at := func(ring, side int) geom.Vec3 {
		centre, degrees := from, float64(30*ring-90)
		if ring > rings/2 {
			centre, degrees = to, degrees-30
		}
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		return centre.AddScaled(axis, radius*sin).AddScaled(about(axis, float64(side)*360/sides).Rotate(perpendicular(axis)), radius*cos)
	}
	for ring := range rings {
		for side := range sides {
			corners = append(corners, at(ring, side), at(ring, side+1), at(ring+1, side), at(ring+1, side), at(ring, side+1), at(ring+1, side+1))
		}
	}
	return corners
}

// mesh returns one of some capsules, which are all skinned or all rigid.
func (b *builder) mesh(capsules []prop) object {
	rest := b.worlds(testPose{})
	var positions, weights []float32
	var joints []uint16
	for _, c := range capsules {
		for _, corner := range capsuleCorners(c.from, c.to, c.radius) {
			if !c.skinned {
				corner = toLocal(&rest[b.index(c.bone)], corner)
			}
			positions = append(positions, floats(corner.Scale(b.unit))...)
			joints = append(joints, uint16(b.index(c.bone)), 0, 0, 0)
			weights = append(weights, 1, 0, 0, 0)
		}
	}
	attributes := object{"POSITION": accessorOf(b, "VEC3", positions)}
	if capsules[0].skinned {
		attributes["JOINTS_0"] = accessorOf(b, "VEC4", joints)
		attributes["WEIGHTS_0"] = accessorOf(b, "VEC4", weights)
	}
	return object{"primitives": []any{object{"attributes": attributes}}}
}

func (b *builder) skin() object {
	var joints []int
	var matrices []float32
	for i, world := range b.worlds(testPose{}) {
		joints = append(joints, i)
		for _, axis := range []geom.Vec3{ahead, left, up} {
			matrices = append(append(matrices, floats(world.Rotation.Inverse().Rotate(axis))...), 0)
		}
		matrices = append(append(matrices, floats(toLocal(&world, geom.Vec3{}).Scale(b.unit))...), 1)
	}
	return object{"joints": joints, "inverseBindMatrices": accessorOf(b, "MAT4", matrices)}
}

func (b *builder) animation(c testClip) object {
	var times []float32
	values := make([][2][]float32, len(b.bones))
	for key := range c.keys + 1 {
		phase := float64(key) / float64(max(c.keys, 1))
		times = append(times, float32(c.start+phase*c.seconds))
		worlds := b.worlds(c.at(phase))
		for i := range b.bones {
			translation, rotation := b.local(worlds, i)
			for k, value := range [][]float32{translation, rotation} {
				if c.interpolation == "CUBICSPLINE" { // with level tangents
					value = slices.Concat(make([]float32, len(value)), value, make([]float32, len(value)))
				}
				values[i][k] = append(values[i][k], value...)
			}
		}
	}
	input := accessorOf(b, "SCALAR", times)
	var channels, samplers []any
	for i := range b.bones {
		for k, path := range []string{"translation", "rotation"} {
			channels = append(channels, object{"sampler": len(samplers), "target": object{"node": i, "path": path}})
			output := accessorOf(b, fmt.Sprint("VEC", 3+k), values[i][k])
			samplers = append(samplers, object{"input": input, "output": output, "interpolation": c.interpolation})
		}
	}
	return object{"name": c.name, "channels": channels, "samplers": samplers}
}

// nodes returns the bones, then the armature, then the meshes.
func (b *builder) nodes() (nodes []object, meshes []any) {
	rest := b.worlds(testPose{})
	var body []prop
	separate := slices.Clone(b.props)
	for i, x := range b.bones {
		name, named := b.names[x.key]
		if !named {
			name = x.key
		}
		translation, rotation := b.local(rest, i)
		nodes = append(nodes, object{"name": name, "translation": translation, "rotation": rotation})
		if skin := (prop{"Part", x.key, x.pos, x.tip, x.radius, !x.rigid}); x.rigid {
			separate = append(separate, skin)
		} else if x.radius > 0 {
			body = append(body, skin)
		}
	}
	armature := len(nodes)
	nodes = append(nodes, object{"name": "Armature", "translation": floats(b.offset), "rotation": quatFloats(b.rotation), "scale": floats(b.scale)})
	hang := func(child, parent int) {
		if parent < 0 {
			parent = armature
		}
		children, _ := nodes[parent]["children"].([]int)
		nodes[parent]["children"] = append(children, child)
	}
	for i := range b.bones {
		hang(i, b.parentInFile(i))
	}
	add := func(name string, capsules ...prop) {
		node := object{"name": name, "mesh": len(meshes)}
		meshes = append(meshes, b.mesh(capsules))
		nodes = append(nodes, node)
		if !capsules[0].skinned {
			hang(len(nodes)-1, b.index(capsules[0].bone))
			return
		}
		hang(len(nodes)-1, armature)
		if !b.noSkin {
			node["skin"] = 0
		}
	}
	if len(body) > 0 {
		add("Body", body...)
	}
	for _, p := range separate {
		add(p.name, p)
	}
	return nodes, meshes
}

func (b *builder) bytes() []byte {
	b.bin.Reset()
	b.views, b.accessors = nil, nil
	nodes, meshes := b.nodes()
	document := object{
		"asset": object{"version": "2.0"}, "scenes": []any{object{"nodes": []int{len(b.bones)}}},
		"nodes": nodes, "meshes": meshes, "extensions": b.extensions,
	}
	if !b.noSkin {
		document["skins"] = []any{b.skin()}
	}
	var animations []any
	for _, c := range b.clips {
		animations = append(animations, b.animation(c))
	}
	document["animations"] = animations
	document["bufferViews"], document["accessors"] = b.views, b.accessors
	document["buffers"] = []any{object{"uri": "data:;base64," + base64.StdEncoding.EncodeToString(b.bin.Bytes())}}
	text, err := json.Marshal(document)
	if err != nil {
		panic(err)
	}
	return text
}

func (b *builder) bake(t *testing.T, options Options) *Result {
	t.Helper()
	result, err := Parse("test.gltf", b.bytes(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// standingOnly saves the time of the other stances.
var standingOnly = Options{NoCrouch: true, NoProne: true}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f ± %v", what, got, want, tolerance)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// poseOf returns the pose of a body that has long played a motion.
func poseOf(r *Result, stance sim.Stance, motion sim.Motion, phase float64) sim.Pose {
	return view{stance: stance, motion: motion, phase: phase}.pose(r.Character)
}

func capsulesOf(r *Result, stance sim.Stance, motion sim.Motion, phase float64) []geom.Capsule {
	shape := r.Shape()
	return shape.Place(nil, poseOf(r, stance, motion, phase))
}

// jointOf returns where the joint of one of JointKeys is.
func jointOf(r *Result, key string, pose sim.Pose) geom.Vec3 {
	shape := r.Shape()
	return shape.AppendJoints(nil, &pose)[r.rig.jointOfRole(role(slices.Index(JointKeys(), key)))].Pos
}

func boundsOf(capsules []geom.Capsule) geom.Box {
	bounds := capsules[0].Bounds()
	for _, c := range capsules {
		bounds = bounds.With(c.Bounds().Min).With(c.Bounds().Max)
	}
	return bounds
}

func clipOf(r *Result, motion sim.Motion) *sim.Clip {
	return &r.Character.Clips[r.Character.Plays[sim.Standing][motion]]
}
