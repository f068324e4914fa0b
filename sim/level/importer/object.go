package importer

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// object is a glTF node, or an OBJ object or group.
type object struct {
	label
	aliases []*label // its mesh in glTF; each of a group's names in OBJ
	spawn   spawnName
	team    uint8 // of the spawns that it marks
	solid   bool
	hidden  bool // it would be solid if it were visible
	ignored bool // no pattern matches it: its name says to leave it out, or it is a light, camera or bone
	empty   bool // it has a place and no shape, and has not yet been taken for anything

	span     span        // its own triangles
	pieces   []piece     // of span, by material; only with markup
	points   []geom.Vec3 // what an OBJ marker may have in place of triangles
	pivot    *pivot      // nil in OBJ
	parent   *object     // set once the scene is read
	children []*object
	contents contents
}

// label is what a pattern can match: the name and custom properties of an object, mesh or material.
type label struct {
	name       string
	properties level.Properties
}

// piece is some of an object's triangles that have one material.
type piece struct {
	span
	material *label // nil for none
	inVolume bool
}

// addPiece notes the material of some triangles that follow those noted so far.
func (o *object) addPiece(r span, material *label) {
	last := len(o.pieces) - 1
	switch {
	case r.empty():
	case last >= 0 && o.pieces[last].material == material:
		o.pieces[last].end = r.end
	default:
		o.pieces = append(o.pieces, piece{span: r, material: material})
	}
}

// labels returns those of o itself, starting with the one whose properties count first.
func (o *object) labels() []*label { return append([]*label{&o.label}, o.aliases...) }

// shownName returns the name of o, or else of the nearest object above it that has one.
func (o *object) shownName() string {
	for o.name == "" && o.parent != nil {
		o = o.parent
	}
	return o.name
}

// walk calls visit for o and all below it, in the order of their triangles. It passes over
// what is below an object for which visit returns false.
func (o *object) walk(visit func(*object) bool) {
	if visit(o) {
		for _, child := range o.children {
			child.walk(visit)
		}
	}
}

// hasShape reports whether o has triangles, lines or points of its own.
func (o *object) hasShape() bool { return !o.span.empty() || len(o.points) > 0 }

// isFolder reports whether o only keeps other objects together: it is a node that has neither
// a mesh nor a place of its own.
func (o *object) isFolder() bool {
	return o.pivot != nil && !o.pivot.moved && !o.hasShape() && slices.ContainsFunc(o.children, func(c *object) bool { return c.name != "" })
}

// pivot is where a glTF node is and which way it faces.
type pivot struct {
	origin, forward geom.Vec3
	up              geom.Vec3
	axes            [3]geom.Vec3 // from the origin to three sides of a cube empty
	moved           bool         // the node has a translation
	quantized       bool         // its mesh is, so its transform may also be the one that undoes that
}

// contents describes an object together with all below it.
type contents struct {
	span         span
	bounds       bounds
	hasStructure bool // something below it is named and shaped as a part of the level
}

// span is a range of a scene's triangles.
type span struct{ first, end int }

func (a span) empty() bool { return a.first == a.end }

// join returns a together with b, which follows it.
func (a span) join(b span) span {
	switch {
	case a.empty():
		return b
	case b.empty():
		return a
	}
	return span{a.first, b.end}
}

func newObject(name string) *object {
	return &object{label: label{name: name}, spawn: parseSpawnName(name)}
}

// clearSolid makes o and all below it no part of the level, whatever surface matches them.
func (o *object) clearSolid() {
	o.solid = false
	o.hidden = false
	o.empty = false
	for _, child := range o.children {
		child.clearSolid()
	}
}

// onlyGroups reports whether a node has no mesh of its own or at its origin.
func (o *object) onlyGroups() bool {
	return o.span.empty() && !o.contents.bounds.near(o.pivot.origin)
}
