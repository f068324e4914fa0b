package legacybot

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// match is what the server has said of the match.
type match struct {
	seat          jsonwire.Team
	roster        jsonwire.Roster
	acks          bool // the judge is one that answers shots
	round         int
	running       bool
	roundEventDue bool  // a sync has started the round, and its event is still to come
	lastSeq       int64 // of the syncs
	lastHit       int64 // the last shot that hurt somebody
}

func (p *player) receive(ch transport.Channel, payload []byte) {
	var head struct {
		Type string `json:"t"`
		Seq  int64  `json:"seq"`
	}
	if json.Unmarshal(payload, &head) != nil {
		p.report.Skipped++
		return
	}
	if ch == transport.Event {
		addSample(&p.report.EventBytes, float64(len(payload)))
	}
	switch head.Type {
	case "sync":
		addSample(&p.report.SyncBytes, float64(len(payload)))
		if head.Seq > p.lastSeq {
			p.lastSeq = head.Seq
			handle(p, payload, p.onSync)
		}
	case "ping":
		handle(p, payload, func(m jsonwire.Ping) { p.send(transport.Event, jsonwire.Pong(m)) })
	case "pong":
		handle(p, payload, func(m jsonwire.Pong) { addSample(&p.report.RTT, p.now.Seconds()-(m.Time-1)/1000) })
	case "team":
		handle(p, payload, p.onTeam)
	case "roster":
		handle(p, payload, func(m jsonwire.Roster) { p.roster = m })
	case "judge":
		handle(p, payload, func(m jsonwire.Judge) { p.acks = m.Judge != message.ClientJudge.String() })
	case "go":
		handle(p, payload, p.onGo)
	case "round":
		handle(p, payload, func(m jsonwire.Round) {
			if !p.roundEventDue || m.Number != p.round {
				p.startRound(m.Number)
			}
			p.roundEventDue = false
		})
	case "rEnd":
		p.running = false
	case "matchEnd":
		p.report.Matches++
		p.Log.Info().Msg("match over")
	case "fireAck":
		handle(p, payload, p.onFireAck)
	case "hit":
		handle(p, payload, p.onHit)
	case "kill":
		handle(p, payload, p.onKill)
	case "peerGone":
		handle(p, payload, func(m jsonwire.PeerGone) { p.remote.remove(m.ID) })
	case "kick":
		handle(p, payload, func(m jsonwire.Kick) { p.err = fmt.Errorf("the server sent the bot away: %.200q", m.Text) })
	case "modeMismatch":
		handle(p, payload, func(m jsonwire.ModeMismatch) {
			p.err = fmt.Errorf("the room plays %.64q, and the bot %q", m.Host, p.Game.Name)
		})
	}
}

func handle[M any](p *player, payload []byte, take func(M)) {
	var m M
	if json.Unmarshal(payload, &m) != nil {
		p.report.Skipped++
		return
	}
	take(m)
}

func (p *player) onTeam(m jsonwire.Team) {
	if m.Team < 0 || m.Team >= len(p.Sides) || m.Slot < 0 {
		return
	}
	if m.ID != "" {
		p.ID = m.ID
	}
	p.seat = m
	if p.report.Joined == 0 {
		p.report.Joined = 1
		p.Log.Info().Str("id", p.ID).Int("team", m.Team).Str("game", p.Game.Name).Msg("welcome")
		if p.Joined != nil {
			p.Joined()
		}
	}
}

func (p *player) onGo(m jsonwire.Go) {
	p.level = p.Level
	for _, known := range p.Legacy.Maps {
		if known.Name == m.Map && known.Level != nil {
			p.level = known.Level
		}
	}
}

func (p *player) knowsSpawn() bool {
	spawns := len(p.Sides[p.seat.Team].Spawns)
	return 2*spawns == p.roster.Size && p.seat.Slot < spawns
}

func (p *player) startRound(number int) {
	p.round = number
	p.running = true
	p.remote.others = nil
	p.bullets = nil
	p.self = ownUnit{side: &p.Sides[p.seat.Team]}
	p.resetWeapons()
	if p.knowsSpawn() {
		spawn := p.self.side.Spawns[p.seat.Slot]
		p.place(spawn.Pos, spawn.Yaw)
	}
}

func (p *player) onSync(m jsonwire.Sync) {
	p.remote.syncClock(sim.Tick(m.Tick), p.ticks(p.now.Seconds()))
	if p.round > 0 && m.Round == p.round+1 && !m.Over {
		p.startRound(m.Round)
		p.roundEventDue = true
	}
	if m.Round != p.round || p.round == 0 {
		return
	}
	p.clock.recordSync(sim.Tick(m.Tick), p.nowMs())
	if len(p.remote.others) == 0 {
		p.remote.earliest = sim.Tick(m.Tick)
	}
	for _, state := range m.Units {
		i := slices.IndexFunc(p.roster.Players, func(s jsonwire.Seat) bool { return s.ID == state.ID })
		switch body := state.Body(); {
		case state.ID == p.ID && state.Alive && !p.self.placed && !m.Over:
			p.place(body.Pos, body.Facing.Yaw)
		case state.ID != p.ID && i >= 0:
			team := p.roster.Players[i].Team & 1
			p.remote.record(state.ID, team, &p.Game.Kinds[p.Sides[team].Kind].Shape, poseSample{sim.Tick(m.Tick), body.Pose()}, state.Alive)
		}
	}
}

func (p *player) onFireAck(m jsonwire.FireAck) {
	result := weapons.Launched
	if !m.OK {
		result = refusalNamed(m.Reason)
	}
	p.unacked = max(p.unacked-1, 0)
	p.report.Acks++
	p.report.Results[result]++
	p.Log.Info().Int64("shot", m.Shot).Stringer("result", result).Msg("shot")
}

// refusalNamed returns the refusal that has a name, or else the highest result, which is none in use.
func refusalNamed(name string) weapons.Result {
	result := weapons.TooFast
	for result < math.MaxUint8 && result.String() != name {
		result++
	}
	return result
}

func (p *player) onHit(m jsonwire.Hit) {
	if m.Shooter == p.ID && m.Shot != 0 && m.Shot != p.lastHit {
		p.lastHit = m.Shot
		p.report.Landings++
	}
}

func (p *player) onKill(m jsonwire.Kill) {
	switch {
	case m.Victim == p.ID:
		p.self.alive = false
		p.self.placed = true
		p.report.Deaths++
		if m.Killer == "" {
			p.report.Falls++
		}
	case m.Killer == p.ID && m.Friendly == 0:
		p.report.Kills++
	}
	if o := p.remote.find(m.Victim); o != nil {
		o.dead = true
	}
	if m.Victim == p.ID || m.Killer == p.ID {
		p.Log.Info().Str("killer", m.Killer).Str("victim", m.Victim).Msg("kill")
	}
}
