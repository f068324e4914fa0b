package character

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// channel is the keys of one property of one node.
type channel struct {
	node          int
	property      property
	interpolation interpolation
	times         []float64
	values        [][4]float64 // for a cubic spline, three for each key: tangent in, value, tangent out
}

type property uint8

const (
	translation property = iota
	rotation
	scaling
)

var properties = map[string]property{"translation": translation, "rotation": rotation, "scale": scaling}

type interpolation uint8

const (
	linear interpolation = iota
	stepped
	cubicSpline
)

var errKeyOrder = errors.New("the times of its keys are not in order")

func (c *channel) read(file *gltf.File, times *gltf.Array, output gltf.Natural, interpolation string) error {
	perKey := gltf.Natural(1)
	switch interpolation {
	case "", "LINEAR":
	case "STEP":
		c.interpolation = stepped
	case "CUBICSPLINE":
		c.interpolation = cubicSpline
		perKey = 3
	default:
		return fmt.Errorf("unknown interpolation %.40q", interpolation)
	}
	components := gltf.Natural(3)
	if c.property == rotation {
		components = 4
	}
	values, err := file.Array(output, fmt.Sprint("VEC", components))
	if err != nil {
		return err
	}
	if values.Count < perKey*times.Count {
		return fmt.Errorf("a channel has %d keys, but %d values", times.Count, values.Count)
	}

	c.times = make([]float64, times.Count)
	for i := range times.Count {
		c.times[i] = times.Number(i, 0)
		if i > 0 && !(c.times[i] >= c.times[i-1]) {
			return errKeyOrder
		}
	}
	c.values = make([][4]float64, perKey*times.Count)
	for i := range c.values {
		for k := range components {
			c.values[i][k] = values.Number(gltf.Natural(i), k)
			if !(math.Abs(c.values[i][k]) < 1e9) {
				return errors.New("a key's value is not a finite number")
			}
		}
	}
	return nil
}

// apply sets its property as it is at some second.
func (c *channel) apply(t *transform, time float64) {
	v := c.at(time)
	switch c.property {
	case translation:
		t.translation = geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
	case rotation:
		t.rotation = quatOf(v)
	case scaling:
		t.scale = geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
	}
}

// at holds the first key before it, and the last after it.
func (c *channel) at(time float64) (v [4]float64) {
	next, exact := slices.BinarySearch(c.times, time)
	switch {
	case exact || next == 0:
		return c.key(next)
	case next == len(c.times) || c.interpolation == stepped:
		return c.key(next - 1)
	}
	span := c.times[next] - c.times[next-1]
	t := (time - c.times[next-1]) / span
	from, to := c.key(next-1), c.key(next)
	switch {
	case c.interpolation == cubicSpline:
		leaving, arriving := c.values[3*next-1], c.values[3*next]
		for k := range v {
			v[k] = hermite(from[k], float64(leaving[k]*span), to[k], float64(arriving[k]*span), t)
		}
	case c.property == rotation:
		q := slerp(quatOf(from), quatOf(to), t)
		v = [4]float64{q.X, q.Y, q.Z, q.W}
	default:
		for k := range v {
			v[k] = geom.Lerp(from[k], to[k], t)
		}
	}
	return v
}

func (c *channel) key(i int) [4]float64 {
	if c.interpolation == cubicSpline {
		return c.values[3*i+1]
	}
	return c.values[i]
}

// hermite evaluates the spline as the Bézier curve that it equals.
func hermite(from, leaving, to, arriving, t float64) float64 {
	second, third := from+leaving/3, to-arriving/3
	middle := geom.Lerp(second, third, t)
	return geom.Lerp(geom.Lerp(geom.Lerp(from, second, t), middle, t), geom.Lerp(middle, geom.Lerp(third, to, t), t), t)
}

func quatOf(v [4]float64) geom.Quat { return geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}.Unit() }
