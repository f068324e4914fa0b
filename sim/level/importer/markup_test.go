package importer

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func match(patterns ...string) (m Match) {
	for _, text := range patterns {
		p, err := level.ParsePattern(text)
		if err != nil {
			panic(err)
		}
		m = append(m, p)
	}
	return m
}

func surfaceRule(pattern string, blocks level.Blocks) SurfaceRule {
	return SurfaceRule{Match: match(pattern), Blocks: &blocks}
}

// sceneOf returns a glTF file of some nodes, followed by the ground. Its meshes are:
//
//	0  a cube of 2 m around the origin
//	1  "PaneMesh", the same with a property
//	2  a cube of the material "Glass.001", and 10 m from it one of "Brick"
//	3  a cube of the material "Mesh wire", which has a property
//	4  two cubes 10 m apart
func sceneOf(nodes string) string {
	var b builder
	box := geom.Box{}.Grow(1)
	cube := b.positions(box)
	far := b.positions(box.Shift(vec(10, 0, 0)))
	primitive := func(positions int, more string) string {
		return fmt.Sprintf(`{"attributes": {"POSITION": %d}%s}`, positions, more)
	}
	b.meshes = []string{
		`{"primitives": [` + primitive(cube, "") + `]}`,
		`{"name": "PaneMesh", "extras": {"thin": 1}, "primitives": [` + primitive(cube, "") + `]}`,
		`{"primitives": [` + primitive(cube, `, "material": 0`) + "," + primitive(far, `, "material": 1`) + `]}`,
		`{"primitives": [` + primitive(cube, `, "material": 2`) + `]}`,
	}
	b.mesh(box, box.Shift(vec(10, 0, 0)))
	return b.document(`"materials": [{"name": "Glass.001"}, {"name": "Brick"}, {"name": "Mesh wire", "extras": {"blocks": "['bodies']"}}],
		"nodes": [%s, {"name": "Ground", "mesh": %d}]`, nodes, b.mesh(ground()))
}

