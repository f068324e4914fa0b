package character

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// bonesOfKeys has the builder's bone for each of JointKeys.
var bonesOfKeys = strings.Fields("hips head upperarm.L forearm.L hand.L upperarm.R forearm.R hand.R thigh.L shin.L foot.L thigh.R shin.R foot.R")

// wantPerson checks a result against the builder's own run, which shares no code with the importer's.
func wantPerson(t *testing.T, b *builder, r *Result, mirrored bool) {
	t.Helper()
	near(t, "the height", r.Height, testHeight, 0.005)
	if len(r.Warnings) > 0 {
		t.Errorf("warnings: %q", r.Warnings)
	}
	near(t, "the head's radius", r.Hitboxes[0].Radius, testHeadRadius, 0.01)
	near(t, "the eye", r.Eye[sim.Standing], testHeadCentre, 0.01)

	offset := clipOf(r, sim.Jogging).Source.Offset
	worst := 0.0
	for phase := 0.013; phase < 1; phase += 0.11 {
		want := b.worlds(runAt(phase + offset))
		for i, key := range JointKeys() {
			if b.index(bonesOfKeys[i]) < 0 {
				continue
			}
			at := want[b.index(bonesOfKeys[i])].Pos
			if mirrored {
				key = strings.NewReplacer("left", "right", "right", "left").Replace(key)
				at.Y = -at.Y
			}
			worst = max(worst, jointOf(r, key, poseOf(r, sim.Standing, sim.Jogging, phase)).Dist(at))
		}
	}
	near(t, "the farthest joint from the true one", worst, 0, 0.015) // which includes what lies between the file's keys
}

func mixamo(prefix string) func(*builder) {
	return func(b *builder) {
		b.name(prefix, "Hips,Spine,Spine2,Neck,Head",
			"{Left}Shoulder,{Left}Arm,{Left}ForeArm,{Left}Hand,{Left}HandIndex1,{Left}UpLeg,{Left}Leg,{Left}Foot")
		b.bones = append(b.bones, bone{key: prefix + "HeadTop_End", parent: "head", pos: vec(0, 0, 1.8)})
	}
}

// split gives the second half of a bone to a twist segment, which is in the chain or beside it.
func (b *builder) split(key, name string, inChain bool) {
	i := b.index(key)
	half := b.bones[i]
	half.key = name
	half.parent = key
	half.fileParent = ""
	half.pos = half.pos.Lerp(half.tip, 0.5)
	b.bones[i].tip = half.pos
	for k := range b.bones {
		if inChain && b.bones[k].parent == key {
			b.bones[k].parent = name
		}
	}
	b.bones = slices.Insert(b.bones, i+1, half)
}

func rigify(b *builder) {
	b.name("DEF-", "spine,spine.001,spine.003,spine.004,spine.006",
		"shoulder.{L},upper_arm.{L},forearm.{L},hand.{L},f_index.01.{L},thigh.{L},shin.{L},foot.{L}")
	for _, s := range []string{".L", ".R"} {
		for _, key := range []string{"upperarm", "forearm", "thigh", "shin"} {
			b.split(key+s, b.names[key+s]+".001", true)
		}
		// The limbs hang on bones that have no skin, and not on the spine that has.
		for _, key := range []string{"upperarm" + s, "thigh" + s, "shoulder" + s} {
			original := *b.bone(key)
			b.bones = append(b.bones, bone{key: "ORG-" + b.names[key][4:], parent: original.parent, fileParent: "root", pos: original.pos})
			b.bone(key).fileParent = "ORG-" + b.names[key][4:]
		}
	}
}

func unreal(b *builder) {
	b.name("", "pelvis,spine_01,spine_03,neck_01,head",
		"clavicle_{l},upperarm_{l},lowerarm_{l},hand_{l},index_01_{l},thigh_{l},calf_{l},foot_{l}")
	for _, s := range []string{".L", ".R"} {
		for _, key := range []string{"upperarm", "forearm", "thigh", "shin"} {
			b.split(key+s, strings.Replace(b.names[key+s], "_", "_twist_01_", 1), false)
		}
		for _, key := range []string{"hand", "foot"} {
			b.bones = append(b.bones, bone{key: "ik_" + b.names[key+s], parent: "root", pos: b.bone(key + s).pos})
		}
	}
}

func unnamed(b *builder) { b.nameAll(func(i int) string { return fmt.Sprintf("Bone.%03d", i) }) }

