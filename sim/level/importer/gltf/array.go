package gltf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer/internal/decoder"
)

// The component types of glTF.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

// Array reads the elements of an accessor in place, so that no count in a file
// can make it allocate more than the file backs with bytes.
type Array struct {
	Count      Natural
	component  Natural // its type
	size       Natural // bytes in a component
	components Natural // in an element
	normalized bool
	data       []byte // nil if the elements are zero
	stride     Natural
	sparse     map[Natural][]byte // elements that replace those of data
}

// maxSparseElements bounds the elements of all of a file's sparse accessors, which may share their bytes.
const maxSparseElements = 3 * level.MaxTriangles

// accessor returns accessor n, whose elements must be of the given glTF type.
func (f *File) accessor(n Natural, kind string) (*accessor, error) {
	a, err := pick(f.Accessors, n, "accessor")
	if err != nil {
		return nil, err
	}
	if a.Type != kind {
		return nil, fmt.Errorf("accessor %d has type %.40q where %s is needed", n, a.Type, kind)
	}
	return a, nil
}

// Array opens accessor n, whose elements must be of the given glTF type.
func (f *File) Array(n Natural, kind string) (*Array, error) {
	a, err := f.accessor(n, kind)
	if err != nil {
		return nil, err
	}
	if f.arrays[n] != nil {
		return f.arrays[n], nil
	}
	f.arrays[n], err = f.openAccessor(a)
	if err != nil && !errors.Is(err, decoder.ErrNotBuilt) {
		err = fmt.Errorf("accessor %d: %w", n, err)
	}
	return f.arrays[n], err
}

func (f *File) openAccessor(a *accessor) (*Array, error) {
	base, err := f.openArray(a.location, a.Count, a.Type)
	if err != nil {
		return nil, err
	}
	base.normalized = a.Normalized
	if a.Sparse == nil {
		return base, nil
	}

	from := a.Sparse.Values
	from.ComponentType = a.ComponentType
	values, err := f.openArray(from, a.Sparse.Count, a.Type)
	if err != nil {
		return nil, err
	}
	indices, err := f.openArray(a.Sparse.Indices, a.Sparse.Count, "SCALAR")
	if err != nil {
		return nil, err
	}
	if indices.data == nil || values.data == nil {
		return nil, errors.New("its sparse part has no buffer view")
	}
	f.sparseElements += a.Sparse.Count
	if f.sparseElements > maxSparseElements {
		return nil, fmt.Errorf("more than the limit of %d sparse elements: export without sparse accessors", maxSparseElements)
	}
	base.sparse = map[Natural][]byte{}
	for i := range a.Sparse.Count {
		index, err := indices.index(i, a.Count)
		if err != nil {
			return nil, err
		}
		base.sparse[index] = values.data[i*values.stride:]
	}
	return base, nil
}

// newArray returns an empty array of tightly packed elements.
func newArray(component Natural, kind string) (*Array, error) {
	a := &Array{component: component}
	switch component {
	case typeInt8, typeUint8:
		a.size = 1
	case typeInt16, typeUint16:
		a.size = 2
	case typeUint32, typeFloat32:
		a.size = 4
	default:
		return nil, fmt.Errorf("unknown component type %d", component)
	}
	a.components = map[string]Natural{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	a.stride = a.size * a.components
	return a, nil
}

func (f *File) openArray(at location, count Natural, kind string) (*Array, error) {
	a, err := newArray(at.ComponentType, kind)
	if err != nil {
		return nil, err
	}
	a.Count = count
	if at.BufferView == nil {
		return a, nil
	}
	view, stride, err := f.view(*at.BufferView)
	if err != nil {
		return nil, err
	}
	element := a.stride
	a.data = view[min(at.ByteOffset, Natural(len(view))):]
	a.stride = cmp.Or(stride, element)
	if a.stride < element {
		return nil, fmt.Errorf("its elements have %d bytes but a stride of %d", element, a.stride)
	}
	if (count-1)*a.stride+element > Natural(len(a.data)) {
		return nil, fmt.Errorf("its %d elements run past the end of buffer view %d", count, *at.BufferView)
	}
	return a, nil
}

// index returns element i, which must be below limit.
func (a *Array) index(i, limit Natural) (Natural, error) {
	index := a.Number(i, 0)
	if !(index >= 0 && index < float64(limit)) {
		return 0, fmt.Errorf("index %.0f is out of range: there are %d elements", index, limit)
	}
	return Natural(index), nil
}

// Vec returns element i of an array of vectors.
func (a *Array) Vec(i Natural) geom.Vec3 {
	return geom.Vec3{X: a.Number(i, 0), Y: a.Number(i, 1), Z: a.Number(i, 2)}
}

// Number returns one component of element i.
func (a *Array) Number(i, component Natural) float64 {
	b, replaced := a.sparse[i]
	if !replaced {
		if a.data == nil {
			return 0
		}
		b = a.data[i*a.stride:]
	}
	b = b[component*a.size:]

	var value, most float64
	switch a.component {
	case typeInt8:
		value = float64(int8(b[0]))
		most = math.MaxInt8
	case typeUint8:
		value = float64(b[0])
		most = math.MaxUint8
	case typeInt16:
		value = float64(int16(binary.LittleEndian.Uint16(b)))
		most = math.MaxInt16
	case typeUint16:
		value = float64(binary.LittleEndian.Uint16(b))
		most = math.MaxUint16
	case typeUint32:
		return float64(binary.LittleEndian.Uint32(b))
	default:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	}
	if a.normalized {
		return max(value/most, -1)
	}
	return value
}
