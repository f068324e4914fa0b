package scenario

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// crowdBudget is about three fifths of what a crowd takes at the full rate.
const crowdBudget = 14_500

func lossy() link.Conditions { return link.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05} }

func budget(bytes int) func(*room.Config) { return func(c *room.Config) { c.SnapshotBudget = bytes } }

// crowd is some players in the middle of 64 NPCs, which run in circles.
type crowd struct {
	*simulation
	random *rand.Rand
	bytes  map[sim.BodyID][]int // of snapshots that each client has been sent, by the second
}

func newCrowd(t *testing.T, conditions link.Conditions, players int, changes ...func(*room.Config)) *crowd {
	changes = append([]func(*room.Config){immortal, budget(crowdBudget)}, changes...)
	c := &crowd{simulation: newSimulation(t, conditions, changes...), random: rand.New(rand.NewPCG(1, 2)), bytes: map[sim.BodyID][]int{}}
	var npcs []sim.BodyID
	for i := range 64 {
		id, _ := c.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: aim(float64(i)*137.5, 0).Dir().Scale(14 + float64(i)/4)}})
		npcs = append(npcs, id)
	}
	c.eachTick = func() {
		for i, id := range npcs {
			c.Drive(id, sim.Input{Forward: sim.FullAxis, Aim: aim(math.Mod(float64(c.Now())*(1+float64(i)/64), 360), 0)})
		}
	}
	for i := range players {
		a := c.join(at(3*float64(i), 0), 0)
		a.down.filter = func(datagram []byte) []byte {
			for len(c.bytes[a.ID]) <= int(c.now/time.Second) {
				c.bytes[a.ID] = append(c.bytes[a.ID], 0)
			}
			c.bytes[a.ID][c.now/time.Second] += len(datagram)
			return datagram
		}
	}
	c.run(4 * time.Second)
	return c
}

// behind returns how many ticks before its view a client draws an NPC, by its place on that one's published way.
func (c *crowd) behind(a *client, id sim.BodyID) float64 {
	drawn := a.Sees(id).Pose.Pos
	nearest := math.Inf(1)
	var behind float64
	var last geom.Vec3
	c.Recap(func(f *history.Frame) {
		pos := f.Pose(id, c.Game().Precision).Pos
		on := geom.Segment{A: last, B: pos}.Nearest(drawn)
		if on.Dist(drawn) < nearest {
			nearest = on.Dist(drawn)
			behind = float64(a.Frame.View.Time()-f.Tick.Time()) / float64(sim.OneTick)
			behind += float64(c.Game().PublishEvery) * on.Dist(pos) / last.Dist(pos)
		}
		last = pos
	}, func(room.Announcement) {})
	return behind
}

// farBody returns an NPC that a client draws from full snapshots alone.
func (c *crowd) farBody(a *client) sim.BodyID {
	c.Helper()
	for _, i := range c.random.Perm(len(a.Frame.Others)) {
		body := &a.Frame.Others[i]
		inRange := body.Pose.Pos.Dist(a.Frame.Eye) < c.Game().Weapons[0].Range
		if body.ID >= room.MaxPlayers && inRange && c.behind(a, body.ID) > float64(c.Game().FarTiming().Delay)-0.1 {
			return body.ID
		}
	}
	c.Fatal("no body is far")
	return sim.Nobody
}

func (c *crowd) chest(a *client, id sim.BodyID) geom.Aim {
	return geom.AimAlong(c.Game().Kinds[0].Shape.Chest(a.Sees(id).Pose).Sub(a.Frame.Eye))
}

// drawnFrames keeps what a client draws in each view.
func drawnFrames(a *client) map[history.View][]history.Body {
	drawn := map[history.View][]history.Body{}
	a.EachFrame = func() { drawn[a.Frame.View] = slices.Clone(a.Frame.Others) }
	return drawn
}

