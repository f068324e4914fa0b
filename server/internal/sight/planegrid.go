package sight

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	// weld is within how many metres two vertices are on one line of a grid, or a vertex is in its plane.
	weld = 0.002
	// mostCells bounds a grid. A plane that needs more keeps its smaller faces out.
	mostCells = 1 << 16
)

// planeGrid cuts a plane at both coordinates of every vertex, and knows which cells the faces cover wholly.
// Its axes are level and upright in a wall, and follow the largest face in a floor.
type planeGrid struct {
	origin, normal geom.Vec3
	axes           [2]geom.Vec3
	lines          [2][]float64
	covered        []int32 // a summed-area table: how many cells before each crossing of two lines are covered
}

// point is a place in a grid's plane.
type point [2]float64

// cellRange is the cells between two lines of each axis.
type cellRange struct{ from, to [2]int }

func newPlaneGrid(faces []face) *planeGrid {
	first := faces[0].Triangle
	g := &planeGrid{origin: first.A, normal: first.Normal()}
	along := geom.Vec3{Z: 1}.Cross(g.normal)
	if along.Len() < 0.01 {
		along = squareEdge(first)
	}
	g.axes = [2]geom.Vec3{along.Unit(), g.normal.Cross(along.Unit())}

	var triangles [][3]point
	for i := range faces {
		if corners, inPlane := g.flatten(faces[i].Triangle); inPlane {
			triangles = append(triangles, corners)
		}
	}
	g.cut(triangles)
	for len(g.lines[0])*len(g.lines[1]) > mostCells {
		triangles = triangles[:len(triangles)*3/4]
		g.cut(triangles)
	}
	g.cover(triangles)
	return g
}

// squareEdge returns an edge at a triangle's right angle, or else its longest edge.
func squareEdge(t geom.Triangle) geom.Vec3 {
	edges := [...]geom.Vec3{t.B.Sub(t.A), t.C.Sub(t.B), t.A.Sub(t.C)}
	longest := edges[0]
	for i, edge := range edges {
		dir := edge.Unit()
		if math.Abs(dir.Dot(edges[(i+1)%3].Unit())) < 1e-3 || math.Abs(float64(dir.X*dir.Y)) < 1e-5 { // or along an axis of the world
			return edge
		}
		if edge.Len() > longest.Len() {
			longest = edge
		}
	}
	return longest
}

func (g *planeGrid) flatten(t geom.Triangle) (corners [3]point, inPlane bool) {
	for i, corner := range [...]geom.Vec3{t.A, t.B, t.C} {
		d := corner.Sub(g.origin)
		if math.Abs(d.Dot(g.normal)) > weld {
			return corners, false
		}
		corners[i] = point{d.Dot(g.axes[0]), d.Dot(g.axes[1])}
	}
	return corners, true
}

func (g *planeGrid) cut(triangles [][3]point) {
	for axis := range g.lines {
		var all []float64
		for _, t := range triangles {
			all = append(all, t[0][axis], t[1][axis], t[2][axis])
		}
		slices.Sort(all)
		lines := all[:0]
		for _, x := range all {
			if len(lines) == 0 || x > lines[len(lines)-1]+weld {
				lines = append(lines, x)
			}
		}
		g.lines[axis] = lines
	}
}

// lineBefore returns the last line of an axis that is not beyond x, or -1.
func (g *planeGrid) lineBefore(axis int, x float64) int {
	i, exact := slices.BinarySearch(g.lines[axis], x)
	if exact {
		return i
	}
	return i - 1
}

// cellCover is what the faces cover of one cell. Faces may overlap, so their area alone proves nothing.
type cellCover struct {
	share   float64
	corners uint8
}

func (g *planeGrid) cover(triangles [][3]point) {
	width := len(g.lines[0])
	cells := make([]cellCover, width*len(g.lines[1]))
	for _, t := range triangles {
		g.addTriangle(cells, t)
	}
	g.covered = make([]int32, len(cells))
	for y := 1; y < len(g.lines[1]); y++ {
		inRow := int32(0)
		for x := 1; x < width; x++ {
			if cell := cells[(y-1)*width+x-1]; cell.share > 0.999 && cell.corners == 0b1111 {
				inRow++
			}
			g.covered[y*width+x] = g.covered[(y-1)*width+x] + inRow
		}
	}
}

func (g *planeGrid) addTriangle(cells []cellCover, t [3]point) {
	var under cellRange
	for axis, lines := range g.lines {
		var at [3]int
		for i := range t {
			at[i] = g.lineBefore(axis, t[i][axis])
			t[i][axis] = lines[at[i]]
		}
		under.from[axis] = slices.Min(at[:])
		under.to[axis] = slices.Max(at[:])
	}
	switch area := leftOf(t[0], t[1], t[2]); {
	case area == 0:
		return
	case area < 0:
		t[1], t[2] = t[2], t[1]
	}
	for y := under.from[1]; y < under.to[1]; y++ {
		for x := under.from[0]; x < under.to[0]; x++ {
			cells[y*len(g.lines[0])+x].add(&t, point{g.lines[0][x], g.lines[1][y]}, point{g.lines[0][x+1], g.lines[1][y+1]})
		}
	}
}

