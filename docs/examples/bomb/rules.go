package main

import (
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

const (
	attackers sim.Team = 1
	defenders sim.Team = 2
)

// rules are elimination, in which a bomb can also decide a round.
type rules struct {
	modes.Elimination // teams, the lobby, rounds and the score
	timings

	bomb     sim.EntityID
	held     [room.MaxPlayers]sim.Tick // for how long each player has been planting or defusing
	buyUntil sim.Tick
}

func newRules(times timings) *rules {
	b := &rules{timings: times, Elimination: modes.Elimination{
		TeamSize:     5,
		RoundsToWin:  3,
		Countdown:    time.Second,
		RoundTime:    time.Minute,
		RoundDelay:   3 * time.Second,
		Intermission: 5 * time.Second,
	}}
	b.Decide = b.decide
	return b
}

// MatchBegan implements room.Rules.
func (b *rules) MatchBegan(r *room.Room) {
	for player := range r.Players().All() {
		r.SetPlayerField(player, "money", startingMoney)
	}
}

// RoundBegan implements room.Rules. Elimination has put back the bomb, the door and the boards.
func (b *rules) RoundBegan(r *room.Room) {
	b.buyUntil = r.Now() + r.Rate().Ticks(buyTime)
	for bomb := range r.Entities("bomb") {
		b.bomb = bomb.ID
	}
}

// Touch implements room.Rules. The room itself drops the bomb when its carrier dies or leaves.
func (b *rules) Touch(r *room.Room, body sim.BodyID, id sim.EntityID) {
	if b.Playing() && id == b.bomb && b.state(r) == "loose" && r.Team(body) == attackers {
		r.Attach(id, body)
	}
}

// Tick implements room.Rules.
func (b *rules) Tick(r *room.Room) {
	for player := range r.Players().All() {
		b.useBomb(r, player)
	}
	if b.Playing() && b.state(r) == "planted" && int(r.Now()) >= r.Field(b.bomb, "explodes_at").Int() {
		bomb, _ := r.Entity(b.bomb)
		r.SetField(b.bomb, "state", "exploded")
		r.Blast(sim.Nobody, bomb.Pos, weapons.Splash{Radius: 12, Damage: 150, Push: 15})
	}
	b.Elimination.Tick(r)
}

func (b *rules) state(r *room.Room) string { return r.Field(b.bomb, "state").Choice() }

// useBomb plants or defuses for a player who holds the button. Letting go loses all progress.
func (b *rules) useBomb(r *room.Room, player sim.BodyID) {
	takes := r.Rate().Ticks(b.timeToUse(r, player))
	if takes == 0 || !r.Holding(player, "use") {
		b.held[player] = 0
		r.SetPlayerField(player, "progress", 0)
		return
	}
	b.held[player]++
	r.SetPlayerField(player, "progress", float64(b.held[player])/float64(takes))
	switch {
	case b.held[player] < takes:
	case r.Team(player) == attackers:
		r.Detach(b.bomb)
		r.SetField(b.bomb, "state", "planted")
		r.SetField(b.bomb, "explodes_at", r.Now()+r.Rate().Ticks(b.FuseTime))
	default:
		r.SetField(b.bomb, "state", "defused")
	}
}

// timeToUse returns how long a player must hold the button, or 0 if that does nothing here.
func (b *rules) timeToUse(r *room.Room, player sim.BodyID) time.Duration {
	switch {
	case !b.Playing():
	case r.Carried(player) == b.bomb && atSite(r, player):
		return b.PlantTime
	case b.state(r) == "planted" && r.Team(player) == defenders && r.Touching(player, b.bomb):
		return b.DefuseTime
	}
	return 0
}

func atSite(r *room.Room, body sim.BodyID) bool {
	for volume := range r.Volumes(body) {
		if strings.HasPrefix(volume.Name, "Site_") {
			return true
		}
	}
	return false
}

// decide says who has won the round. A planted bomb outlasts both the attackers and the round's time.
func (b *rules) decide(r *room.Room, timeUp bool) (winner sim.Team, decided bool) {
	switch state := b.state(r); {
	case state == "exploded", !anyAlive(r, defenders):
		winner = attackers
	case state == "defused", state == "loose" && (timeUp || !anyAlive(r, attackers)):
		winner = defenders
	default:
		return sim.NoTeam, false
	}
	payForRound(r, winner)
	return winner, true
}

func anyAlive(r *room.Room, team sim.Team) bool {
	for body := range r.Alive().All() {
		if r.Team(body) == team {
			return true
		}
	}
	return false
}
