package importer

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/sim/geom"
)

// Options say how a file is to be read.
type Options struct {
	// Scale is the number of metres in one unit of the file. It must be above 0.
	Scale float64
	// Up is the axis of the file that points up. The default is [YUp].
	Up UpAxis
	// Warn, if not nil, is given a line for each object that is named as a spawn
	// but is too large to be one.
	Warn func(line string)
	// Markup says what the file's objects stand for.
	Markup Markup
	// Reading, if not nil, is called with the path of each file before that is read, even if it is missing.
	Reading func(path string)
}

// UpAxis is the axis of a file that points up. As text it is "y" or "z".
type UpAxis uint8

const (
	// YUp is the convention of glTF, and of most OBJ files.
	YUp UpAxis = iota
	// ZUp is the convention of Blender and 3ds Max. A scene gives the same level
	// whether it is exported Y-up, or exported Z-up and read as such.
	ZUp
)

// String returns "y" or "z".
func (up UpAxis) String() string {
	if up == ZUp {
		return "z"
	}
	return "y"
}

// MarshalText returns "y" or "z".
func (up UpAxis) MarshalText() ([]byte, error) { return []byte(up.String()), nil }

// UnmarshalText takes "y" or "z", in either letter case.
func (up *UpAxis) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "y":
		*up = YUp
	case "z":
		*up = ZUp
	default:
		return fmt.Errorf(`the up axis must be "y" or "z", not %.40q`, text)
	}
	return nil
}

// toWorld converts a point or direction of the file to metres on the world's axes.
func (o Options) toWorld(v geom.Vec3) geom.Vec3 {
	if o.Up == ZUp {
		return geom.FromYUp(v.X, v.Z, -v.Y).Scale(o.Scale)
	}
	return geom.FromYUp(v.X, v.Y, v.Z).Scale(o.Scale)
}

func (o Options) triangleToWorld(t geom.Triangle) geom.Triangle {
	return geom.Triangle{A: o.toWorld(t.A), B: o.toWorld(t.B), C: o.toWorld(t.C)}
}

// up returns the direction of the file that points up.
func (o Options) up() geom.Vec3 {
	if o.Up == ZUp {
		return geom.Vec3{Z: 1}
	}
	return geom.Vec3{Y: 1}
}

// forward returns the direction in which an unrotated node of the file faces.
func (o Options) forward() geom.Vec3 {
	if o.Up == ZUp {
		return geom.Vec3{Y: 1}
	}
	return geom.Vec3{Z: -1}
}
