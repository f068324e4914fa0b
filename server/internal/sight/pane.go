package sight

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	// narrowestGap is the width in metres of the narrowest part of a pane that is looked at.
	narrowestGap = 0.02
	// finestSplit is the length in metres down to which a part is halved while a moving prop hides its middle.
	finestSplit = 0.4

	// A search of a pane gives up after finding so many new blockers, or halving so many parts.
	mostFinds    = 6
	mostHalvings = 32

	mostCorners = 10 // of a patch
	mostPatches = 32
)

// pane is an upright rectangle across a hull. A point of it is x metres along from its corner and y up.
type pane struct {
	corner, along geom.Vec3
	width, height float64
}

// paneAcross returns the pane between the columns of a hull that are furthest along a level direction and against it.
func (h *hull) paneAcross(dir geom.Vec3) pane {
	most, least := h.extremes(dir)
	a, b := &h[most], &h[least]
	corner := a[middle]
	corner.Z = max(a[low].Z, b[low].Z)
	across := b[middle].Sub(corner).Flat()
	return pane{corner: corner, along: across.Unit(), width: across.Len(), height: min(a[high].Z, b[high].Z) - corner.Z}
}

type panePoint struct{ x, y float64 }

// halfPlane is the points of a pane at which a linear function is not negative.
type halfPlane struct{ constant, x, y float64 }

func (h *halfPlane) at(p panePoint) float64 { return h.constant + float64(h.x*p.x) + float64(h.y*p.y) }

// shade is the part of a pane that a blocker hides from a point: what is behind its plane and within its edges.
type shade [5]halfPlane

// shadeOn finds the blocker's shade. It reports false if it hides none of the pane.
func (b *blocker) shadeOn(s *shade, apex *geom.Vec3, on *pane) bool {
	var from place
	b.locate(&from, apex)
	depth := math.Abs(from.height)
	away := -math.Copysign(1, from.height)
	d := on.corner.Sub(b.origin)
	behind := halfPlane{float64(away * d.Dot(b.normal)), float64(away * on.along.Dot(b.normal)), float64(away * b.normal.Z)}
	u := halfPlane{d.Dot(b.u), on.along.Dot(b.u), b.u.Z}
	v := halfPlane{d.Dot(b.v), on.along.Dot(b.v), b.v.Z}
	inside := [4]halfPlane{
		{u.constant + seam, u.x, u.y},
		{v.constant + seam, v.x, v.y},
		{1 + seam - u.constant - float64(b.cut*v.constant), -u.x - float64(b.cut*v.x), -u.y - float64(b.cut*v.y)},
		{1 + seam - v.constant - float64(b.cut*u.constant), -v.x - float64(b.cut*u.x), -v.y - float64(b.cut*u.y)},
	}
	for i := range inside {
		s[i] = halfPlane{
			constant: float64(inside[i].constant*depth) + float64(from.inside[i]*behind.constant),
			x:        float64(inside[i].x*depth) + float64(from.inside[i]*behind.x),
			y:        float64(inside[i].y*depth) + float64(from.inside[i]*behind.y),
		}
	}
	s[len(inside)] = behind
	for i := range s {
		if most := s[i].constant + max(float64(s[i].x*on.width), 0) + max(float64(s[i].y*on.height), 0); most <= 0 {
			return false
		}
	}
	return depth >= onPlane
}

// patch is a convex part of a pane.
type patch struct {
	corners [mostCorners]panePoint
	count   int
	shades  int // how many of the search's it is known to be outside
}

func (p *patch) add(corner panePoint) {
	if p.count < mostCorners {
		p.corners[p.count] = corner
		p.count++
	}
}

// cornersIn returns how many corners are in a half-plane.
func (p *patch) cornersIn(h *halfPlane) (count int) {
	for _, corner := range p.corners[:p.count] {
		if h.at(corner) > 0 {
			count++
		}
	}
	return count
}

// split leaves the part that is in a half-plane, and makes outside the rest.
func (p *patch) split(h *halfPlane, outside *patch) {
	corners := p.corners
	count := p.count
	p.count = 0
	outside.count = 0
	last := corners[count-1]
	before := h.at(last)
	for _, corner := range corners[:count] {
		value := h.at(corner)
		if (value > 0) != (before > 0) {
			share := before / (before - value)
			crossing := panePoint{geom.Lerp(last.x, corner.x, share), geom.Lerp(last.y, corner.y, share)}
			p.add(crossing)
			outside.add(crossing)
		}
		if value > 0 {
			p.add(corner)
		} else {
			outside.add(corner)
		}
		last = corner
		before = value
	}
}

