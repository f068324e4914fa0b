package nav

import "github.com/hindsight/hindsight/sim/geom"

// Obstacle is something solid that is not of the level, such as a crate or a shut door.
type Obstacle struct {
	Bounds geom.Box
	// Detour is about how many metres a path goes out of its way for each metre that it would
	// go through the obstacle. A low one suits what may open.
	Detour float64
}

// blocked returns the box that the agent's feet cannot be in.
func (b *prober) blocked(o *Obstacle) geom.Box {
	const margin = 0.1 // metres
	box := o.Bounds.Grow(b.Radius + margin)
	box.Min.Z = o.Bounds.Min.Z - b.Height
	box.Max.Z = o.Bounds.Max.Z - b.stepClearance()
	return box
}

// meets reports whether a straight walk runs into any of some obstacles.
func (b *prober) meets(from, to geom.Vec3, obstacles []Obstacle) bool {
	ray := geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}
	for i := range obstacles {
		if distance, hit := ray.Box(b.blocked(&obstacles[i])); hit && distance <= from.Dist(to) {
			return true
		}
	}
	return false
}

// chargeFor sets what the places inside some obstacles cost in this search.
func (s *search) chargeFor(obstacles []Obstacle) {
	const maxColumns = 1 << 14 // of one obstacle; a larger one is scenery

	clear(s.tolls)
	g := s.graph
	for i := range obstacles {
		box := g.blocked(&obstacles[i])
		low, high := g.cellAt(box.Min), g.cellAt(box.Max)
		if int64(high.x-low.x+1)*int64(high.y-low.y+1) > maxColumns {
			continue
		}
		for x := low.x; x <= high.x; x++ {
			for y := low.y; y <= high.y; y++ {
				s.charge(g.columns[cell{x, y}], box, float32(obstacles[i].Detour*g.cell))
			}
		}
	}
}

func (s *search) charge(column span, box geom.Box, toll float32) {
	for p := column.start; p < column.end; p++ {
		if box.Overlaps(geom.BoxAt(s.graph.places[p].pos)) {
			s.tolls[p] = max(s.tolls[p], toll)
		}
	}
}