func TestJointsAreFoundInEveryConvention(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*builder)
		by     string
	}{
		"Mixamo":                 {mixamo("mixamorig:"), byName},
		"Mixamo, numbered":       {mixamo("mixamorig7:"), byName},
		"Mixamo, with no colon":  {mixamo("mixamorig"), byName},
		"Mixamo, another prefix": {mixamo("Character1_"), byName},
		"Mixamo, from Sketchfab": {func(b *builder) {
			mixamo("mixamorig:")(b)
			b.nameAll(func(i int) string { return fmt.Sprintf("%s_%02d", b.names[b.bones[i].key], i) })
		}, byName},
		"Rigify": {rigify, byName},
		"Unreal": {unreal, byName},
		"Biped": {func(b *builder) {
			b.name("Bip01 ", "Pelvis,Spine,Spine1,Neck,Head", "{L} Clavicle,{L} UpperArm,{L} Forearm,{L} Hand,{L} Finger0,{L} Thigh,{L} Calf,{L} Foot")
			for _, s := range []string{".L", ".R"} {
				b.bone("thigh" + s).fileParent = "spine"
				b.bone("shoulder" + s).fileParent = "neck"
			}
		}, byName},
		"Godot": {func(b *builder) {
			b.name("", "Hips,Spine,UpperChest,Neck,Head",
				"{Left}Shoulder,{Left}UpperArm,{Left}LowerArm,{Left}Hand,{Left}IndexProximal,{Left}UpperLeg,{Left}LowerLeg,{Left}Foot")
		}, byName},
		"joints for bones": {func(b *builder) {
			b.name("", "Pelvis,Spine1,Spine3,Neck,Head", "{L}_Collar,{L}_Shoulder,{L}_Elbow,{L}_Wrist,{L}_Index,{L}_Hip,{L}_Knee,{L}_Ankle")
		}, byName},
		"a rigid head": {func(b *builder) { b.bone("head").rigid = true }, byName},
		"rigid all over": {func(b *builder) {
			b.noSkin = true
			for i := range b.bones {
				b.bones[i].rigid = b.bones[i].radius > 0
			}
		}, byName},
		"no hands":     {func(b *builder) { b.remove("hand.L", "hand.R", "finger.L", "finger.R") }, byName},
		"Bone.001":     {unnamed, byShape},
		"no names":     {func(b *builder) { b.nameAll(func(int) string { return "" }) }, byShape},
		"one name":     {func(b *builder) { b.nameAll(func(int) string { return "Bone" }) }, byShape},
		"twists aside": {func(b *builder) { unreal(b); unnamed(b) }, byShape},
		"twists within": {func(b *builder) {
			for _, key := range strings.Fields("upperarm.L upperarm.R forearm.L forearm.R thigh.L thigh.R shin.L shin.R") {
				b.split(key, key+"2", true)
			}
			unnamed(b)
		}, byShape},
		"VRM 0": {func(b *builder) {
			unnamed(b)
			var bones []any
			for i, name := range vrmNames {
				bones = append(bones, object{"bone": name, "node": b.index(bonesOfKeys[i])})
			}
			b.extensions = object{"VRM": object{"humanoid": object{"humanBones": bones}}}
			b.rotation = about(left, 180).Mul(yUp)
		}, byVRM},
		"VRM 1": {func(b *builder) {
			unnamed(b)
			bones := object{}
			for i, name := range vrmNames {
				bones[name] = object{"node": b.index(bonesOfKeys[i])}
			}
			b.extensions = object{"VRMC_vrm": object{"humanoid": object{"humanBones": bones}}}
		}, byVRM},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBuilder()
			c.change(b)
			r := b.bake(t, standingOnly)
			for i, key := range JointKeys() {
				if j := r.rig.jointOfRole(role(i)); j != none && r.Character.Joints[j].Node != b.index(bonesOfKeys[i]) {
					t.Errorf("%s is %s", key, b.bones[r.Character.Joints[j].Node].key)
				}
			}
			if by := r.rig.humanoid.by[limbRole(2, 1)]; by != c.by {
				t.Errorf("the shin was found by %s", by)
			}
			wantPerson(t, b, r, false)
			if fit := r.fitIn(view{motion: sim.Jogging}); fit.Covered < 0.96 || fit.Excess > 0.08 {
				t.Errorf("the fit is %+v", fit)
			}
		})
	}
}

