package wire

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// The rows of the protocol. A row's set fills it in from what it stands for,
// and its get does the reverse.
type (
	inputRow   [13]int32
	bodyRow    [21]int32
	selfRow    [35]int32
	armsRow    [4 + 3*weapons.MaxSlots]int32
	effectsRow [5 + 3*sim.MaxStates]int32
)

var (
	inputLayout = layout{rare: 3, orders: []int{
		6, 5, 5,
		7, 7, 3, 1,
		0, 0, 1, 7,
		3, 3,
	}}
	// newestInputLayout is that of the first input in an upd, whose aim is written whole.
	newestInputLayout = layout{rare: inputLayout.rare, orders: inputLayout.orders, busyOrders: [maxBusy]int{14, 11}}

	bodyLayout = layout{rare: 7, busyOrders: [maxBusy]int{5, 3, 3, 5, 4, 3}, orders: []int{
		4, 3, 3, 7, 4, 1, 6,
		4, 1, 1, 1, 4, 4,
		1, 1, 1, 1, 1,
		3, 3, 3,
	}}
	// newBodyLayout is that of a body which the baseline lacks, and whose pose and health are written whole.
	newBodyLayout = layout{rare: bodyLayout.rare, orders: bodyLayout.orders, busyOrders: [maxBusy]int{11, 12, 12, 11, 7, 7, 8}}

	selfLayout = layout{rare: 12, orders: []int{
		7, 7, 11, 8, 8, 13,
		9, 9, 12, 1, 1, 6,
		5, 1, 2, 13, 13,
		8, 8, 8, 8, 8, 8, 8, 8,
		1, 1, 1, 1, 1, 14, 4,
		3, 3, 3,
	}}
	armsLayout = layout{orders: []int{
		0, 0, 0, 0, 0, 0, 0, 0,
		4, 4, 1, 1,
		4, 4, 4, 4, 4, 4, 4, 4,
		1, 1, 1, 1, 1, 1, 1, 1,
	}}
	effectsLayout = layout{orders: slices.Repeat([]int{3}, len(effectsRow{}))}
)

// The fields that may be busy.
const (
	inputAim      busyFields = 1<<2 - 1
	bodyPose      busyFields = 1<<6 - 1
	poseAndHealth busyFields = 1<<7 - 1
)

const aimShift = 32 - sim.AimBits

// The view's tick is written less the input's place in its Upd, so that it does
// not change while both advance.
func (r *inputRow) set(in *message.Input, place int) {
	aim := in.Aim.Round(sim.AimBits)
	r[0] = int32(aim.Yaw >> aimShift)
	r[1] = int32(aim.Pitch >> aimShift)
	r[2] = int32(in.View.Fraction)
	r[3] = int32(in.Forward)
	r[4] = int32(in.Right)
	r[5] = int32(in.Buttons)
	r[6] = int32(in.Shots)
	r[7] = int32(uint16(in.View.From - sim.Tick(place)))
	r[8] = int32(in.View.To - in.View.From)
	r[9] = int32(in.Slot)
	r[10] = int32(in.Up)
	farFrom, farSpan := packFarView(in.View.Far)
	r[11] = int32(farFrom)
	r[12] = int32(farSpan)
}

func (r *inputRow) get(in *message.Input, place int, now sim.Tick) {
	from := sim.Unwrap(uint16(r[7])+uint16(place), now)
	in.Aim.Yaw = geom.Angle(r[0] << aimShift)
	in.Aim.Pitch = geom.Angle(r[1] << aimShift)
	in.View.Fraction = sim.Fraction(r[2])
	in.Forward = int8(r[3])
	in.Right = int8(r[4])
	in.Buttons = sim.Buttons(r[5])
	in.Shots = weapons.ShotID(r[6])
	in.View.From = from
	in.View.To = from + sim.Tick(uint8(r[8]))
	in.Slot = uint8(r[9])
	in.Up = int8(r[10])
	in.View.Far = unpackFarView(uint8(r[11]), uint8(r[12]), in.View.To)
}

func (r *bodyRow) pos() *[3]int32 { return (*[3]int32)(r[1:]) }

// poseChanges returns the fields of a body row in which two poses differ, of its first six.
func poseChanges(a, b *sim.PackedPose) busyFields {
	changes := bit(a.Aim[0] != b.Aim[0])
	changes |= bit(a.Pos[0] != b.Pos[0]) << 1
	changes |= bit(a.Pos[1] != b.Pos[1]) << 2
	changes |= bit(a.Pos[2] != b.Pos[2]) << 3
	changes |= bit(a.Aim[1] != b.Aim[1]) << 4
	changes |= bit(a.Facing[0] != b.Facing[0]) << 5
	return busyFields(changes)
}

func (r *bodyRow) set(s *history.Sample) {
	p := &s.Pose
	r[0] = p.Aim[0]
	*r.pos() = p.Pos
	r[4] = p.Aim[1]
	r[5] = p.Facing[0]
	r[6] = int32(s.Health)
	r[7] = p.Crouch
	r[8] = bit(s.Grounded)
	r[9] = bit(s.Reloading)
	r[10] = int32(s.Weapon)
	r[11] = p.Facing[1]
	r[12] = p.Facing[2]
	r[13] = int32(s.Life)
	r[14] = int32(s.Teleports)
	r[15] = int32(s.Kind)
	r[16] = int32(s.Team)
	r[17] = int32(s.States)
	r[18] = p.Lean
	r[19] = p.Prone
	r[20] = int32(s.Animation.Rate)
}

