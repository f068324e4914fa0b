package sight

import (
	"math/bits"

	"github.com/hindsight/hindsight/sim/geom"
)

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

// first returns the lowest point of a set that has any.
func (s pointSet) first() int { return bits.TrailingZeros16(uint16(s)) }

func (s pointSet) len() int { return bits.OnesCount16(uint16(s)) }

// wanted has the points that are tested from the eyes at each height of a spoke. From the centre, all are.
var wanted = [heights]pointSet{
	middle: corners | 1<<head | 1<<leftSide | 1<<rightSide,
	high:   corners | 1<<nearTop | 1<<farTop,
	low:    corners | 1<<nearBottom,
}

// fan is the lines from one eye to some points of a target.
type fan struct {
	column, height uint8
	points         pointSet
}

// shaft is the lines from a viewer's eyes to the points of a target.
type shaft struct {
	eyes   *viewpoints
	target *outline
	few    bool // it has about a quarter of the lines

	// The rest is worked out only once it is needed.
	aimed    bool
	points   [targetPoints]geom.Vec3
	leftward geom.Vec3 // the level direction to the left of the lines
	pending  []fan     // the lines that no blocker is yet known to stop; the last is cast first
	room     [(spokes + 1) * heights]fan
}

func (s *shaft) begin(eyes *viewpoints, target *outline, few bool) {
	s.eyes = eyes
	s.target = target
	s.few = few
	s.aimed = false
}

// isStopped reports whether every line is known to be stopped.
func (s *shaft) isStopped() bool { return s.aimed && len(s.pending) == 0 }

// aim finds the lines, unless it has already.
func (s *shaft) aim() {
	if s.aimed {
		return
	}
	s.aimed = true
	target := s.target
	ahead := target.hull[centre][middle].Sub(s.eyes.hull[centre][middle]).Flat()
	if ahead == (geom.Vec3{}) {
		ahead.X = 1
	}
	s.leftward = geom.Vec3{X: -ahead.Y, Y: ahead.X}
	left, right := target.extremes(s.leftward)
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

	s.pending = s.room[:0]
	if s.few {
		s.addFew()
	} else {
		s.addAll()
	}
}

// addColumn adds the lines from the eyes of a column.
func (s *shaft) addColumn(column int, points [heights]pointSet) {
	for height := heights - 1; height >= 0; height-- {
		if points[height] != 0 {
			s.pending = append(s.pending, fan{uint8(column), uint8(height), points[height]})
		}
	}
}

// addAll adds the lines from every eye.
func (s *shaft) addAll() {
	for i := range spokes {
		s.addColumn(i, wanted)
	}
	s.addColumn(centre, [heights]pointSet{middle: allPoints, high: wanted[high], low: wanted[low]})
}

// addFew adds only the lines from the centre, from where the viewer is heading, and from its furthest eyes to either side.
func (s *shaft) addFew() {
	with := func(point pointSet) [heights]pointSet {
		return [heights]pointSet{middle: corners | 1<<head | point, high: 1<<head | 1<<nearBottom, low: 1 << nearTop}
	}
	left, right := s.eyes.extremes(s.leftward)
	s.addColumn(0, with(1<<chest))
	s.addColumn(left, with(1<<leftSide))
	s.addColumn(right, with(1<<rightSide))
	s.addColumn(centre, [heights]pointSet{middle: allPoints, high: 1 << nearTop})
}

// ends returns those of the first line of a fan.
func (s *shaft) ends(line fan) (eye, point *geom.Vec3) {
	return &s.eyes.hull[line.column][line.height], &s.points[line.points.first()]
}

// next takes a pending line out, and returns it.
func (s *shaft) next() (line fan) {
	last := &s.pending[len(s.pending)-1]
	line = *last
	last.points &= last.points - 1
	if last.points == 0 {
		s.pending = s.pending[:len(s.pending)-1]
	}
	return line
}

// try takes the lines that a blocker stops out of those pending, and returns how many those were.
// If it hides the whole target from the whole hull, it reports that instead.
func (s *shaft) try(b *blocker) (stopped int, whole bool) {
	var allEyes, allPoints slopes
	b.projectBox(&allEyes, &s.eyes.bounds)
	b.projectBox(&allPoints, &s.target.bounds)
	switch {
	case allEyes.blocks(&allPoints):
		return 0, true
	case allEyes.side*allPoints.side > 0:
		return 0, false
	}
	s.aim()
	return s.stop(b, &allEyes, &allPoints), false
}

// stop takes the lines that a blocker stops out of those pending, and returns how many those were.
// allEyes and allPoints stand for the boxes round the two ends, and spare most of the lines a test of their own.
func (s *shaft) stop(b *blocker, allEyes, allPoints *slopes) (stopped int) {
	var needed pointSet
	for i := range s.pending {
		needed |= s.pending[i].points
	}
	var points [targetPoints]slopes
	var passing pointSet // from some eye
	for rest := needed; rest != 0; rest &= rest - 1 {
		k := rest.first()
		b.project(&points[k], &s.points[k])
		passing |= pointSet(allEyes.passes(&points[k])) << k
	}

	kept := 0
	var eye slopes
	for _, lines := range s.pending {
		doubtful := lines.points & passing
		var open pointSet
		if doubtful != 0 {
			b.project(&eye, &s.eyes.hull[lines.column][lines.height])
			if eye.blocks(allPoints) {
				doubtful = 0
			}
		}
		for ; doubtful != 0; doubtful &= doubtful - 1 {
			k := doubtful.first()
			open |= pointSet(eye.passes(&points[k])) << k
		}
		stopped += (lines.points &^ open).len()
		lines.points = open
		s.pending[kept] = lines
		kept += int(min(open, 1))
	}
	s.pending = s.pending[:kept]
	return stopped
}
