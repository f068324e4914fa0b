package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
	"github.com/hindsight/hindsight/sim/model"
)

// Model returns what is to be drawn of a glTF level that is read with these options, or nil if none of that has a material.
// Its triangles are the level's own, in metres and with Y up. It has a node surface_N for each of the level's surfaces,
// counting those that have triangles, and a node part_N around the origin of each part. Volumes, markers, clips and
// hidden meshes are not in it.
func Model(source model.Source, options Options) (*model.Model, error) {
	file, err := source.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if len(materialLabels(file.Materials)) == 0 {
		return nil, nil
	}
	options.Warn = nil
	d := &drawing{Writer: model.NewWriter(source, file), options: options}
	s, err := readScene(file, options, d)
	if err != nil {
		return nil, err
	}
	result, err := s.level()
	if err != nil {
		return nil, err
	}
	return d.finish(result.Level)
}

// drawing follows the import of a level, to learn what becomes of each primitive.
type drawing struct {
	*model.Writer
	options Options
	runs    []run // in the order of the scene's triangles
	painted bool  // some run that is drawn has a material
}

// run is the triangles that one primitive gives, in one place.
type run struct {
	span
	model.Piece // its transform is to the file's scene
	unseen      bool

	drawn   bool
	part    int // or noPart
	surface level.Surface
}

const noPart = -1

// noteSorted notes that some of an object's triangles have gone to the level or a part. A nil drawing notes nothing.
func (d *drawing) noteSorted(o *object, p piece, part int, surface level.Surface) {
	if d == nil || isClip(o, p.material, surface) {
		return
	}
	first, _ := slices.BinarySearchFunc(d.runs, p.first, func(r run, at int) int { return cmp.Compare(r.first, at) })
	for i := first; i < len(d.runs) && d.runs[i].end <= p.end; i++ {
		r := &d.runs[i]
		r.drawn = !r.unseen
		r.part = part
		r.surface = surface
		d.painted = d.painted || r.drawn && d.HasMaterial(r.Part)
	}
}

// isClip reports whether triangles can be seen through, and are named as not to be seen at all.
func isClip(o *object, material *label, surface level.Surface) bool {
	if surface.Blocks&level.Sight != 0 {
		return false
	}
	labels := append(o.labels(), material, &label{name: surface.Name})
	for above := o.parent; above != nil; above = above.parent {
		labels = append(labels, &above.label)
	}
	return slices.ContainsFunc(labels, func(l *label) bool {
		return l != nil && hasAnyWord(splitWords(l.name), "clip playerclip invisible nodraw")
	})
}

func (d *drawing) finish(l *level.Level) (*model.Model, error) {
	if !d.painted {
		return nil, nil
	}
	surfaces := surfacesWithTriangles(l)
	ofSurfaces := make([]model.Mesh, len(surfaces))
	ofParts := make([]model.Mesh, len(l.Parts()))
	for _, r := range d.runs {
		var err error
		switch surface := slices.Index(surfaces, r.surface); {
		case !r.drawn:
		case r.part != noPart:
			err = d.appendRun(&ofParts[r.part], r, l.Parts()[r.part].Origin)
		case surface >= 0:
			err = d.appendRun(&ofSurfaces[surface], r, geom.Vec3{})
		}
		if err != nil {
			return nil, err
		}
	}

	var nodes []model.Node
	for i := range ofSurfaces {
		nodes = append(nodes, model.Node{Name: fmt.Sprint("surface_", i), Mesh: d.AddMesh(&ofSurfaces[i])})
	}
	copies := map[string]*int{}
	for i := range ofParts {
		key := ofParts[i].Key()
		if copies[key] == nil {
			copies[key] = d.AddMesh(&ofParts[i])
		}
		nodes = append(nodes, model.Node{Name: fmt.Sprint("part_", i), Mesh: copies[key]})
	}
	nodes = slices.DeleteFunc(nodes, func(n model.Node) bool { return n.Mesh == nil })
	roots := make([]gltf.Natural, len(nodes))
	for i := range roots {
		roots[i] = gltf.Natural(i)
	}
	return d.Finish(nodes, roots)
}

// appendRun adds a run to a mesh, around a point of the world.
func (d *drawing) appendRun(mesh *model.Mesh, r run, origin geom.Vec3) error {
	yUp := func(world geom.Vec3) geom.Vec3 { return geom.Vec3{X: -world.Y, Y: world.Z, Z: -world.X} }
	placed := r.Transform
	r.Transform = gltf.Affine{
		X:      yUp(d.options.toWorld(placed.X)),
		Y:      yUp(d.options.toWorld(placed.Y)),
		Z:      yUp(d.options.toWorld(placed.Z)),
		Origin: yUp(d.options.toWorld(placed.Origin).Sub(origin)),
	}
	return d.Append(mesh, &r.Piece)
}

// surfacesWithTriangles returns the surfaces as clients list them.
func surfacesWithTriangles(l *level.Level) (surfaces []level.Surface) {
	used := make([]bool, len(l.Surfaces()))
	for _, surface := range l.AllTriangles() {
		used[surface] = true
	}
	for i, surface := range l.Surfaces() {
		if used[i] {
			surfaces = append(surfaces, surface)
		}
	}
	return surfaces
}