func TestACrowdIsRewoundToWhatWasDrawnWithinItsBudget(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*room.Config){
		"rays":              unchanged,
		"melee":             func(c *room.Config) { c.Game.Weapons[0].Range = 20; c.Game.Weapons[0].Melee.Radius = 0.1 },
		"the shadow judge":  func(c *room.Config) { c.Judge = message.ShadowJudge },
		"every other tick":  func(c *room.Config) { c.Game.PublishEvery = 2; c.SnapshotBudget = 11_000 },
		"few inputs upward": withSendPolicy,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCrowd(t, lossy(), 3, change)
			files := c.record()
			settled := len(c.bytes[0])
			drawn := map[sim.BodyID]map[history.View][]history.Body{}
			for _, a := range c.clients {
				drawn[a.ID] = drawnFrames(a)
			}
			for range 40 {
				for _, a := range c.clients {
					a.Aim.Yaw += geom.Degrees(6) // so that bodies keep changing their rates
				}
				c.run(250 * ms)
				for _, a := range c.clients {
					// Most go wide, since a body that is hit stays near.
					toward := c.chest(a, c.farBody(a))
					if c.random.IntN(4) > 0 {
						toward.Pitch += geom.Degrees(5)
					}
					a.Fire(toward)
				}
			}
			c.run(time.Second)

			var exact, farHits, changing int
			for _, v := range c.verdicts {
				if v.Claim != nil {
					c.expect(v.Claim.Outcome == message.Settled && v.Claim.Opinion == verdict.Confirmed, "a claim got %+v", *v.Claim)
				}
				if v.Claim != nil || v.Clamp != history.Unclamped {
					continue
				}
				tested := slices.DeleteFunc(slices.Clone(v.Bodies), func(b history.Body) bool { return b.ID == v.Shooter.Body })
				c.expect(slices.Equal(tested, drawn[v.Shooter.Body][v.Used]), "verdict %d tested other poses than were drawn", v.Number)
				exact++
				changing += v.Mix.Bodies().Without(v.Mix.Far).Len()
				if v.Target.Relation == verdict.Met && v.Mix.Far.Has(v.Target.Body) {
					farHits++
					c.expect(v.Rewind == v.Tick.Time()-v.Mix.View.Time() && v.FarRewind > 0, "a far hit was rewound by %d: %+v", v.Rewind, v.Mix.View)
					c.expect(strings.Contains(v.Sentence(c.Game()), "sent less often"), "the verdict is %q", v.Sentence(c.Game()))
				}
			}
			c.expect(exact >= 114 && farHits >= 10 && changing > exact, "%d of 120 exact, %d far hits, %d changing", exact, farHits, changing)
			for id, bytes := range c.bytes {
				most := slices.Max(bytes[settled:])
				c.expect(most <= c.cfg.SnapshotBudget && most > c.cfg.SnapshotBudget*3/4, "client %d was sent %v", id, bytes)
			}
			c.expect(checkRecorded(t, files(), c.verdicts) >= exact, "too few shots were traced again")
		})
	}
}

func TestAHeldButtonIsRewoundToTheFarBodiesThatWereDrawn(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, lossy(), 1)
	a := c.clients[0]
	drawn := drawnFrames(a)
	c.run(time.Second)
	a.tamper(func(u *wire.Upd) bool {
		for i := range u.Inputs {
			u.Inputs[i].Buttons |= sim.Fire
		}
		return true
	})
	c.run(2 * time.Second)
	exact := 0
	for _, v := range c.verdicts {
		if v.Held && v.Clamp == history.Unclamped && !v.Mix.Empty() {
			c.expect(slices.Equal(v.Bodies[1:], drawn[v.Used]), "verdict %d tested other poses than were drawn", v.Number)
			exact++
		}
	}
	c.expect(exact >= 10, "%d of %d shots were compared", exact, len(c.verdicts))
}

func TestACompensatedProjectileMeetsAFarBodyWhereItIsDrawn(t *testing.T) {
	t.Parallel()
	t.Run("clean", func(t *testing.T) { fireCompensated(t, link.Conditions{RTT: 150 * ms}) })
	t.Run("lossy", func(t *testing.T) { fireCompensated(t, lossy()) })
}

