package character

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// A capsule is fitted to how far some skin reaches in each of many directions. That is its outline
// as a shooter sees it, and unlike a distance to vertices it takes no notice of what is inside.

// directions are spread evenly over the sphere.
func directions(count int) []geom.Vec3 {
	all := make([]geom.Vec3, count)
	for i := range all {
		z := 1 - (2*float64(i)+1)/float64(count)
		sin, cos := cycle(float64(i) * math.Phi)
		all[i] = geom.Vec3{X: cos, Y: sin}.Scale(math.Sqrt(1 - float64(z*z))).Up(z)
	}
	return all
}

// support returns how far some points reach along a direction, but for the farthest hundredth.
func support(points []geom.Vec3, direction geom.Vec3) float64 {
	farthest := make([]float64, 0, len(points)/100+2) // in rising order
	for _, p := range points {
		reach := p.Dot(direction)
		if len(farthest) == cap(farthest)-1 && reach <= farthest[0] {
			continue
		}
		at, _ := slices.BinarySearch(farthest, reach)
		farthest = slices.Insert(farthest, at, reach)
		if len(farthest) == cap(farthest) {
			farthest = slices.Delete(farthest, 0, 1)
		}
	}
	return farthest[0]
}

func centreOf(points []geom.Vec3) (centre geom.Vec3) {
	for _, p := range points {
		centre = centre.Add(p)
	}
	return centre.Scale(1 / float64(len(points)))
}

// hullOf returns the outermost of some points.
func hullOf(points []geom.Vec3) (hull []ball) {
	if len(points) == 0 {
		return nil
	}
	for _, direction := range slices.Concat(directions(32), axisVectors[1:]) {
		outermost, most := points[0], math.Inf(-1)
		for _, p := range points {
			if reach := p.Dot(direction); reach > most {
				outermost, most = p, reach
			}
		}
		hull = append(hull, ball{centre: outermost})
	}
	return hull
}

// fitCapsule returns the capsule whose outline is nearest to that of some points, by least squares.
func fitCapsule(points []geom.Vec3) geom.Capsule {
	ways := directions(64)
	reaches := make([]float64, len(ways))
	for i, way := range ways {
		reaches[i] = support(points, way)
	}
	centre := centreOf(points)
	var best geom.Capsule
	least := math.Inf(1)
	for _, axis := range []geom.Vec3{ahead, left, up} { // since the fit finds only the nearest minimum
		half := axis.Scale((support(points, axis) + support(points, axis.Scale(-1))) / 4)
		c := geom.Capsule{Segment: geom.Segment{A: centre.Sub(half), B: centre.Add(half)}}
		squares := 0.0
		for range 80 {
			c, squares = improveFit(c, ways, reaches)
		}
		if squares < least {
			best, least = c, squares
		}
	}
	return best
}

// improveFit takes one step down the gradient, and returns the sum of squares before it.
func improveFit(c geom.Capsule, ways []geom.Vec3, reaches []float64) (_ geom.Capsule, squares float64) {
	next := c
	step := 1 / float64(len(ways))
	for i, way := range ways {
		end, moved := c.A, &next.A
		if c.B.Dot(way) > c.A.Dot(way) {
			end, moved = c.B, &next.B
		}
		gap := reaches[i] - end.Dot(way) - c.Radius
		*moved = moved.AddScaled(way, 3*step*gap)
		next.Radius += float64(step * gap)
		squares += float64(gap * gap)
	}
	return next, squares
}

// fitBone returns the capsule round a bone that runs from the origin to some point. It follows the
// middle of the skin, and its axis is as long as the bone, so that a bent limb has no gap at the joint.
func fitBone(points []geom.Vec3, end geom.Vec3) geom.Capsule {
	const bands = 4

	axis := end.Unit()
	var inBand [bands][]geom.Vec3
	for _, p := range points {
		if share := p.Dot(axis) / end.Len(); share >= 0 && share < 1 {
			inBand[int(share*bands)] = append(inBand[int(share*bands)], across(p, axis))
		}
	}
	var centres []geom.Vec3
	var radii []float64
	for _, band := range inBand {
		if len(band) >= leastSamples {
			centre, radius := fitCircle(band, axis)
			centres = append(centres, centre)
			radii = append(radii, radius)
		}
	}
	if len(radii) < 2 {
		return fitCapsule(points)
	}
	mean := 0.0
	for _, radius := range radii {
		mean += radius / float64(len(radii))
	}
	half := len(centres) / 2
	start, finish := centreOf(centres[:half]), centreOf(centres[len(centres)-half:])
	const towardWidest = 0.4 // a limb tapers, and a capsule does not
	return geom.Capsule{Segment: geom.Segment{A: start, B: end.Add(finish)}, Radius: geom.Lerp(mean, slices.Max(radii), towardWidest)}
}

