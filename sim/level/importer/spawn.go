package importer

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// marker is a spawn. A zero forward faces yaw 0.
type marker struct {
	feet, forward geom.Vec3
	// uncertainty is how far above feet the marker's origin may have been before
	// quantization lost it.
	uncertainty float64

	name string
	team uint8
	size shape // of its mesh; zero if it has none
	// maybeProp is set if neither its name nor its shape says that it is no prop.
	maybeProp bool
}

// findMarkers returns the spawns of s, and makes their geometry not solid.
func (s *scene) findMarkers() []marker {
	var markers []marker
	for _, o := range s.objects {
		s.measure(o, false)
		markers = s.appendMarkers(markers, o, false)
	}
	s.warnOfProps(markers)
	return markers
}

// measure fills in the contents of o and of all below it, where they may matter.
func (s *scene) measure(o *object, inSpawn bool) {
	inSpawn = inSpawn || o.spawn.isCandidate()
	o.contents = contents{}
	if inSpawn {
		o.contents.span = o.span
		o.contents.bounds.addTriangles(s.within(o.span))
		o.contents.bounds.add(o.points...)
	}
	for _, child := range o.children {
		s.measure(child, inSpawn)
		if inSpawn {
			o.contents.span = o.contents.span.join(child.contents.span)
			o.contents.bounds.merge(child.contents.bounds)
			o.contents.hasStructure = o.contents.hasStructure || child.contents.hasStructure || s.isStructure(child)
		}
	}
}

// isStructure reports whether o is named and shaped as a part of the level.
func (s *scene) isStructure(o *object) bool {
	kind := describe(splitWords(o.name)).kind
	return (kind == nameSolid || kind == namePlace) && !s.isShapedAsMarker(o, kind)
}

func (s *scene) isShapedAsMarker(o *object, kind nameKind) bool {
	triangles := s.within(o.contents.span)
	return len(triangles) == 0 || shapeOf(triangles, o.contents.bounds).suits(kind)
}

// appendMarkers appends the spawns at and below o. Within a folder, such as a
// node named Spawns, an object needs no spawn's name of its own.
func (s *scene) appendMarkers(markers []marker, o *object, inFolder bool) []marker {
	name := o.spawn
	if inFolder && !name.isCandidate() {
		name = parseNameInFolder(o.name)
	}
	if !name.isCandidate() {
		return s.appendChildMarkers(markers, o, false)
	}
	several := name.plural || (inFolder && name.kind >= nameUnknown)
	if several {
		if joined := s.joinedMarkers(o, name.kind); len(joined) > 0 {
			o.clearSolid()
			return append(markers, joined...)
		}
	}

	before := len(markers)
	if o.contents.hasStructure || !s.isShapedAsMarker(o, name.kind) {
		markers = s.appendChildMarkers(markers, o, several)
		if len(markers) == before {
			s.warnIfAmbiguous(o)
		}
		return markers
	}
	o.clearSolid()
	if o.pivot != nil {
		// A node that holds other spawns is only their folder.
		markers = s.appendChildMarkers(markers, o, name.plural || (inFolder && o.onlyGroups()))
	}
	if len(markers) == before && (o.pivot != nil || o.contents.bounds.filled) {
		m := s.marker(o)
		m.name = o.name
		m.team = o.team
		if mesh := s.within(o.contents.span); len(mesh) > 0 {
			m.size = shapeOf(mesh, o.contents.bounds)
			m.maybeProp = o.spawn.kind == nameUnknown && !m.size.isTypicalMarker()
		}
		markers = append(markers, m)
	}
	return markers
}

func (s *scene) appendChildMarkers(markers []marker, o *object, inFolder bool) []marker {
	for _, child := range o.children {
		markers = s.appendMarkers(markers, child, inFolder)
	}
	return markers
}

// joinedMarkers returns a spawn for each piece of o, if o is several markers in one mesh.
func (s *scene) joinedMarkers(o *object, kind nameKind) []marker {
	if o.contents.hasStructure || (o.pivot != nil && len(o.children) > 0) {
		return nil
	}
	triangles := slices.Clip(s.within(o.contents.span))
	if len(triangles) == 0 {
		for _, p := range o.points {
			triangles = append(triangles, geom.Triangle{A: p, B: p, C: p})
		}
	}
	pieces := separatePieces(triangles)
	if len(pieces) < 2 {
		return nil
	}
	markers := make([]marker, len(pieces))
	for i, piece := range pieces {
		if !shapeOf(nil, piece).suits(kind) {
			return nil
		}
		markers[i] = marker{feet: piece.foot(), team: o.team}
	}
	return markers
}

// marker returns the spawn that o marks. A glTF node gives its origin, unless
// only its mesh still says where it was put.
func (s *scene) marker(o *object) marker {
	if o.pivot == nil {
		return marker{feet: o.contents.bounds.foot()}
	}
	var mesh bounds
	mesh.addTriangles(s.within(o.span))
	for _, child := range o.children {
		if child.name == "" { // an optimizer has moved the mesh here
			mesh.merge(child.contents.bounds)
		}
	}
	m := marker{feet: o.pivot.origin, forward: o.pivot.forward}
	switch {
	case !mesh.filled:
	case o.pivot.quantized:
		m.feet = mesh.foot()
		m.uncertainty = (mesh.Max.Z - mesh.Min.Z) / 2
	case !o.pivot.moved && !mesh.near(o.pivot.origin): // its transform was applied
		m.feet = mesh.foot()
	}
	return m
}

// raiseToFloor puts the spawn of a quantized marker on the floor that passes
// through the marker's lower half, if one does. It reports whether any moved.
func raiseToFloor(l *level.Level, markers []marker, spawns []level.Spawn) (moved bool) {
	for i, m := range markers {
		if m.uncertainty == 0 {
			continue
		}
		down := geom.Ray{Origin: m.feet.Up(m.uncertainty + tolerance), Dir: geom.Vec3{Z: -1}}
		hit, found := l.Cast(down, m.uncertainty)
		if found && hit.Normal.Z > 0 {
			spawns[i].Pos = down.At(hit.Distance)
			moved = true
		}
	}
	return moved
}