func TestEverySpaceGivesTheSameBody(t *testing.T) {
	for name, change := range map[string]func(*builder){
		"centimetres":       func(b *builder) { b.unit = 100 },
		"inches":            func(b *builder) { b.unit = 1 / 0.0254 },
		"a scaled armature": func(b *builder) { b.unit, b.scale = 100, vec(0.01, 0.01, 0.01) },
		"scaled twice":      func(b *builder) { b.scale = vec(0.01, 0.01, 0.01) },
		"facing -Z":         func(b *builder) { b.rotation = about(left, 180).Mul(yUp) },
		"facing +X":         func(b *builder) { b.rotation = about(left, 90).Mul(yUp) },
		"facing aslant":     func(b *builder) { b.rotation = about(left, 30).Mul(yUp) },
		"Z up":              func(b *builder) { b.rotation = about(up, -90) },
		"off the origin":    func(b *builder) { b.offset = vec(3, -0.9, -2) },
		"mirrored":          func(b *builder) { b.scale.Y = -1 },
	} {
		for names, rename := range map[string]func(*builder){"named": mixamo(""), "unnamed": unnamed} {
			t.Run(name+", "+names, func(t *testing.T) {
				b := newBuilder()
				rename(b)
				change(b)
				r := b.bake(t, standingOnly)
				wantPerson(t, b, r, name == "mirrored")

				// A host that applies the model's transform has the head where the hitbox is.
				head := vec(0, 0, testHeadCentre*b.unit*b.scale.Z)
				model := r.Character.Model
				placed := model.Rotation.Rotate(b.rotation.Rotate(head).Add(b.offset).Scale(model.Scale)).Add(model.Offset)
				near(t, "the model's head from its place", placed.Dist(vec(0, 0, testHeadCentre)), 0, 0.01)
			})
		}
	}
}

func TestClipsAreTrustedOverARestPoseThatLiesDown(t *testing.T) {
	b := newBuilder()
	b.rotation = yUp.Mul(about(left, 90))
	for i := range b.clips {
		at := b.clips[i].at
		b.clips[i].at = func(phase float64) testPose {
			p := at(phase)
			p.turns["root"] = about(left, -90)
			return p
		}
	}
	wantPerson(t, b, b.bake(t, standingOnly), false)
}

func TestFacingIsToldByNamesWhereFeetSayNothing(t *testing.T) {
	b := newBuilder()
	b.rotation = about(left, 180).Mul(yUp)
	for _, key := range []string{"foot.L", "foot.R"} {
		b.bone(key).tip.X = 0.001
	}
	wantPerson(t, b, b.bake(t, standingOnly), false)

	unnamed(b)
	if r := b.bake(t, standingOnly); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "set facing") {
		t.Errorf("with no cue at all: %q", r.Warnings)
	}
	options := standingOnly
	if err := options.Facing.UnmarshalText([]byte("-Z")); err != nil {
		t.Fatal(err)
	}
	wantPerson(t, b, b.bake(t, options), false)
}

func TestAnUnevenScaleIsFollowedOrNamed(t *testing.T) {
	b := newBuilder()
	b.scale = vec(1.3, 1.3, 1)
	r := b.bake(t, standingOnly)
	near(t, "the head's radius", r.Hitboxes[0].Radius, 1.15*testHeadRadius, 0.02)
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "scaled unevenly") || r.Report().Error < 0.02 {
		t.Errorf("warnings %q, and an error of %v", r.Warnings, r.Report().Error)
	}
}

func withProps(b *builder) {
	b.props = []prop{
		{"Cube.004", "hand.R", vec(0, -0.78, 1.44), vec(0.25, -0.78, 1.44), 0.03, false},
		{"Cube.005", "hand.L", vec(0, 0.78, 1.44), vec(0.9, 0.78, 1.44), 0.03, true},
		{"Hero_Cape", "chest", vec(-0.3, 0, 1.4), vec(-0.4, 0, 0.6), 0.1, true},
	}
	b.bones = append(b.bones,
		bone{key: "a", parent: "hips", pos: vec(-0.15, 0, 1), tip: vec(-0.5, 0, 1), radius: 0.04},
		bone{key: "b", parent: "a", pos: vec(-0.5, 0, 1), tip: vec(-0.9, 0, 1), radius: 0.04})
}

