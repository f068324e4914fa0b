package gltf

import "slices"

// shadingKinds has the attributes that say how a vertex looks, and the types that each may have.
var shadingKinds = map[string][]string{
	"NORMAL": {"VEC3"}, "TEXCOORD_0": {"VEC2"}, "TEXCOORD_1": {"VEC2"}, "COLOR_0": {"VEC3", "VEC4"},
}

// shadingNames is the keys of shadingKinds, in a fixed order.
var shadingNames = []string{"NORMAL", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"}

// Attribute returns an attribute of a part that has been opened, or nil if it has none of that name.
// Those of shading that are in Draco data are there only if the file is read ForDrawing.
func (f *File) Attribute(p *Part, name string) (*Array, error) {
	if !f.hasSound(p, name) {
		return nil, nil
	}
	return f.attribute(p, name)
}

// hasSound reports whether p has an attribute whose accessor exists and is of a type that suits it.
func (f *File) hasSound(p *Part, name string) bool {
	index, has := p.Attributes[name]
	return has && index < Natural(len(f.Accessors)) && f.Accessors[index].Type == f.attributeKind(p, name)
}

// attributeKind returns the glTF type that an attribute of p must have.
func (f *File) attributeKind(p *Part, name string) string {
	kinds := shadingKinds[name]
	index := p.Attributes[name]
	switch {
	case name == "POSITION":
		return "VEC3"
	case kinds == nil:
		return "VEC4" // joints or weights
	case index < Natural(len(f.Accessors)) && slices.Contains(kinds, f.Accessors[index].Type):
		return f.Accessors[index].Type
	}
	return kinds[0]
}

// View returns the bytes of a buffer view, such as an image's.
func (f *File) View(n Natural) ([]byte, error) {
	data, _, err := f.view(n)
	return data, err
}

// Components returns how many numbers each element has.
func (a *Array) Components() Natural { return a.components }
