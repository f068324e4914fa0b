package modes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Elimination is two teams in rounds, with one life a round.
type Elimination struct {
	room.BaseRules
	TeamSize    int // a player whom neither team has room for waits for a place
	MinPlayers  int
	RoundsToWin int

	Countdown    time.Duration // from everyone being ready to the first round
	RoundTime    time.Duration // after which the team with more alive wins; 0 for no limit
	DrawGrace    time.Duration // after one team is wiped out, in which the other's wipe is a draw
	RoundDelay   time.Duration // between rounds
	Intermission time.Duration // from the end of a match to the lobby

	Sides [2]Side // of teams 1 and 2

	// Unattended is for clients that have no lobby of their own. Players stay ready
	// from one match to the next, which follows at once if the line-up is the same.
	// They have a body only in a round that they were ready for, and a team that
	// nobody is left in loses its rounds one by one.
	Unattended bool

	// Decide, if set, says when a round ends and who wins it: 1, 2 or sim.NoTeam for a draw. It is asked
	// in each tick of a round, which then ends neither with a wiped-out team nor with RoundTime by itself.
	Decide func(r *room.Room, timeUp bool) (winner sim.Team, decided bool)

	timer        phaseTimer
	ready        sim.BodySet
	playingOn    sim.BodySet // those whose clients were in a match when the room's game changed
	teamsChanged bool        // a player has joined a team since the match began
	heldSeats    int         // at the last tick
	loading      int         // players and spectators, at the last tick or join
	wins         [3]int      // by team
	graceEnd     sim.Tick    // the end of the draw grace; 0 outside it
	teamSpawns   [3][]level.Spawn
}

// Side is what a team plays as.
type Side struct {
	Kind, Loadout uint8
	// Spawns has a place for each slot. Without them the team starts at the level's spawns
	// for it, or else at one end of the level.
	Spawns []level.Spawn
}

// Teams implements room.Rules.
func (e *Elimination) Teams(*room.Room) room.Teams { return room.Teams{Count: 2, Size: e.TeamSize} }

// Join implements room.Rules.
func (e *Elimination) Join(r *room.Room, player sim.BodyID) {
	if e.timer.phase == "" {
		e.teamSpawns = spawnsOfTeams(r)
		e.timer.enterWithLimit(r, lobby, 0)
	}
	e.loading = max(e.loading, r.Loading().Len())
	e.autoAssign(r, player)
	if e.timer.phase == countdown && r.Team(player) != sim.NoTeam {
		e.timer.enterWithLimit(r, lobby, 0) // the newcomer is not ready
	}
}

// Leave implements room.Rules. In a round it is as good as a death.
func (e *Elimination) Leave(r *room.Room, player sim.BodyID) {
	e.setReady(r, player, false)
	if e.timer.phase == countdown || e.Unattended && r.Players().Len() == 0 {
		e.timer.enterWithLimit(r, lobby, 0)
	}
	e.assignWaiting(r)
	e.rebalance(r)
}

// Event implements room.Rules.
func (e *Elimination) Event(r *room.Room, player sim.BodyID, name, data string) {
	switch {
	case name == "ready" && (e.Unattended || !e.underWay()):
		e.setReady(r, player, data != "0")
		e.playingOn.Put(player, e.Unattended && data == "playing")
		if e.timer.phase == countdown && !e.canStart(r) {
			e.timer.enterWithLimit(r, lobby, 0)
		}
	case name == "team" && e.timer.phase == lobby && !hasGivenTeam(r, player) && (data == "1" || data == "2"):
		e.changeTeam(r, player, sim.Team(data[0]-'0'))
	}
}

// Spawn implements room.Rules.
func (e *Elimination) Spawn(r *room.Room, player sim.BodyID) room.Placement {
	team := r.Team(player)
	side := &e.Sides[max(team, 1)-1]
	placement := room.Placement{Kind: side.Kind, Loadout: side.Loadout}
	if len(side.Spawns) > 0 {
		placement.Spawn = side.Spawns[r.TeamSlot(player)%len(side.Spawns)]
	} else {
		placement.Spawn = r.FreeSpawn(team, e.teamSpawns[team])
	}
	return placement
}

// Damage implements room.Rules.
func (e *Elimination) Damage(_ *room.Room, damage room.Damage) int {
	if e.timer.phase != playing {
		return 0
	}
	return damage.Amount
}

// Tick implements room.Rules.
func (e *Elimination) Tick(r *room.Room) {
	e.fillKeptPlaces(r)
	e.readyBots(r)
	switch phase := e.timer.phase; {
	case phase == lobby && e.canStart(r) && teamPlayers(r).Without(e.playingOn).Empty():
		e.startMatch(r)
	case phase == lobby && e.canStart(r):
		e.timer.enter(r, countdown, e.Countdown)
	case phase == lobby && !e.Unattended:
		for id := range teamPlayers(r).Without(r.Alive()).All() {
			r.Spawn(id)
		}
	case phase == playing:
		e.endRoundIfDecided(r)
	case !e.timer.due(r):
	case phase == countdown, phase == over && e.Unattended && !e.teamsChanged && e.canStart(r):
		e.startMatch(r)
	case phase == between:
		r.NextRound()
		e.startRound(r)
	case phase == over:
		r.NextLevel() // before the lobby, so that nobody gets ready twice
		e.timer.enterWithLimit(r, lobby, 0)
		e.rebalance(r)
	}
}

