package match

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// A sound gives away a cell of a grid that is fixed to the world. The cell has no fresh noise, which would
// average out, and nothing about a sound depends on both the listener's place and the source's exact one.

const (
	// A cell's size, in metres.
	cellWidth, cellHeight = message.SoundCellWidth, message.SoundCellHeight
	// soundHeight is how far above its feet a body's sounds are, so that a floor does not lie on a cell's edge.
	soundHeight = 1

	// stepInterval is the time between two footsteps of a runner.
	stepInterval = 350 * time.Millisecond
)

// Earshot is how many metres sounds carry. One that carries 0 or less is not sent.
type Earshot struct {
	Shots             []float64 // of each of the game's weapons
	Footsteps, Blasts float64
	// QuietSpeed is the most m/s at which a body has no footsteps.
	QuietSpeed float64
}

// soundCell is the cell in which a body is heard. It stays until the body is outside it by a secret
// margin, so that not even the moment of a change puts the body on a known plane.
type soundCell struct {
	centre  geom.Vec3
	changes uint64  // 0 until the body has been heard
	secret  float64 // from 0 to 1, drawn at each change: the margin, in half cells
}

// cellAt returns the centre of the cell that a point is in.
func cellAt(p geom.Vec3) geom.Vec3 {
	centre := func(x, size float64) float64 { return float64(math.Floor(x/size)*size) + float64(size/2) }
	return geom.Vec3{X: centre(p.X, cellWidth), Y: centre(p.Y, cellWidth), Z: centre(p.Z, cellHeight)}
}

// holds reports whether a body whose sounds come from p keeps this cell.
func (c *soundCell) holds(p geom.Vec3) bool {
	off := p.Sub(c.centre)
	reach := (1 + c.secret) / 2 // in cells
	return c.changes > 0 && max(math.Abs(off.X), math.Abs(off.Y))/cellWidth <= reach && math.Abs(off.Z)/cellHeight <= reach
}

// soundCellOf returns the cell in which a body is heard now.
func (m *Match) soundCellOf(id sim.BodyID) *soundCell {
	cell := &m.units[id].heardIn
	pos := m.World.Body(id).Pos.Up(soundHeight)
	if cell.holds(pos) {
		return cell
	}
	cell.centre = cellAt(pos)
	cell.changes++
	cell.secret = m.drawCellSecret(id, cell.changes)
	return cell
}

// drawCellSecret returns a number from 0 to 1 for one change of a body's cell. No client can work it out.
func (m *Match) drawCellSecret(id sim.BodyID, change uint64) float64 {
	var memory [64]byte
	keyed := append(append(memory[:0], "sound"...), m.cfg.Secret[:]...)
	draw := sha256.Sum256(binary.BigEndian.AppendUint64(append(keyed, byte(id)), change))
	return float64(binary.BigEndian.Uint32(draw[:])) / (1 << 32)
}

// withinEarshot returns those of some seats that are near enough to hear a sound in a cell.
func (m *Match) withinEarshot(seats sim.BodySet, cell geom.Vec3, earshot float64) sim.BodySet {
	for id := range seats.All() {
		pos, placed := m.eyeOf(id)
		seats.Put(id, placed && earshot > 0 && pos.Dist(cell) <= earshot)
	}
	return seats
}

// soundShot lets some seats hear a shot whose shooter is withheld from them.
func (m *Match) soundShot(shot *Shot, seats sim.BodySet) {
	if seats.Empty() {
		return
	}
	sound := &m.outbox.sound
	*sound = message.Sound{What: message.ShotSound, Weapon: message.WeaponIndex(shot.Weapon), Place: m.soundCellOf(shot.Shooter).centre}
	seats = m.withinEarshot(seats, sound.Place, m.cfg.Earshot.Shots[shot.Weapon])
	if m.Game.Weapons[shot.Weapon].Hitscan() {
		m.sendSound(seats, sound)
	} else { // with the exact tick, a flight could be followed back to the muzzle
		m.blurTime(blurredEvent{audience: seats, sound: *sound})
	}
}

// soundBlast lets some seats hear a projectile's blast that they cannot see.
func (m *Match) soundBlast(weapon uint8, centre geom.Vec3, seats sim.BodySet) {
	sound := message.Sound{What: message.BlastSound, Weapon: message.WeaponIndex(weapon), Place: cellAt(centre)}
	m.blurTime(blurredEvent{audience: m.withinEarshot(seats, sound.Place, m.cfg.Earshot.Blasts), sound: sound})
}

// soundFootsteps lets each seat hear the runners that are out of its sight. One that the rules hide from it has no footsteps.
func (m *Match) soundFootsteps() {
	earshot := &m.cfg.Earshot
	for id := range m.World.Alive().All() {
		u := m.units[id]
		if m.now < u.nextStep {
			continue
		}
		body := m.World.Body(id)
		if !body.Grounded || body.Lowered() > 0 || body.Vel.Flat().Len() <= earshot.QuietSpeed {
			continue
		}
		u.nextStep = m.now + m.Rate().Ticks(stepInterval)
		sound := &m.outbox.sound
		*sound = message.Sound{What: message.FootstepsSound, Weapon: message.NoWeapon, Place: m.soundCellOf(id).centre}
		seats := m.notHiddenFrom(id).Without(m.Witnesses(id))
		m.sendSound(m.withinEarshot(seats, sound.Place, earshot.Footsteps), sound)
	}
}

func (m *Match) sendSound(seats sim.BodySet, sound *message.Sound) {
	if !seats.Empty() {
		sound.Tick = m.now
		m.repeat(seats, sound)
	}
}
