package gltf

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim/level/importer/internal/decoder"
)

// The extensions that compress geometry.
const (
	extensionDraco          = "KHR_draco_mesh_compression"
	extensionMeshopt        = "EXT_meshopt_compression"
	extensionKhronosMeshopt = "KHR_meshopt_compression"
)

// dracoPrimitive is where a primitive's Draco data is, and the id of each attribute in it.
type dracoPrimitive struct {
	BufferView Natural
	Attributes attributes
}

// meshoptView is where a buffer view's meshopt data is, and how to decode it.
type meshoptView struct {
	Buffer, ByteOffset, ByteLength Natural
	Count, ByteStride              Natural
	Mode, Filter                   string
}

// explainNotBuilt adds advice to the error of a program that lacks the decoders.
func explainNotBuilt(err error, extension string) error {
	if !errors.Is(err, decoder.ErrNotBuilt) {
		return err
	}
	// Both keep named nodes as they are. gltf-transform cannot read the Khronos
	// form of meshopt, and gltfpack cannot read Draco.
	conversion := "npx @gltf-transform/cli copy in.glb out.glb"
	if extension == extensionKhronosMeshopt {
		conversion = "npx gltfpack -i in.glb -o out.glb -kn -noq"
	}
	return fmt.Errorf("the geometry is compressed with %s, and %w: run `make build` where Node is installed, "+
		"export without compression, or convert the file with `%s`", extension, err, conversion)
}

// decodeMeshopt returns the bytes of a compressed buffer view.
func (f *File) decodeMeshopt(v *meshoptView, extension string) ([]byte, error) {
	data, err := f.bufferRange(v.Buffer, v.ByteOffset, v.ByteLength)
	if err != nil {
		return nil, err
	}
	view := decoder.MeshoptView{Count: int64(v.Count), Stride: int64(v.ByteStride), Mode: v.Mode, Filter: v.Filter}
	decoded, err := f.decoder.Meshopt(data, view)
	return decoded, explainNotBuilt(err, extension)
}

// needsDraco reports whether p has Draco data and no uncompressed fallback.
func (f *File) needsDraco(p *Part) bool {
	if p.Extensions.Draco == nil {
		return false
	}
	return f.Accessors[p.positions].BufferView == nil || (p.Indices != nil && f.Accessors[*p.Indices].BufferView == nil)
}

// decodeDraco gives p its indices, and the attributes that shape it, from its
// Draco data. The data's counts replace those of the accessors, which exporters
// may leave as they were before the encoder merged vertices and dropped slivers.
func (f *File) decodeDraco(p *Part) error {
	data, _, err := f.view(p.Extensions.Draco.BufferView)
	if err != nil {
		return err
	}
	attributes, err := f.dracoAttributes(p)
	if err != nil {
		return err
	}
	requests := make([]decoder.DracoAttribute, len(attributes))
	for i, a := range attributes {
		requests[i] = a.request
	}
	vertices := min(f.Accessors[p.positions].Count, 3*p.Triangles)
	mesh, err := f.decoder.Draco(data, int64(p.Triangles+vertices), requests)
	if err != nil {
		return explainNotBuilt(err, extensionDraco)
	}
	if err := f.CountTriangles(max(Natural(mesh.Triangles)-p.Triangles, 0)); err != nil {
		return err
	}

	p.mode = modeList
	p.Triangles = Natural(mesh.Triangles)
	p.indices = &Array{Count: 3 * p.Triangles, component: typeUint32, size: 4, stride: 4, data: mesh.Indices}
	p.decoded = map[string]*Array{}
	for i, a := range attributes {
		a.array.Count = Natural(mesh.Vertices)
		a.array.data = mesh.Attributes[i]
		p.decoded[a.name] = a.array
	}
	return nil
}

// dracoAttribute is an attribute to decode, and the array that awaits its data.
type dracoAttribute struct {
	name    string
	request decoder.DracoAttribute
	array   *Array
}

// dracoAttributes lists those of p's attributes that are needed, and are in its Draco data.
func (f *File) dracoAttributes(p *Part) ([]dracoAttribute, error) {
	names := []string{"POSITION"}
	for set := range p.Attributes.jointSets() {
		names = append(names, jointsName(set), weightsName(set))
	}
	for _, name := range shadingNames {
		if f.ForDrawing && f.hasSound(p, name) {
			names = append(names, name)
		}
	}
	if _, ok := p.Extensions.Draco.Attributes["POSITION"]; !ok {
		return nil, errors.New("its Draco data has no POSITION")
	}
	var list []dracoAttribute
	for _, name := range names {
		id, compressed := p.Extensions.Draco.Attributes[name]
		if !compressed {
			continue
		}
		source, err := f.accessor(p.Attributes[name], f.attributeKind(p, name))
		if err != nil {
			return nil, err
		}
		a, err := newArray(source.ComponentType, source.Type)
		if err != nil {
			return nil, err
		}
		a.normalized = source.Normalized
		request := decoder.DracoAttribute{
			ID:         uint32(id),
			Type:       dracoType(a.component),
			Components: int64(a.stride / a.size),
			Size:       int64(a.size),
		}
		list = append(list, dracoAttribute{name, request, a})
	}
	return list, nil
}

func dracoType(component Natural) decoder.DracoType {
	switch component {
	case typeInt8:
		return decoder.DracoInt8
	case typeUint8:
		return decoder.DracoUint8
	case typeInt16:
		return decoder.DracoInt16
	case typeUint16:
		return decoder.DracoUint16
	case typeUint32:
		return decoder.DracoUint32
	}
	return decoder.DracoFloat32
}
