package sight

// sees reports whether any line from one of a viewer's hulls to the outline of a body is clear before its next look.
// lastClear is the line that was in the last test, and is tried first.
func (c *Culler) sees(viewer *tracked, eyes *viewpoints, body *tracked, memory *pair, lastClear *fan) bool {
	target := &body.outline
	p := &c.probe
	s := &c.shaft
	p.begin(viewer, body, viewer.due)
	s.begin(eyes, target, c.crowded)
	if lastClear.points != 0 {
		s.aim()
		if p.isClear(s.ends(*lastClear)) {
			return true
		}
		*lastClear = fan{}
	}

	var stopped [mostBlockers]int // lines, by each of the probe's blockers
	hidesAll := func(b *blocker) (whole bool) {
		c.work += blockerWork
		stopped[p.count-1], whole = s.try(b)
		if whole {
			memory.putFirst(p.ids[p.count-1])
		}
		return whole
	}
	for _, id := range &memory.blockers {
		if id == 0 || s.isStopped() {
			break
		}
		if hidesAll(p.add(id)) {
			return false
		}
	}
	remembered := p.count

	s.aim()
	seen := false
	for !s.isStopped() && !seen {
		line := s.next()
		found, open := p.cast(s.ends(line))
		switch {
		case open:
			seen = true
			*lastClear = line
		case found == nil:
		case hidesAll(found):
			return false
		default:
			stopped[p.count-1]++
		}
	}
	seen = seen || !c.hurried && c.seesThroughGap(eyes, target)
	memory.keep(p, stopped[:p.count], remembered)
	return seen
}

// seesThroughGap looks for a doorway, a window or a slit that lies between the lines of the shaft. One near the viewer shows
// some of its eyes to the target's head or chest. One near the target shows some of that to where the viewer is likely to be.
func (c *Culler) seesThroughGap(eyes *viewpoints, target *outline) bool {
	p := &c.probe
	s := &c.shaft
	ofTarget := target.paneAcross(s.leftward)
	ofEyes := eyes.paneAcross(s.leftward)
	if c.search.sees(p, &eyes.likelyLast, &ofTarget) || c.search.sees(p, &s.points[head], &ofEyes) {
		return true
	}
	return !c.crowded && (c.search.sees(p, &eyes.likelyFirst, &ofTarget) || c.search.sees(p, &s.points[chest], &ofEyes))
}
