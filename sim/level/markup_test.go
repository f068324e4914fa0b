package level

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

// pane is a square across the X axis.
func pane(name string, blocks Blocks, x float64) Group {
	var m mesh
	m.polygon(at(x, -1, -1), at(x, 1, -1), at(x, 1, 1), at(x, -1, 1))
	return Group{Surface{Name: name, Blocks: blocks}, m}
}

func mustNewWith(t testing.TB, c Content) *Level {
	t.Helper()
	l, err := NewWith(c)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// markedUp has some of everything.
func markedUp(t testing.TB) Content {
	properties := Properties{{"team", "red"}, {"größe", "2"}}
	door := mustNewWith(t, Content{Triangles: pane("", 0, 0).Triangles, Groups: []Group{pane("pane", Bodies, 0.5)}})
	return Content{
		Triangles:  pane("", 0, 9).Triangles,
		Groups:     []Group{pane("vines", 0, 1), pane("clip", Bodies, 2), pane("net", Shots, 3), pane("smoke", Sight, 4)},
		Spawns:     []Spawn{{Pos: at(1, 2, 3)}, {Pos: at(4, 5, 6), Yaw: -7}},
		SpawnTeams: []uint8{0, 2},
		Markers:    []Marker{{"Flag_Red.001", Spawn{at(1, 1, 0), geom.QuarterTurn}, properties}, {Name: "ammo"}},
		Volumes: []Volume{
			{Name: "pad", Properties: properties, Launch: at(0, 1, 14), Hull: BoxHull(geom.Box{}.Grow(1))},
			{Name: "acid", Climb: 3, Swim: 3.5, Damage: Fatal, Hull: BoxHull(geom.BoxAt(at(2, 0, 0)).Grow(1))},
		},
		Parts: []Part{{"door", at(5, 5, 0), door, properties}},
	}
}

func TestMarkupSurvivesBaking(t *testing.T) {
	want := markedUp(t)
	l, err := Parse(mustNewWith(t, want).Bake())
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(l.Markers(), want.Markers) || !reflect.DeepEqual(l.Volumes(), want.Volumes) {
		t.Errorf("the markers are %v, and the volumes %v", l.Markers(), l.Volumes())
	}
	if !slices.Equal(l.Spawns(), want.Spawns) || l.SpawnTeam(0) != 0 || l.SpawnTeam(1) != 2 {
		t.Errorf("the spawns are %v, for teams %d and %d", l.Spawns(), l.SpawnTeam(0), l.SpawnTeam(1))
	}
	if !reflect.DeepEqual(l.Parts(), want.Parts) {
		t.Errorf("the parts are %v", l.Parts())
	}
	sizes := make([]int, len(l.Surfaces()))
	for triangle, surface := range l.AllTriangles() {
		sizes[surface]++
		if surface > 0 && !slices.Contains(want.Groups[surface-1].Triangles, triangle) {
			t.Errorf("%v has the surface %v", triangle, l.Surfaces()[surface])
		}
	}
	if !slices.Equal(sizes, []int{2, 2, 2, 2, 2}) {
		t.Errorf("the surfaces have %v triangles", sizes)
	}
	if l.Bounds().Min.X != 2 {
		t.Errorf("the bounds are %v, which should leave out the decoration", l.Bounds())
	}
}

func TestEachLayerIsTheLevelOfItsOwnTriangles(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var content Content
	for blocks := range Everything + 1 {
		content.Groups = append(content.Groups, Group{Surface{Blocks: blocks}, soup(r, 60, geom.Vec3{})})
	}
	l := mustNewWith(t, content)
	for _, one := range []Blocks{Bodies, Shots, Sight} {
		var own []geom.Triangle
		for _, g := range content.Groups {
			if g.Blocks&one != 0 {
				own = append(own, g.Triangles...)
			}
		}
		alone := mustNew(t, own)
		layer := l.For(Sight).For(one)
		if layer.Len() != len(own) || len(slices.Collect(layer.Triangles())) != len(own) || layer.Hash() != l.Hash() {
			t.Errorf("%v: the layer has %d triangles of %d, or another hash", one, layer.Len(), len(own))
		}
		var vicinity Vicinity
		for range 300 {
			ray := geom.Ray{Origin: scatter(r, 30), Dir: scatter(r, 1).Unit()}
			got, found := layer.Cast(ray, math.Inf(1))
			want, _ := alone.Cast(ray, math.Inf(1))
			if got.Distance != want.Distance || found && (got.Surface == 0 || l.Surfaces()[got.Surface].Blocks&one == 0) {
				t.Fatalf("%v: %v hits %v, want %v", one, ray, got, want)
			}
			box := geom.BoxAt(ray.Origin).Grow(4)
			near := layer.Near(nil, box)
			if len(near) != len(alone.Near(nil, box)) || !slices.Equal(near, vicinity.Near(layer, nil, box, geom.Vec3{})) {
				t.Fatalf("%v: the wrong triangles are near %v", one, box)
			}
		}
	}
}

func TestLayersThatAreTheSameAreOneLevel(t *testing.T) {
	if l := square(t); l.For(Bodies) != l || l.For(Shots) != l || l.For(Sight) != l {
		t.Error("a level without markup has layers")
	}
	l := mustNewWith(t, Content{Groups: []Group{pane("glass", Bodies|Shots, 1), pane("vines", 0, 2)}})
	if l.For(Shots) != l || l.For(Sight).Len() != 0 {
		t.Errorf("shots have a layer of their own, or sight has %d triangles", l.For(Sight).Len())
	}
	empty := mustNewWith(t, Content{Groups: []Group{pane("vines", 0, 2)}})
	if _, hit := empty.Cast(geom.Ray{Dir: at(1, 0, 0)}, math.Inf(1)); hit || len(empty.Near(nil, geom.Box{}.Grow(1e9))) > 0 {
		t.Error("decoration is solid")
	}
}

func TestSpawnsOfNoTeamAreNoMarkup(t *testing.T) {
	plain := Content{Triangles: pane("", 0, 1).Triangles, Spawns: []Spawn{{}}, SpawnTeams: []uint8{0}}
	if version := mustNewWith(t, plain).Bake()[4]; version != 1 {
		t.Errorf("it bakes as version %d", version)
	}
}

func TestBadMarkupIsRefused(t *testing.T) {
	baked := mustNewWith(t, markedUp(t)).Bake()
	for n := range baked {
		if _, err := Parse(baked[:n]); err == nil {
			t.Errorf("accepted the first %d bytes", n)
		}
	}
	if _, err := Parse(append(baked, 0)); err == nil {
		t.Error("accepted a byte after the end")
	}
	for want, damage := range map[string]func(*Content){
		"8 as what a surface blocks":  func(c *Content) { c.Groups[0].Blocks = 8 },
		"1025 surfaces":               func(c *Content) { c.Groups = make([]Group, MaxSurfaces+1) },
		"16385 markers":               func(c *Content) { c.Markers = make([]Marker, MaxMarkers+1) },
		"1025 volumes":                func(c *Content) { c.Volumes = slices.Repeat(c.Volumes[:1], MaxVolumes+1) },
		"4097 parts":                  func(c *Content) { c.Parts = slices.Repeat(c.Parts, MaxParts+1) },
		"65 properties":               func(c *Content) { c.Markers[0].Properties = make(Properties, MaxProperties+1) },
		"257 bytes in a name":         func(c *Content) { c.Markers[0].Name = strings.Repeat("x", MaxNameBytes+1) },
		"not UTF-8":                   func(c *Content) { c.Markers[0].Name = "\xff" },
		"marker lies 200 km":          func(c *Content) { c.Markers[0].Pos.X = 2e5 },
		"2 spawns, and teams for 1":   func(c *Content) { c.SpawnTeams = []uint8{1} },
		"speed of NaN":                func(c *Content) { c.Volumes[0].Launch.X = math.NaN() },
		"speed of -1":                 func(c *Content) { c.Volumes[0].Swim = -1 },
		"as a volume's damage":        func(c *Content) { c.Volumes[0].Damage = -1 },
		`"pad" has no hull`:           func(c *Content) { c.Volumes[0].Hull = Hull{} },
		`"door" has no mesh`:          func(c *Content) { c.Parts[0].Mesh = nil },
		"parts of its own":            func(c *Content) { c.Parts[0].Mesh = mustNewWith(t, markedUp(t)) },
		"a part's mesh has spawns, m": func(c *Content) { c.Parts[0].Mesh = square(t) },
	} {
		c := markedUp(t)
		damage(&c)
		if _, err := NewWith(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	properties := Properties{{"Kind", "Glass"}, {"climb", "1"}, {"tags", "['wet', 'cold']"}, {"depth", "0.10000000149"}}
	for pattern, want := range map[string]bool{
		"big_window/a": true, "BIG WINDOW/A.001": true, "big*": true, "*window*": true, "b?g*": true, "[a-c]ig*": true,
		"big": false, "window*": false, "[!b]ig*": false, "*.002": false,
		"kind=glass": true, "KIND = gl*": true, "climb=true": true, "climb=*": true, "tags=cold": true, "depth=0.1": true,
		"kind=wood": false, "climb=0": false, "swim=*": false, "glass": false,
	} {
		p, err := ParsePattern(pattern)
		if got := p.Matches("Big Window/A.001", properties); got != want || err != nil {
			t.Errorf("%q: got %t, %v", pattern, got, err)
		}
	}
	for _, pattern := range []string{"", " ", "glass[", "a*[]", `a\`, "=x", "x=", strings.Repeat("x", 257)} {
		if _, err := ParsePattern(pattern); err == nil {
			t.Errorf("accepted %q", pattern)
		}
	}
	l := mustNewWith(t, markedUp(t))
	if len(l.FindMarkers("flag_red")) != 1 || len(l.FindMarkers("team=red")) != 1 || len(l.FindMarkers("*")) != 2 || l.FindMarkers("[") != nil {
		t.Error("FindMarkers finds the wrong ones")
	}
}

func TestPropertiesTakeTheTypeOfTheirGetter(t *testing.T) {
	p := Properties{{"a", "(1, -2.5, 3e1)"}, {"b", " 14 "}, {"c", "No"}, {"d", "inf"}}
	if v, ok := p.Vector("A"); !ok || v != at(1, -2.5, 30) {
		t.Errorf("the vector is %v, %t", v, ok)
	}
	if n, ok := p.Number("b"); !ok || n != 14 {
		t.Errorf("the number is %v, %t", n, ok)
	}
	if flag, ok := p.Flag("c"); !ok || flag {
		t.Errorf("the flag is %t, %t", flag, ok)
	}
	_, isVector := p.Vector("b")
	_, isNumber := p.Number("d")
	_, isFlag := p.Flag("b")
	_, isThere := p.Text("e")
	if isVector || isNumber || isFlag || isThere {
		t.Error("a getter takes what is not of its type")
	}
}
