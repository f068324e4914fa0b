package level

import (
	"errors"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	maxHullCorners = 512
	maxHullFaces   = 2*maxHullCorners - 4

	// Points within flatDepth of a plane are given flatThickness, so that a body that stands
	// on a flat pad touches it. Both are in metres.
	flatDepth     = 0.01
	flatThickness = 0.1
)

var errNoHull = errors.New("it is only a point or a line")

// NewHull returns the convex hull of some points. If they are flat, it is 10 cm thick. If it
// would have more than 512 corners, those that add the least are left out.
func NewHull(points []geom.Vec3) (Hull, error) {
	q, err := startHull(points)
	if err != nil {
		return Hull{}, err
	}
	if q.depth < flatDepth {
		thick := make([]geom.Vec3, 0, 2*len(points))
		for _, p := range points {
			thick = append(thick, p.AddScaled(q.normal, flatThickness/2), p.AddScaled(q.normal, -flatThickness/2))
		}
		q, err = startHull(thick)
		if err != nil || q.depth == 0 {
			return Hull{}, errNoHull
		}
	}
	for range maxHullCorners - 4 {
		if !q.addFarthest() {
			break
		}
	}

	var mesh indexedMesh
	for _, f := range q.faces {
		first := uint32(len(mesh.vertices))
		mesh.triangles = append(mesh.triangles, [3]uint32{first, first + 1, first + 2})
		for _, corner := range f.corners {
			mesh.vertices = append(mesh.vertices, pointAt(corner.vec().Scale(q.step)))
		}
	}
	return hullOf(&mesh), nil
}

// quickhull grows a hull by its farthest outside point. It works on an integer grid, so it
// is never wrong about which side of a face a point is on, and the result is exactly convex.
type quickhull struct {
	step  float64 // of the grid, in metres
	faces []growingFace

	// Of the first tetrahedron: the normal of its base, and its height in metres.
	normal geom.Vec3
	depth  float64
}

type growingFace struct {
	corners  [3]gridPoint
	normal   gridPoint
	outside  []gridPoint // the points that are waiting at this face
	farthest gridPoint   // of those
	distance float64     // of farthest, in steps; 0 if there are none
}

func newGrowingFace(a, b, c gridPoint) growingFace {
	return growingFace{corners: [3]gridPoint{a, b, c}, normal: b.sub(a).cross(c.sub(a))}
}

// height is above 0 if p is outside f, and in proportion to its distance.
func (f *growingFace) height(p gridPoint) int64 { return p.sub(f.corners[0]).dot(f.normal) }

// startHull makes a large tetrahedron of four of the points.
func startHull(points []geom.Vec3) (*quickhull, error) {
	grid, step, err := snap(points)
	if err != nil {
		return nil, err
	}
	farthest := func(distance func(gridPoint) float64) (best gridPoint) {
		most := -1.0
		for _, p := range grid {
			if d := distance(p); d > most {
				best = p
				most = d
			}
		}
		return best
	}
	a := farthest(func(p gridPoint) float64 { return p.sub(grid[0]).vec().Len() })
	b := farthest(func(p gridPoint) float64 { return p.sub(a).vec().Len() })
	c := farthest(func(p gridPoint) float64 { return b.sub(a).cross(p.sub(a)).vec().Len() })
	base := newGrowingFace(a, b, c)
	if base.normal == (gridPoint{}) {
		return nil, errNoHull
	}
	d := farthest(func(p gridPoint) float64 { return math.Abs(float64(base.height(p))) })
	if base.height(d) > 0 {
		b, c = c, b
	}
	q := &quickhull{
		step:   step,
		faces:  []growingFace{newGrowingFace(a, b, c), newGrowingFace(b, a, d), newGrowingFace(c, b, d), newGrowingFace(a, c, d)},
		normal: base.normal.vec().Unit(),
		depth:  math.Abs(float64(base.height(d))) / base.normal.vec().Len() * step,
	}
	assignPoints(q.faces, grid)
	return q, nil
}

// assignPoints gives each point to the first face that it is outside of, if there is one.
func assignPoints(faces []growingFace, points []gridPoint) {
	for _, p := range points {
		for i := range faces {
			f := &faces[i]
			height := f.height(p)
			if height <= 0 {
				continue
			}
			f.outside = append(f.outside, p)
			if distance := float64(height) / f.normal.vec().Len(); distance > f.distance {
				f.farthest = p
				f.distance = distance
			}
			break
		}
	}
}

// addFarthest replaces the faces that the farthest point can see with a cone to it. It
// reports whether any point was outside.
func (q *quickhull) addFarthest() bool {
	var apex gridPoint
	distance := 0.0
	for i := range q.faces {
		if f := &q.faces[i]; f.distance > distance {
			apex = f.farthest
			distance = f.distance
		}
	}
	if distance == 0 {
		return false
	}

	var horizon [][2]gridPoint // the edges that only one visible face has
	var waiting []gridPoint
	kept := q.faces[:0]
	for _, f := range q.faces {
		if f.height(apex) <= 0 {
			kept = append(kept, f)
			continue
		}
		waiting = append(waiting, f.outside...)
		for i, from := range f.corners {
			to := f.corners[(i+1)%3]
			if shared := slices.Index(horizon, [2]gridPoint{to, from}); shared >= 0 {
				horizon = slices.Delete(horizon, shared, shared+1)
			} else {
				horizon = append(horizon, [2]gridPoint{from, to})
			}
		}
	}
	q.faces = kept
	for _, edge := range horizon {
		q.faces = append(q.faces, newGrowingFace(edge[0], edge[1], apex))
	}
	assignPoints(q.faces[len(kept):], waiting)
	return true
}

// snap rounds points to the finest grid on which each is a float32, and a product of three
// differences fits an int64. Its step is a power of two.
func snap(points []geom.Vec3) (grid []gridPoint, step float64, err error) {
	const (
		sizeBits    = 19
		float32Bits = 24
	)
	if len(points) == 0 {
		return nil, 0, errNoHull
	}
	bounds := geom.BoxAt(points[0])
	for _, p := range points {
		if err := pointAt(p).check("volume's corner"); err != nil {
			return nil, 0, err
		}
		bounds = bounds.With(p)
	}
	_, size := math.Frexp(bounds.Max.Dist(bounds.Min))
	_, far := math.Frexp(max(bounds.Min.Len(), bounds.Max.Len(), 1))
	step = math.Ldexp(1, max(size-sizeBits, far-float32Bits))
	grid = make([]gridPoint, len(points))
	for i, p := range points {
		grid[i] = gridPoint{int64(math.Round(p.X / step)), int64(math.Round(p.Y / step)), int64(math.Round(p.Z / step))}
	}
	return grid, step, nil
}

type gridPoint struct{ x, y, z int64 }

func (p gridPoint) sub(q gridPoint) gridPoint { return gridPoint{p.x - q.x, p.y - q.y, p.z - q.z} }
func (p gridPoint) dot(q gridPoint) int64     { return p.x*q.x + p.y*q.y + p.z*q.z }

func (p gridPoint) cross(q gridPoint) gridPoint {
	return gridPoint{p.y*q.z - p.z*q.y, p.z*q.x - p.x*q.z, p.x*q.y - p.y*q.x}
}

func (p gridPoint) vec() geom.Vec3 {
	return geom.Vec3{X: float64(p.x), Y: float64(p.y), Z: float64(p.z)}
}
