package character

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Fit is how well the hitboxes match the skin, as seen from four sides while it stands and runs.
type Fit struct {
	// Covered is the share of the skin's outline in which a shot hits.
	Covered float64 `json:"covered"`
	// Excess is the share of the hitboxes' outline that shows no skin.
	Excess float64 `json:"excess"`
}

// view is a pose to look at.
type view struct {
	label  string
	stance sim.Stance
	motion sim.Motion
	phase  float64
	pitch  float64 // degrees
}

func (v view) pose(c *sim.Character) sim.Pose {
	pose := sim.Body{Aim: geom.Aim{Pitch: geom.Degrees(v.pitch)}, Crouch: float64(min(v.stance, 1)), Prone: float64(v.stance / 2)}.Pose()
	age := float32(v.phase * c.Clips[c.Plays[v.stance][v.motion]].Duration)
	pose.Animation = sim.AnimationPose{Motion: v.motion, Previous: v.motion, Stride: float32(v.phase), Age: age, PreviousAge: age}
	return pose
}

// posed returns the vertices and the hitboxes in a view, both moved by the baked joints.
func (result *Result) posed(v view) (vertices []geom.Vec3, capsules []geom.Capsule) {
	r, shape := result.rig, result.Shape()
	pose := v.pose(result.Character)
	joints := shape.AppendJoints(nil, &pose)
	rest := r.newPlayer(nil).poseAt(0)
	vertices = make([]geom.Vec3, len(r.model.vertices))
	for i := range vertices {
		source := &r.model.vertices[i]
		atRest := r.root.Point(source.pos)
		for k, share := range source.shares {
			if j := r.jointOf[source.nodes[k]]; share != 0 {
				vertices[i] = vertices[i].AddScaled(joints[j].Point(toLocal(&rest[j], atRest)), float64(share))
			}
		}
	}
	return vertices, shape.Place(nil, pose)
}

// camera looks level at a body, with no perspective.
type camera struct {
	toward         geom.Vec3 // from the body to the camera
	width, height  int
	originX, floor float64 // where in the picture the body's origin is
	perMetre       float64 // pixels
}

// project returns a point in pixels, with Z toward the camera.
func (c *camera) project(p geom.Vec3) geom.Vec3 {
	p = p.Scale(c.perMetre)
	return geom.Vec3{X: c.originX + p.Dot(up.Cross(c.toward)), Y: c.floor - p.Z, Z: p.Dot(c.toward)}
}

// outlineOf returns a capsule in pixels, flat in the picture.
func (c *camera) outlineOf(capsule geom.Capsule) geom.Capsule {
	axis := geom.Segment{A: c.project(capsule.A).Flat(), B: c.project(capsule.B).Flat()}
	return geom.Capsule{Segment: axis, Radius: capsule.Radius * c.perMetre}
}

// eachPixel visits the pixels whose centres may be in some bounds.
func (c *camera) eachPixel(bounds geom.Box, visit func(index int, centre geom.Vec3)) {
	clamp := func(x float64, size int) int { return int(min(max(x, 0), float64(size))) }
	for y := clamp(bounds.Min.Y, c.height); y < clamp(bounds.Max.Y+1, c.height); y++ {
		for x := clamp(bounds.Min.X, c.width); x < clamp(bounds.Max.X+1, c.width); x++ {
			visit(y*c.width+x, geom.Vec3{X: float64(x) + 0.5, Y: float64(y) + 0.5})
		}
	}
}

// skinPixel is the nearest skin in a pixel.
type skinPixel struct {
	depth, light float64
	body, prop   bool // whether any skin there is covered by hitboxes, and whether the nearest is not
}

func (result *Result) drawSkin(c *camera, vertices []geom.Vec3) []skinPixel {
	m := result.rig.model
	pixels := make([]skinPixel, c.width*c.height)
	for _, t := range m.triangles {
		p := c.project(vertices[t[0]])
		q := c.project(vertices[t[1]])
		r := c.project(vertices[t[2]])
		normal := q.Sub(p).Cross(r.Sub(p))
		if normal.Z == 0 {
			continue
		}
		isBody := result.rig.isCovered(&m.vertices[t[0]])
		c.eachPixel(geom.Box{Min: p, Max: p}.With(q).With(r), func(i int, at geom.Vec3) {
			wp, wq := q.Sub(at).Cross(r.Sub(at)).Z/normal.Z, r.Sub(at).Cross(p.Sub(at)).Z/normal.Z
			if wp < 0 || wq < 0 || wp+wq > 1 {
				return
			}
			pixel := &pixels[i]
			depth := geom.Vec3{X: wp, Y: wq, Z: 1 - wp - wq}.Dot(geom.Vec3{X: p.Z, Y: q.Z, Z: r.Z})
			if depth > pixel.depth || (!pixel.body && !pixel.prop) {
				pixel.depth = depth
				pixel.light = math.Abs(normal.Unit().Z)
				pixel.prop = !isBody
			}
			pixel.body = pixel.body || isBody
		})
	}
	return pixels
}

// drawCapsule visits the pixels of a capsule, with how many pixels inside its outline each is.
func (c *camera) drawCapsule(capsule geom.Capsule, visit func(index int, inside float64)) {
	flat := c.outlineOf(capsule)
	c.eachPixel(flat.Bounds(), func(i int, at geom.Vec3) {
		if inside := flat.Radius - flat.Nearest(at).Dist(at); inside >= 0 {
			visit(i, inside)
		}
	})
}

func (result *Result) measureFit() Fit {
	return result.fitIn(view{}, view{motion: sim.Jogging}, view{motion: sim.Jogging, phase: 0.25})
}

func (result *Result) fitIn(views ...view) Fit {
	const size = 256 // pixels

	var skin, hit, both float64
	for _, v := range views {
		vertices, capsules := result.posed(v)
		for side := range 4 {
			toward := about(up, 45*float64(side)).Rotate(ahead)
			c := &camera{toward: toward, width: size, height: size, originX: size / 2, floor: 0.92 * size, perMetre: 0.75 * size / result.Height}
			hits := make([]bool, size*size)
			for _, capsule := range capsules {
				c.drawCapsule(capsule, func(i int, _ float64) { hits[i] = true })
			}
			for i, pixel := range result.drawSkin(c, vertices) {
				if pixel.body {
					skin++
				}
				if hits[i] {
					hit++
				}
				if pixel.body && hits[i] {
					both++
				}
			}
		}
	}
	return Fit{Covered: rounded(both / max(skin, 1)), Excess: rounded(1 - both/max(hit, 1))}
}
