package importer

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

var errTooManyTriangles = fmt.Errorf("more than the limit of %d triangles: export a simpler collision mesh", level.MaxTriangles)

// scene is what a file holds, in world coordinates.
type scene struct {
	options   Options
	objects   []*object
	triangles []geom.Triangle // each object's own, and then its children's
}

func (s *scene) within(r span) []geom.Triangle { return s.triangles[r.first:r.end] }

// level makes a level of s, and uses s up.
func (s *scene) level() (*level.Level, error) {
	markers := s.findMarkers()
	triangles := s.appendSolid(s.triangles[:0], s.objects)
	if len(triangles) == 0 {
		return nil, errors.New("no triangles: points, lines, spawn markers, navigation meshes and invisible nodes are not solid")
	}
	spawns := make([]level.Spawn, len(markers))
	for i, m := range markers {
		spawns[i] = level.Spawn{Pos: m.feet, Yaw: geom.AimAlong(m.forward).Yaw}
	}
	l, err := level.New(triangles, spawns)
	if err != nil {
		return nil, err
	}
	if raiseToFloor(l, markers, spawns) {
		return level.New(triangles, spawns)
	}
	return l, nil
}

// appendSolid may be given the scene's own triangles to overwrite, since it
// meets them in order.
func (s *scene) appendSolid(dst []geom.Triangle, objects []*object) []geom.Triangle {
	for _, o := range objects {
		if o.solid {
			dst = append(dst, s.within(o.span)...)
		}
		dst = s.appendSolid(dst, o.children)
	}
	return dst
}
