package sight

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

const (
	// mostBlockers is how many blockers a probe works with. It still uses each one that it finds after those, once.
	mostBlockers = 24
	mostProps    = 4

	// A sweep along a segment looks this many metres past the end of a shadow, so it finds any wider gap.
	sweepGap = 0.03
	// Where triangles or props cast no longer shadows it takes steps of this many metres, and at most so many.
	sweepStep  = 0.12
	sweepSteps = 24
)

// probe tests the lines between two places, and keeps what blocks one to try on the others.
type probe struct {
	*scenery
	until  sim.Tick // a prop must be in the way from now until then
	viewer *tracked
	target *tracked // or nil

	count    int
	ids      [mostBlockers]blockerID
	blockers [mostBlockers]blocker
	props    []movingProp
	propRoom [mostProps]movingProp
	faces    []geom.Triangle // scratch space
}

// begin starts on the lines from a viewer to a body, or with nil to something else.
func (p *probe) begin(viewer, target *tracked, until sim.Tick) {
	p.until = until
	p.viewer = viewer
	p.target = target
	p.count = 0
	p.props = p.propRoom[:0]
}

// add returns the blocker that an id names, and keeps it.
func (p *probe) add(id blockerID) *blocker {
	b := p.slotFor(id)
	p.load(b, id)
	return b
}

// slotFor returns where to keep one more blocker. The face of a prop has the id 0, and is not remembered.
func (p *probe) slotFor(id blockerID) *blocker {
	p.count = min(p.count+1, mostBlockers)
	p.ids[p.count-1] = id
	return &p.blockers[p.count-1]
}

// cast reports whether a line that none of the probe's blockers stops is clear. If not it returns the new blocker,
// or nil for a prop that moves.
func (p *probe) cast(from, to *geom.Vec3) (found *blocker, open bool) {
	if len(p.props) > 0 {
		ray, length := rayBetween(*from, *to)
		for i := range p.props {
			p.work += propWork
			if p.props[i].blocks(ray, length) {
				return p.addFace(&p.props[i], from, to), false
			}
		}
	}
	if id := p.blockerBetween(from, to); id != 0 {
		return p.add(id), false
	}
	prop := p.findProp(rayBetween(*from, *to))
	if prop == nil {
		return nil, true
	}
	return p.addFace(prop, from, to), false
}

// isClear is cast for a line that is likely to be clear. It seeks no blocker.
func (p *probe) isClear(from, to *geom.Vec3) bool {
	p.work += rayWork
	ray, length := rayBetween(*from, *to)
	_, met := p.opaque.FirstFace(ray, length)
	return !met && p.findProp(ray, length) == nil
}

// addFace keeps the face of a prop that is between two points, and returns it. It returns nil for a prop that moves.
func (p *probe) addFace(prop *movingProp, from, to *geom.Vec3) *blocker {
	if prop.travel != (geom.Vec3{}) {
		return nil
	}
	ray, length := rayBetween(*from, *to)
	distance, _ := prop.Cast(ray, length)
	p.work += stepWork
	p.faces = prop.AppendTriangles(p.faces[:0], geom.BoxAt(ray.At(distance)).Grow(geom.Slop))
	var a, b slopes
	for _, triangle := range p.faces {
		face := triangleBlocker(triangle)
		face.project(&a, from)
		face.project(&b, to)
		if a.blocks(&b) {
			kept := p.slotFor(0)
			*kept = face
			return kept
		}
	}
	return nil
}

// findProp returns a prop that is in the way of a ray, or nil, and keeps it.
func (p *probe) findProp(ray geom.Ray, length float64) *movingProp {
	near := p.propsAlong(ray, length)
	for i := range near {
		prop := movingProp{Prop: near[i]}
		if !prop.blocks(ray, length) || p.viewer.inside(&near[i]) || p.target != nil && p.target.inside(&near[i]) {
			continue
		}
		until := p.until
		if prop.ID == p.viewer.Riding { // which its client draws under its feet, ahead of the view
			until += p.viewer.lag.Tick() + 1
		}
		prop.travel = p.travelOf(prop.ID, until)
		if prop.blocks(ray, length) {
			p.props = append(p.props[:min(len(p.props), mostProps-1)], prop)
			return &p.props[len(p.props)-1]
		}
	}
	return nil
}

// sweep returns the share of a segment at which the first point of it is that can be seen from an apex.
// It goes from shadow to shadow, so it finds a gap between two that points at fixed distances would miss.
func (p *probe) sweep(apex *geom.Vec3, along geom.Segment) (share float64, open bool) {
	var shadows [mostBlockers]span
	known := p.count
	for i := range known {
		p.work += shadowWork
		shadows[i] = p.blockers[i].shadow(apex, &along)
		if shadows[i] == (span{to: 1}) {
			return 0, false
		}
	}
	length := max(along.A.Dist(along.B), sweepGap)
	gap := sweepGap / length
	step := max(sweepStep/length, 1.0/sweepSteps)
	for {
		end := -1.0
		for _, shadow := range shadows[:known] {
			if shadow.from <= share && share <= shadow.to && shadow.to > end {
				end = shadow.to
			}
		}
		next := end + gap
		if end < 0 {
			point := along.A.Lerp(along.B, share)
			found, open := p.cast(apex, &point)
			if open {
				return share, true
			}
			end = share
			if found != nil {
				end = max(end, found.shadow(apex, &along).to)
			}
			next = max(end+gap, share+step)
		}
		if end >= 1 {
			return 0, false
		}
		share = min(next, 1)
	}
}
