package legacy

import (
	"cmp"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Send sends the dialect's form of an event of the match, if it has one.
func (d *Dialect) Send(event match.Event) {
	switch e := event.(type) {
	case *match.Notice:
		d.sendNotice(e.Message)
	case *match.Damaged:
		d.sendDamage(e)
	case match.RoundBegan:
		d.beginRound()
	case match.Restarted:
		d.resetMatch()
	case match.FrameRecorded:
		d.smoothed.Record(e.Frame)
	}
}

func (d *Dialect) sendNotice(notice message.Event) {
	switch e := notice.(type) {
	case *message.Judging:
		d.tellAll(d.match.Seated(), jsonwire.Judge{Judge: e.Judge.String()})
	case *message.Left:
		d.flow.playing.Put(e.Player, false)
		d.tellAll(d.match.Seated(), jsonwire.PeerGone{ID: d.clients[e.Player].seat.ID})
		d.clients[e.Player] = nil
		d.tellSeats(true)
	case *message.Scores:
		for _, row := range e.Rows {
			if d.flow.playing.Has(row.Player) {
				d.clients[row.Player].tell(jsonwire.KStat{Kills: row.Kills, Deaths: row.Deaths})
			}
		}
	case *message.Stall:
		for id := range d.seats.Connected().All() {
			d.clients[id].creditStall(e.Lost)
		}
	case *message.State:
		d.followState(e)
	case *message.Custom:
		d.followCustom(e)
	case *message.MatchEnd:
		d.endMatch(e.Team)
	}
}

// sendDamage reports a hit, after the kill if it is fatal.
func (d *Dialect) sendDamage(e *match.Damaged) {
	m := d.match
	attacker := m.Profile(e.Attacker)
	victim := m.Profile(e.Victim)
	fatal := e.Health == 0
	if fatal {
		d.tellAll(d.flow.playing, jsonwire.Kill{
			Killer:     attacker.ID,
			Victim:     victim.ID,
			KillerName: attacker.Name,
			VictimName: victim.Name,
			Friendly:   jsonwire.BitOf(e.Friendly),
			Self:       jsonwire.BitOf(e.Attacker == e.Victim),
		})
	}
	part := cmp.Or(e.Part, ballistics.Part(m.Game.Kinds, m.World.Status(e.Victim).Kind, e.Hitbox))
	if part == "" && e.Blast && e.Weapon >= 0 {
		part = d.game.Weapons[e.Weapon].SplashPart
	}
	d.tellAll(d.flow.playing, jsonwire.Hit{
		Tick:    int64(e.Tick),
		Shooter: attacker.ID,
		Victim:  victim.ID,
		Part:    part,
		Pos:     jsonwire.Vec(e.Point),
		Damage:  e.Damage,
		Health:  e.Health,
		Fatal:   jsonwire.BitOf(fatal),
		Shot:    e.Shot,
		Splash:  jsonwire.BitOf(e.Blast),
	})
}
