package importer

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim/level"
)

// warnIfAmbiguous warns of an object that is not a marker but may have been meant as one.
func (s *scene) warnIfAmbiguous(o *object) {
	ambiguous := o.spawn.kind == nameMarker ||
		(o.spawn.kind == nameUnknown && !o.contents.hasStructure && s.isShapedAsMarker(o, nameMarker))
	if !ambiguous || s.options.Warn == nil {
		return
	}
	size := shapeOf(s.within(o.contents.span), o.contents.bounds)
	s.options.Warn(fmt.Sprintf("%.80q is named as a spawn but built as a part of the level (%.3g × %.3g × %.3g m), so it is not a spawn: "+
		"rename it, or use an empty or a marker of a player's size", o.name, size.width, size.depth, size.height))
}

// warnOfProps warns of markers that may be props. A level's markers are copies of one
// mesh, so one is trusted if it has the size of a sure marker or, without any, of another.
func (s *scene) warnOfProps(markers []marker) {
	if s.options.Warn == nil || len(markers) > level.MaxSpawns {
		return
	}
	anySure := slices.ContainsFunc(markers, func(m marker) bool { return !m.maybeProp })
	for i, m := range markers {
		confirms := func(other marker) bool { return (!anySure || !other.maybeProp) && other.size.equals(m.size) }
		if !m.maybeProp || slices.ContainsFunc(markers[:i], confirms) || slices.ContainsFunc(markers[i+1:], confirms) {
			continue
		}
		s.options.Warn(fmt.Sprintf("%.80q is taken for a spawn marker, and so is not solid, but may be a prop (%.3g × %.3g × %.3g m): "+
			"take \"spawn\" out of a prop's name, or make a marker an empty or a player's size",
			m.name, m.size.width, m.size.depth, m.size.height))
	}
}
