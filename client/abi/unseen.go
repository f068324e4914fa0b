package abi

import (
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// This file has the records that tell of what the client's own eyes do not see.

var soundKind = via(choice("SoundKind", "What has made a sound.", namesOf[message.SoundKind]), message.SoundKind.String)

var sound = record("Sound", "Something within earshot that the client is not sent. It names no body.",
	field("what", soundKind, func(e *message.Sound) message.SoundKind { return e.What }, "What made it."),
	field("weapon", weaponOrNone, func(e *message.Sound) message.WeaponIndex { return e.Weapon },
		"An index into `Game.weapons`; none for footsteps."),
	field("position", vec3, func(e *message.Sound) geom.Vec3 { return e.Place },
		"The centre of a large cell that its source is in or near. It can be inside a wall."),
)

var sideOrNone = optional(via(radians, func(s message.Side) geom.Angle {
	yaw, _ := s.Yaw()
	return yaw
}), message.NoSide)

// sideOfHit takes a side that only a later server knows for none.
func sideOfHit(e *message.Hit) message.Side {
	if _, known := e.From.Yaw(); !known {
		return message.NoSide
	}
	return e.From
}

var killcam = record("Killcam", "The replay of the client's death, as the killer saw it.",
	field("killer", bodyID, func(k *core.Killcam) sim.BodyID { return k.Killer }, "The frame's `self`."),
	field("victim", bodyID, func(k *core.Killcam) sim.BodyID { return k.Victim }, "The client's own body, among the frame's `others`."),
	field("name", text, func(k *core.Killcam) string { return k.Name }, "The killer's, who may have left since. Show it as text."),
	field("weapon", weaponOrNone, func(k *core.Killcam) message.WeaponIndex { return k.Weapon },
		"An index into `Game.weapons`; none for the rules' own damage."),
	field("sentence", text, func(k *core.Killcam) string { return k.Sentence },
		"The verdict, for people. It has the killer's name in it, so show it as text."),
	field("progress", number, func(k *core.Killcam) float64 { return k.Progress }, "From 0 at the start to 1 at the fatal shot."),
	field("length", duration, func(k *core.Killcam) time.Duration { return k.Length }, "Seconds from the start to the fatal shot."),
	field("fatal", flag, func(k *core.Killcam) bool { return k.Fatal },
		"The frame rests on the fatal shot, and has the poses that it was tested against."),
	field("rewind", duration, func(k *core.Killcam) time.Duration { return k.Rewind }, "Seconds in the past at which the victim was tested."),
	field("covered", duration, func(k *core.Killcam) time.Duration { return k.Covered },
		"Seconds of that for which it had been out of the killer's sight."),
)

func killcamOf(f *core.Frame) *core.Killcam {
	if !f.Killcam.Playing {
		return nil
	}
	return &f.Killcam
}
