package importer

import (
	"bytes"
	"fmt"
	"slices"
)

// maxSections bounds the sections of an OBJ file. Without markup, a run of objects and groups
// that are simply solid is one section.
const maxSections = 1 << 20

// section is the statements of an OBJ file that describe one object or group.
type section struct {
	object  *object
	inSpawn bool // it, or the object of which it is a group, has a spawn's name
	runs    []faceRun

	// Vertices are noted only where they may mark something.
	used     []int32 // those of its lines and points
	declared []int32 // those that follow its name, which count if it uses none
}

// faceRun is some faces in a row that have one material.
type faceRun struct {
	faces    int
	material *label
}

// objectStart is the name in an "o" statement, and how much of the file came before it.
type objectStart struct {
	name            string
	vertices, faces int
	section         *section
	shared          bool // the section is that of the objects before it
}

func (o *obj) section() *section { return o.sections[len(o.sections)-1] }

func (o *obj) notesVertices(s *section) bool { return s.inSpawn || !o.options.Markup.empty() }

// canShare reports whether next needs no section of its own.
func (o *obj) canShare(next *section) bool {
	simplySolid := func(s *section) bool { return s.object.solid && !s.object.empty && !o.notesVertices(s) }
	return simplySolid(next) && simplySolid(o.section())
}

func newSection(name string) *section {
	o := newObject(name)
	o.solid = solidity{}.child(name, true, false).solid()
	o.ignored = !o.solid
	return &section{object: o, inSpawn: o.spawn.isCandidate()}
}

func (s *section) addFace(material *label) {
	if len(s.runs) == 0 || s.runs[len(s.runs)-1].material != material {
		s.runs = append(s.runs, faceRun{material: material})
	}
	s.runs[len(s.runs)-1].faces++
}

func (o *obj) beginObject(name string) error {
	if err := o.endObject(); err != nil {
		return err
	}
	o.latest = objectStart{name: name, vertices: len(o.vertices), faces: len(o.sizes)}
	next := newSection(name)
	if o.canShare(next) {
		o.latest.section = o.section()
		o.latest.shared = true
		return nil
	}
	o.latest.section = next
	o.objects = append(o.objects, next.object)
	return o.begin(next)
}

// endObject makes an empty of the latest object if it is one vertex, since OBJ has no other.
func (o *obj) endObject() error {
	start := o.latest
	if start.name == "" || start.section != o.section() || len(o.vertices) != start.vertices+1 || len(o.sizes) != start.faces {
		return nil
	}
	if !start.shared {
		start.section.object.empty = !start.section.object.ignored
		if !start.section.inSpawn {
			start.section.declared = []int32{int32(start.vertices)}
		}
		return nil
	}
	own := newSection(start.name)
	own.object.empty = true
	own.declared = []int32{int32(start.vertices)}
	o.objects = append(o.objects, own.object)
	return o.begin(own)
}

// beginGroup starts a part of the current object. The words may be one name or several.
func (o *obj) beginGroup(words [][]byte) error {
	parent := o.objects[len(o.objects)-1]
	next := newSection(groupName(words))
	next.inSpawn = next.inSpawn || parent.spawn.isCandidate()
	next.object.solid = next.object.solid && parent.solid
	next.object.ignored = !next.object.solid
	if o.canShare(next) {
		return nil
	}
	if len(words) > 1 {
		for _, word := range words {
			next.object.aliases = append(next.object.aliases, &label{name: string(word)})
		}
	}
	parent.children = append(parent.children, next.object)
	return o.begin(next)
}

func (o *obj) begin(next *section) error {
	if len(o.sections) == maxSections {
		return fmt.Errorf("more than the limit of %d objects and groups that are spawns, not solid, or read with markup", maxSections)
	}
	o.sections = append(o.sections, next)
	return nil
}

// groupName makes one name of the words after "g", which may be a name with
// spaces or several names. One that starts with "spawn" is put first.
func groupName(words [][]byte) string {
	name := string(bytes.Join(words, []byte(" ")))
	at := slices.IndexFunc(words, func(word []byte) bool { return bytes.HasPrefix(bytes.ToLower(word), []byte("spawn")) })
	if at <= 0 || parseSpawnName(name).isCandidate() {
		return name
	}
	return string(bytes.Join(slices.Concat(words[at:], words[:at]), []byte(" ")))
}

// addPoints gives markers the vertices of their lines and points, or else those
// that merely follow their names.
func (o *obj) addPoints() {
	for i, s := range o.sections {
		vertices := s.used
		if !o.usesVertices(i) {
			vertices = s.declared
		}
		for _, v := range vertices {
			s.object.points = append(s.object.points, o.options.toWorld(o.vertices[v]))
		}
	}
}

// usesVertices reports whether section i, or a group of it, has a face, line or point.
func (o *obj) usesVertices(i int) bool {
	withGroups := o.sections[i : i+1+len(o.sections[i].object.children)]
	return slices.ContainsFunc(withGroups, func(s *section) bool { return len(s.runs) > 0 || len(s.used) > 0 })
}