func fireCompensated(t *testing.T, conditions link.Conditions) {
	const tolerance = 0.005 // metres, since a step falls between two frames

	t.Parallel()
	c := newCrowd(t, conditions, 1, func(c *room.Config) {
		c.Game.Weapons[0].Projectile = weapons.Projectile{Speed: 900, Lifetime: 200 * ms, Compensated: true}
	})
	files := c.record()
	a := c.clients[0]
	var frames []core.Frame
	a.EachFrame = func() { frames = append(frames, core.Frame{View: a.Frame.View, Others: slices.Clone(a.Frame.Others)}) }
	for range 30 {
		a.Fire(c.chest(a, c.farBody(a)))
		c.run(600 * ms)
	}
	var far int
	for _, v := range c.verdicts {
		if v.Target.Relation != verdict.Met {
			continue
		}
		met := &v.Contacts[0]
		i := slices.IndexFunc(frames, func(f core.Frame) bool { return f.View.Time() > met.Time })
		before, after := &frames[i-1], &frames[i]
		share := float64(met.Time-before.View.Time()) / float64(after.View.Time()-before.View.Time())
		drawn := history.FindBody(before.Others, &met.Body).Pose.Pos.Lerp(history.FindBody(after.Others, &met.Body).Pose.Pos, share)
		c.expect(met.Pose.Pos.Dist(drawn) < tolerance, "it met a body at %v, which was drawn at %v", met.Pose.Pos, drawn)
		if v.FarRewind > 6*sim.OneTick {
			far++
		}
	}
	c.expect(far >= 10, "%d of %d shots met a far body", far, len(c.verdicts))
	checkRecorded(t, files(), c.verdicts)
}

func TestABodyThatIsAimedAtOrFoughtBecomesNearWithoutAJump(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, link.Conditions{RTT: 150 * ms}, 1, budget(room.MinSnapshotBudget))
	a := c.clients[0]
	last := map[sim.BodyID]geom.Vec3{}
	a.EachFrame = func() {
		for _, body := range a.Frame.Others {
			if before, seen := last[body.ID]; seen {
				speed := body.Pose.Pos.Dist(before) / a.frameTime.Seconds() / c.Body(body.ID).Vel.Len()
				c.expect(speed > 0.3 && speed < 1.7, "body %d is drawn at %.2f of its speed", body.ID, speed)
			}
			last[body.ID] = body.Pose.Pos
		}
		c.expect(len(a.Frame.Others) == 64, "%d bodies are drawn", len(a.Frame.Others))
	}
	aimed := c.farBody(a)
	for range 40 {
		a.Aim = c.chest(a, aimed)
		c.run(20 * ms)
	}
	c.expect(math.Abs(c.behind(a, aimed)) < 0.1, "the body in the sights is drawn %.1f ticks late", c.behind(a, aimed))

	a.Aim.Pitch = geom.Degrees(80)
	fought := c.farBody(a)
	c.Damage(fought, a.ID, 1)
	c.run(time.Second)
	c.expect(math.Abs(c.behind(a, fought)) < 0.1, "the attacker is drawn %.1f ticks late", c.behind(a, fought))
	c.run(5 * time.Second)
	c.expect(c.behind(a, fought) > 6.5 && c.behind(a, aimed) > 6.5, "they stay near")
	newest, known := a.Newest(fought)
	c.expect(known && newest.Pose.Pos.Dist(c.Body(fought).Pos) < 1.5, "the newest of a far body is %+v", newest)
}

func TestALieAboutFarBodiesGainsAtMostAPeriod(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, link.Conditions{RTT: 100 * ms}, 1)
	a := c.clients[0]
	timing := c.Game().FarTiming()
	var clamped, believed int
	for back := sim.Tick(-16); back <= 24; back++ {
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				tick := u.Shots[i].View.Far.From - back
				u.Shots[i].View.Far = history.FarView{From: tick, To: tick}
			}
			return true
		})
		a.fireAlong(aim(0, 80))()
		c.run(100 * ms)
		v := c.verdicts[len(c.verdicts)-1]
		gain := v.Used.Time() - timing.Delay.Time() - v.Mix.View.Time()
		c.expect(gain <= timing.Period.Time() && v.Mix.View.From <= v.Used.To, "%d ticks back gained %d: %+v", back, gain, v.Used)
		if v.Clamp == history.ClampedSpan {
			clamped++
		} else {
			believed++
		}
	}
	c.expect(clamped > 30 && believed > 0, "%d lies were clamped, and %d believed", clamped, believed)
}

