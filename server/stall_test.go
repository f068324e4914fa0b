package server_test

import (
	"fmt"
	"math"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

const stallRTT = 100 * time.Millisecond

// slowRules take some time in each tick, and spawn nobody.
type slowRules struct {
	room.BaseRules
	each time.Duration
}

func (r *slowRules) Tick(*room.Room) { time.Sleep(r.each) }

// duel is two real clients that strafe and hold their triggers on each other.
type duel struct {
	*testServer
	rules    slowRules
	gunners  []*duelPlayer
	verdicts []verdict.Verdict // the room's goroutine owns these
	dir      string            // of the recording
	began    time.Time
}

type duelPlayer struct {
	*client.Client
	controls core.Controls
	firedAt  map[weapons.ShotID]time.Time
	settled  []core.Shot
}

func newDuel(t *testing.T, rate sim.Rate, judge message.Judge, changes ...func(*room.Config, *link.Conditions)) *duel {
	g := &duel{dir: t.TempDir(), began: time.Now()}
	cfg := gametest.Deathmatch()
	rifle := weapontest.Rifle()
	rifle.Interval = 50 * time.Millisecond
	rifle.Spread = 0
	rifle.Recoil = nil
	rifle.Damage, rifle.Magazine = 1, 1_000_000
	cfg.Game.Weapons, cfg.Game.Loadouts = []weapons.Spec{rifle}, []weapons.Loadout{{Weapons: []uint8{0}}}
	cfg.Game.TickRate = rate
	cfg.Judge = judge
	cfg.Game.Kinds[0].Health = 1_000_000
	cfg.Rules = func() room.Rules { return &g.rules }
	cfg.Hooks.Judged = func(v *verdict.Verdict) {
		g.verdicts = append(g.verdicts, verdict.Verdict{})
		g.verdicts[len(g.verdicts)-1].Set(v)
	}
	var err error
	cfg.Level, err = level.New([]geom.Triangle{{A: geom.Vec3{X: -900, Y: -900}, B: geom.Vec3{X: 900, Y: -900}, C: geom.Vec3{Y: 900}}}, nil)
	check(t, err)
	conditions := link.Conditions{RTT: stallRTT}
	for _, change := range changes {
		change(&cfg, &conditions)
	}
	folder, err := replay.OpenFolder(replay.FolderConfig{Dir: g.dir})
	check(t, err)
	g.testServer = newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken, Recordings: folder})

	for range 2 {
		dial := transport.DialConfig{CertHashes: g.Status().CertHashes, Conn: g.network.Listen(), Link: conditions}
		session, err := transport.Dial(t.Context(), "https://"+g.udp.String()+"/play/main", dial)
		check(t, err)
		c, err := client.Join(session, core.Config{Level: cfg.Level})
		check(t, err)
		t.Cleanup(c.Close)
		g.gunners = append(g.gunners, &duelPlayer{Client: c, firedAt: map[weapons.ShotID]time.Time{}})
	}
	g.play(time.Second)
	g.do(spawnApart)
	g.play(3 * time.Second)
	return g
}

func spawnApart(r *room.Room) {
	for id := range r.Players().All() {
		r.SpawnAs(id, room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: 15 * float64(id)}}})
	}
}

func (g *duel) do(f func(*room.Room)) { check(g.t, g.Do(g.t.Context(), "main", f)) }

// play draws 100 frames a second for a while.
func (g *duel) play(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		for i, p := range g.gunners {
			phase := int(time.Since(g.began)/(700*time.Millisecond)) + i
			p.controls.Right = int8(phase%2*2-1) * sim.FullAxis
			frame, err := p.Step(p.controls)
			check(g.t, err)
			for _, shot := range frame.Fired {
				p.firedAt[shot.ID] = time.Now()
			}
			p.settled = append(p.settled, frame.Settled...)
			for _, other := range frame.Others {
				p.controls.Aim = geom.AimAlong(other.Pose.Pos.Up(1.2).Sub(frame.Eye))
				p.controls.Trigger = true
			}
		}
	}
}

// stall holds the room's goroutine while the clients play on, and then calls after there.
func (g *duel) stall(d time.Duration, after func(*room.Room)) (ended time.Time) {
	go g.do(func(r *room.Room) {
		time.Sleep(d)
		after(r)
	})
	g.play(d)
	return time.Now()
}

