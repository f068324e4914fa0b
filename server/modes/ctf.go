package modes

import (
	"fmt"
	"math"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// CaptureTheFlag is two teams, each of which scores by bringing the other's flag to its
// own while that is at home. A carrier is revealed to everyone.
// The game needs the flags that [CheckFlags] describes.
type CaptureTheFlag struct {
	room.BaseRules
	CaptureLimit int           // that wins a round; 0 for none
	TimeLimit    time.Duration // of a round, after which the team with more captures wins it; 0 for none
	RoundsToWin  int           // a match has at most twice as many, less one

	ReturnDelay   time.Duration // after which a dropped flag goes home by itself; 0 for never
	RespawnDelay  time.Duration
	RoundDelay    time.Duration // between rounds
	Intermission  time.Duration // from the end of a match to the next
	Kind, Loadout uint8

	timer      phaseTimer
	flags      [3]flag // by team, as are the next three
	captures   [3]int  // in this round
	wins       [3]int  // those of sim.NoTeam are draws
	teamSpawns [3][]level.Spawn
	respawns   respawns
}

// Teams implements room.Rules.
func (c *CaptureTheFlag) Teams(*room.Room) room.Teams { return room.Teams{Count: 2} }

// Join implements room.Rules. The first player in an empty room starts a match.
func (c *CaptureTheFlag) Join(r *room.Room, player sim.BodyID) {
	r.SetTeam(player, r.TeamToJoin(player))
	if r.Players().Len() > 1 {
		r.Spawn(player)
		return
	}
	c.teamSpawns = spawnsOfTeams(r)
	c.startMatch(r)
}

// Spawn implements room.Rules.
func (c *CaptureTheFlag) Spawn(r *room.Room, player sim.BodyID) room.Placement {
	team := r.Team(player)
	return room.Placement{Spawn: r.FreeSpawn(team, c.teamSpawns[min(team, 2)]), Kind: c.Kind, Loadout: c.Loadout}
}

// Damage implements room.Rules. Between rounds only the level and the rules do any.
func (c *CaptureTheFlag) Damage(_ *room.Room, damage room.Damage) int {
	if c.timer.phase != playing && damage.Attacker != sim.Nobody {
		return 0
	}
	return damage.Amount
}

// Kill implements room.Rules.
func (c *CaptureTheFlag) Kill(r *room.Room, kill message.Kill) {
	if kill.Victim < room.MaxPlayers {
		c.respawns.wait(r, kill.Victim, c.RespawnDelay)
	}
}

// Drop implements room.Rules.
func (c *CaptureTheFlag) Drop(r *room.Room, entity sim.EntityID, carrier sim.BodyID) {
	for team := 1; team <= 2; team++ {
		if f := &c.flags[team]; f.id == entity && f.state == carried {
			f.droppedAt = r.Now()
			f.change(r, dropped, "dropped", carrier)
		}
	}
}

// Tick implements room.Rules.
func (c *CaptureTheFlag) Tick(r *room.Room) {
	switch phase := c.timer.phase; {
	case r.Players().Len() == 0:
	case phase == playing:
		c.play(r)
	case !c.timer.due(r):
	case phase == between:
		r.NextRound()
		c.startRound(r)
	case phase == over:
		r.NextMatch()
		evenTeams(r)
		c.startMatch(r)
	}
	c.respawns.spawnDue(r)
}

func (c *CaptureTheFlag) startMatch(r *room.Room) {
	c.wins = [3]int{}
	setState(r, "rounds", "0 0")
	for id := range r.Players().All() {
		if hasField(r.Game().PlayerFields, capturesField) {
			_ = r.SetPlayerField(id, capturesField, 0)
		}
	}
	c.startRound(r)
}

func (c *CaptureTheFlag) startRound(r *room.Room) {
	for team := range c.flags {
		c.flags[team].concealCarrier(r)
	}
	c.flags = [3]flag{} // so that those who lose their bodies drop nothing
	for id := range r.Players().All() {
		r.Remove(id) // so that last round's places push nobody away from a spawn
	}
	restoreEntities(r)
	for e := range r.Entities(flagKind) {
		if e.Team == 1 || e.Team == 2 {
			c.flags[e.Team] = flag{id: e.ID, team: e.Team, home: e.Pos, yaw: e.Yaw, state: home}
			c.flags[e.Team].publishState(r)
		}
	}
	if c.flags[1].state == "" || c.flags[2].state == "" {
		panic("modes: capture the flag needs a flag for each of teams 1 and 2: see CheckFlags")
	}
	c.captures = [3]int{}
	setState(r, "score", "0 0")
	c.timer.enterWithLimit(r, playing, c.TimeLimit)
	for id := range r.Players().All() {
		r.Spawn(id)
	}
}

func (c *CaptureTheFlag) play(r *room.Room) {
	// Both carriers are read first, so that neither team can take and capture in one tick.
	one, _ := r.Entity(c.flags[1].id)
	two, _ := r.Entity(c.flags[2].id)
	c.tickFlag(r, &c.flags[1], &c.flags[2], two.Carrier)
	c.tickFlag(r, &c.flags[2], &c.flags[1], one.Carrier)
	if c.timer.due(r) || c.CaptureLimit > 0 && max(c.captures[1], c.captures[2]) >= c.CaptureLimit {
		c.endRound(r)
	}
}

// tickFlag changes a flag at most once, since who touches it is known only for where it was.
func (c *CaptureTheFlag) tickFlag(r *room.Room, f, other *flag, otherCarrier sim.BodyID) {
	e, _ := r.Entity(f.id)
	if f.state == carried {
		if e.Carrier == sim.Nobody || r.Away().Has(e.Carrier) || r.Team(e.Carrier) == f.team {
			_ = r.Detach(f.id)
			c.Drop(r, f.id, e.Carrier)
		}
		return
	}
	player := f.nearestToAct(r, e.Pos, otherCarrier)
	overdue := c.ReturnDelay > 0 && r.Now() >= f.droppedAt+r.Rate().Ticks(c.ReturnDelay)
	switch {
	case f.state == dropped && (overdue || outOfPlay(r.Level(), e.Pos)):
		f.sendHome(r, "returned", sim.Nobody)
	case player == sim.Nobody:
	case awaitsTeam(r, f.team) && members(r, f.team).Empty(): // nobody could defend it yet
	case r.Team(player) != f.team:
		_ = r.AttachAt(f.id, player, geom.Vec3{X: -0.3}) // on its back
		f.change(r, carried, "taken", player)
	case f.state == dropped:
		f.sendHome(r, "returned", player)
	default:
		c.captures[f.team]++
		setState(r, "score", fmt.Sprint(c.captures[1], c.captures[2]))
		if hasField(r.Game().PlayerFields, capturesField) {
			_ = r.SetPlayerField(player, capturesField, r.PlayerField(player, capturesField).Int()+1)
		}
		other.sendHome(r, "captured", player)
	}
}

// endRound ends a round, and with it perhaps the match.
func (c *CaptureTheFlag) endRound(r *room.Room) {
	for team := 1; team <= 2; team++ {
		if f := &c.flags[team]; f.state != home {
			f.sendHome(r, "returned", sim.Nobody)
		}
	}
	winner := larger(c.captures[1], c.captures[2])
	c.wins[winner]++
	setState(r, "rounds", fmt.Sprint(c.wins[1], c.wins[2]))
	announce(r, "round", fmt.Sprint(winner))

	roundsLeft := 2*c.RoundsToWin - 1 - c.wins[0] - c.wins[1] - c.wins[2]
	if lead := max(c.wins[1]-c.wins[2], c.wins[2]-c.wins[1]); lead <= roundsLeft && roundsLeft > 0 {
		c.timer.enter(r, between, c.RoundDelay)
		return
	}
	c.timer.enter(r, over, c.Intermission)
	r.EndMatch(larger(c.wins[1], c.wins[2]), sim.Nobody)
}

// The names that the mode looks for in a game.
const (
	flagKind      = "flag"
	stateField    = "state"    // of a flag, if it has one
	capturesField = "captures" // of a player, if it has one
)

// The states of a flag.
const (
	home    = "home"
	carried = "carried"
	dropped = "dropped"
)

type flag struct {
	id        sim.EntityID
	team      sim.Team
	home      geom.Vec3
	yaw       geom.Angle // at home
	state     string
	droppedAt sim.Tick
	carrier   sim.BodyID // while it is carried
}

// nearestToAct returns the nearest player who touches the flag and can take it, return it or
// score at it, or sim.Nobody. scorer carries the other flag.
func (f *flag) nearestToAct(r *room.Room, pos geom.Vec3, scorer sim.BodyID) sim.BodyID {
	nearest := sim.Nobody
	least := math.Inf(1)
	for id := range r.Players().Without(r.Away()).All() {
		team := r.Team(id)
		acts := team == 3-f.team || team == f.team && (f.state == dropped || id == scorer)
		if !acts || !r.Touching(id, f.id) {
			continue
		}
		if distance := r.Body(id).Pos.Dist(pos); distance < least {
			nearest = id
			least = distance
		}
	}
	return nearest
}

func (f *flag) sendHome(r *room.Room, what string, by sim.BodyID) {
	_ = r.Place(f.id, f.home)
	_ = r.Turn(f.id, f.yaw)
	f.change(r, home, what, by)
}

// change gives the flag a state, and announces what happened to it and who did that, if anyone.
func (f *flag) change(r *room.Room, state, what string, by sim.BodyID) {
	f.concealCarrier(r)
	if state == carried {
		f.carrier = by
		r.Reveal(by, room.Everyone, true)
	}
	f.state = state
	f.publishState(r)
	data := fmt.Sprintf("%s %d", what, f.team)
	if by != sim.Nobody {
		data += fmt.Sprintf(" %d", by)
	}
	announce(r, "flag", data)
}

// concealCarrier ends the reveal of whoever carries the flag.
func (f *flag) concealCarrier(r *room.Room) {
	if f.state == carried {
		r.Reveal(f.carrier, room.Everyone, false)
	}
}

func (f *flag) publishState(r *room.Room) {
	if hasField(r.Game().FieldsOf(uint8(r.Game().EntityKind(flagKind))), stateField) {
		_ = r.SetField(f.id, stateField, f.state)
	}
}

// outOfPlay reports whether a flag at a position is over nothing, or where fetching it would kill.
func outOfPlay(l *level.Level, pos geom.Vec3) bool {
	if _, found := l.Cast(geom.Ray{Origin: pos.Up(0.5), Dir: geom.Vec3{Z: -1}}, math.Inf(1)); !found {
		return true
	}
	var buffer [8]int
	for _, i := range l.AppendTouched(buffer[:0], geom.Upright(pos, 0.5, 2)) {
		if l.Volumes()[i].Damage >= level.Fatal {
			return true
		}
	}
	return false
}

// RespawnsAfter makes the mode a [room.Respawner].
func (c *CaptureTheFlag) RespawnsAfter() time.Duration { return longestWait(c.RespawnDelay) }