func TestPropsGetNoHitboxUnlessAskedFor(t *testing.T) {
	b := newBuilder()
	plain := boundsOf(capsulesOf(b.bake(t, standingOnly), sim.Standing, sim.Idle, 0))
	withProps(b)
	r := b.bake(t, standingOnly)
	bounds := boundsOf(capsulesOf(r, sim.Standing, sim.Idle, 0))
	near(t, "the change of the bounds", max(bounds.Min.Dist(plain.Min), bounds.Max.Dist(plain.Max)), 0, 0.015)
	want := []LeftOut{{"Cube.004", heldReason}, {"Cube.005", heldReason}, {"Hero_Cape", propReason}, {"a", trailsReason}}
	if got := r.Report().Guessed.LeftOut; !slices.Equal(got, want) {
		t.Errorf("left out %v", got)
	}

	for _, name := range []string{"Hero_Cape", "a", "Cube.005"} {
		r = b.bake(t, Options{Skin: map[string]bool{name: true}})
		size := boundsOf(capsulesOf(r, sim.Standing, sim.Idle, 0))
		if size.Max.X-size.Min.X < plain.Max.X-plain.Min.X+0.15 {
			t.Errorf("with %s the bounds are %v", name, size)
		}
	}
}

func TestHitboxesCanBeOverridden(t *testing.T) {
	b := newBuilder()
	withProps(b)
	plain := b.bake(t, standingOnly)
	options := standingOnly
	options.Parts = map[string]PartChange{"legs": {Scale: 2, Multiplier: 0.5}, "left_foot": {Drop: true}, "arms": {Drop: true}, "shin.R": {Radius: 0.3}}
	visor := geom.Segment{A: vec(0.1, -0.03, 1.7), B: vec(0.1, 0.03, 1.7)}
	options.Hitboxes = []Hitbox{
		{Joint: "head", Radius: 0.2},
		{Joint: "head", Part: "visor", Radius: 0.02, At: &visor},
		{Joint: "b", Part: "tail", Radius: 0.1},
	}
	r := b.bake(t, options)
	boxes := map[string]HitboxReport{}
	for _, box := range r.Report().Hitboxes {
		boxes[box.Part+" "+box.Joint] = box
	}
	if len(r.Hitboxes) != len(plain.Hitboxes)-6-1+2 {
		t.Errorf("got %v", boxes)
	}
	near(t, "the head", boxes["head head"].Radius, 0.2, 0)
	near(t, "a thigh", boxes["legs thigh.L"].Radius, 0.16, 0.01)
	near(t, "a shin", boxes["legs shin.R"].Radius, 0.3, 0)
	near(t, "the visor", boxes["visor head"].At[1][1], 0.03, 0.002)
	near(t, "the tail", boxes["tail b"].At[0][0], -0.5, 0.002)
	for _, box := range r.Hitboxes {
		if (box.Part == legsPart) != (box.Multiplier == 0.5) {
			t.Errorf("%s has a multiplier of %v", box.Part, box.Multiplier)
		}
	}
}

func TestGivenJointsComeFirst(t *testing.T) {
	b := newBuilder()
	mixamo("mixamorig:")(b)
	r := b.bake(t, Options{Joints: map[string]string{"head": "Neck"}, Height: 0.9})
	if name := r.Character.Joints[r.Character.Head].Name; name != "mixamorig:Neck" {
		t.Errorf("the head is %s", name)
	}
	near(t, "the top", boundsOf(capsulesOf(r, sim.Standing, sim.Idle, 0)).Max.Z, 0.9, 0.015)
}

// Each number of the document is a count, an index or a measure that a faulty exporter could get wrong.
func TestAWrongNumberGivesAnErrorOrFiniteHitboxes(t *testing.T) {
	b := newBuilder()
	b.clips = b.clips[1:]
	file := b.bytes()
	numbers := regexp.MustCompile(`(":|\[|[0-9],)(-?[0-9][0-9.e-]*)`).FindAllSubmatchIndex(file, -1)
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		at := numbers[random.IntN(len(numbers))][4:]
		wrong := []string{"0", "1", "7", "-1", "2000000000", "1e30"}[random.IntN(6)]
		r, err := Parse("test.gltf", slices.Concat(file[:at[0]], []byte(wrong), file[at[1]:]), Options{})
		if err != nil {
			continue
		}
		if shape := r.Shape(); !(shape.Reach() < 1e6) || math.IsNaN(r.Eye[sim.Crouching]+r.Eye[sim.LyingProne]) {
			t.Errorf("with %s at byte %d it reaches %v m, and has eyes at %v", wrong, at[0], shape.Reach(), r.Eye)
		}
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	for want, options := range map[string]Options{
		`clips "run": no clip is named "Rnu"; the nearest are ["Run"`:      {Clips: map[string]string{"run": "Rnu"}},
		`clips "runn": unknown key; the keys are idle`:                     {Clips: map[string]string{"runn": "Run"}},
		`joints "head": no joint is named "haed"; the nearest are`:         {Joints: map[string]string{"head": "haed"}},
		`joints "head": "finger.L" hangs on its left_upper_arm`:            {Joints: map[string]string{"head": "finger.L"}},
		`"neck" is also given as head`:                                     {Joints: map[string]string{"head": "neck", "hips": "neck"}},
		`skin "Bdy": no mesh or joint has this name; the nearest are ["Bo`: {Skin: map[string]bool{"Bdy": false}},
		"no skin follows its head":                                         {Skin: map[string]bool{"Body": false}},
		`parts "leg": no hitbox has this part or joint`:                    {Parts: map[string]PartChange{"leg": {Drop: true}}},
		`hitbox "radius": is missing`:                                      {Hitboxes: []Hitbox{{Joint: "finger.L"}}},
		"it cannot face +y, since it stands along +y":                      {Facing: 3},
		"a height of NaN m":                                                {Height: math.NaN()},
	} {
		_, err := Parse("test.gltf", newBuilder().bytes(), options)
		wantError(t, err, want)
	}
}

