package wire

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// The four rows of the protocol. Each layout has a line of orders for each
// line of its row.
type (
	inputRow [11]int32
	bodyRow  [17]int32
	selfRow  [31]int32
	armsRow  [4 + 2*weapons.MaxSlots]int32
)

var (
	inputLayout = layout{often: 3, orders: []int{
		6, 5, 5,
		7, 7, 7, 3, 1,
		0, 0, 1,
	}}
	bodyLayout = layout{often: 6, orders: []int{
		7, 7, 6, 6, 4, 4,
		4, 4, 6, 0, 0,
		6, 1, 1, 1, 1, 1,
	}}
	selfLayout = layout{often: 11, orders: []int{
		11, 11, 10, 11, 11, 12,
		9, 7, 14, 1, 1,
		14, 14, 6, 0, 2,
		6, 1, 1, 1, 1, 1, 14,
		8, 8, 8, 8, 8, 8, 8, 8,
	}}
	armsLayout = layout{orders: []int{
		1, 1, 4, 4,
		2, 4, 2, 4, 2, 4, 2, 4, 2, 4, 2, 4, 2, 4, 2, 4,
	}}
)

const aimShift = 32 - sim.AimBits

// The view's tick is written less the input's place in its Upd, so that it does
// not change while both advance.
func toInputRow(in *message.Input, place int) inputRow {
	aim := in.Aim.Round(sim.AimBits)
	return inputRow{
		int32(aim.Yaw >> aimShift), int32(aim.Pitch >> aimShift), int32(in.View.Fraction),
		int32(in.Forward), int32(in.Right), int32(in.Up), int32(in.Buttons), int32(in.Shots),
		int32(uint16(in.View.From - sim.Tick(place))), int32(in.View.To - in.View.From), int32(in.Slot),
	}
}

func (r *inputRow) input(place int, now sim.Tick) message.Input {
	from := sim.Unwrap(uint16(r[8])+uint16(place), now)
	return message.Input{
		Input: sim.Input{
			Aim:     geom.Aim{Yaw: geom.Angle(r[0] << aimShift), Pitch: geom.Angle(r[1] << aimShift)},
			Forward: int8(r[3]), Right: int8(r[4]), Up: int8(r[5]), Buttons: sim.Buttons(r[6]), Slot: uint8(r[10]),
		},
		Shots: weapons.ShotID(r[7]),
		View:  history.View{From: from, To: from + sim.Tick(uint8(r[9])), Fraction: sim.Fraction(r[2])},
	}
}

func toBodyRow(s *history.Sample) bodyRow {
	p := &s.Pose
	return bodyRow{
		p.Pos[0], p.Pos[1], p.Pos[2], p.Aim[0], p.Aim[1], p.Facing[0],
		p.Facing[1], p.Facing[2], p.Crouch, bit(s.Grounded), bit(s.Reloading),
		int32(s.Health), int32(s.Life), int32(s.Teleports), int32(s.Kind), int32(s.Team), int32(s.Weapon),
	}
}

func (r *bodyRow) sample() history.Sample {
	return history.Sample{
		Pose:  sim.PackedPose{Pos: [3]int32(r[0:]), Aim: [2]int32(r[3:]), Facing: [3]int32(r[5:]), Crouch: r[8]},
		Looks: history.Looks{Grounded: r[9] != 0, Reloading: r[10] != 0, Status: status(r[11:]), Team: sim.Team(r[15]), Weapon: uint8(r[16])},
	}
}

// The sequence is written as the tick at which it was 0, which changes only
// with the life.
func toSelfRow(s *message.Self, tick sim.Tick) selfRow {
	b := &s.Body
	return selfRow{
		b.Pos[0], b.Pos[1], b.Pos[2], b.Vel[0], b.Vel[1], b.Vel[2],
		b.Aim[0], b.Aim[1], b.Facing[0], int32(s.Ahead), int32(s.Margin),
		b.Facing[1], b.Facing[2], b.Crouch, bit(b.Grounded), int32(b.Riding),
		int32(s.Health), int32(s.Life), int32(s.Teleports), int32(s.Kind), int32(s.Team), int32(s.Round), int32(message.Seq(tick) - s.Seq),
		b.Own[0], b.Own[1], b.Own[2], b.Own[3], b.Own[4], b.Own[5], b.Own[6], b.Own[7],
	}
}

func (r *selfRow) self(tick sim.Tick) message.Self {
	return message.Self{
		Body: sim.PackedBody{
			Pos: [3]int32(r[0:]), Vel: [3]int32(r[3:]), Aim: [2]int32(r[6:]), Facing: [3]int32{r[8], r[11], r[12]},
			Crouch: r[13], Grounded: r[14] != 0, Riding: sim.Ride(r[15]), Own: [8]int32(r[23:]),
		},
		Ahead: int8(r[9]), Margin: int8(r[10]),
		Status: status(r[16:]), Team: sim.Team(r[20]), Round: sim.Round(r[21]), Seq: message.Seq(tick) - message.Seq(r[22]),
	}
}

func toArmsRow(s *weapons.State) armsRow {
	r := armsRow{int32(s.Loadout), int32(s.Slot), int32(s.ReloadLeft), int32(s.DrawLeft)}
	for i, ammo := range s.Ammo {
		r[4+2*i], r[5+2*i] = int32(ammo.Rounds), int32(ammo.Reserve)
	}
	return r
}

func (r *armsRow) state() weapons.State {
	s := weapons.State{Loadout: uint8(r[0]), Slot: uint8(r[1]), ReloadLeft: sim.Tick(r[2]), DrawLeft: sim.Tick(r[3])}
	for i := range s.Ammo {
		s.Ammo[i] = weapons.Ammo{Rounds: int(r[4+2*i]), Reserve: int(r[5+2*i])}
	}
	return s
}

func status(r []int32) sim.Status {
	return sim.Status{Health: int(r[0]), Stint: sim.Stint{Life: sim.Life(r[1]), Teleports: uint8(r[2])}, Kind: uint8(r[3])}
}