// wantExactSince checks that the shots fired since a moment were fired at the gun's
// rate, and judged as their shooters saw them.
func (g *duel) wantExactSince(since time.Time) {
	g.t.Helper()
	for _, p := range g.gunners {
		shots := 0
		for _, shot := range p.settled {
			if p.firedAt[shot.ID].Before(since) {
				continue
			}
			shots++
			ack := shot.Ack
			eased := p.firedAt[shot.ID].Sub(since) > 500*time.Millisecond // the correction has left the picture
			if ack.Result.Refused() || ack.Clamp != history.Unclamped || shot.Surprise() || eased && ack.Origin.Dist(shot.Origin) > 0.01 {
				g.t.Errorf("%v in, a shot was %v, clamped for %v, and %.2f m off", p.firedAt[shot.ID].Sub(since), ack.Result, ack.Clamp, ack.Origin.Dist(shot.Origin))
			}
		}
		if want := int((time.Since(since)-300*time.Millisecond)/(50*time.Millisecond)) - 2; shots < want {
			g.t.Errorf("%d shots were fired, not %d", shots, want)
		}
	}
}

// wantNoVerdictToBlame returns the players' figures, and how many verdicts a stall has marked.
func (g *duel) wantNoVerdictToBlame() (ledger *verdict.Ledger, stalled int) {
	g.t.Helper()
	ledger = new(verdict.Ledger)
	g.do(func(r *room.Room) {
		for i := range g.verdicts {
			v := &g.verdicts[i]
			ledger.Add(v)
			if (&verdict.Filter{Results: []string{"stalled"}}).Match(v) {
				stalled++
			}
			ownReason := v.Stalled && (v.Refusal == weapons.Stalled || v.Clamp == history.ClampedStall)
			if !ownReason && v.Refusal != weapons.Stale && (v.Refusal.Refused() || v.Clamp != history.Unclamped) {
				g.t.Errorf("tick %d: %s", v.Tick, v.Sentence(r.Game()))
			}
		}
		if t := r.Report().Tally; t.Missed+t.Baseless+t.Unclaimed+t.RefusedShots > 0 {
			g.t.Errorf("the shadow report has %+v", t)
		}
	})
	return ledger, stalled
}

// wantNobodyBlamed checks every verdict and figure, and returns how many verdicts a stall has marked.
func (g *duel) wantNobodyBlamed() (stalled int) {
	g.t.Helper()
	ledger, stalled := g.wantNoVerdictToBlame()
	for _, f := range ledger.Players() {
		delete(f.Refusals, "stale")
		if f.Shots < 50 || len(f.Refusals)+len(f.Clamps)+len(f.Rejections)+f.Disputed > 0 {
			g.t.Errorf("a player's figures are %+v", f)
		}
	}
	return stalled
}

// wantTrueClock stops the server, and checks the recording against the time that has passed.
func (g *duel) wantTrueClock() (lost time.Duration) {
	g.t.Helper()
	stopped := time.Now()
	g.stop()
	<-g.served
	paths, _ := filepath.Glob(filepath.Join(g.dir, "*.hsr"))
	if len(paths) != 1 {
		g.t.Fatalf("the recordings are %q", paths)
	}
	f, err := replay.Open(paths[0])
	check(g.t, err)
	defer func() { _ = f.Close() }()
	rate := f.Game.TickRate
	if off := stopped.Sub(f.Started.Add(f.Duration())); off.Abs() > 2*rate.Duration(sim.OneTick) {
		g.t.Errorf("the recording's clock is %v behind", off)
	}
	for stall := range f.Stalls() {
		lost += rate.Duration(stall.Lost.Time())
		for _, moment := range []sim.Time{stall.Tick.Time() - 1, stall.Tick.Time(), stall.Tick.Time() + 77} {
			if got := f.TimeAt(f.Elapsed(moment)); got != moment {
				g.t.Errorf("the moment %d came back as %d", moment, got)
			}
		}
	}
	verified, err := f.Verify()
	if err != nil || verified.Mismatches > 0 {
		g.t.Errorf("verifying gave %+v, %v", verified, err)
	}
	return lost
}

