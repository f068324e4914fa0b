package room

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/hindsight/hindsight/weapons"
)

// Random returns a number from 0 up to but not 1. The numbers follow from [Config.Secret], and give nothing
// of it away. So a test with a fixed secret repeats, and each room of a server has chance of its own.
func (r *Room) Random() float64 { return r.chance.next(&r.cfg.Secret) }

// chance draws numbers from the hashes of a secret and a count, so that none can be told from those before it.
type chance struct {
	drawn uint64
	block [sha256.Size]byte
}

func (c *chance) next(secret *weapons.Secret) float64 {
	const (
		purpose  = "chance of the rules"
		perBlock = sha256.Size / 8
	)
	place := c.drawn % perBlock
	if place == 0 {
		var buffer [len(purpose) + len(secret) + 8]byte
		input := append(append(buffer[:0], purpose...), secret[:]...)
		c.block = sha256.Sum256(binary.LittleEndian.AppendUint64(input, c.drawn))
	}
	c.drawn++
	return float64(binary.LittleEndian.Uint64(c.block[8*place:])>>11) / (1 << 53)
}