// measure returns a point in the middle of the patch, the size of its bounds, and its area.
func (p *patch) measure() (middle, size panePoint, area float64) {
	last := p.corners[p.count-1]
	least := last
	most := last
	for _, corner := range p.corners[:p.count] {
		middle = panePoint{middle.x + corner.x, middle.y + corner.y}
		least = panePoint{min(least.x, corner.x), min(least.y, corner.y)}
		most = panePoint{max(most.x, corner.x), max(most.y, corner.y)}
		area += float64(last.x*corner.y) - float64(last.y*corner.x)
		last = corner
	}
	count := float64(p.count)
	return panePoint{middle.x / count, middle.y / count}, panePoint{most.x - least.x, most.y - least.y}, area / 2
}

// paneSearch looks for a part of a pane that can be seen from a point. It takes the shade of each blocker away
// and casts a ray at what is left, so it finds a hole wherever that is.
type paneSearch struct {
	shades  [mostBlockers]shade
	count   int
	patches [mostPatches]patch // that are left
	left    int
}

// sees reports whether any of a pane can be seen from an apex.
func (s *paneSearch) sees(p *probe, apex *geom.Vec3, on *pane) bool {
	if on.width < narrowestGap || on.height < narrowestGap {
		return false
	}
	s.count = 0
	s.left = 1
	s.patches[0] = patch{corners: [mostCorners]panePoint{{0, 0}, {on.width, 0}, {on.width, on.height}, {0, on.height}}, count: 4}
	tried := 0 // of the probe's blockers
	finds := 0
	halvings := 0
	for s.left > 0 {
		part := s.patches[s.left-1]
		s.left--
		covered := s.takeAway(&part)
		for ; !covered && tried < p.count; tried++ {
			p.work += shadowWork
			if p.blockers[tried].shadeOn(&s.shades[s.count], apex, on) {
				s.count++
				covered = s.takeAway(&part)
			}
		}
		if covered {
			p.work += shadowWork
			continue
		}
		middle, size, area := part.measure()
		if area < float64(narrowestGap*max(size.x, size.y, narrowestGap)) {
			continue
		}
		point := on.corner.AddScaled(on.along, middle.x).Up(middle.y)
		found, open := p.cast(apex, &point)
		switch {
		case open:
			return true
		case finds == mostFinds || halvings == mostHalvings || tried == mostBlockers:
			return false
		case found == nil:
			halvings++
			s.halve(&part, middle, size)
		default:
			finds++
			s.patches[s.left] = part
			s.left++
		}
	}
	return false
}

// takeAway finds the next shade that falls on a patch, and reports whether there is one. It then keeps the parts outside that.
func (s *paneSearch) takeAway(part *patch) bool {
shades:
	for ; part.shades < s.count; part.shades++ {
		shade := &s.shades[part.shades]
		var crosses [len(shade)]bool
		for i := range shade {
			inside := part.cornersIn(&shade[i])
			if inside == 0 {
				continue shades
			}
			crosses[i] = inside < part.count
		}
		for i := range shade {
			if crosses[i] && part.count > 0 {
				s.keepOutside(part, &shade[i], part.shades+1)
			}
		}
		return true
	}
	return false
}

// keepOutside cuts off what a patch has outside a half-plane, and keeps that if there is room.
func (s *paneSearch) keepOutside(part *patch, h *halfPlane, shades int) {
	outside := &s.patches[s.left]
	part.split(h, outside)
	outside.shades = shades
	if outside.count > 0 && s.left < mostPatches-1 {
		s.left++
	}
}

// halve keeps both halves of a patch, unless it is small.
func (s *paneSearch) halve(part *patch, middle, size panePoint) {
	if max(size.x, size.y) < finestSplit || s.left >= mostPatches-2 {
		return
	}
	cut := halfPlane{constant: -middle.x, x: 1}
	if size.y > size.x {
		cut = halfPlane{constant: -middle.y, y: 1}
	}
	s.keepOutside(part, &cut, part.shades)
	s.patches[s.left] = *part
	s.left++
}
