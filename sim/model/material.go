package model

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// looks is the part of a document that says how meshes look. It is read leniently: what is malformed counts as absent.
type looks struct {
	Materials, Textures, Samplers, Images []object
}

func readLooks(file *gltf.File) (l looks) {
	_ = json.NewDecoder(gltf.TextReader(file.JSON)).Decode(&l) // it goes on past a value of the wrong type
	return l
}

// indexIn returns a JSON value as an index into a list, or none.
func indexIn(list []object, value any) int {
	number, ok := value.(float64)
	if !ok || number < 0 || number >= float64(len(list)) || number != math.Trunc(number) {
		return none
	}
	return int(number)
}

// below returns the object at a path of keys, or nil.
func below(o object, keys ...string) object {
	for _, key := range keys {
		o, _ = o[key].(object)
	}
	return o
}

func (w *Writer) materialOf(p *gltf.Part) int {
	var value any
	_ = json.Unmarshal(p.Material, &value) // or else it is none
	return indexIn(w.looks.Materials, value)
}

// materialExtensions are those whose values are all numbers, flags and textures.
var materialExtensions = []string{
	"KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_dispersion", "KHR_materials_emissive_strength",
	"KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_sheen", "KHR_materials_specular",
	"KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_volume",
}

// materialKey matches the keys of numbers and flags that glTF and those extensions give a material.
var materialKey = regexp.MustCompile(`^(?:[a-z][A-Za-z]*Factor|alphaCutoff|doubleSided|ior|dispersion|` +
	`(?:anisotropy|attenuation|emissive|iridescence)[A-Z][A-Za-z]*)$`)

// addMaterial returns the index in the model of one of the file's materials.
func (w *Writer) addMaterial(index int) int {
	if known, ok := w.materials[index]; ok {
		return known
	}
	source := w.looks.Materials[index]
	material := w.copyValues(source)
	material["pbrMetallicRoughness"] = w.copyValues(metallicRoughness(source))
	if mode := source["alphaMode"]; mode == "MASK" || mode == "BLEND" {
		material["alphaMode"] = mode
	}
	if name, ok := source["name"].(string); ok && w.KeepsMaterialNames && !strings.ContainsAny(name, `/\`) {
		material["name"] = name
	}
	extensions := object{}
	for _, name := range materialExtensions {
		if values := below(source, "extensions", name); values != nil {
			extensions[name] = w.copyValues(values)
			w.useExtension(name)
		}
	}
	if len(extensions) > 0 {
		material["extensions"] = extensions
	}
	w.materials[index] = add(&w.document.Materials, material)
	return w.materials[index]
}

// metallicRoughness also takes the colour of a material of the older, specular kind, which few engines still read.
func metallicRoughness(material object) object {
	old := below(material, "extensions", "KHR_materials_pbrSpecularGlossiness")
	if old == nil {
		return below(material, "pbrMetallicRoughness")
	}
	return object{"baseColorFactor": old["diffuseFactor"], "baseColorTexture": old["diffuseTexture"], "metallicFactor": 0.0}
}

// copyValues returns the numbers, flags and textures of one of a material's objects.
func (w *Writer) copyValues(source object) object {
	copied := object{}
	for _, key := range sortedKeys(source) {
		switch value := source[key]; {
		case strings.HasSuffix(key, "Texture"):
			if reference := w.copyTextureReference(below(source, key)); reference != nil {
				copied[key] = reference
			}
		case materialKey.MatchString(key) && isNumeric(value):
			copied[key] = value
		}
	}
	return copied
}

func sortedKeys(o object) (keys []string) {
	for key := range o {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// isNumeric reports whether a JSON value is a number, a flag or a list of numbers.
func isNumeric(value any) bool {
	switch value := value.(type) {
	case float64, bool:
		return true
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool {
			_, isNumber := item.(float64)
			return !isNumber
		})
	}
	return false
}

// numbersOf returns those of some keys that are numeric.
func numbersOf(source object, keys ...string) object {
	copied := object{}
	for _, key := range keys {
		if isNumeric(source[key]) {
			copied[key] = source[key]
		}
	}
	return copied
}

// copyTextureReference returns nil if the texture cannot be had.
func (w *Writer) copyTextureReference(source object) object {
	const transform = "KHR_texture_transform"

	texture := w.addTexture(indexIn(w.looks.Textures, source["index"]))
	if texture == none {
		return nil
	}
	reference := numbersOf(source, "texCoord", "scale", "strength")
	reference["index"] = texture
	if values := below(source, "extensions", transform); values != nil {
		reference["extensions"] = object{transform: numbersOf(values, "offset", "rotation", "scale", "texCoord")}
		w.useExtension(transform)
	}
	return reference
}
