package modes

import (
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Deathmatch is everyone against everyone. Players spawn when they join and again
// after each death. Without limits it never ends.
type Deathmatch struct {
	room.BaseRules
	RespawnDelay  time.Duration
	KillLimit     int           // 0 for none
	TimeLimit     time.Duration // 0 for none
	Intermission  time.Duration // from the end of a match to the next
	Kind, Loadout uint8

	timer    phaseTimer
	respawns respawns
}

// Join implements room.Rules. The first player in an empty room starts the clock.
func (d *Deathmatch) Join(r *room.Room, player sim.BodyID) {
	if r.Players().Len() == 1 {
		restoreEntities(r)
		d.timer.enterWithLimit(r, playing, d.TimeLimit)
	}
	r.Spawn(player)
}

// Spawn implements room.Rules.
func (d *Deathmatch) Spawn(r *room.Room, player sim.BodyID) room.Placement {
	team := r.Team(player)
	return room.Placement{Spawn: r.FreeSpawn(team, r.TeamSpawns(team)), Kind: d.Kind, Loadout: d.Loadout}
}

// Damage implements room.Rules.
func (d *Deathmatch) Damage(_ *room.Room, damage room.Damage) int {
	if !d.Playing() {
		return 0
	}
	return damage.Amount
}

// Kill implements room.Rules.
func (d *Deathmatch) Kill(r *room.Room, kill message.Kill) {
	if kill.Victim < room.MaxPlayers {
		d.respawns.wait(r, kill.Victim, d.RespawnDelay)
	}
	if kills, _ := r.Score(kill.Killer); d.KillLimit > 0 && kills >= d.KillLimit {
		d.End(r, kill.Killer)
	}
}

// Tick implements room.Rules.
func (d *Deathmatch) Tick(r *room.Room) {
	switch {
	case !d.timer.due(r) || r.Players().Len() == 0:
	case d.Playing():
		d.End(r, leader(r))
	default:
		r.NextMatch()
		restoreEntities(r)
		d.timer.enterWithLimit(r, playing, d.TimeLimit)
		for id := range r.Players().All() {
			r.Spawn(id)
		}
	}
	d.respawns.spawnDue(r)
}

// Playing reports whether a match is on, as opposed to its intermission.
func (d *Deathmatch) Playing() bool { return d.timer.phase == playing }

// End ends a match that is on, with a winner or sim.Nobody. Rules that embed
// Deathmatch call it for a win of their own kind.
func (d *Deathmatch) End(r *room.Room, winner sim.BodyID) {
	if d.Playing() {
		d.timer.enter(r, over, d.Intermission)
		r.EndMatch(sim.NoTeam, winner)
	}
}

// leader returns the player with the most kills, or sim.Nobody in a tie.
func leader(r *room.Room) sim.BodyID {
	best := sim.Nobody
	most := -1
	for id := range r.Players().All() {
		if kills, _ := r.Score(id); kills > most {
			best = id
			most = kills
		} else if kills == most {
			best = sim.Nobody
		}
	}
	return best
}

// RespawnsAfter makes the mode a [room.Respawner].
func (d *Deathmatch) RespawnsAfter() time.Duration { return longestWait(d.RespawnDelay) }
