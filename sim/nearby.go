package sim

import (
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// obstacle is a triangle of a prop or of another body.
type obstacle struct {
	geom.Triangle
	bounds geom.Box
	surfaceOwner
}

// surfaceOwner is what a triangle belongs to. The zero value is the level.
type surfaceOwner struct {
	radius float64 // another body is a triangle with no area, and this thick
	ride   PropID
}

// nearby is the triangles around a place: the level's, and then the obstacles.
type nearby struct {
	triangles []geom.Triangle
	owners    []surfaceOwner // one for each of the obstacles
}

func (n *nearby) ofLevel() []geom.Triangle { return n.triangles[:len(n.triangles)-len(n.owners)] }

func (n *nearby) owner(triangle int) surfaceOwner {
	if i := triangle - (len(n.triangles) - len(n.owners)); i >= 0 {
		return n.owners[i]
	}
	return surfaceOwner{}
}

// near returns the triangles whose bounds overlap box. They are good until the next call.
func (c *collider) near(box *geom.Box) *nearby {
	n := &c.env.nearby
	n.triangles = c.env.vicinity().Near(c.env.Level, n.triangles[:0], *box, c.ahead)
	n.owners = n.owners[:0]
	for i := range c.env.obstacles {
		if o := &c.env.obstacles[i]; o.bounds.Overlaps(*box) {
			n.triangles = append(n.triangles, o.Triangle)
			n.owners = append(n.owners, o.surfaceOwner)
		}
	}
	return n
}

// vicinity returns what is kept of the level around the body that is being stepped.
func (e *Env) vicinity() *level.Vicinity {
	v := &e.vicinities[e.Self%MaxBodies]
	if *v == nil {
		*v = new(level.Vicinity)
	}
	return *v
}