func TestClientsAreBackInStepAFewTicksAfterAStall(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		rate  sim.Rate
		judge message.Judge
		stall time.Duration
	}{
		{64, message.ServerJudge, 150 * ms}, {64, message.ServerJudge, 350 * ms}, {64, message.ShadowJudge, 600 * ms},
		{64, message.ServerJudge, 4000 * ms}, {20, message.ServerJudge, 700 * ms}, {128, message.ShadowJudge, 1000 * ms},
	} {
		t.Run(fmt.Sprint(c.rate, "Hz/", c.judge, "/", c.stall), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := newDuel(t, c.rate, c.judge)
				tick := c.rate.Duration(sim.OneTick)
				ended := g.stall(c.stall, func(*room.Room) {})
				g.play(4 * time.Second)
				g.wantExactSince(ended.Add(stallRTT/2 + 3*tick + 20*ms))
				if g.wantNobodyBlamed() == 0 {
					t.Error("no verdict is marked as stalled")
				}
				want := c.stall
				if want < 250*ms { // which the room catches up with
					want = 0
				}
				if lost := g.wantTrueClock(); (lost - want).Abs() > 2*tick {
					t.Errorf("the recording marks stalls of %v", lost)
				}
			})
		})
	}
}

func TestAStallThatEndsWithANewLifeIsNoticedToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newDuel(t, 64, message.ServerJudge)
		ended := g.stall(700*time.Millisecond, spawnApart)
		g.play(4 * time.Second)
		g.wantExactSince(ended.Add(2*stallRTT + 100*time.Millisecond))
		g.wantNobodyBlamed()
	})
}

func TestOverloadIsBlamedOnNoPlayer(t *testing.T) {
	for _, each := range []time.Duration{17 * time.Millisecond, 25 * time.Millisecond, 120 * time.Millisecond} {
		t.Run(each.String(), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := newDuel(t, 64, message.ShadowJudge)
				go g.do(func(*room.Room) { g.rules.each = each })
				g.play(8 * time.Second)
				var ended atomic.Bool // an overloaded room may take some ticks to run the call
				go g.do(func(*room.Room) {
					g.rules.each = 0
					ended.Store(true)
				})
				for !ended.Load() {
					g.play(20 * time.Millisecond)
				}
				g.play(600 * time.Millisecond)
				recovered := time.Now()
				g.play(3 * time.Second)
				g.wantExactSince(recovered)
				g.wantNobodyBlamed()
				if lost := g.wantTrueClock(); lost == 0 {
					t.Error("the recording marks no stall")
				}
			})
		})
	}
}

// stallLegacyFight plays a legacy match under the shadow judge up to its first shot, and then begins a stall.
func stallLegacyFight(t *testing.T, stall time.Duration) (s *testServer, a, b *soldier) {
	s = newTestServer(t, infantryFile)
	s.setJudge("shadow")
	a, b = s.joinSoldiers("Ada", "Bob")
	fight(t, a, b, "the first shot", func() bool { return a.fid > 0 })
	go func() { check(t, s.Do(t.Context(), "main", func(*room.Room) { time.Sleep(stall) })) }()
	return s, a, b
}

func TestALegacyPlayerIsNotBlamedForAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, a, b := stallLegacyFight(t, 2*time.Second)
		from := (time.Duration(a.frames) * frame).Seconds()
		for range 3 * time.Second / frame {
			// They run on from where they are, and keep firing.
			for _, p := range []*soldier{a, b} {
				p.frames++
				side := float64(1 - 2*p.team)
				place := vec{3*math.Sin(from*2+side) + 6*((time.Duration(p.frames)*frame).Seconds()-from), 0, 15 * side}
				p.datagram(object{"t": "upd", "p": place, "ty": 0, "tp": 0, "by": 0, "sp": 6})
				if p.frames%3 == 0 {
					p.fid++
					p.event(object{"t": "fire", "fid": p.fid, "o": place.plus(1, vec{0, 1.66, 0}), "d": vec{1, 0, 0}})
				}
			}
			time.Sleep(frame)
		}
		reasons := map[any]int{}
		for _, ack := range a.all("fireAck") {
			reasons[ack["reason"]]++
		}
		if reasons["stalled"] == 0 || len(reasons) != 2 {
			t.Errorf("the shots were refused for %v", reasons)
		}
		wantFields(t, s.report(), `{"refused_shots":0,"refused_poses":0}`)
	})
}