func importWith(t *testing.T, name, text string, markup Markup) *Result {
	t.Helper()
	result, err := Import(writeFiles(t, name, text), Options{Scale: 1, Markup: markup})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// surfacesOf lists the boxes of each surface but the plain one.
func surfacesOf(l *level.Level) string {
	counts := make([]int, len(l.Surfaces()))
	for _, surface := range l.AllTriangles() {
		counts[surface]++
	}
	var list []string
	for i, s := range l.Surfaces()[1:] {
		list = append(list, fmt.Sprintf("%d %s: %v", counts[i+1]/12, s.Name, s.Blocks))
	}
	return strings.Join(list, "; ")
}

func TestWhatGivesATriangleItsSurface(t *testing.T) {
	const hidden = `"extensions": {"KHR_node_visibility": {"visible": false}}`
	rules := []SurfaceRule{
		surfaceRule("decor", 0),
		surfaceRule("glass", level.Bodies|level.Shots),
		surfaceRule("panemesh", level.Shots),
		surfaceRule("kind=smoke", level.Sight),
		{Match: match("wood*"), Name: "wood"},
	}
	for nodes, want := range map[string]string{
		`{"name": "GLASS.012", "mesh": 0}`:                                                "1 glass: bodies, shots",
		`{"name": "Glass_Roof", "mesh": 0}`:                                               "",
		`{"mesh": 1}`:                                                                     "1 panemesh: shots",
		`{"name": "House", "mesh": 2}`:                                                    "1 glass: bodies, shots",
		`{"mesh": 0, "extras": {"Kind": "Smoke"}}`:                                        "1 kind=smoke: sight",
		`{"name": "Decor", "children": [1]}, {"children": [2]}, {"mesh": 0}`:              "1 decor: nothing",
		`{"name": "Decor", "mesh": 2}`:                                                    "1 decor: nothing; 1 glass: bodies, shots",
		`{"name": "Wood", "mesh": 2}`:                                                     "1 wood: bodies, shots; 1 wood: bodies, shots, sight",
		`{"name": "Glass", "mesh": 0, "extras": {"blocks": ["sight"]}}`:                   "1 glass: sight",
		`{"name": "Glass", "mesh": 0, "extras": {"blocks": 0}}`:                           "1 glass: nothing",
		`{"mesh": 3, "extras": {"blocks": "Shots sight"}}`:                                "1 blocks=*: shots, sight",
		`{"extras": {"blocks": "nothing"}, "children": [1, 2]}, {"mesh": 3}, {"mesh": 0}`: "1 blocks=*: nothing; 1 blocks=*: bodies",
		`{"name": "Glass", "mesh": 0, ` + hidden + `}`:                                    "1 glass: bodies, shots",
		`{"name": "House", "mesh": 2, ` + hidden + `}`:                                    "",
		`{"name": "Glass", "children": [1]}, {"name": "spawn", "mesh": 0}`:                "",
	} {
		if got := surfacesOf(importWith(t, "a.gltf", sceneOf(nodes), Markup{Surfaces: rules}).Level); got != want {
			t.Errorf("%s: got %q, want %q", nodes, got, want)
		}
	}
}

func TestPropertiesDoNothingWithoutRules(t *testing.T) {
	marked := importWith(t, "a.gltf", sceneOf(`{"name": "pad", "mesh": 3, "extras": {"blocks": "sight", "launch": 9, "damage": "x"}},
		{"name": "Root", "rotation": [0, 1, 0, 0], "extras": {"author": "a"}, "children": [2]}, {"name": "spawn_red_hall", "extras": 7}`), Markup{})
	if w := importWith(t, "a.gltf", sceneOf(`{"mesh": 3}`), Markup{}).Warnings; len(w) != 1 || !strings.HasPrefix(w[0], `"Mesh wire" has`) {
		t.Errorf("the warnings about a material are %q", w)
	}
	plain := mustLoad(t, "a.gltf", sceneOf(`{"mesh": 0}, {"name": "spawn", "rotation": [0, 1, 0, 0]}`))
	if marked.Level.Hash() != plain.Hash() || plain.Bake()[4] != 1 {
		t.Error("the properties changed the level")
	}
	if len(marked.Warnings) != 2 || !strings.Contains(marked.Warnings[1], `[[volume]], such as one with match = "launch=*"`) {
		t.Errorf("the warnings are %q", marked.Warnings)
	}
}

func TestVolumes(t *testing.T) {
	markup := Markup{Volumes: []VolumeRule{
		{Match: match("pad*"), Launch: Launch{World: vec(0, 0, 14)}},
		{Match: match("glass", "*zone*"), Climb: 2},
	}}
	const tilted = `"rotation": [-0.70710678, 0, 0, 0.70710678]` // its up axis is the world's +X
	for nodes, want := range map[string]string{
		`{"name": "Pad.001", "mesh": 0}`:                                                    "12; Pad.001 {-1 -1 -1} {1 1 1} {0 0 14} 0 0 0",
		`{"name": "pad", "translation": [0, 5, 0], "scale": [1, 2, 3]}`:                     "12; pad {-3 -1 3} {3 1 7} {0 0 14} 0 0 0",
		`{"name": "pad", "extras": {"launch": "(1, 2, 3)", "swim": 1, "damage": "Fatal"}}`:  "12; pad {-1 -1 -1} {1 1 1} {1 2 3} 0 3.5 1000000000",
		`{"name": "pad", "extras": {"launch": 9, "climb": 4, "damage": 7}, ` + tilted + `}`: "12; pad {-1 -1 -1} {1 1 1} {9 0 0} 4 0 7",
		`{"name": "pad_zone", "extras": {"climb": true}}`:                                   "12; pad_zone {-1 -1 -1} {1 1 1} {0 0 0} 2 0 0",
		`{"name": "spawn_zone", "mesh": 0, "extras": {"climb": 0}}`:                         "12; spawn_zone {-1 -1 -1} {1 1 1} {0 0 0} 0 0 0",
		`{"name": "House", "mesh": 2}`:                                                      "24; Glass.001 {-1 -1 -1} {1 1 1} {0 0 0} 2 0 0",
		`{"name": "pad", "mesh": 0, "children": [1]}, {"name": "Model", "mesh": 0}`:         "24; pad {-1 -1 -1} {1 1 1} {0 0 14} 0 0 0",
		`{"name": "Pads", "extras": {"launch": 5}, "children": [1]}, {"name": "A"}`:         "12; A {-1 -1 -1} {1 1 1} {0 0 5} 0 0 0",
		`{"name": "zone", "mesh": 4}`:                                                       "12; zone {-1 -1 -1} {1 1 1} {0 0 0} 2 0 0; zone {-1 -11 -1} {1 -9 1} {0 0 0} 2 0 0",
	} {
		l := importWith(t, "a.gltf", sceneOf(nodes), markup).Level
		got := fmt.Sprint(l.Len())
		for _, v := range l.Volumes() {
			got += fmt.Sprintf("; %s %v %v %v %v %v %v", v.Name, v.Bounds().Min, v.Bounds().Max, rounded(v.Launch), v.Climb, v.Swim, v.Damage)
		}
		if got != want || len(l.Markers())+len(l.Spawns()) > 0 {
			t.Errorf("%s:\n got %s\nwant %s, and no markers or spawns", nodes, got, want)
		}
	}

	turned := importWith(t, "a.gltf", sceneOf(`{"name": "pad", "rotation": [0, 0.38268343, 0, 0.92387953]}`), markup).Level.Volumes()[0]
	if !turned.Contains(vec(1.3, 0, 0)) || turned.Contains(vec(0.9, 0.9, 0)) {
		t.Error("a turned cube empty has the wrong shape")
	}
}

func rounded(v geom.Vec3) geom.Vec3 {
	round := func(x float64) float64 { return math.Round(x*1000)/1000 + 0 }
	return vec(round(v.X), round(v.Y), round(v.Z))
}

func TestBadPropertiesNameTheirObject(t *testing.T) {
	markup := Markup{Surfaces: []SurfaceRule{surfaceRule("glass", 0)}, Volumes: []VolumeRule{{Match: match("pad")}}}
	for node, want := range map[string]string{
		`{"name": "Pad", "extras": {"launch": [1, 2]}}`:              `"Pad": its property "launch" is "1, 2", and must be`,
		`{"name": "Pad", "extras": {"launch": 900}}`:                 "at most 200 m/s",
		`{"name": "Pad", "extras": {"swim": -1}}`:                    `"swim" is "-1"`,
		`{"name": "Pad", "extras": {"damage": "\u001b[2J"}}`:         `"fatal" or a number`,
		`{"name": "Pad", "scale": [0, 0, 1]}`:                        "only a point or a line",
		`{"name": "Glass", "mesh": 0, "extras": {"blocks": "bods"}}`: `"Glass" has the property "blocks" = "bods"`,
	} {
		_, err := Import(writeFiles(t, "a.gltf", sceneOf(node)), Options{Scale: 1, Markup: markup})
		wantError(t, err, want)
	}
}

func markersOf(l *level.Level) string {
	var list []string
	for _, m := range l.Markers() {
		list = append(list, fmt.Sprintf("%s %v %.0f %v", m.Name, m.Pos, m.Yaw.Degrees(), m.Properties))
	}
	return strings.Join(list, "; ")
}

func TestEmptiesAreMarkers(t *testing.T) {
	result := importWith(t, "a.gltf", sceneOf(`{"name": "Items", "extras": {"team": 1, "n": 0}, "children": [1]},
		{"name": "flag.001", "translation": [1, 2, 3], "rotation": [0, 0.70710678, 0, 0.70710678], "extras": {"n": [1.5, true], "addon": {"x": 1}}},
		{"name": "Camera", "camera": 0}, {"name": "Sun", "extensions": {"KHR_lights_punctual": {"light": 0}}}, {"name": "note-noimp"}, {"name": "spawn"},
		{"name": "Tree", "translation": [1, 0, 0], "children": [7]}, {"name": "Trunk", "mesh": 0}, {"name": "far", "translation": [1e9, 0, 0]},
		{"name": "long", "extras": {"text": "`+strings.Repeat("x", 2000)+`"}}`), Markup{})
	const want = "flag.001 {-3 -1 2} 90 [{n 1.5, true} {team 1}]; long {0 0 0} 0 []"
	if got := markersOf(result.Level); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if len(result.Warnings) != 3 {
		t.Errorf("the warnings are %q, want one each for the long property, the far empty and the material", result.Warnings)
	}
}

func TestOBJMarkup(t *testing.T) {
	at := func(x float64) geom.Box { return figure().Shift(vec(x, 0, 0)) }
	obj := boxesOBJ("o Ground", ground()) + "o Ammo\nv 1 2 3\n" + boxesOBJ("o Wall", at(2)) + boxesOBJ("usemtl Glass", at(4)) +
		boxesOBJ("o Skylight", at(6)) + boxesOBJ("usemtl Brick\ng east Fence_2", at(8)) + boxesOBJ("o Flag_Red", at(10)) +
		boxesOBJ("o Water", at(12)) + boxesOBJ("o Door", at(14)) + "o Health\nv 4 5 6\n"

	const empties = "Ammo {-3 -1 2} 0 []; Health {-6 -4 5} 0 []"
	if l := mustLoad(t, "a.obj", obj); markersOf(l) != empties || l.Len() != 8*12 {
		t.Errorf("without rules it has %d triangles and the markers %s", l.Len(), markersOf(l))
	}
	result := importWith(t, "a.obj", obj, Markup{
		Surfaces: []SurfaceRule{surfaceRule("glass", level.Shots), surfaceRule("fence*", level.Bodies)},
		Volumes:  []VolumeRule{{Match: match("water"), Swim: 1}},
		Markers:  []MarkerRule{{Match: match("flag red"), Properties: level.Properties{{Name: "team", Value: "1"}}}},
		Parts:    []Match{match("door")},
	})
	l := result.Level
	if got := surfacesOf(l); got != "2 glass: shots; 1 fence*: bodies" || l.Len() != 3*12 {
		t.Errorf("%d triangles block bodies, and the surfaces are %s", l.Len(), got)
	}
	if got := markersOf(l); got != "Flag_Red {0 -10 0} 0 [{team 1}]; "+empties || !slices.Equal(result.MarkersOf[0], []int{0}) {
		t.Errorf("the markers are %s, and the rule's are %v", got, result.MarkersOf)
	}
	if len(l.Volumes()) != 1 || !l.Volumes()[0].Contains(vec(0, -12, 1)) || len(l.Parts()) != 1 || l.Parts()[0].Origin != vec(0, -14, 0) {
		t.Errorf("the volumes are %v, and the parts %v", l.Volumes(), l.Parts())
	}
}

func TestTheGroupsOfAnOBJObjectAreOneVolume(t *testing.T) {
	box := strings.Replace(boxesOBJ("o Water\ng Water_Top", geom.Box{}.Grow(1)), "f -3 -2 -1\n", "f -3 -2 -1\ng Water_Rest\n", 2)
	l := importWith(t, "a.obj", boxesOBJ("o Ground", ground())+box+"o Starts\ng spawn\nv 9 0 0\n", Markup{Volumes: []VolumeRule{{Match: match("water")}}}).Level
	if len(l.Volumes()) != 1 || l.Volumes()[0].Name != "Water" || !l.Volumes()[0].Contains(vec(0, 0, 0)) || len(l.Markers()) > 0 {
		t.Errorf("the volumes are %v, and the markers %v", l.Volumes(), l.Markers())
	}
	wantBoxes(t, l, 1)
}

func TestParts(t *testing.T) {
	result := importWith(t, "a.gltf", sceneOf(`{"name": "Doors", "children": [1, 3]},
		{"name": "Door_A", "mesh": 0, "translation": [0, 4, 0], "extras": {"speed": 2}, "children": [2]}, {"name": "Door_Glass", "mesh": 0, "translation": [0, 2, 0]},
		{"name": "Hatch", "translation": [5, 0, 0], "children": [4], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"name": "Lid", "mesh": 0}`),
		Markup{Surfaces: []SurfaceRule{surfaceRule("*glass", level.Bodies)}, Parts: []Match{match("door*"), match("hatch")}})
	var got []string
	for _, p := range result.Level.Parts() {
		got = append(got, fmt.Sprintf("%s %v %v %v [%s]", p.Name, p.Origin, p.Mesh.Bounds(), p.Properties, surfacesOf(p.Mesh)))
	}
	want := []string{"Door_A {0 0 4} {{-1 -1 -1} {1 1 3}} [{speed 2}] [1 *glass: bodies]", "Hatch {0 -5 0} {{-1 -1 -1} {1 1 1}} [] []"}
	if !slices.Equal(got, want) || fmt.Sprint(result.PartsOf) != "[[0 1] [1]]" {
		t.Errorf("got %q, and by rule %v", got, result.PartsOf)
	}
	wantBoxes(t, result.Level, 1)
}

func TestTheTeamsOfSpawns(t *testing.T) {
	rules := []SpawnRule{{Match: match("attack*"), Team: new(uint8(1))}, {Match: match("*_blue"), Team: new(uint8(0))}}
	for _, c := range []struct {
		nodes, want string
		rules       []SpawnRule
	}{
		{`{"name": "spawn_red"}, {"name": "BlueSpawn.002"}, {"name": "spawn_2"}, {"name": "Team_3_Spawn.001"}, {"name": "spawn_shredder"}`, "12030", nil},
		{`{"name": "spawn_red", "extras": {"team": 2.0}}, {"name": "spawn", "extras": {"Team": "Red"}}`, "21", nil},
		{`{"name": "Spawns_Blue", "children": [1]}, {"name": "A"}, {"extras": {"team": 1}, "children": [3]}, {"name": "spawn"}`, "21", nil},
		{`{"name": "spawn_red"}, {"name": "spawn_green"}`, "00", nil},
		{`{"name": "Attack.001"}, {"name": "attack", "extras": {"team": 4}}, {"name": "spawn_blue"}, {"name": "spawn_green"}`, "1403", rules},
		{`{"name": "Attackers", "children": [1, 2]}, {"name": "A"}, {"name": "B", "translation": [3, 0, 0]}`, "11", rules},
	} {
		l := importWith(t, "a.gltf", sceneOf(c.nodes), Markup{Spawns: c.rules}).Level
		got := ""
		for i := range l.Spawns() {
			got += fmt.Sprint(l.SpawnTeam(i))
		}
		if got != c.want {
			t.Errorf("%s: the teams are %s, want %s", c.nodes, got, c.want)
		}
	}
}

func TestUnmatchedPatternsAndTheirNearestNames(t *testing.T) {
	markup := Markup{Surfaces: []SurfaceRule{{Match: match("brick", "galss*", "thinn=1", "ammo")}}}
	result := importWith(t, "a.gltf", sceneOf(`{"name": "House", "mesh": 2}, {"mesh": 1}, {"name": "Ammo"}`), markup)
	var got []string
	for _, p := range result.Unmatched {
		got = append(got, p.String()+" "+result.Names.Nearest(*p, 1)[0])
	}
	if want := []string{"galss* Glass", "thinn=1 thin=1", "ammo Ammo"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMalformedNamesAndMaterialsAreNoError(t *testing.T) {
	text := strings.NewReplacer(`"name": "PaneMesh"`, `"name": 5`, `"material": 0`, `"material": "x"`, `"material": 1`, `"material": 99`,
		`{"name": "Brick"}`, "7").Replace(sceneOf(`{"mesh": 1}, {"mesh": 2}`))
	wantBoxes(t, importWith(t, "a.gltf", text, Markup{Surfaces: []SurfaceRule{surfaceRule("glass", 0)}}).Level, 4)
}

func FuzzMarkup(f *testing.F) {
	f.Add([]byte(sceneOf(`{"name": "a", "mesh": 2, "extras": {"launch": 3}}, {"name": "b", "mesh": 3}, {"name": "c"}, {"name": "d", "mesh": 1}, {"name": "e"}`)))
	f.Add([]byte(squareOBJ + "o a\nusemtl b\nf 1 2 3\no c\nv 1 1 1\ng d e\nf 1 2 4\n"))
	options := Options{Scale: 1, Markup: Markup{
		Volumes:  []VolumeRule{{Match: match("a")}},
		Surfaces: []SurfaceRule{surfaceRule("b", level.Shots)},
		Markers:  []MarkerRule{{Match: match("c")}},
		Parts:    []Match{match("d")},
		Spawns:   []SpawnRule{{Match: match("e")}},
	}}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := readOBJ(data, options)
		if strings.HasPrefix(string(data), "{") {
			s, err = readGLTF(data, noFiles, options)
		}
		if err != nil {
			return
		}
		if result, err := s.level(); err == nil {
			if _, err := level.Parse(result.Level.Bake()); err != nil {
				t.Errorf("a client cannot read the level: %v", err)
			}
		}
	})
}
