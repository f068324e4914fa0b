package wire

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// The four rows of the protocol. A row's set fills it in from what it stands for,
// and its get does the reverse.
type (
	inputRow [11]int32
	bodyRow  [17]int32
	selfRow  [31]int32
	armsRow  [4 + 2*weapons.MaxSlots]int32
)

var (
	inputLayout = layout{rare: 3, orders: []int{
		6, 5, 5,
		7, 7, 3, 1,
		0, 0, 1, 7,
	}}
	bodyLayout = layout{busy: 3, rare: 7, orders: []int{
		6, 3, 3, 7, 4, 2, 6,
		4, 1, 1, 1, 4, 4,
		1, 1, 1, 1,
	}}
	selfLayout = layout{rare: 12, orders: []int{
		7, 7, 11, 8, 8, 13,
		10, 8, 13, 1, 1, 6,
		5, 1, 2, 13, 13,
		8, 8, 8, 8, 8, 8, 8, 8,
		1, 1, 1, 1, 1, 14,
	}}
	armsLayout = layout{orders: []int{
		0, 0, 0, 0, 0, 0, 0, 0,
		4, 4, 1, 1,
		4, 4, 4, 4, 4, 4, 4, 4,
	}}
)

const aimShift = 32 - sim.AimBits

// The view's tick is written less the input's place in its Upd, so that it does
// not change while both advance.
func (r *inputRow) set(in *Input, place int) {
	aim := in.Aim.Round(sim.AimBits)
	r[0], r[1], r[2] = int32(aim.Yaw>>aimShift), int32(aim.Pitch>>aimShift), int32(in.View.Fraction)
	r[3], r[4], r[5], r[6] = int32(in.Forward), int32(in.Right), int32(in.Buttons), int32(in.Shots)
	r[7], r[8], r[9], r[10] = int32(uint16(in.View.From-sim.Tick(place))), int32(in.View.To-in.View.From), int32(in.Slot), int32(in.Up)
}

func (r *inputRow) get(in *Input, place int, now sim.Tick) {
	from := sim.Unwrap(uint16(r[7])+uint16(place), now)
	in.Aim.Yaw, in.Aim.Pitch, in.View.Fraction = geom.Angle(r[0]<<aimShift), geom.Angle(r[1]<<aimShift), sim.Fraction(r[2])
	in.Forward, in.Right, in.Buttons, in.Shots = int8(r[3]), int8(r[4]), sim.Buttons(r[5]), weapons.ShotID(r[6])
	in.View.From, in.View.To, in.Slot, in.Up = from, from+sim.Tick(uint8(r[8])), uint8(r[9]), int8(r[10])
}

func (r *bodyRow) pos() *[3]int32 { return (*[3]int32)(r[1:]) }

func (r *bodyRow) set(s *history.Sample) {
	p := &s.Pose
	r[0], *r.pos(), r[4], r[5], r[6] = p.Aim[0], p.Pos, p.Aim[1], p.Facing[0], int32(s.Health)
	r[7], r[8], r[9], r[10], r[11], r[12] = p.Crouch, bit(s.Grounded), bit(s.Reloading), int32(s.Weapon), p.Facing[1], p.Facing[2]
	r[13], r[14], r[15], r[16] = int32(s.Life), int32(s.Teleports), int32(s.Kind), int32(s.Team)
}

func (r *bodyRow) get(s *history.Sample) {
	p := &s.Pose
	p.Aim[0], p.Pos, p.Aim[1], p.Facing[0], s.Health = r[0], *r.pos(), r[4], r[5], int(r[6])
	p.Crouch, s.Grounded, s.Reloading, s.Weapon, p.Facing[1], p.Facing[2] = r[7], r[8] != 0, r[9] != 0, uint8(r[10]), r[11], r[12]
	s.Life, s.Teleports, s.Kind, s.Team = sim.Life(r[13]), uint8(r[14]), uint8(r[15]), sim.Team(r[16])
}

func (r *selfRow) pos() *[3]int32 { return (*[3]int32)(r[0:]) }

// The sequence is written as the tick at which it was 0, which changes only
// with the life.
func (r *selfRow) set(s *Self, tick sim.Tick) {
	b := &s.Body
	*r.pos(), r[3], r[4], r[5] = b.Pos, b.Vel[0], b.Vel[1], b.Vel[2]
	r[6], r[7], r[8], r[9], r[10], r[11] = b.Aim[0], b.Aim[1], b.Facing[0], int32(s.Ahead), int32(s.Margin), int32(s.Health)
	r[12], r[13], r[14], r[15], r[16] = b.Crouch, bit(b.Grounded), int32(b.Riding), b.Facing[1], b.Facing[2]
	*(*[8]int32)(r[17:]) = b.Own
	r[25], r[26], r[27], r[28], r[29], r[30] = int32(s.Life), int32(s.Teleports), int32(s.Kind), int32(s.Team), int32(s.Round), int32(message.Seq(tick)-s.Seq)
}

func (r *selfRow) get(s *Self, tick sim.Tick) {
	b := &s.Body
	b.Pos, b.Vel = *r.pos(), [3]int32(r[3:])
	b.Aim[0], b.Aim[1], b.Facing[0], s.Ahead, s.Margin, s.Health = r[6], r[7], r[8], int8(r[9]), int8(r[10]), int(r[11])
	b.Crouch, b.Grounded, b.Riding, b.Facing[1], b.Facing[2] = r[12], r[13] != 0, sim.Ride(r[14]), r[15], r[16]
	b.Own = [8]int32(r[17:])
	s.Life, s.Teleports, s.Kind, s.Team, s.Round, s.Seq = sim.Life(r[25]), uint8(r[26]), uint8(r[27]), sim.Team(r[28]), sim.Round(r[29]), message.Seq(tick)-message.Seq(r[30])
}

func (r *armsRow) set(s *weapons.ArmsState) {
	for i := range s.Ammo {
		r[i], r[12+i] = int32(s.Ammo[i].Rounds), int32(s.Ammo[i].Reserve)
	}
	r[8], r[9], r[10], r[11] = int32(s.ReloadLeft), int32(s.DrawLeft), int32(s.Slot), int32(s.Loadout)
}

func (r *armsRow) get(s *weapons.ArmsState) {
	for i := range s.Ammo {
		s.Ammo[i] = weapons.Ammo{Rounds: int(r[i]), Reserve: int(r[12+i])}
	}
	s.ReloadLeft, s.DrawLeft, s.Slot, s.Loadout = sim.Tick(r[8]), sim.Tick(r[9]), uint8(r[10]), uint8(r[11])
}
