package sight

import "github.com/hindsight/hindsight/sim"

// pair is what two bodies remember of each other.
type pair struct {
	// blockers were between them lately, the most useful first, and are followed by zeros. Both directions use them.
	blockers [12]blockerID
	sides    [2]sighting // what each has seen of the other, the lower id's first
}

// sighting is what one body has lately seen of another.
type sighting struct {
	until sim.Tick // the end of the hold
	// The lines of the shaft that were clear in the last test. They have no points if none was.
	fromEyes, fromCameras fan
}

// wasDirect reports whether the last sight needed no step, jump or crouch of the viewer, as far as is known.
func (s *sighting) wasDirect() bool {
	return s.fromEyes.points == 0 || s.fromEyes.column == centre && s.fromEyes.height == middle
}

// putFirst remembers a blocker that hides everything.
func (m *pair) putFirst(id blockerID) {
	moved := id
	for i := 0; id != 0 && i < len(m.blockers); i++ {
		m.blockers[i], moved = moved, m.blockers[i]
		if moved == id || moved == 0 {
			return
		}
	}
}

// keep remembers the blockers of a probe, those that stopped most lines first. The first few were remembered before.
func (m *pair) keep(p *probe, stopped []int, remembered int) {
	var ids [mostBlockers + len(m.blockers)]blockerID
	var lines [len(ids)]int
	count := 0
	add := func(id blockerID, stops int) {
		if id == 0 {
			return
		}
		at := count
		for ; at > 0 && lines[at-1] < stops; at-- {
			ids[at] = ids[at-1]
			lines[at] = lines[at-1]
		}
		ids[at] = id
		lines[at] = stops
		count++
	}
	for i, stops := range stopped {
		if i >= remembered {
			stops = max(stops, 1) // one that was found in a gap
		}
		add(p.ids[i], stops)
	}
	for _, untried := range m.blockers[remembered:] {
		add(untried, 0)
	}
	copy(m.blockers[:], ids[:])
}