// fitCircle returns the circle whose outline is nearest to that of some points in the plane across an axis.
func fitCircle(points []geom.Vec3, axis geom.Vec3) (centre geom.Vec3, radius float64) {
	const ways = 16
	first := perpendicular(axis)
	for i := range ways {
		way := about(axis, float64(i)*360/ways).Rotate(first)
		reach := support(points, way)
		centre = centre.AddScaled(way, 2*reach/ways)
		radius += reach / ways
	}
	return centre, radius
}

// leastSamples is the fewest that a capsule is fitted to.
const leastSamples = 8

// fitHitboxes returns those of the head, the torso, the arms and the legs, in that order.
func (r *rig) fitHitboxes() []sim.Hitbox {
	skins := r.skinsToFit()
	var boxes []sim.Hitbox
	add := func(j int, fit func([]geom.Vec3) geom.Capsule) {
		if j == none || (len(skins[j]) < leastSamples && j != r.head) {
			return
		}
		c := fit(skins[j])
		c.Radius = max(c.Radius, r.height/200, 0.001)
		boxes = append(boxes, sim.Hitbox{
			Part: r.joints[j].part, Follows: sim.FollowsJoint, Joint: uint8(j),
			Radius: c.Radius, Standing: c.Segment, Crouched: c.Segment, Multiplier: 1,
		})
	}
	for _, j := range slices.Concat([]int{r.head, hips}, r.spine, r.neck) {
		add(j, fitCapsule)
	}
	for _, l := range r.limbs() {
		add(l.upper, func(skin []geom.Vec3) geom.Capsule {
			return fitBone(skin, toLocal(&r.rest[l.upper], r.rest[l.lower].Pos))
		})
		add(l.lower, func(skin []geom.Vec3) geom.Capsule { return fitBone(skin, toLocal(&r.rest[l.lower], l.endOf(r.rest))) })
		add(l.end, fitCapsule)
	}
	return boxes
}

// skinsToFit returns the skin that each joint's capsule is to cover, in its frame. That of a
// collarbone or a loose joint goes to its parent, and a thin slice of the torso to a neighbour.
func (r *rig) skinsToFit() [][]geom.Vec3 {
	const thinnest = 0.16 // of the torso's skin

	skins := make([][]geom.Vec3, len(r.joints))
	for j := range skins {
		skins[j] = slices.Clone(r.joints[j].skin)
	}
	merge := func(from, into int) {
		for _, p := range skins[from] {
			skins[into] = append(skins[into], toLocal(&r.rest[into], r.rest[from].Point(p)))
		}
		skins[from] = nil
	}
	trunk := slices.Concat([]int{hips}, r.spine)
	carriers := slices.Concat(trunk, r.neck[:min(len(r.neck), 1)], []int{r.head})
	for _, l := range r.limbs() {
		carriers = append(carriers, l.upper, l.lower, l.end)
	}
	for j := len(skins) - 1; j > hips; j-- {
		if !slices.Contains(carriers, j) {
			merge(j, r.joints[j].parent)
		}
	}
	total := 0
	for _, j := range trunk {
		total += len(skins[j])
	}
	for len(trunk) > 1 {
		least := slices.Index(trunk, slices.MinFunc(trunk, func(a, b int) int { return len(skins[a]) - len(skins[b]) }))
		if float64(len(skins[trunk[least]])) >= thinnest*float64(total) {
			break
		}
		into := least - 1
		if least == 0 || (least+1 < len(trunk) && len(skins[trunk[least+1]]) < len(skins[trunk[into]])) {
			into = least + 1
		}
		merge(trunk[least], trunk[into])
		trunk = slices.Delete(trunk, least, least+1)
	}
	return skins
}
