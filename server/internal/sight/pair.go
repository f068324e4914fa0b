package sight

import (
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// pair is what two bodies remember of each other.
type pair struct {
	// blockers were between them lately, the most useful first, and are followed by zeros. Both directions use them.
	blockers [12]blockerID
	// shownUntil is the end of the hold on what each has seen of the other, the lower id's first.
	shownUntil [2]sim.Tick
}

// The points of a target, as its viewer sees it.
const (
	head = iota
	chest
	leftTop
	rightTop
	leftBottom
	rightBottom
	nearTop
	farTop
	nearBottom
	leftSide
	rightSide
	targetPoints
)

// pointSet has a bit for each point of a target.
type pointSet uint16

const (
	allPoints pointSet = 1<<targetPoints - 1
	corners   pointSet = 1<<leftTop | 1<<rightTop | 1<<leftBottom | 1<<rightBottom
)

// wanted has the points that are tested from the eyes at each height of a spoke. From the centre, all are.
var wanted = [heights]pointSet{
	middle: corners | 1<<head | 1<<leftSide | 1<<rightSide,
	high:   corners | 1<<nearTop | 1<<farTop,
	low:    corners | 1<<nearBottom,
}

// shaft is the lines from a viewer's eyes to the points of a target.
type shaft struct {
	eyes    *hull
	points  [targetPoints]geom.Vec3
	pending [spokes + 1][heights]pointSet // that no blocker is yet known to stop
	left    int                           // how many eyes have any
}

// aim makes s the lines from some eyes to an outline, and returns the level direction to the left of them.
func (s *shaft) aim(eyes *hull, target *outline) (leftward geom.Vec3) {
	ahead := target.hull[centre][middle].Sub(eyes[centre][middle]).Flat()
	if ahead == (geom.Vec3{}) {
		ahead.X = 1
	}
	leftward = geom.Vec3{X: -ahead.Y, Y: ahead.X}
	left, right := target.extremes(leftward)
	far, near := target.extremes(ahead)
	h := &target.hull
	s.points[head] = target.head
	s.points[chest] = h[centre][middle]
	s.points[leftTop] = h[left][high]
	s.points[rightTop] = h[right][high]
	s.points[leftBottom] = h[left][low]
	s.points[rightBottom] = h[right][low]
	s.points[nearTop] = h[near][high]
	s.points[farTop] = h[far][high]
	s.points[nearBottom] = h[near][low]
	s.points[leftSide] = h[left][middle]
	s.points[rightSide] = h[right][middle]

	s.eyes = eyes
	for i := range spokes {
		s.pending[i] = wanted
	}
	s.pending[centre] = [heights]pointSet{middle: allPoints, high: wanted[high], low: wanted[low]}
	s.left = len(s.pending) * heights
	return leftward
}

// thin leaves only the lines from the centre, from where the viewer is heading, and from its furthest eyes to either side.
func (s *shaft) thin(leftward geom.Vec3) {
	left, right := s.eyes.extremes(leftward)
	s.pending = [spokes + 1][heights]pointSet{}
	s.pending[centre] = [heights]pointSet{middle: allPoints, high: 1 << nearTop}
	for _, i := range [...]int{0, left, right} {
		s.pending[i] = [heights]pointSet{middle: corners | 1<<head, high: 1<<head | 1<<nearBottom, low: 1 << nearTop}
	}
	s.pending[0][middle] |= 1 << chest
	s.pending[left][middle] |= 1 << leftSide
	s.pending[right][middle] |= 1 << rightSide
	s.left = 0
	for i := range s.pending {
		for _, points := range s.pending[i] {
			if points != 0 {
				s.left++
			}
		}
	}
}

// stop takes the lines that a blocker stops out of those pending. It returns how many those were,
// and whether it hides the whole target from the whole hull.
func (s *shaft) stop(b *blocker) (stopped int, whole bool) {
	var points [targetPoints]slopes
	b.project(&points[0], &s.points[0])
	all := points[0]
	for i := 1; i < targetPoints; i++ {
		b.project(&points[i], &s.points[i])
		all.include(&points[i])
	}
	whole = true
	var eye slopes
	for i := range s.pending {
		for height := range heights {
			pending := s.pending[i][height]
			if pending == 0 {
				whole = false
				continue
			}
			b.project(&eye, &s.eyes[i][height])
			var open pointSet
			if !eye.blocks(&all) {
				whole = false
				for rest := pending; rest != 0; rest &= rest - 1 {
					if k := bits.TrailingZeros16(uint16(rest)); !eye.blocks(&points[k]) {
						open |= 1 << k
					}
				}
			}
			stopped += bits.OnesCount16(uint16(pending &^ open))
			s.setPending(i, height, open)
		}
	}
	return stopped, whole
}

// setPending sets the lines that are pending from an eye that has some.
func (s *shaft) setPending(column, height int, points pointSet) {
	s.pending[column][height] = points
	if points == 0 {
		s.left--
	}
}

// sees reports whether any line from one of a viewer's hulls to the outline of a body is clear before its next look.
func (c *Culler) sees(viewer *tracked, eyes *hull, body *tracked, memory *pair) bool {
	target := &body.outline
	p := &c.probe
	s := &c.shaft
	p.begin(viewer, body, viewer.due)
	leftward := s.aim(eyes, target)
	tried := memory.blockers[:]
	if c.crowded {
		s.thin(leftward)
		tried = tried[:len(tried)/2]
	}

	var stopped [mostBlockers]int // lines, by each of the probe's blockers
	try := func(b *blocker) (whole bool) {
		c.work += blockerWork
		stopped[p.count-1], whole = s.stop(b)
		return whole
	}
	for i, id := range tried {
		if id == 0 || s.left == 0 {
			break
		}
		if try(p.add(id)) {
			memory.blockers[0], memory.blockers[i] = id, memory.blockers[0]
			return false
		}
	}
	remembered := p.count

	seen := false
	for column := centre; column >= 0 && s.left > 0 && !seen; column-- {
		for height := 0; height < heights && !seen; height++ {
			for s.pending[column][height] != 0 && !seen {
				pending := s.pending[column][height]
				var found *blocker
				found, seen = p.cast(&eyes[column][height], &s.points[bits.TrailingZeros16(uint16(pending))])
				s.setPending(column, height, pending&(pending-1))
				if found != nil {
					try(found)
					stopped[p.count-1]++
				}
			}
		}
	}
	seen = seen || !c.crowded && c.seesThroughGap(eyes, target, leftward)
	memory.keep(p, stopped[:p.count], remembered)
	return seen
}

// seesThroughGap looks for a doorway, a window or a slit that lies between the lines of the shaft.
func (c *Culler) seesThroughGap(eyes *hull, target *outline, leftward geom.Vec3) bool {
	points := &c.shaft.points
	eye := &eyes[centre][middle]
	open := func(apex *geom.Vec3, from, to geom.Vec3) bool {
		_, open := c.probe.sweep(apex, geom.Segment{A: from, B: to})
		return open
	}
	ahead := &eyes[0][middle] // where it is heading
	for _, from := range [...]*geom.Vec3{eye, ahead} {
		if open(from, points[leftSide], points[rightSide]) || open(from, target.hull[centre][low], target.hull[centre][high]) {
			return true
		}
	}
	if open(ahead, points[leftBottom], points[rightBottom]) || open(&points[head], eyes[centre][low], eyes[centre][high]) {
		return true
	}
	// Any line to the target from within the ring of eyes crosses the side of the ring that faces it.
	left, right := eyes.extremes(leftward)
	for i := right; i != left; i = (i + 1) % spokes {
		if open(&points[head], eyes[i][middle], eyes[(i+1)%spokes][middle]) {
			return true
		}
	}
	return false
}

// keep remembers the blockers of a probe, those that stopped most lines first. The first few were remembered before.
func (m *pair) keep(p *probe, stopped []int, remembered int) {
	type ranked struct {
		id    blockerID
		lines int
	}
	var room [mostBlockers + len(m.blockers)]ranked
	all := room[:0]
	add := func(id blockerID, lines int) {
		at := len(all)
		for at > 0 && all[at-1].lines < lines {
			at--
		}
		all = slices.Insert(all, at, ranked{id, lines})
	}
	for i, lines := range stopped {
		if i >= remembered {
			lines = max(lines, 1) // one that a sweep found
		}
		add(p.ids[i], lines)
	}
	for _, untried := range m.blockers[remembered:] {
		if untried != 0 {
			add(untried, 0)
		}
	}
	for i := range min(len(all), len(m.blockers)) {
		m.blockers[i] = all[i].id
	}
}
