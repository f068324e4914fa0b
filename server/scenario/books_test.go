package scenario

import (
	"cmp"
	"hash/crc32"
	"slices"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// books hold a match to its invariants. They keep their own account of health, scores and
// ammo from what the room tells, and compare it with what the room and its clients have.
type books struct {
	*stage
	everyone []*fighter // who has ever come

	health        [sim.MaxBodies]int
	kills, deaths [sim.MaxBodies]int
	damage, slain int // by all hits that are not falls
	matches       int // that have ended

	refilled sim.Tick
	spent    map[firing]int  // rounds that left a magazine
	reissued map[firing]bool // a tick, with no weapon, after which a player had fresh guns
	digest   uint32
}

// firing is one player's use of one weapon in one tick.
type firing struct {
	player *fighter
	tick   sim.Tick
	weapon uint8
}

func openBooks(s *stage) *books {
	b := &books{stage: s, spent: map[firing]int{}, reissued: map[firing]bool{}}
	s.Watch(room.Hooks{Announced: b.enter, MatchBegan: func() { b.kills, b.deaths = [sim.MaxBodies]int{}, [sim.MaxBodies]int{} }})
	s.eachTick = b.check
	return b
}

// enter takes in an event of the match.
func (b *books) enter(a room.Announcement) {
	switch e := a.Event().(type) {
	case nil:
		b.expect(false, "%x is no event", a)
	case *message.Joined:
		b.kills[e.Player] = 0
		b.deaths[e.Player] = 0
	case *message.Spawn:
		b.health[e.Body] = b.fullHealth(e.Body)
	case *message.Hit:
		left := &b.health[e.Victim]
		b.expect(*left > 0 && e.Damage > 0 && e.Health == max(*left-e.Damage, 0), "a body with %d health got %+v", *left, e)
		*left = e.Health
		if !b.fell(e.Victim) {
			b.damage += e.Damage
		}
	case *message.Kill:
		b.expect(b.health[e.Victim] == 0, "a body with %d health got %+v", b.health[e.Victim], e)
		b.health[e.Victim] = -1
		b.deaths[e.Victim] = b.deaths[e.Victim] + 1
		if !b.fell(e.Victim) {
			b.slain++
		}
		if e.Killer != sim.Nobody && e.Killer != e.Victim { // no built-in game has friendly fire
			b.kills[e.Killer]++
		}
	case *message.MatchEnd:
		b.matches++
	case *message.State:
		if e.Key == "phase" && e.Value == "between" && b.cfg.Game.Name == "coop" {
			for id := range b.Players().And(b.Alive()).All() {
				b.health[id], b.refilled = b.fullHealth(id), b.Now()
			}
		}
	}
}

func (b *books) fullHealth(id sim.BodyID) int { return b.cfg.Game.Kinds[b.Status(id).Kind].Health }

func (b *books) fell(id sim.BodyID) bool { return b.Body(id).Pos.Z < b.Level().KillZ() }

// check holds the room's health and scores to the books.
func (b *books) check() {
	for id := range b.Alive().All() {
		if got := b.Status(id).Health; got != b.health[id] {
			b.Fatalf("body %d has %d health, and its hits leave %d", id, got, b.health[id])
		}
	}
	for id := range b.Players().All() {
		if kills, deaths := b.Score(id); kills != b.kills[id] || deaths != b.deaths[id] {
			b.Fatalf("player %d has %d kills and %d deaths, and was told of %d and %d", id, kills, deaths, b.kills[id], b.deaths[id])
		}
	}
}

// follow reads each snapshot for a player before its link can lose it.
func (b *books) follow(f *fighter) {
	b.everyone = append(b.everyone, f)
	snapshots := wire.NewSnapshots()
	last := wire.Self{}
	f.down.tap = func(datagram []byte) {
		b.digest = crc32.Update(b.digest, crc32.IEEETable, datagram)
		part, err := snapshots.Parse(datagram)
		b.must(err)
		if !part.Self {
			return
		}
		f.id, _ = f.conn.Player()
		f.since = cmp.Or(f.since, b.Now())
		f.until = b.Now()
		if self := &part.Snapshot.Self; self.Life != last.Life || b.refilled == b.Now() || last.Round == 0 {
			b.reissued[firing{player: f, tick: b.Now()}] = true
		} else {
			b.countRounds(f, &last.Arms, &self.Arms)
		}
		last = part.Snapshot.Self
	}
}

// countRounds notes the rounds that a tick took, and checks that only a reload added any.
func (b *books) countRounds(f *fighter, before, after *weapons.ArmsState) {
	for slot, weapon := range b.cfg.Game.Loadouts[after.Loadout].Weapons {
		spec := &b.cfg.Game.Weapons[weapon]
		had := before.Ammo[slot]
		has := after.Ammo[slot]
		loaded := weapons.Ammo{Rounds: spec.Magazine}
		if spec.Reserve > 0 {
			moved := min(spec.Magazine-had.Rounds, had.Reserve)
			loaded = weapons.Ammo{Rounds: had.Rounds + moved, Reserve: had.Reserve - moved}
		}
		switch reloaded := int(before.Slot) == slot && before.ReloadLeft == 1; {
		case has == had || reloaded && has == loaded:
		case has.Rounds < had.Rounds && has.Reserve == had.Reserve:
			b.spent[firing{f, b.Now(), weapon}] = had.Rounds - has.Rounds
		default:
			b.Fatalf("the %s of %s went from %+v to %+v", spec.Name, f.name, had, has)
		}
	}
}

// agree checks that the clients of a quiet room know what it knows.
func (b *books) agree(present []*fighter) {
	for _, f := range present {
		b.expect(f.drawn.Arms == f.drawn.Confirmed, "%s predicts %+v, and has %+v", f.name, f.drawn.Arms, f.drawn.Confirmed)
		var roster sim.BodySet
		for p := range f.Players() {
			roster.Put(p.ID, true)
			b.expect(p.Kills == b.kills[p.ID] && p.Deaths == b.deaths[p.ID] && (!b.Alive().Has(p.ID) || p.Health == b.health[p.ID]),
				"%s knows %+v, who has %d kills, %d deaths and %d health", f.name, p, b.kills[p.ID], b.deaths[p.ID], b.health[p.ID])
		}
		b.expect(roster == b.Everyone(), "%s knows the players %v of %v", f.name, roster, b.Everyone())
	}
}

// balance checks the verdicts of a closed room against all else.
func (b *books) balance(stayed []*fighter) {
	damage, slain := 0, 0
	for i := range b.verdicts {
		v := &b.verdicts[i]
		damage += v.Damage()
		for _, w := range v.Wounds {
			if w.Fatal {
				slain++
			}
		}
		if f := b.shooter(v); f != nil && v.Claim == nil && !v.Refusal.Refused() && v.Tick <= f.until && !b.reissued[firing{player: f, tick: v.Tick}] {
			b.spent[firing{f, v.Tick, v.Weapon}]--
		}
	}
	b.expect(damage == b.damage && slain == b.slain && slain > 0, "verdicts have %d damage and %d kills, and events %d and %d", damage, slain, b.damage, b.slain)
	for when, unexplained := range b.spent {
		b.expect(unexplained == 0, "in tick %d, %s spent %d more rounds than it has shots", when.tick, when.player.name, unexplained)
	}
	for _, f := range b.everyone {
		b.balanceShots(f, slices.Contains(stayed, f))
	}
}

// shooter returns whose connection a verdict is about, or nil for a body of the server's.
func (b *books) shooter(v *verdict.Verdict) *fighter {
	for _, f := range slices.Backward(b.everyone) {
		if f.name == v.Shooter.Name && f.since != 0 && f.since <= v.Tick {
			return f
		}
	}
	b.expect(v.Shooter.ID == "", "nobody fired %+v", v)
	return nil
}

// balanceShots checks that each of a player's shots has one ack and one verdict, and
// landed at most once. One who left need not have waited for them.
func (b *books) balanceShots(f *fighter, stayed bool) {
	shots := map[int64][]*verdict.Verdict{}
	claims := map[int64][]*verdict.Verdict{}
	for i := range b.verdicts {
		switch v := &b.verdicts[i]; {
		case b.shooter(v) != f:
		case v.Shot < 1 || v.Shot > int64(f.fired):
			b.Fatalf("%s fired %d shots, and got %+v", f.name, f.fired, v)
		case v.Claim == nil:
			shots[v.Shot] = append(shots[v.Shot], v)
		case v.Damage() > 0:
			claims[v.Shot] = append(claims[v.Shot], v)
		}
	}
	acks := map[int64]int{}
	for _, shot := range f.settled {
		id := int64(shot.Ack.Shot)
		acks[id]++
		b.expect(len(shots[id]) > 0 && shots[id][0].Tick == shot.Ack.Tick && shots[id][0].Refusal.Refused() == shot.Ack.Result.Refused(), "no verdict says %+v", shot.Ack)
	}
	for id := int64(1); id <= int64(f.fired); id++ {
		b.expect(acks[id] <= 1 && len(shots[id]) <= 1 && (acks[id] == 1 || !stayed), "shot %d of %s has %d acks and %d verdicts", id, f.name, acks[id], len(shots[id]))
		b.landedOnce(shots[id], claims[id])
	}
}

// landedOnce checks the verdicts on a shot, and on those of its claims that did damage.
func (b *books) landedOnce(shots, claims []*verdict.Verdict) {
	for i, claim := range claims {
		b.expect(len(shots) == 1 && !shots[0].Refusal.Refused() && shots[0].Damage() == 0, "a shot that was refused or had landed was claimed: %+v", claim)
		b.expect(!slices.ContainsFunc(claims[:i], func(earlier *verdict.Verdict) bool {
			return earlier.Target.Bullet == claim.Target.Bullet && earlier.Target.Body == claim.Target.Body
		}), "a bullet was claimed twice: %+v", claim)
	}
	for _, v := range shots {
		for _, w := range v.Wounds {
			spec := &b.cfg.Game.Weapons[v.Weapon]
			most := spec.Splash.Damage
			for _, hitbox := range b.cfg.Game.Kinds[w.Kind].Shape.Hitboxes {
				most = max(most, spec.DamageTo(&hitbox, 0))
			}
			b.expect(w.Damage <= most*spec.Bullets(), "a %s did %+v", spec.Name, w)
		}
	}
}
