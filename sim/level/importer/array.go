package importer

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

// array reads the elements of an accessor in place, so that no count in a file
// can make it allocate more than the file backs with bytes.
type array struct {
	count      natural
	component  natural // its type
	size       natural // bytes in a component
	normalized bool
	data       []byte // nil if the elements are zero
	stride     natural
	sparse     map[natural][]byte // elements that replace those of data
}

// maxSparseElements bounds the elements of all of a file's sparse accessors, which may share their bytes.
const maxSparseElements = 3 * level.MaxTriangles

// accessor returns accessor n, whose elements must be of the given glTF type.
func (g *gltf) accessor(n natural, kind string) (*accessor, error) {
	a, err := pick(g.Accessors, n, "accessor")
	if err != nil {
		return nil, err
	}
	if a.Type != kind {
		return nil, fmt.Errorf("accessor %d has type %.40q where %s is needed", n, a.Type, kind)
	}
	return a, nil
}

// array opens accessor n, whose elements must be of the given glTF type.
func (g *gltf) array(n natural, kind string) (*array, error) {
	a, err := g.accessor(n, kind)
	if err != nil {
		return nil, err
	}
	if g.arrays[n] != nil {
		return g.arrays[n], nil
	}
	g.arrays[n], err = g.openAccessor(a)
	if err != nil && !errors.Is(err, decoder.ErrNotBuilt) {
		err = fmt.Errorf("accessor %d: %w", n, err)
	}
	return g.arrays[n], err
}

func (g *gltf) openAccessor(a *accessor) (*array, error) {
	base, err := g.openArray(a.location, a.Count, a.Type)
	if err != nil {
		return nil, err
	}
	base.normalized = a.Normalized
	if a.Sparse == nil {
		return base, nil
	}

	from := a.Sparse.Values
	from.ComponentType = a.ComponentType
	values, err := g.openArray(from, a.Sparse.Count, a.Type)
	if err != nil {
		return nil, err
	}
	indices, err := g.openArray(a.Sparse.Indices, a.Sparse.Count, "SCALAR")
	if err != nil {
		return nil, err
	}
	if indices.data == nil || values.data == nil {
		return nil, errors.New("its sparse part has no buffer view")
	}
	g.sparseElements += a.Sparse.Count
	if g.sparseElements > maxSparseElements {
		return nil, fmt.Errorf("more than the limit of %d sparse elements: export without sparse accessors", maxSparseElements)
	}
	base.sparse = map[natural][]byte{}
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
func newArray(component natural, kind string) (*array, error) {
	a := &array{component: component}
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
	a.stride = a.size * map[string]natural{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	return a, nil
}

func (g *gltf) openArray(at location, count natural, kind string) (*array, error) {
	a, err := newArray(at.ComponentType, kind)
	if err != nil {
		return nil, err
	}
	a.count = count
	if at.BufferView == nil {
		return a, nil
	}
	view, stride, err := g.view(*at.BufferView)
	if err != nil {
		return nil, err
	}
	element := a.stride
	a.data = view[min(at.ByteOffset, natural(len(view))):]
	a.stride = cmp.Or(stride, element)
	if a.stride < element {
		return nil, fmt.Errorf("its elements have %d bytes but a stride of %d", element, a.stride)
	}
	if (count-1)*a.stride+element > natural(len(a.data)) {
		return nil, fmt.Errorf("its %d elements run past the end of buffer view %d", count, *at.BufferView)
	}
	return a, nil
}

// index returns element i, which must be below limit.
func (a *array) index(i, limit natural) (natural, error) {
	index := a.number(i, 0)
	if !(index >= 0 && index < float64(limit)) {
		return 0, fmt.Errorf("index %.0f is out of range: there are %d elements", index, limit)
	}
	return natural(index), nil
}

func (a *array) vec(i natural) geom.Vec3 {
	return geom.Vec3{X: a.number(i, 0), Y: a.number(i, 1), Z: a.number(i, 2)}
}

// number returns one component of element i.
func (a *array) number(i, component natural) float64 {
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