// leftOf returns twice the area of a triangle, which is negative if p is to the right of the line from a to b.
func leftOf(a, b, p point) float64 {
	return float64((b[0]-a[0])*(p[1]-a[1])) - float64((b[1]-a[1])*(p[0]-a[0]))
}

// add adds a triangle whose corners run anticlockwise to the cell between two corners.
func (c *cellCover) add(t *[3]point, low, high point) {
	const rounding = 1e-9 // m²

	corners := [4]point{low, {high[0], low[1]}, high, {low[0], high[1]}}
	inside := uint8(0b1111)
	for edge := range t {
		var left uint8
		for i, corner := range corners {
			if leftOf(t[edge], t[(edge+1)%3], corner) >= -rounding {
				left |= 1 << i
			}
		}
		if left == 0 {
			return
		}
		inside &= left
	}
	c.corners |= inside
	if inside == 0b1111 {
		c.share++
		return
	}
	c.share += areaWithin(t, corners) / float64((high[0]-low[0])*(high[1]-low[1]))
}

// areaWithin returns the area of the part of a quadrilateral that is in a triangle.
func areaWithin(t *[3]point, corners [4]point) (area float64) {
	var buffers [4][8]point
	polygon := append(buffers[3][:0], corners[:]...)
	for edge := range t {
		clipped := buffers[edge][:0]
		for i, p := range polygon {
			q := polygon[(i+1)%len(polygon)]
			from := leftOf(t[edge], t[(edge+1)%3], p)
			to := leftOf(t[edge], t[(edge+1)%3], q)
			if from >= 0 {
				clipped = append(clipped, p)
			}
			if (from >= 0) != (to >= 0) {
				share := from / (from - to)
				clipped = append(clipped, point{geom.Lerp(p[0], q[0], share), geom.Lerp(p[1], q[1], share)})
			}
		}
		polygon = clipped
	}
	for i := 2; i < len(polygon); i++ {
		area += float64(leftOf(polygon[0], polygon[i-1], polygon[i]) / 2)
	}
	return area
}

// full reports whether a range is in the grid, and all its cells are covered.
func (g *planeGrid) full(r cellRange) bool {
	width := len(g.lines[0])
	if r.from[0] < 0 || r.from[1] < 0 || r.to[0] >= width || r.to[1] >= len(g.lines[1]) {
		return false
	}
	before := func(x, y int) int { return int(g.covered[y*width+x]) }
	count := before(r.to[0], r.to[1]) - before(r.from[0], r.to[1]) - before(r.to[0], r.from[1]) + before(r.from[0], r.from[1])
	return count == (r.to[0]-r.from[0])*(r.to[1]-r.from[1])
}

// rectanglesAt returns the longest covered rectangles around the middle of a triangle, along each axis. There may be none.
func (g *planeGrid) rectanglesAt(t geom.Triangle) []cellRange {
	corners, inPlane := g.flatten(t)
	var seed cellRange
	for axis := range g.lines {
		seed.from[axis] = g.lineBefore(axis, (corners[0][axis]+corners[1][axis]+corners[2][axis])/3)
		seed.to[axis] = seed.from[axis] + 1
	}
	if !inPlane || !g.full(seed) {
		return nil
	}
	return []cellRange{g.grow(g.grow(seed, 0), 1), g.grow(g.grow(seed, 1), 0)}
}

// grow stretches a covered range both ways along an axis, as far as it stays covered.
func (g *planeGrid) grow(r cellRange, axis int) cellRange {
	for g.full(r) {
		r.from[axis]--
	}
	r.from[axis]++
	for g.full(r) {
		r.to[axis]++
	}
	r.to[axis]--
	return r
}

// holds reports whether a triangle lies within a range.
func (g *planeGrid) holds(r cellRange, t geom.Triangle) bool {
	corners, _ := g.flatten(t)
	for _, corner := range corners {
		for axis, lines := range g.lines {
			if corner[axis] < lines[r.from[axis]]-weld || corner[axis] > lines[r.to[axis]]+weld {
				return false
			}
		}
	}
	return true
}

func (g *planeGrid) wallOf(r cellRange) wall {
	corner := g.origin
	var edges [2]geom.Vec3
	for axis, lines := range g.lines {
		corner = corner.AddScaled(g.axes[axis], lines[r.from[axis]])
		edges[axis] = g.axes[axis].Scale(lines[r.to[axis]] - lines[r.from[axis]])
	}
	bounds := geom.BoxAt(corner).With(corner.Add(edges[0])).With(corner.Add(edges[1])).With(corner.Add(edges[0]).Add(edges[1]))
	return wall{blocker: parallelogram(corner, edges[0], edges[1]), bounds: bounds, area: float64(edges[0].Len() * edges[1].Len())}
}
