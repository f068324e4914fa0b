package match

import (
	"slices"

	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file is the way of a fire request from its arrival to its ack:
//
//	RequestShot  keeps it until its tick, or refuses it
//	Fire         takes those that are due, in the order in which they were fired, and for each, fireRequest calls:
//	  validate     checks it, rewinds the scene, and spends ammo
//	  newShot      finds its line and the direction of each bullet
//	  TraceHitscan resolves the bullets and applies their hits, or LaunchProjectiles leaves that to Fly
//	  acknowledge  sends the ack, and EmitVerdict the verdict

// RequestShot takes in the first copy of a fire request. It gets one ack, now or when its tick runs.
func (m *Match) RequestShot(p *Player, fire *message.Fire) {
	tick, current := m.TickOf(p, fire.Life, fire.Round, fire.Seq)
	request := inputs.Request{Fire: *fire, Shooter: p.Body, Tick: tick}
	result := weapons.Stale
	if current {
		result = p.Inputs.Enqueue(&request, m.now, m.Recovering(p), m.World.Alive().Has(p.Body))
	}
	if result.Refused() {
		m.refuseRequest(&request, result)
	}
}

// Fire judges the shots that are due in this tick, and then steps the guns.
func (m *Match) Fire() {
	if m.cfg.Clients.Reported {
		return
	}
	due := m.scratch.due[:0]
	for id := range m.seated.Or(m.npcs).All() {
		u := m.units[id]
		if u.player != nil {
			due = u.player.Inputs.AppendDue(due, m.now, &u.Arms)
		}
		due = m.appendButtonShots(due, u)
	}
	m.scratch.due = due
	slices.SortStableFunc(due, inputs.FirstFired)
	for i := range due {
		m.fireRequest(&due[i])
	}
	m.endBeams()

	for id := range m.World.Alive().All() {
		u := m.units[id]
		u.Arms.Step(m.now, u.input)
		if u.player == nil {
			u.input = u.input.Held()
		}
	}
}

// fireRequest fires one shot into the past that its shooter saw.
func (m *Match) fireRequest(request *inputs.Request) {
	rec := m.beginRequest(request)
	firing, result := m.validate(request, rec)
	if result.Refused() {
		m.refuse(request, rec, result)
		return
	}
	shot := m.newShot(request, &firing, rec)
	ack := message.FireAck{Origin: shot.Origin, Rewind: rec.Rewind, Clamp: rec.Clamp}
	if m.Game.Weapons[shot.Weapon].Hitscan() {
		m.TraceHitscan(&shot, &m.scratch.shot, &ack)
		if ack.Target != sim.Nobody {
			ack.Rewind += rec.Mix.Delay(ack.Target, rec.Used)
		}
		m.acknowledge(request, &ack)
		m.EmitVerdict(rec)
		return
	}
	m.LaunchProjectiles(&shot, m.interpolated) // the last of them to land emits the verdict
	ack.Aim = shot.Aims[0]
	ack.Impact = weapons.Impact{Result: weapons.Launched, Target: sim.Nobody}
	m.acknowledge(request, &ack)
}

// beginRequest starts the record of a request's verdict.
func (m *Match) beginRequest(request *inputs.Request) *verdict.Record {
	u := m.units[request.Shooter]
	rec := m.BeginVerdict(u, int64(request.Shot), m.Judge.Of(&request.Fire))
	rec.Held = request.Held
	rec.Fired = request.AimedAt()
	rec.Asked = request.View
	rec.Aim = request.Aim
	rec.Allowance = request.Allowance
	if u.Arms.Gun(request.Slot) != nil && request.Life == m.World.Status(u.Body).Life {
		rec.Weapon = u.Arms.Weapon(request.Slot)
	}
	return rec
}

// refuseRequest refuses a request that has no record yet.
func (m *Match) refuseRequest(request *inputs.Request, why weapons.Result) {
	m.refuse(request, m.beginRequest(request), why)
}

func (m *Match) refuse(request *inputs.Request, rec *verdict.Record, why weapons.Result) {
	p := m.units[request.Shooter].player
	rec.SetRefusal(why)
	if rec.Refusal == weapons.Stalled {
		rec.Stalled = true
		if !request.Held {
			p.Inputs.NoteFired(request.Shot) // it was announced in good faith
		}
	}
	if rec.Judge != message.ServerJudge {
		m.Judge.AddShot(&p.Claims, rec, 0).Refuse(rec.Refusal)
	}
	m.acknowledge(request, &message.FireAck{Impact: weapons.Impact{Result: rec.Refusal, Target: sim.Nobody}})
	m.EmitVerdict(rec)
}

// acknowledge sends the one ack that a player's shot gets.
func (m *Match) acknowledge(request *inputs.Request, outcome *message.FireAck) {
	p := m.units[request.Shooter].player
	if p == nil {
		return
	}
	ack := &m.outbox.ack
	*ack = *outcome
	ack.Shot = request.Shot
	ack.Held = request.Held
	ack.Tick = m.now
	m.reply(p, ack)
}
