package wire

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file writes the fields of effects. effectreader.go reads them.

func (w *bitWriter) signed(v int32, order int) { w.golomb(zigzag(v), order) }

// bitString is up to wordBits bits.
type bitString struct {
	bits uint64
	size int
}

func (s bitString) then(t bitString) bitString {
	return bitString{s.bits<<(t.size&63) | t.bits, s.size + t.size}
}

func (k effectKind) mark() bitString {
	ones := uint64(1)<<k - 1
	if k == wholeEffect {
		return bitString{ones, int(k)}
	}
	return bitString{ones << 1, int(k) + 1}
}

func weaponCode(weapon message.WeaponIndex) bitString {
	code, size := golombCode(uint32(weapon-message.NoWeapon), weaponOrder)
	return bitString{code, size}
}

func (w *bitWriter) append(s bitString) { w.write(s.bits, s.size) }

// stepsIn returns the whole number of steps that is nearest to a length, within what a field holds.
func stepsIn(length, step float64) int32 {
	const most = 1 << 29
	if math.IsNaN(length) {
		return 0
	}
	return int32(max(min(math.Round(length/step), most), -most))
}

func (w *bitWriter) tracer(e *message.Fired, tick sim.Tick, against anchor, game *message.Game) {
	w.golomb(uint32(e.Shooter), bodyOrder)
	w.golomb(uint32(max(tick.Time()-1-e.Time, 0)/timeStep), timeOrder)
	unusual := e.Weapon != against.Weapon || e.Held || e.Unseen || e.First != 0 || len(e.Bullets) != 1
	w.flag(unusual)
	if unusual {
		w.golomb(uint32(e.Weapon), weaponOrder)
		w.flag(e.Held)
		w.flag(e.Unseen)
		w.golomb(uint32(e.First), 0)
		w.golomb(uint32(len(e.Bullets)), 1)
	}
	grid := against.grid(game)
	origin := e.Origin.Sub(grid.eye)
	for _, length := range [...]float64{origin.X, origin.Y, origin.Z} {
		w.signed(stepsIn(length, grid.originStep), grid.originOrder)
	}
	for _, way := range e.Bullets {
		end := origin.Add(way)
		ahead := stepsIn(end.Dot(grid.axes[0]), endStep)
		order := against.asideOrder(ahead, len(e.Bullets))
		w.signed(ahead, aheadOrder)
		w.signed(stepsIn(end.Dot(grid.axes[1]), endStep), order)
		w.signed(stepsIn(end.Dot(grid.axes[2]), endStep), order)
	}
}

func (w *bitWriter) hit(e *message.Hit, tick sim.Tick, against anchor) {
	w.golomb(uint32(e.Victim), bodyOrder)
	w.golomb(uint32(e.Hitbox+1), hitboxOrder)
	w.golomb(uint32(e.Damage), damageOrder)
	surprise := int32(e.Health - against.expectedHealth(e))
	unusual := e.Tick != tick || e.Life != against.Life || e.Absorbed != 0 || surprise != 0
	w.flag(unusual)
	if unusual {
		w.golomb(uint32(tick-e.Tick), 0)
		w.golomb(uint32(e.Life-against.Life), 0)
		w.golomb(uint32(e.Absorbed), 0)
		w.signed(surprise, healthOrder)
	}
}

func (w *bitWriter) sound(e *message.Sound, tick sim.Tick) {
	w.golomb(uint32(tick-e.Tick), 0)
	w.golomb(uint32(e.What), 0)
	w.append(weaponCode(e.Weapon))
	corner := e.Place.AddScaled(soundCell, -0.5)
	w.signed(stepsIn(corner.X, soundCell.X), cellOrder)
	w.signed(stepsIn(corner.Y, soundCell.Y), cellOrder)
	w.signed(stepsIn(corner.Z, soundCell.Z), cellOrder)
}

func (w *bitWriter) wholeEvent(event []byte) {
	w.golomb(uint32(len(event)), lengthOrder)
	for _, b := range event {
		w.write(uint64(b), 8)
	}
}
