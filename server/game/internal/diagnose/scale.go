package diagnose

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// measures are the lengths of a level that say what size of body it is for.
type measures struct {
	width, height float64
	walls         []wall  // a sample, from the lowest to the highest
	spawnGap      float64 // between the closest two spawns
}

// wall is an upright triangle that stands on a level floor: the side of a room, a crate or a step.
type wall struct {
	height, width float64 // the height is from that floor
	thickness     float64 // infinite if nothing is behind it
}

func (w wall) area() float64 { return w.height * w.width }

func (s *scene) measure(up geom.Vec3) measures {
	const samples = 20_000
	size := s.size()
	height := math.Abs(size.Dot(up))
	across := size.AddScaled(up, -size.Dot(up))
	m := measures{width: max(across.X, across.Y, across.Z), height: height, spawnGap: math.Inf(1)}

	stride := 1 + s.level.Len()/samples
	count := 0
	for t := range s.triangles() {
		count++
		if count%stride != 0 {
			continue
		}
		if w, ok := s.wallOf(t, up); ok {
			m.walls = append(m.walls, w)
		}
	}
	slices.SortFunc(m.walls, func(a, b wall) int { return cmp.Compare(a.height, b.height) })

	spawns := s.level.Spawns()
	for i, spawn := range spawns {
		for _, other := range spawns[:i] {
			if gap := spawn.Pos.Dist(other.Pos); gap > 0 {
				m.spawnGap = min(m.spawnGap, gap)
			}
		}
	}
	return m
}

func (s *scene) wallOf(t geom.Triangle, up geom.Vec3) (wall, bool) {
	normal := t.Normal()
	extent := func(dir geom.Vec3) (low, high float64) {
		a := t.A.Dot(dir)
		b := t.B.Dot(dir)
		c := t.C.Dot(dir)
		return min(a, b, c), max(a, b, c)
	}
	bottom, top := extent(up)
	if normal == (geom.Vec3{}) || math.Abs(normal.Dot(up)) > 0.1 {
		return wall{}, false
	}

	centre := t.A.Add(t.B).Add(t.C).Scale(1.0 / 3)
	margin := (top - bottom) / 100
	ground := s.cast(centre.AddScaled(normal, margin), up.Scale(-1))
	floor := centre.Dot(up) - ground.Distance
	if floor < bottom-margin || math.Abs(ground.Normal.Dot(up)) < 0.95 {
		return wall{}, false
	}
	left, right := extent(normal.Cross(up))
	behind := s.cast(centre.AddScaled(normal, -margin/100), normal.Scale(-1))
	return wall{height: top - floor, width: right - left, thickness: behind.Distance}, true
}

// share returns how much of the walls, by some weight, passes a test.
func (m *measures) share(weight func(wall) float64, test func(wall) bool) float64 {
	var passed, all float64
	for _, w := range m.walls {
		all += weight(w)
		if test(w) {
			passed += weight(w)
		}
	}
	if all == 0 {
		return 0
	}
	return passed / all
}

// wallHeight returns the median height of the walls by area, or 0 without any.
func (m *measures) wallHeight() float64 {
	half := 0.0
	for _, w := range m.walls {
		half += w.area() / 2
	}
	for _, w := range m.walls {
		half -= w.area()
		if half <= 0 {
			return w.height
		}
	}
	return 0
}

// minWalls is the triangles of a room's four walls.
const minWalls = 8

// tooLarge reports whether the level has rooms or yards many times too high for a
// body of some size, and nothing that was made for it. An open field has no
// walls, and those of towers are narrow.
func (m *measures) tooLarge(body float64) bool {
	fewWalls := len(m.walls) < minWalls
	tower := m.height > 2*m.width
	fitsBody := m.width < 100*body || m.wallHeight() < 25*body || m.spawnGap < 6*body
	if fewWalls || tower || fitsBody {
		return false
	}
	byNumber := func(w wall) float64 { return min(w.width, body) } // in which a sliver counts for little
	low := m.share(byNumber, func(w wall) bool { return w.height < 1.5*body })
	thin := m.share(wall.area, func(w wall) bool { return w.thickness < 1.2*body })
	wide := m.share(wall.area, func(w wall) bool { return w.width >= w.height })
	return low < 0.25 && thin < 0.5 && wide > 0.25
}

// tooSmall reports whether a body of some size would span most of the level, or
// step over all of a small one.
func (m *measures) tooSmall(body float64) bool {
	spanned := m.width < 1.5*body && m.height < body
	steppedOver := m.width < 5*body && m.height < body/3 && len(m.walls) >= 2*minWalls
	return spanned || steppedOver
}

type unit struct {
	name   string
	metres float64
	rarity float64 // what it must beat a commoner unit by
}

func units() []unit {
	return []unit{
		{"metres", 1, 0},
		{"centimetres", 0.01, 0},
		{"millimetres", 0.001, 0},
		{"inches", 0.0254, 0},
		{"32nds of a metre, as in Quake", 0.03125, 0.3},
		{"tens of metres", 10, 0.3},
		{"units of 39.37 m, as after converting from inches twice", 1 / 0.0254, 0.5},
		{"hundreds of metres", 100, 0},
		{"kilometres", 1000, 0},
	}
}

// likeliestUnit returns the unit that gives the level's walls the most usual height,
// and the roundest. It fails if that is not far from the scale that the level has.
func (m *measures) likeliestUnit(scale float64) (unit, bool) {
	const (
		usualWall  = 3.5 // metres
		usualWidth = 50
	)
	wallHeight := m.wallHeight()
	penalty := func(u unit) float64 {
		factor := u.metres / scale
		if wallHeight == 0 {
			return u.rarity + math.Abs(math.Log(m.width*factor/usualWidth))
		}
		round := m.share(wall.area, func(w wall) bool { return math.Abs(math.Remainder(w.height*factor, 0.1)) < 0.001 })
		return u.rarity + math.Abs(math.Log(wallHeight*factor/usualWall)) - round
	}
	best := slices.MinFunc(units(), func(a, b unit) int { return cmp.Compare(penalty(a), penalty(b)) })
	return best, max(best.metres/scale, scale/best.metres) > 4
}
