package level

// packedBox is a gridBox within a frame, so coarse that it fits one word and one
// subtraction tests it for overlap. Each of its six lanes holds how far a side lies
// in from the same side of the frame, below a guard bit that a borrow would clear.
type packedBox uint64

const (
	laneBits   = 10
	laneMax    = 1<<(laneBits-1) - 1
	laneShift  = 6 // a lane counts in 8 mm, up to 4 m; anything further in counts as that
	laneGuards = (1<<(6*laneBits) - 1) / (1<<laneBits - 1) << (laneBits - 1)
)

// pack returns the box with these sides, packed within the frame c.
func (c *gridBox) pack(x0, y0, z0, x1, y1, z1 int32) packedBox {
	return lane(x0-c[0]) | lane(y0-c[1])<<laneBits | lane(z0-c[2])<<(2*laneBits) |
		lane(c[3]-x1)<<(3*laneBits) | lane(c[4]-y1)<<(4*laneBits) | lane(c[5]-z1)<<(5*laneBits)
}

func lane(inset int32) packedBox { return packedBox(min(max(inset>>laneShift, 0), laneMax)) }

// limit returns how far in each side of a gridBox can lie if it is to overlap d.
func (c *gridBox) limit(d *gridBox) packedBox { return c.pack(d[3], d[4], d[5], d[0], d[1], d[2]) }

// within reports whether no lane of o exceeds that of limit.
func (o packedBox) within(limit packedBox) bool {
	return ((limit|laneGuards)-o)&laneGuards == laneGuards
}
