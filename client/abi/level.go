package abi

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// triangles is nine numbers for each triangle.
var triangles = &codec[[]geom.Triangle]{Type: &Type{Form: Triangles}, write: func(w *writer, all []geom.Triangle) {
	w.BeginList(9 * len(all))
	for _, t := range all {
		for _, number := range [...]float64{t.A.X, t.A.Y, t.A.Z, t.B.X, t.B.Y, t.B.Z, t.C.X, t.C.Y, t.C.Z} {
			w.Number(number)
		}
	}
	w.EndList()
}}

var blocks = record("Blocks", "What something stops. Glass stops all but sight, a clip only bodies, and decoration nothing.",
	field("bodies", flag, func(b level.Blocks) bool { return b&level.Bodies != 0 }, "It is solid."),
	field("shots", flag, func(b level.Blocks) bool { return b&level.Shots != 0 }, "It stops bullets and blasts."),
	field("sight", flag, func(b level.Blocks) bool { return b&level.Sight != 0 }, "It cannot be seen through."),
)

var property = internal(record("Property", "One custom property of an object in the level.",
	field("name", text, func(p *level.Property) string { return p.Name }, "As its author typed it."),
	field("value", text, func(p *level.Property) string { return p.Value }, "As text. A list's items are joined by commas."),
))

var properties = converted(listOfRecords(property), "Properties", "toProperties")

const propertiesDoc = "Its custom properties."

var surface = record("Surface", "The triangles that are made of one thing.",
	field("name", text, func(g *level.Group) string { return g.Name }, "Empty for the plain surface, which blocks everything."),
	field("blocks", blocks, func(g *level.Group) level.Blocks { return g.Blocks }, "What it stops."),
	field("penetration", number, func(g *level.Group) float64 { return g.Penetration },
		"Metres of it that take all of a bullet's damage; 0 if none goes through."),
	field("triangles", triangles, func(g *level.Group) []geom.Triangle { return g.Triangles },
		"Counter-clockwise from the side that they face."),
)

var surfaces = via(listOfRecords(surface), groupBySurface)

// groupBySurface leaves out the surfaces that have no triangles.
func groupBySurface(l *level.Level) []level.Group {
	groups := make([]level.Group, max(len(l.Surfaces()), 1))
	for i, s := range l.Surfaces() {
		groups[i].Surface = s
	}
	for t, i := range l.AllTriangles() {
		groups[i].Triangles = append(groups[i].Triangles, t)
	}
	return slices.DeleteFunc(groups, func(g level.Group) bool { return len(g.Triangles) == 0 })
}

var marker = record("Marker", "A named place, such as where a flag goes.",
	field("name", text, func(m *level.Marker) string { return m.Name }, "As in the level."),
	field("position", vec3, func(m *level.Marker) geom.Vec3 { return m.Pos }, "Where it is."),
	field("yaw", radians, func(m *level.Marker) geom.Angle { return m.Yaw }, "Where it points."),
	field("properties", properties, func(m *level.Marker) []level.Property { return m.Properties }, propertiesDoc),
)

var volume = record("Volume", "A convex region that acts on the bodies that touch it, or only tells the rules of them.",
	field("name", text, func(v *level.Volume) string { return v.Name }, "As in the level."),
	field("launch", optional(vec3, geom.Vec3{}), func(v *level.Volume) geom.Vec3 { return v.Launch }, "The velocity that a pad gives."),
	field("climb", number, func(v *level.Volume) float64 { return v.Climb }, "Metres a second on a ladder; otherwise 0."),
	field("swim", number, func(v *level.Volume) float64 { return v.Swim }, "Metres a second in water; otherwise 0."),
	field("damage", integer, func(v *level.Volume) int { return v.Damage }, "Each second."),
	field("bounds", box, func(v *level.Volume) geom.Box { return v.Bounds() }, "The least box around it."),
	field("triangles", triangles, func(v *level.Volume) []geom.Triangle { return v.Triangles() }, "Its faces, their fronts outward."),
	field("properties", properties, func(v *level.Volume) []level.Property { return v.Properties }, propertiesDoc),
)

var part = record("Part", "An object that was taken out of the level to be an entity's shape: a door, a lift, a crate.",
	field("name", text, func(p *level.Part) string { return p.Name }, "As in the level."),
	field("origin", vec3, func(p *level.Part) geom.Vec3 { return p.Origin }, "Where it stood in the level."),
	field("surfaces", surfaces, func(p *level.Part) *level.Level { return p.Mesh }, "Around its origin."),
	field("properties", properties, func(p *level.Part) []level.Property { return p.Properties }, propertiesDoc),
)

var levelType = record("Level", "All of the room's level, for drawing it.",
	field("surfaces", surfaces, func(l *level.Level) *level.Level { return l }, "Every triangle but those of the parts."),
	field("bounds", box, (*level.Level).Bounds, "The least box around the triangles that block anything."),
	field("markers", listOfRecords(marker), (*level.Level).Markers, "Its named places."),
	field("volumes", listOfRecords(volume), (*level.Level).Volumes, "Its pads, ladders, water, hazards and zones."),
	field("parts", listOfRecords(part), (*level.Level).Parts, "The shapes of entities. Draw each where its entity is."),
)
