package importer

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

const maxVertices = 3 * level.MaxTriangles

// obj is a Wavefront file being read. Faces stay as vertex numbers until the
// end, since a face may come before its vertices.
type obj struct {
	options Options

	vertices  []geom.Vec3
	corners   []int32 // of all faces
	sizes     []int32 // how many corners each has
	triangles int

	highest, highestLine int // the highest vertex that is used, from 1

	objects  []*object
	sections []*section
	latest   objectStart

	material  *label // of the faces that follow; nil for none
	materials map[string]*label
}

func newOBJ(options Options) *obj {
	o := &obj{options: options, materials: map[string]*label{}}
	o.objects = []*object{{solid: true}}
	o.sections = []*section{{object: o.objects[0]}}
	return o
}

func readOBJ(data []byte, options Options) (*scene, error) {
	o := newOBJ(options)
	if err := statements(data, o.statement); err != nil {
		return nil, err
	}
	if err := o.endObject(); err != nil {
		return nil, err
	}
	if o.highest > len(o.vertices) {
		return nil, fmt.Errorf("line %d: vertex %d does not exist: the file has %d", o.highestLine, o.highest, len(o.vertices))
	}
	if len(o.vertices) == 0 {
		return nil, errors.New("no triangles, nor even a vertex: is it a Wavefront OBJ file in UTF-8?")
	}
	return o.scene()
}

func (o *obj) statement(line int, words [][]byte) error {
	args := words[1:]
	switch string(words[0]) {
	case "v", "V":
		return o.vertex(args)
	case "f", "F", "fo":
		return o.face(line, args)
	case "p", "l":
		if current := o.section(); o.notesVertices(current) {
			return o.use(&current.used, line, args)
		}
	case "o", "O":
		return o.beginObject(string(bytes.Join(args, []byte(" "))))
	case "g", "G":
		return o.beginGroup(args)
	case "usemtl":
		o.useMaterial(string(bytes.Join(args, []byte(" "))))
	case "surf":
		return errors.New("free-form surfaces are not supported: re-export as polygons")
	}
	return nil
}

// useMaterial sets the material, which lasts past the end of an object. Only markup needs it.
func (o *obj) useMaterial(name string) {
	if o.options.Markup.empty() {
		return
	}
	if o.materials[name] == nil {
		o.materials[name] = &label{name: name}
	}
	o.material = o.materials[name]
}

// vertex ignores the weight or colour that may follow the position.
func (o *obj) vertex(args [][]byte) error {
	if len(args) < 3 {
		return fmt.Errorf("a vertex needs 3 coordinates with spaces between, not %.60q", bytes.Join(args, []byte(" ")))
	}
	if len(o.vertices) == maxVertices {
		return fmt.Errorf("more than the limit of %d vertices: export a simpler collision mesh", maxVertices)
	}
	var at [3]float64
	for i := range at {
		var err error
		at[i], err = strconv.ParseFloat(string(args[i]), 64)
		if err != nil || !(math.Abs(at[i]) <= math.MaxFloat64) {
			return fmt.Errorf("%.40q is not a finite number such as -1.5", args[i])
		}
	}
	if current := o.section(); o.notesVertices(current) {
		current.declared = append(current.declared, int32(len(o.vertices)))
	}
	o.vertices = append(o.vertices, geom.Vec3{X: at[0], Y: at[1], Z: at[2]})
	return nil
}

func (o *obj) face(line int, args [][]byte) error {
	if len(args) < 3 {
		return fmt.Errorf("a face needs 3 vertices, and this has %d", len(args))
	}
	o.section().addFace(o.material)
	o.triangles += len(args) - 2
	if o.triangles > level.MaxTriangles {
		return gltf.ErrTooManyTriangles
	}
	o.sizes = append(o.sizes, int32(len(args)))
	return o.use(&o.corners, line, args)
}

// use appends the vertices, from 0, that v, v/vt, v//vn or v/vt/vn name.
func (o *obj) use(dst *[]int32, line int, args [][]byte) error {
	for _, arg := range args {
		number, _, _ := bytes.Cut(arg, []byte("/"))
		n, err := strconv.Atoi(string(number))
		if n < 0 {
			n += len(o.vertices) + 1
		}
		if err != nil || n < 1 {
			return fmt.Errorf("%.40q is no vertex: they count up from 1, or back from -1", arg)
		}
		if n > o.highest {
			o.highest = n
			o.highestLine = line
		}
		*dst = append(*dst, int32(n-1))
	}
	return nil
}

func (o *obj) scene() (_ *scene, err error) {
	s := &scene{options: o.options, objects: o.objects, triangles: make([]geom.Triangle, 0, o.triangles)}
	var p polygon
	corners := o.corners
	sizes := o.sizes
	for _, section := range o.sections {
		section.object.span.first = len(s.triangles)
		for _, run := range section.runs {
			first := len(s.triangles)
			for _, size := range sizes[:run.faces] {
				p = p[:0]
				for _, v := range corners[:size] {
					p = append(p, o.vertices[v])
				}
				corners = corners[size:]
				s.triangles, err = p.triangulate(s.triangles)
				if err != nil {
					return nil, err
				}
			}
			sizes = sizes[run.faces:]
			if !o.options.Markup.empty() {
				section.object.addPiece(span{first, len(s.triangles)}, run.material)
			}
		}
		section.object.span.end = len(s.triangles)
	}
	for i, t := range s.triangles {
		s.triangles[i] = o.options.triangleToWorld(t)
	}
	o.addPoints()
	return s, nil
}
