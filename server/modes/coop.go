package modes

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Coop is the players against waves of the server's enemies. A dead player comes
// back while another lives; if none does, the match is lost.
type Coop struct {
	room.BaseRules
	Waves      int
	FirstWave  int // enemies for one player; each further player adds half
	WaveGrowth int // more of them in each later wave

	WaveDelay    time.Duration // before each wave
	RespawnDelay time.Duration
	Intermission time.Duration // from the end of a match to the next

	Kind, Loadout           uint8
	EnemyKind, EnemyLoadout uint8
	Graph                   *nav.Graph // of the level, for the enemies; if nil it is built at the first join
	// Graphs has one for each map of a rotation, in place of Graph.
	Graphs map[*level.Level]*nav.Graph

	timer    phaseTimer
	wave     int
	toSpawn  int // enemies of this wave that are still to come
	respawns respawns
	npcs     sim.BodySet
	enemies  [sim.MaxBodies]enemy
	edges    *nav.EdgeGuard
	solids   []sim.Solid
}

// The teams of a co-op match.
const (
	defenders sim.Team = 1
	attackers sim.Team = 2
)

const (
	maxEnemies = 24 // enemies at once; the rest of a wave waits
	corpseTime = time.Second
)

// Teams implements room.Rules. All players are on the first.
func (c *Coop) Teams(*room.Room) room.Teams { return room.Teams{Count: 1} }

// Join implements room.Rules. The first player in an empty room starts a match.
func (c *Coop) Join(r *room.Room, player sim.BodyID) {
	if graph := c.Graphs[r.Level()]; graph != nil {
		c.Graph = graph
	}
	if c.Graph == nil {
		c.Graph = nav.Build(r.Level(), nav.AgentOf(&r.Game().Kinds[c.Kind]))
	}
	if c.edges == nil {
		c.edges = nav.NewEdgeGuard(r.Level(), r.Game().Physics, r.Game().Kinds)
	}
	if r.Players().Len() == 1 {
		c.begin(r)
	}
	r.SetTeam(player, defenders)
	r.Spawn(player)
}

// Leave implements room.Rules.
func (c *Coop) Leave(r *room.Room, _ sim.BodyID) {
	if r.Players().Len() == 0 {
		c.removeEnemies(r)
		c.timer.enterWithLimit(r, lobby, 0)
	}
}

// Spawn implements room.Rules.
func (c *Coop) Spawn(r *room.Room, _ sim.BodyID) room.Placement {
	return room.Placement{Spawn: r.FreeSpawn(defenders, r.Spawns()), Kind: c.Kind, Loadout: c.Loadout}
}

// Kill implements room.Rules.
func (c *Coop) Kill(r *room.Room, kill message.Kill) {
	if kill.Victim < room.MaxPlayers {
		c.respawns.wait(r, kill.Victim, c.RespawnDelay)
	} else {
		c.enemies[kill.Victim].removeAt = r.Now() + r.Rate().Ticks(corpseTime)
	}
}

// Tick implements room.Rules.
func (c *Coop) Tick(r *room.Room) {
	switch phase := c.timer.phase; {
	case phase == "" || phase == lobby:
	case phase == over:
		if c.timer.due(r) {
			r.NextMatch()
			c.begin(r)
			for id := range r.Players().All() {
				r.Spawn(id)
			}
		}
	case r.Players().And(r.Alive()).Len() == 0:
		c.end(r, attackers)
	default:
		c.play(r)
	}
}

func (c *Coop) play(r *room.Room) {
	c.respawns.spawnDue(r)
	c.observe(r)
	for id := range c.npcs.All() {
		if e := &c.enemies[id]; r.Alive().Has(id) {
			r.Drive(id, e.nextInput(r, id, c.Graph, c.edges))
		} else if r.Now() >= e.removeAt {
			r.Remove(id)
			c.npcs.Put(id, false)
		}
	}
	c.advanceWaves(r)
}

// advanceWaves starts, fills and ends the waves.
func (c *Coop) advanceWaves(r *room.Room) {
	switch {
	case c.wave == 0 && c.timer.due(r) && awaitsTeam(r, defenders):
		c.timer.enter(r, between, c.WaveDelay)
	case c.timer.phase == between:
		if c.timer.due(r) {
			c.wave++
			c.toSpawn = (c.FirstWave + (c.wave-1)*c.WaveGrowth) * (r.Players().Len() + 1) / 2
			c.timer.enterWithLimit(r, playing, 0)
			setState(r, "wave", fmt.Sprint(c.wave, c.Waves))
		}
	case c.toSpawn > 0:
		c.spawnEnemy(r)
	case c.npcs.And(r.Alive()).Len() > 0:
	case c.wave >= c.Waves:
		c.end(r, defenders)
	default:
		c.timer.enter(r, between, c.WaveDelay)
		for id := range r.Players().All() {
			r.Heal(id, weapons.Fatal)
			r.Refill(id)
		}
	}
}

// observe tells the enemies' edge guard the time, and where the solid bodies are.
func (c *Coop) observe(r *room.Room) {
	game := r.Game()
	c.solids = c.solids[:0]
	for id := range r.Alive().All() {
		if shape := &game.Kinds[r.Status(id).Kind].Shape; game.Physics.Solid && shape.Radius > 0 {
			c.solids = append(c.solids, shape.Solid(id, r.Body(id).Pose()))
		}
	}
	c.edges.Observe(r.Rate().Duration(r.Now().Time()), r.Rate().Duration(sim.OneTick), c.solids)
}

// spawnEnemy adds an enemy, four times a second.
func (c *Coop) spawnEnemy(r *room.Room) {
	if r.Now()%sim.Tick(r.Rate()/4) != 0 || c.npcs.Len() >= maxEnemies {
		return
	}
	placement := room.Placement{Spawn: r.FreeSpawn(attackers, r.Spawns()), Kind: c.EnemyKind, Loadout: c.EnemyLoadout}
	id, added := r.Add(attackers, placement)
	if added {
		c.toSpawn--
		c.npcs.Put(id, true)
		c.enemies[id] = enemy{route: c.enemies[id].route}
	}
}

func (c *Coop) begin(r *room.Room) {
	restoreEntities(r)
	c.wave = 0
	c.toSpawn = 0
	c.timer.enter(r, between, c.WaveDelay)
	setState(r, "wave", fmt.Sprint(0, c.Waves))
}

func (c *Coop) end(r *room.Room, winner sim.Team) {
	c.removeEnemies(r)
	c.timer.enter(r, over, c.Intermission)
	r.EndMatch(winner, sim.Nobody)
}

func (c *Coop) removeEnemies(r *room.Room) {
	for id := range c.npcs.All() {
		r.Remove(id)
	}
	c.npcs = sim.BodySet{}
}

// RespawnsAfter makes the mode a [room.Respawner].
func (c *Coop) RespawnsAfter() time.Duration { return longestWait(c.RespawnDelay) }
