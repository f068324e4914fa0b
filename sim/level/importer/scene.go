package importer

import (
	"errors"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// scene is what a file holds, in world coordinates.
type scene struct {
	options   Options
	objects   []*object
	materials []label         // of a glTF file
	triangles []geom.Triangle // each object's own, and then its children's
	drawing   *drawing        // or nil
}

func (s *scene) within(r span) []geom.Triangle { return s.triangles[r.first:r.end] }

// walk is [object.walk] for every object.
func (s *scene) walk(visit func(*object) bool) {
	for _, o := range s.objects {
		o.walk(visit)
	}
}

// level makes a level of s, and uses s up. An object that could be several things is the
// first of them, in the order of these steps.
func (s *scene) level() (*Result, error) {
	m := newMarking(s)
	if err := m.takeVolumes(); err != nil {
		return nil, err
	}
	m.takeMarkers()
	m.chooseParts()
	spawnMarkers := m.takeSpawns()
	m.takeEmpties()
	if err := m.takeTriangles(); err != nil {
		return nil, err
	}
	if len(m.content.Triangles)+len(m.content.Groups) == 0 {
		return nil, errors.New("no triangles: points, lines, markers, volumes, navigation meshes and invisible nodes are not solid")
	}

	l, err := level.NewWith(m.content)
	if err == nil && raiseToFloor(l, spawnMarkers, m.content.Spawns) {
		l, err = level.NewWith(m.content)
	}
	if err != nil {
		return nil, err
	}
	m.result.Level = l
	m.report()
	return new(m.result), nil // a copy, or it would keep the whole scene in memory
}