func (r *bodyRow) get(s *history.Sample) {
	p := &s.Pose
	p.Aim[0] = r[0]
	p.Pos = *r.pos()
	p.Aim[1] = r[4]
	p.Facing[0] = r[5]
	s.Health = int(r[6])
	p.Crouch = r[7]
	s.Grounded = r[8] != 0
	s.Reloading = r[9] != 0
	s.Weapon = uint8(r[10])
	p.Facing[1] = r[11]
	p.Facing[2] = r[12]
	s.Life = sim.Life(r[13])
	s.Teleports = uint8(r[14])
	s.Kind = uint8(r[15])
	s.Team = sim.Team(r[16])
	s.States = sim.StateSet(r[17])
	p.Lean = r[18]
	p.Prone = r[19]
	s.Animation = sim.PublishedAnimation{Rate: uint8(r[20])}
}

func (r *selfRow) climb() *int32 { return &r[5] }

func (r *selfRow) pos() *[3]int32 { return (*[3]int32)(r[0:]) }

// The sequence is written as the tick at which it was 0, which changes only
// with the life.
func (r *selfRow) set(s *Self, tick sim.Tick) {
	b := &s.Body
	*r.pos() = b.Pos
	r[3] = b.Vel[0]
	r[4] = b.Vel[1]
	r[5] = b.Vel[2]
	r[6] = b.Aim[0]
	r[7] = b.Aim[1]
	r[8] = b.Facing[0]
	r[9] = int32(s.Ahead)
	r[10] = int32(s.Margin)
	r[11] = int32(s.Health)
	r[12] = b.Crouch
	r[13] = bit(b.Grounded)
	r[14] = int32(b.Riding)
	r[15] = b.Facing[1]
	r[16] = b.Facing[2]
	*(*[8]int32)(r[17:]) = b.Own
	r[25] = int32(s.Life)
	r[26] = int32(s.Teleports)
	r[27] = int32(s.Kind)
	r[28] = int32(s.Team)
	r[29] = int32(s.Round)
	r[30] = int32(message.Seq(tick) - s.Seq)
	r[31] = int32(s.Armour)
	r[32] = b.Lean
	r[33] = b.Prone
	r[34] = int32(b.Animation.Rate)
}

func (r *selfRow) get(s *Self, tick sim.Tick) {
	b := &s.Body
	b.Pos = *r.pos()
	b.Vel = [3]int32(r[3:])
	b.Aim[0] = r[6]
	b.Aim[1] = r[7]
	b.Facing[0] = r[8]
	s.Ahead = int8(r[9])
	s.Margin = int8(r[10])
	s.Health = int(r[11])
	b.Crouch = r[12]
	b.Grounded = r[13] != 0
	b.Riding = sim.PropID(r[14])
	b.Facing[1] = r[15]
	b.Facing[2] = r[16]
	b.Own = [8]int32(r[17:])
	s.Life = sim.Life(r[25])
	s.Teleports = uint8(r[26])
	s.Kind = uint8(r[27])
	s.Team = sim.Team(r[28])
	s.Round = sim.Round(r[29])
	s.Seq = message.Seq(tick) - message.Seq(r[30])
	s.Armour = int(r[31])
	b.Lean = r[32]
	b.Prone = r[33]
	b.Animation = sim.Animation{Rate: uint8(r[34])}
}

func (r *armsRow) set(s *weapons.ArmsState) {
	for i := range s.Ammo {
		r[i] = int32(s.Ammo[i].Rounds)
		r[12+i] = int32(s.Ammo[i].Reserve)
		r[20+i] = int32(s.Weapons[i] + 1) // an empty slot is 0
	}
	r[8] = int32(s.ReloadLeft)
	r[9] = int32(s.DrawLeft)
	r[10] = int32(s.Slot)
	r[11] = int32(s.Loadout)
}

func (r *armsRow) get(s *weapons.ArmsState) {
	for i := range s.Ammo {
		s.Ammo[i] = weapons.Ammo{Rounds: int(r[i]), Reserve: int(r[12+i])}
		s.Weapons[i] = uint8(r[20+i]) - 1
	}
	s.ReloadLeft = sim.Tick(r[8])
	s.DrawLeft = sim.Tick(r[9])
	s.Slot = uint8(r[10])
	s.Loadout = uint8(r[11])
}

func (r *effectsRow) set(e *sim.Effects) {
	r[0] = int32(e.Buttons)
	r[1] = int32(e.Imposed)
	r[2] = int32(e.SlowLeft)
	r[3] = int32(e.Slow)
	r[4] = int32(e.StunLeft)
	for i := range sim.MaxStates {
		r[5+3*i] = int32(e.Left[i])
		r[6+3*i] = int32(e.Cooldown[i])
		r[7+3*i] = int32(e.AirUses[i]) | int32(e.Raised[i])<<8
	}
}

func (r *effectsRow) get(e *sim.Effects) {
	e.Buttons = sim.Buttons(r[0])
	e.Imposed = uint8(r[1])
	e.SlowLeft = uint16(r[2])
	e.Slow = uint16(r[3])
	e.StunLeft = uint16(r[4])
	for i := range sim.MaxStates {
		e.Left[i] = uint16(r[5+3*i])
		e.Cooldown[i] = uint16(r[6+3*i])
		e.AirUses[i] = uint8(r[7+3*i])
		e.Raised[i] = uint16(r[7+3*i] >> 8)
	}
}