func TestBytesBeyondTheBudgetAreCounted(t *testing.T) {
	t.Parallel()
	const seconds = 3
	for _, bytes := range []int{crowdBudget, room.MinSnapshotBudget} {
		c := newCrowd(t, link.Conditions{RTT: 100 * ms}, 1, budget(bytes))
		before := c.ExcessBytes()
		c.run(seconds * time.Second)
		counted := float64(c.ExcessBytes()-before) / seconds
		want := float64(max(c.bytes[0][len(c.bytes[0])-2]-bytes, 0))
		c.expect((want > 0) == (bytes < crowdBudget) && math.Abs(counted-want) <= want/5, "%v a second were counted of %v", counted, want)
	}
}

func TestNothingIsFarWithinTheBudget(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, lossy(), 1)
	a := c.clients[0]
	c.farBody(a)
	for id := range sim.BodyID(56) {
		c.Remove(room.MaxPlayers + id)
	}
	c.run(5 * time.Second)
	c.expect(a.Frame.View.Far == history.FarView{} && len(a.Frame.Others) == 8, "%d bodies are drawn at %+v", len(a.Frame.Others), a.Frame.View)
}

func TestFarBodiesAreRewoundExactlyWhileOthersComeIntoSight(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, lossy(), 1, budget(10_000), wallsOf(4, at(8, -6), at(8, 6), at(-8, -3), at(-8, 3)), func(c *room.Config) {
		c.Sight = room.SightOn
	})
	a := c.clients[0]
	drawn := drawnFrames(a)
	for range 80 {
		c.run(110 * ms)
		a.Fire(aim(0, 80))
	}
	c.run(time.Second)
	var mixed int
	counts := map[int]bool{}
	for _, v := range c.verdicts {
		if v.Clamp != history.Unclamped {
			continue
		}
		counts[len(drawn[v.Used])] = true
		mixed += v.Mix.Far.Len()
		for _, body := range drawn[v.Used] {
			tested := history.FindBody(v.Bodies, &body)
			c.expect(*tested == body, "verdict %d tested %+v, and its shooter drew %+v", v.Number, *tested, body)
		}
	}
	c.expect(len(counts) > 3 && mixed > 800, "%v bodies were drawn, and %d were far", counts, mixed)
}

func TestAFullRoomPlays(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, link.Conditions{RTT: 60 * ms}, 0, budget(0), func(c *room.Config) { c.Sight = room.SightOff })
	for range room.MaxPlayers - 1 { // they stand still, and read nothing
		c.Connect(&silentPeer{}).Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version}))
	}
	c.run(20 * ms)
	for id := range c.Players().All() {
		c.must(c.SpawnAs(id, room.Placement{Spawn: level.Spawn{Pos: aim(float64(id)*360/room.MaxPlayers, 0).Dir().Scale(90).Up(0.01)}}))
	}
	a := c.join(at(0, 0), 0)
	c.run(2 * time.Second)
	c.expect(a.ID == room.MaxPlayers-1 && len(a.Frame.Others) == sim.MaxBodies-1, "player %d draws %d", a.ID, len(a.Frame.Others))

	last := sim.BodyID(sim.MaxBodies - 1)
	c.must(c.Teleport(last, at(0, 5)))
	c.run(time.Second)
	ack := a.fireAlong(c.chest(a, last))().Ack
	c.expect(ack.Result == weapons.Hit && ack.Target == last, "a shot at the last NPC got %+v", ack)
}

type silentPeer struct{}

func (*silentPeer) SendDatagram([]byte) bool { return true }
func (*silentPeer) SendEvent([]byte)         {}
func (*silentPeer) Close()                   {}
