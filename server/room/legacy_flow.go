package room

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file tells legacy clients how the match goes. It follows the state keys
// phase and score and the event round, as the rules of elimination publish them.

func (l *legacyRoom) running() bool { return l.phase == "playing" }

// translate sends the dialect's form of a broadcast, if it has one.
func (r *Room) translate(event message.Event) {
	l := r.legacy
	switch e := event.(type) {
	case *message.Judging:
		r.tellAll(r.seated, jsonwire.Judge{Judge: e.Judge.String()})
	case *message.Left:
		l.playing.Put(e.Player, false)
		r.tellAll(r.seated, jsonwire.PeerGone{ID: r.units[e.Player].player.playerID})
		r.tellSeats(true)
	case *message.Scores:
		for _, row := range e.Rows {
			if l.playing.Has(row.Player) {
				r.units[row.Player].player.conn.tell(jsonwire.KStat{Kills: row.Kills, Deaths: row.Deaths})
			}
		}
	case *message.State:
		switch e.Key {
		case "phase":
			r.tellPhase(r.State("phase"))
		case "score":
			_, _ = fmt.Sscan(r.State("score"), &l.score.Team0, &l.score.Team1)
		}
	case *message.Custom:
		if winner, err := strconv.Atoi(e.Data); e.Name == "round" && err == nil {
			r.tellAll(l.playing, jsonwire.RoundEnd{Number: l.round, Score: l.score, Winner: sideOf(sim.Team(winner))})
		}
	case *message.MatchEnd:
		r.tellAll(l.playing, jsonwire.MatchEnd{Team0Won: sideOf(e.Team) == 0, Score: l.score})
		r.tellAll(l.playing, r.scoreboard())
	}
}

// translateFor sends the dialect's form of an event for one client, if it has one.
func (c *Conn) translateFor(event message.Event) {
	switch e := event.(type) {
	case *message.Judging:
		c.tell(jsonwire.Judge{Judge: e.Judge.String()})
	case *message.Goodbye:
		c.tell(legacyGoodbye(e))
	}
}

func legacyGoodbye(e *message.Goodbye) jsonwire.Kick {
	reason := map[message.Farewell]string{message.RoomClosed: "closed", message.RoomFull: "full"}[e.Reason]
	return jsonwire.Kick{Reason: cmp.Or(reason, e.Reason.String()), Text: e.Text}
}

func (r *Room) tellPhase(phase string) {
	l := r.legacy
	switch was := l.phase; {
	case phase == "countdown":
		l.pick++
		l.playing = sim.BodySet{}
		r.tellSeats(false)
		r.tellAll(r.seated, jsonwire.PickStart{Pick: l.pick})
		for id := range r.seated.All() {
			r.tellPick(r.units[id].player)
		}
	case was == "countdown" && phase == "lobby":
		r.tellAll(r.seated, jsonwire.PickCancel{Pick: l.pick, Text: "the line-up has changed"})
	}
	l.phase = phase
}

func (r *Room) tellPick(p *player) {
	list := jsonwire.PickList{Pick: r.legacy.pick, Team: sideOf(p.team), Slot: p.slot, Mates: [][2]any{}, Foes: [][2]any{}}
	for id := range r.seated.All() {
		if other := r.units[id].player; other.team != p.team {
			list.Foes = append(list.Foes, [2]any{other.playerID, other.slot})
		} else if other != p {
			list.Mates = append(list.Mates, [2]any{other.playerID, other.slot})
		}
	}
	p.conn.tell(list)
}

// tellMatch starts a match, on the map that is chosen.
func (r *Room) tellMatch() {
	l := r.legacy
	r.tellSeats(false)
	r.tellAll(l.playing, jsonwire.Rematch{})
	l.round = 0
	if l.shownMap != l.nextMap {
		r.loadMap()
		r.tellAll(l.playing, jsonwire.Go{Map: l.Maps[l.shownMap].Name})
	}
}

// tellRound starts a round, and first lets in those who have become ready.
func (r *Room) tellRound() {
	l := r.legacy
	var fresh sim.BodySet
	for id := range r.seated.Without(l.playing).All() {
		p := r.units[id].player
		fresh.Put(id, p.conn.legacy.gate.passed)
		if fresh.Has(id) && l.phase != "countdown" {
			r.tellPick(p)
		}
	}
	r.tellAll(fresh, jsonwire.Go{Map: l.Maps[l.shownMap].Name})
	l.playing = l.playing.Or(fresh)
	l.round = l.round + 1
	r.tellAll(l.playing, jsonwire.Round{Number: l.round})
}

// tellHit reports damage, after the kill if it is fatal.
func (r *Room) tellHit(hit *message.Hit, kill *message.Kill, from source, w *hit) {
	attacker, victim := r.PlayerID(hit.Attacker), r.PlayerID(hit.Victim)
	if hit.Health == 0 {
		r.tellAll(r.legacy.playing, jsonwire.Kill{
			Killer: attacker, Victim: victim, KillerName: r.Name(hit.Attacker), VictimName: r.Name(hit.Victim),
			Friendly: jsonwire.BitOf(kill.Friendly), Self: jsonwire.BitOf(hit.Attacker == hit.Victim),
		})
	}
	part := cmp.Or(w.part, ballistics.Part(r.cfg.Game.Kinds, r.world.Status(hit.Victim).Kind, w.hitbox))
	if part == "" && w.blast && from.weapon >= 0 {
		part = r.legacy.Weapons[from.weapon].SplashPart
	}
	r.tellAll(r.legacy.playing, jsonwire.Hit{
		Tick: int64(hit.Tick), Shooter: attacker, Victim: victim, Part: part, Pos: jsonwire.Vec(w.point),
		Damage: hit.Damage, Health: hit.Health, Fatal: jsonwire.BitOf(hit.Health == 0), Shot: from.shot, Splash: jsonwire.BitOf(w.blast),
	})
}

func (r *Room) scoreboard() jsonwire.Scoreboard {
	rows := []jsonwire.Row{}
	for id := range r.legacy.playing.All() {
		p := r.units[id].player
		rows = append(rows, jsonwire.Row{ID: p.playerID, Name: p.name, Team: sideOf(p.team), KStat: jsonwire.KStat{Kills: p.kills, Deaths: p.deaths}, Net: p.kills - p.deaths})
	}
	slices.SortStableFunc(rows, func(a, b jsonwire.Row) int { return cmp.Or(b.Net-a.Net, b.Kills-a.Kills) })
	return jsonwire.Scoreboard{Rows: rows}
}