// Rematch starts a new match at once, in place of one that is under way or over.
func (e *Elimination) Rematch(r *room.Room) error {
	switch {
	case !e.underWay() && e.timer.phase != over:
		return errors.New("no match has been played yet")
	case members(r, 1).Len() == 0 || members(r, 2).Len() == 0:
		return errors.New("a team is empty")
	}
	e.startMatch(r)
	return nil
}

// Playing reports whether a round is on.
func (e *Elimination) Playing() bool { return e.timer.phase == playing }

func (e *Elimination) underWay() bool { return e.timer.phase == playing || e.timer.phase == between }

func (e *Elimination) startMatch(r *room.Room) {
	e.wins = [3]int{}
	e.teamsChanged = false
	e.playingOn = sim.BodySet{}
	if !e.Unattended {
		e.ready = sim.BodySet{}
		setState(r, "ready", "")
	}
	setState(r, "score", "0 0")
	r.NextMatch()
	e.startRound(r)
}

func (e *Elimination) startRound(r *room.Room) {
	e.graceEnd = 0
	e.timer.enterWithLimit(r, playing, e.RoundTime)
	for id := range r.Players().All() {
		r.Remove(id) // so that last round's places push nobody away from a spawn
	}
	restoreEntities(r)
	for id := range teamPlayers(r).All() {
		if !e.Unattended || e.ready.Has(id) {
			r.Spawn(id)
		}
	}
}

// endRoundIfDecided ends a round that is decided, and with it perhaps the match.
func (e *Elimination) endRoundIfDecided(r *room.Room) {
	decide := e.Decide
	if decide == nil {
		decide = e.DecideBySurvivors
	}
	winner, decided := decide(r, e.timer.due(r))
	if !decided {
		return
	}
	if winner > 2 {
		panic(fmt.Sprintf("modes: Elimination.Decide gave the round to team %d, and the teams are 1 and 2", winner))
	}
	e.wins[winner]++
	setState(r, "score", fmt.Sprint(e.wins[1], e.wins[2]))
	announce(r, "round", fmt.Sprint(winner))
	e.afterRound(r, winner)
}

// DecideBySurvivors gives a round to the team with more alive, once one is wiped out or the time is up.
// It is what decides without Decide.
func (e *Elimination) DecideBySurvivors(r *room.Room, timeUp bool) (winner sim.Team, decided bool) {
	one := members(r, 1).And(r.Alive()).Len()
	two := members(r, 2).And(r.Alive()).Len()
	if e.graceEnd == 0 && (one == 0 || two == 0) {
		e.graceEnd = r.Now() + r.Rate().Ticks(e.DrawGrace)
	}
	if e.graceEnd == 0 {
		return larger(one, two), timeUp
	}
	return larger(one, two), r.Now() >= e.graceEnd
}

// afterRound ends the match if a team has won it or is empty, and otherwise waits for the next round.
func (e *Elimination) afterRound(r *room.Room, winner sim.Team) {
	one := members(r, 1).Len()
	two := members(r, 2).Len()
	if !e.Unattended && (one == 0 || two == 0) {
		winner = larger(one, two)
	} else if winner == sim.NoTeam || e.wins[winner] < e.RoundsToWin {
		e.timer.enter(r, between, e.RoundDelay)
		return
	}
	e.timer.enter(r, over, e.Intermission)
	r.EndMatch(winner, sim.Nobody)
}

// larger returns the team with the larger count, or sim.NoTeam.
func larger(one, two int) sim.Team {
	switch {
	case one > two:
		return 1
	case two > one:
		return 2
	}
	return sim.NoTeam
}

// spawnsOfTeams returns the spawns of each team: those that the level gives it, or else one end of the level.
func spawnsOfTeams(r *room.Room) [3][]level.Spawn {
	spawns := splitSpawns(r.Spawns())
	for team := sim.Team(1); team <= 2; team++ {
		if own := r.TeamSpawns(team); len(own) < len(r.Spawns()) {
			spawns[team] = own
		}
	}
	return spawns
}

// splitSpawns returns the spawns of each team: the two ends of the level along its longer side.
func splitSpawns(spawns []level.Spawn) [3][]level.Spawn {
	bounds := geom.BoxAt(spawns[0].Pos)
	for _, s := range spawns {
		bounds = bounds.With(s.Pos)
	}
	along := geom.Vec3{X: 1}
	if size := bounds.Max.Sub(bounds.Min); size.Y > size.X {
		along = geom.Vec3{Y: 1}
	}
	sorted := slices.SortedStableFunc(slices.Values(spawns), func(a, b level.Spawn) int {
		return cmp.Compare(a.Pos.Dot(along), b.Pos.Dot(along))
	})
	share := max(len(sorted)/3, 1)
	return [3][]level.Spawn{sorted, sorted[:share], sorted[len(sorted)-share:]}
}
