package scenario

import (
	"cmp"
	"hash/crc32"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// audit holds a match to its invariants. It keeps its own account of health, scores and
// ammo from what the room tells, and compares it with what the room and its clients have.
type audit struct {
	*simulation
	everyone []*botClient // who has ever come

	health, armour [sim.MaxBodies]int
	kills, deaths  [sim.MaxBodies]int
	damage, killed int // by all hits of weapons
	matches        int // that have ended

	refilled  sim.Tick
	spent     map[firing]int  // rounds that left a magazine
	rearmed   map[firing]bool // a tick, with no weapon, after which a player had fresh guns
	restocked map[firing]bool // a pickup filled the magazine, which hides a shot of that tick
	digest    uint32

	pickups    []*message.Pickup
	taken      map[sim.EntityID]takenPickup // in this round
	roundBegan sim.Tick
	race       *race // that the next tick decides, or nil
	races      int   // that were decided
}

// firing is one player's use of one weapon in one tick.
type firing struct {
	player *botClient
	tick   sim.Tick
	weapon uint8
}

func newAudit(s *simulation) *audit {
	a := &audit{simulation: s, spent: map[firing]int{}, restocked: map[firing]bool{},
		rearmed: map[firing]bool{}, taken: map[sim.EntityID]takenPickup{}}
	s.Watch(room.Hooks{Announced: a.onEvent, MatchBegan: func() {
		clear(a.kills[:])
		clear(a.deaths[:])
	}})
	s.eachTick = a.checkTick
	return a
}

// onEvent takes in an event of the match.
func (a *audit) onEvent(announced room.Announcement) {
	switch e := announced.Event().(type) {
	case nil:
		a.expect(false, "%x is no event", announced)
	case *message.Joined:
		a.kills[e.Player] = 0
		a.deaths[e.Player] = 0
	case *message.Spawn:
		a.health[e.Body] = a.fullHealth(e.Body)
		a.armour[e.Body] = 0
	case *message.Pickup:
		a.onPickup(e)
	case *message.Hit:
		left := &a.health[e.Victim]
		a.expect(*left > 0 && e.Damage > 0 && e.Health == max(*left-e.Damage+e.Absorbed, 0), "a body with %d health got %+v", *left, e)
		*left = e.Health
		a.armour[e.Victim] -= e.Absorbed
		if e.Weapon != message.NoWeapon {
			a.damage += e.Damage
		}
	case *message.Heal:
		has := &a.health[e.Target]
		a.expect(*has > 0 && e.Health == *has+e.Amount && e.Health <= a.fullHealth(e.Target), "a body with %d health got %+v", *has, e)
		*has = e.Health
	case *message.Kill:
		a.expect(a.health[e.Victim] == 0, "a body with %d health got %+v", a.health[e.Victim], e)
		a.health[e.Victim] = -1
		a.deaths[e.Victim]++
		if e.Weapon != message.NoWeapon {
			a.killed++
		}
		if e.Killer != sim.Nobody && e.Killer != e.Victim { // no built-in game has friendly fire
			a.kills[e.Killer]++
		}
	case *message.MatchEnd:
		a.matches++
	case *message.State:
		if e.Key == "phase" && e.Value == "playing" {
			clear(a.taken)
			a.roundBegan = a.Now()
		}
		if e.Key == "phase" && e.Value == "between" && a.cfg.Game.Name == "coop" {
			for id := range a.Players().And(a.Alive()).All() {
				a.health[id] = a.fullHealth(id)
				a.refilled = a.Now()
			}
		}
	}
}

func (a *audit) fullHealth(id sim.BodyID) int { return a.cfg.Game.Kinds[a.Status(id).Kind].Health }

// checkTick holds the room's health, armour and scores to the audit.
func (a *audit) checkTick() {
	for id := range a.Alive().All() {
		if got := a.Status(id).Health; got != a.health[id] {
			a.Fatalf("body %d has %d health, and its hits leave %d", id, got, a.health[id])
		}
		if got := a.Armour(id); got != a.armour[id] {
			a.Fatalf("body %d has %d armour, and its pickups and hits leave %d", id, got, a.armour[id])
		}
	}
	a.checkRace()
	for id := range a.Players().All() {
		if kills, deaths := a.Score(id); kills != a.kills[id] || deaths != a.deaths[id] {
			a.Fatalf("player %d has %d kills and %d deaths, and was told of %d and %d", id, kills, deaths, a.kills[id], a.deaths[id])
		}
	}
}

// follow reads each snapshot for a player before its link can lose it.
func (a *audit) follow(f *botClient) {
	a.everyone = append(a.everyone, f)
	snapshots := wire.NewSnapshots()
	last := wire.Self{}
	f.down.tap = func(datagram []byte) {
		a.digest = crc32.Update(a.digest, crc32.IEEETable, datagram)
		part, err := snapshots.Parse(datagram)
		a.must(err)
		if !part.Self {
			return
		}
		f.ID, _ = f.conn.Player()
		f.since = cmp.Or(f.since, a.Now())
		f.until = a.Now()
		if self := &part.Snapshot.Self; self.Life != last.Life || a.refilled == a.Now() || last.Round == 0 {
			a.rearmed[firing{player: f, tick: a.Now()}] = true
		} else {
			a.countRounds(f, &last.Arms, &self.Arms)
		}
		last = part.Snapshot.Self
	}
}

// countRounds notes the rounds that a tick took, and checks that only a reload or a pickup added any.
func (a *audit) countRounds(f *botClient, before, after *weapons.ArmsState) {
	for slot, weapon := range after.Weapons {
		if weapon == weapons.EmptySlot {
			continue
		}
		spec := &a.cfg.Game.Weapons[weapon]
		had := before.Ammo[slot]
		has := after.Ammo[slot]
		given := a.roundsGiven(f.ID, spec)
		loaded := weapons.Ammo{Rounds: spec.Magazine}
		if spec.Reserve > 0 {
			moved := min(spec.Magazine-had.Rounds, had.Reserve)
			loaded = weapons.Ammo{Rounds: had.Rounds + moved, Reserve: had.Reserve - moved}
		}
		switch reloaded := int(before.Slot) == slot && before.ReloadLeft == 1; {
		case spec.NoReload && given > 0 && has.Rounds <= had.Rounds+given:
			a.restocked[firing{f, a.Now(), weapon}] = true
		case has == had || reloaded && has == loaded:
		case has.Rounds < had.Rounds && has.Reserve >= had.Reserve && has.Reserve <= had.Reserve+given:
			a.spent[firing{f, a.Now(), weapon}] = had.Rounds - has.Rounds
		case given > 0 && has.Rounds+has.Reserve <= had.Rounds+had.Reserve+given:
		default:
			a.Fatalf("the %s of %s went from %+v to %+v", spec.Name, f.name, had, has)
		}
	}
}

// checkClients checks that the clients of a quiet room know what it knows.
func (a *audit) checkClients(present []*botClient) {
	for _, f := range present {
		a.expect(f.Frame.Arms == f.Frame.Confirmed, "%s predicts %+v, and has %+v", f.name, f.Frame.Arms, f.Frame.Confirmed)
		var roster sim.BodySet
		for p := range f.Players() {
			roster.Put(p.ID, true)
			sent := p.ID == f.Frame.Self.ID || slices.ContainsFunc(f.Frame.Others, func(b history.Body) bool { return b.ID == p.ID })
			healthKnown := sent && a.Alive().Has(p.ID)
			a.expect(p.Kills == a.kills[p.ID] && p.Deaths == a.deaths[p.ID] && (!healthKnown || p.Health == a.health[p.ID]),
				"%s knows %+v, who has %d kills, %d deaths and %d health", f.name, p, a.kills[p.ID], a.deaths[p.ID], a.health[p.ID])
		}
		a.expect(roster == a.Everyone(), "%s knows the players %v of %v", f.name, roster, a.Everyone())
	}
}

// checkVerdicts checks the verdicts of a closed room against all else.
func (a *audit) checkVerdicts(stayed []*botClient) {
	damage, killed := 0, 0
	for i := range a.verdicts {
		v := &a.verdicts[i]
		damage += v.Damage()
		for _, w := range v.Wounds {
			if w.Fatal {
				killed++
			}
		}
		spends := v.Claim == nil && !v.Refusal.Refused() && !a.cfg.Game.Weapons[v.Weapon].NoAmmo
		if f := a.shooter(v); f != nil && spends && v.Tick <= f.until && !a.rearmed[firing{player: f, tick: v.Tick}] {
			a.spent[firing{f, v.Tick, v.Weapon}]--
		}
	}
	a.expect(damage == a.damage && killed == a.killed && killed > 0, "verdicts have %d damage and %d kills, and events %d and %d", damage, killed, a.damage, a.killed)
	for when, unexplained := range a.spent {
		a.expect(unexplained == 0 || a.restocked[when], "in tick %d, %s spent %d more rounds than it has shots", when.tick, when.player.name, unexplained)
	}
	for _, f := range a.everyone {
		a.checkShots(f, slices.Contains(stayed, f))
	}
}

// shooter returns whose connection a verdict is about, or nil for a body of the server's.
func (a *audit) shooter(v *verdict.Verdict) *botClient {
	for _, f := range slices.Backward(a.everyone) {
		if f.name == v.Shooter.Name && f.since != 0 && f.since <= v.Tick {
			return f
		}
	}
	a.expect(v.Shooter.ID == "", "nobody fired %+v", v)
	return nil
}

// checkShots checks that each of a player's shots has one ack and one verdict, and
// landed at most once. One who left need not have waited for them.
func (a *audit) checkShots(f *botClient, stayed bool) {
	shots := map[int64][]*verdict.Verdict{}
	claims := map[int64][]*verdict.Verdict{}
	for i := range a.verdicts {
		switch v := &a.verdicts[i]; {
		case a.shooter(v) != f:
		case v.Shot < 1 || v.Shot > int64(f.fired):
			a.Fatalf("%s fired %d shots, and got %+v", f.name, f.fired, v)
		case v.Claim == nil:
			shots[v.Shot] = append(shots[v.Shot], v)
		case v.Damage() > 0:
			claims[v.Shot] = append(claims[v.Shot], v)
		}
	}
	acks := map[int64]int{}
	for _, shot := range f.Settled {
		id := int64(shot.Ack.Shot)
		acks[id]++
		a.expect(len(shots[id]) > 0 && shots[id][0].Tick == shot.Ack.Tick && shots[id][0].Refusal.Refused() == shot.Ack.Result.Refused(), "no verdict says %+v", shot.Ack)
	}
	for id := int64(1); id <= int64(f.fired); id++ {
		a.expect(acks[id] <= 1 && len(shots[id]) <= 1 && (acks[id] == 1 || !stayed), "shot %d of %s has %d acks and %d verdicts", id, f.name, acks[id], len(shots[id]))
		a.checkLandedOnce(shots[id], claims[id])
	}
}

// checkLandedOnce checks the verdicts on a shot, and on those of its claims that did damage.
func (a *audit) checkLandedOnce(shots, claims []*verdict.Verdict) {
	for i, claim := range claims {
		a.expect(len(shots) == 1 && !shots[0].Refusal.Refused() && shots[0].Damage() == 0, "a shot that was refused or had landed was claimed: %+v", claim)
		a.expect(!slices.ContainsFunc(claims[:i], func(earlier *verdict.Verdict) bool {
			return earlier.Target.Bullet == claim.Target.Bullet && earlier.Target.Body == claim.Target.Body
		}), "a bullet was claimed twice: %+v", claim)
	}
	for _, v := range shots {
		for _, w := range v.Wounds {
			spec := &a.cfg.Game.Weapons[v.Weapon]
			most := spec.Splash.Damage
			for _, hitbox := range a.cfg.Game.Kinds[w.Kind].Shape.Hitboxes {
				most = max(most, spec.DamageTo(&hitbox, 0))
			}
			a.expect(w.Damage <= most*spec.Bullets(), "a %s did %+v", spec.Name, w)
		}
	}
}