func TestFilesThatAreNoCharacterNameTheirCause(t *testing.T) {
	for want, change := range map[string]func(*builder){
		"it has no skin": func(b *builder) { b.noSkin = true },
		"it has no mesh to fit": func(b *builder) {
			for i := range b.bones {
				b.bones[i].radius = 0
			}
		},
		"only one pair of limbs": func(b *builder) {
			b.bones = slices.DeleteFunc(b.bones, func(x bone) bool { return math.Abs(x.pos.Y) > 0.15 })
			unnamed(b)
		},
		"no two branches": func(b *builder) { b.bones = b.bones[:6] },
		"in line with its spine": func(b *builder) {
			onAllFours(b)
			unnamed(b)
		},
		"it stands on four legs": onAllFours,
		"no area":                func(b *builder) { b.scale = geom.Vec3{} },
		"not a finite number": func(b *builder) {
			b.clips[1].at = func(float64) testPose { return testPose{hips: vec(math.NaN(), 0, 0)} }
		},
		"not in order":     func(b *builder) { b.clips[0].seconds = -1 },
		"the limit is 600": func(b *builder) { b.clips[0].seconds = 1e6 },
	} {
		b := newBuilder()
		change(b)
		_, err := Parse("test.gltf", b.bytes(), Options{})
		wantError(t, err, want)
	}
	for want, text := range map[string]string{
		"export it as .glb":       "Kaydara FBX Binary",
		"cut short":               `{"asset": {`,
		"no mesh and no skeleton": `{"asset": {"version": "2.0"}}`,
		"cycle":                   `{"asset": {"version": "2.0"}, "nodes": [{}, {"children": [2]}, {"children": [1]}]}`,
	} {
		_, err := Parse("test.gltf", []byte(text), Options{})
		wantError(t, err, want)
	}
}

// onAllFours makes a dog of the person: its limbs are at right angles to its spine.
func onAllFours(b *builder) {
	for i := range b.bones {
		if x := &b.bones[i]; math.Abs(x.pos.Y) > 0.15 {
			x.pos, x.tip = vec(math.Abs(x.pos.Y)-0.19, math.Copysign(0.19, x.pos.Y), 1.44), vec(math.Abs(x.tip.Y)-0.19, math.Copysign(0.19, x.pos.Y), 1.44)
		} else if x.pos.Z < 0.95 {
			x.pos, x.tip = vec(0.92-x.pos.Z, x.pos.Y, 0.92), vec(0.93-x.tip.Z, x.pos.Y, 0.92)
		}
	}
}

func TestAnUpThatLaysItDownGetsAWarning(t *testing.T) {
	var z, y Axis
	if err := errors.Join(z.UnmarshalText([]byte("z")), y.UnmarshalText([]byte("y"))); err != nil {
		t.Fatal(err)
	}
	warnings := newBuilder().bake(t, Options{Up: z, Facing: y, NoCrouch: true, NoProne: true}).Warnings
	if len(warnings) == 0 || !strings.Contains(warnings[0], "up is given as +z, but from its feet to its head is +y") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestAnArmatureThatWasMovedKeepsItsOwnOrigin(t *testing.T) {
	headWith := func(offset geom.Vec3) geom.Vec3 {
		b := newBuilder()
		b.offset = offset
		b.clips[0].at = func(float64) testPose { return testPose{turns: hangingArms(), hips: vec(-0.08, 0, 0)} }
		return capsulesOf(b.bake(t, standingOnly), sim.Standing, sim.Jogging, 0.3)[0].A
	}
	near(t, "the head from that of one at the origin", headWith(vec(5, 1, 2)).Dist(headWith(geom.Vec3{})), 0, 0.002)
}
