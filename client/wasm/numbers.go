package wasm

import (
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// numbers is an answer. What a host reads every frame is flat, so that it needs no parsing.
type numbers []float64

func bit(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

func (n numbers) vec(v geom.Vec3) numbers { return append(n, v.X, v.Y, v.Z) }

func (n numbers) quat(q geom.Quat) numbers { return append(n, q.X, q.Y, q.Z, q.W) }

func (n numbers) aim(a geom.Aim) numbers { return append(n, a.Yaw.Radians(), a.Pitch.Radians()) }

func (n numbers) body(b *history.Body) numbers {
	n = append(n, float64(b.ID), float64(b.Kind), float64(b.Life), float64(b.Health), float64(b.Team), float64(b.Weapon))
	n = append(n, bit(b.Grounded), bit(b.Reloading))
	n = n.vec(b.Pose.Pos).quat(b.Pose.Facing).aim(b.Pose.Aim)
	return append(n, b.Pose.Crouch)
}

func (n numbers) arms(a *weapons.ArmsState, rate tickRate) numbers {
	slots := len(state.client.Welcome().Game.Loadouts[a.Loadout].Weapons)
	n = append(n, float64(a.Loadout), float64(a.Slot), rate.seconds(a.ReloadLeft.Time()), rate.seconds(a.DrawLeft.Time()), float64(slots))
	for _, ammo := range a.Ammo[:slots] {
		n = append(n, float64(ammo.Rounds), float64(ammo.Reserve))
	}
	return n
}

// frame appends nothing for a frame that is not ready.
func (n numbers) frame(f *core.Frame) numbers {
	if !f.Ready {
		return n
	}
	rate := gameTickRate()
	n = append(n, rate.seconds(f.View.Time()))
	n = n.body(&f.Self)
	n = n.vec(f.Body.Vel).vec(f.Eye).vec(f.Camera).aim(f.Recoil)
	n = n.arms(&f.Arms, rate)
	for _, own := range f.Body.Own {
		n = append(n, float64(own))
	}
	n = append(n, float64(len(f.Others)))
	for i := range f.Others {
		n = n.body(&f.Others[i])
	}
	n = append(n, float64(len(f.Covers)))
	for _, box := range f.Covers {
		n = n.vec(box.Min).vec(box.Max)
	}
	n = append(n, float64(len(f.Projectiles)))
	for _, p := range f.Projectiles {
		n = append(n, float64(p.Shooter), float64(p.Shot), bit(p.Held), float64(p.Index), float64(p.Weapon))
		n = n.vec(p.Pos).vec(p.Vel)
	}
	return n
}

// tickRate turns a game's times into seconds.
type tickRate sim.Rate

func gameTickRate() tickRate { return tickRate(state.client.Welcome().Game.TickRate) }

func (r tickRate) seconds(t sim.Time) float64 { return float64(t) / float64(sim.OneTick) / float64(r) }
