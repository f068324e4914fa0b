package match

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// The methods of this file do nothing for an id that they do not apply to.

// Spawn starts a player's next life where the rules say.
func (m *Match) Spawn(player sim.BodyID) error {
	if !m.players.Has(player) {
		return nil
	}
	return m.SpawnAs(player, m.cfg.Rules.Spawn(player))
}

// SpawnAs starts the next life of a player or an NPC.
func (m *Match) SpawnAs(id sim.BodyID, as Placement) error {
	if err := m.checkPlacement(as); err != nil {
		return m.fail(fmt.Sprint("cannot spawn body ", id), err)
	}
	if m.driven().Has(id) {
		m.spawn(m.units[id], as)
		m.tellDrops()
	}
	return nil
}

func (m *Match) checkPlacement(as Placement) error {
	if int(as.Kind) >= len(m.Game.Kinds) || int(as.Loadout) >= len(m.Game.Loadouts) {
		panic(fmt.Sprintf("room: the game has no kind %d with a loadout %d", as.Kind, as.Loadout))
	}
	return sim.Body{Pos: as.Pos, Vel: as.Vel}.Check()
}

func (m *Match) spawn(u *Unit, as Placement) {
	id := u.Body
	m.endStint(id, verdict.Respawned)
	m.dropCarried(id)
	m.World.Spawn(id, as.Kind, as.Spawn, as.Vel)
	u.Born = m.now
	u.Armour = m.Game.Kinds[as.Kind].Vitals.SpawnArmour
	u.touching = u.touching[:0]
	u.lostTicks = 0
	u.input = sim.Input{Aim: m.World.Body(id).Aim}
	u.moved = geom.Vec3{}
	u.pushes = recentPushes{}
	u.drift = eyeDrift{}
	u.trigger = weapons.Trigger{}
	u.Arms.Equip(m.Game.Weapons, m.Game.Loadouts, as.Loadout, m.Rate())
	if u.player != nil {
		u.player.Inputs.StartLife(u.input)
	}
	m.recordStance(u, m.World.Body(id))
	m.withholdUntilCulled(u)
	m.tellSpawn(u, as.Yaw)
}

// tellSpawn tells of a new life. Its yaw says which spawn it has begun at, so in a room that culls its enemies do not get that.
func (m *Match) tellSpawn(u *Unit, yaw geom.Angle) {
	audience := m.notHiddenFrom(u.Body)
	var enemies sim.BodySet
	if m.Culls() {
		enemies = audience
		for id := range m.players.All() {
			enemies.Put(id, audience.Has(id) && id != u.Body && !u.Team.Allied(m.Team(id)))
		}
	}
	m.outbox.spawn = message.Spawn{Tick: m.now, Body: u.Body, Life: m.World.Status(u.Body).Life, Yaw: yaw}
	m.notify(audience.Without(enemies), &m.outbox.spawn)
	m.outbox.spawn.Yaw = 0
	m.repeat(enemies, &m.outbox.spawn)
}

// FreeSpawn returns the next of some spawns that no enemy of a team is near and
// nobody stands on, or else the one with the most space.
func (m *Match) FreeSpawn(team sim.Team, spawns []level.Spawn) level.Spawn {
	best := 0
	bestSpace := -1.0
	for i := 1; i <= len(spawns) && bestSpace < 1; i++ {
		candidate := (m.lastSpawn + i) % len(spawns)
		if space := m.spaceAround(spawns[candidate].Pos, team); space > bestSpace {
			best = candidate
			bestSpace = space
		}
	}
	m.lastSpawn = best
	return spawns[best]
}

// spaceAround returns how much space a team has at a point, as a share of what a spawn should have.
func (m *Match) spaceAround(point geom.Vec3, team sim.Team) float64 {
	const fromEnemy, fromAlly = 15, 1.5 // metres

	space := math.Inf(1)
	for id := range m.World.Alive().All() {
		wanted := float64(fromEnemy)
		if team.Allied(m.Team(id)) {
			wanted = fromAlly
		}
		space = min(space, m.World.Body(id).Pos.Dist(point)/wanted)
	}
	return space
}

// AddNPC spawns a body that the rules drive.
func (m *Match) AddNPC(team sim.Team, as Placement) (id sim.BodyID, ok bool) {
	if err := m.checkPlacement(as); err != nil {
		_ = m.fail("cannot add a body", err) // the caller is told by ok
		return sim.Nobody, false
	}
	first := sim.BodyID(m.Seats())
	for id = first; id < first+MaxNPCs; id++ {
		if !m.npcs.Has(id) {
			m.npcs.Put(id, true)
			u := m.resetUnit(id)
			u.Team = team
			m.spawn(u, as)
			return id, true
		}
	}
	return sim.Nobody, false
}

// Drive sets the input of an NPC.
func (m *Match) Drive(id sim.BodyID, in sim.Input) {
	if m.npcs.Has(id) {
		m.units[id].input = in
	}
}

// Holding reports whether a living body has the button with a name down in this tick.
func (m *Match) Holding(id sim.BodyID, name string) bool {
	button := m.Game.Button(name)
	if button == 0 {
		_ = m.fail("cannot read a button", fmt.Errorf("there is no button %q: the game's own are %q", name, m.Game.Buttons))
		return false
	}
	return m.World.Alive().Has(id) && m.Input(id).Buttons.Has(button)
}

// Input returns what a body was told to do in this tick.
func (m *Match) Input(id sim.BodyID) sim.Input {
	if !m.driven().Has(id) {
		return sim.Input{}
	}
	return m.units[id].input
}

// Remove takes a body out of the world without a death.
func (m *Match) Remove(id sim.BodyID) {
	if !m.driven().Has(id) {
		return
	}
	m.endStint(id, verdict.Removed)
	m.dropCarried(id)
	m.World.Remove(id)
	u := m.units[id]
	u.Died = 0
	m.exitVolumes(u, nil)
	m.tellDrops()
	if m.npcs.Has(id) && !m.World.Present().Has(id) { // unless the rules have just spawned it again
		m.npcs.Put(id, false)
		m.releaseID(id)
		m.forgetBody(id)
	}
}

// releaseID clears what the match holds under an id, which someone else may get next.
func (m *Match) releaseID(id sim.BodyID) {
	m.forgetRelevance(id)
	m.projectiles.disown(id)
}

// Teleport moves a living body to pos.
func (m *Match) Teleport(id sim.BodyID, pos geom.Vec3) error {
	if err := (sim.Body{Pos: pos}).Check(); err != nil {
		return m.fail(fmt.Sprint("cannot teleport body ", id), err)
	}
	if m.World.Alive().Has(id) {
		if pos.Dist(m.World.Body(id).Pos) > shortHop {
			m.withholdUntilCulled(m.units[id])
		}
		m.endStint(id, verdict.Teleported)
		m.World.Teleport(id, pos)
		m.units[id].moved = geom.Vec3{}
		m.units[id].touching = m.units[id].touching[:0]
		m.recordStance(m.units[id], m.World.Body(id))
	}
	return nil
}
