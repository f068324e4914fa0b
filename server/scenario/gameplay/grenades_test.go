package gameplay

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const grenadeKeys = `interval = '1s'
projectile = { speed = 12, gravity = 20, fuse = '4s', bounce = 0.5 }
splash = { radius = 4, damage = 60 }
`

// expectSameEnd checks that each player last drew a grenade exactly where the server set it off.
func expectSameEnd(t *testing.T, end weapons.Segment, players ...*watcher) {
	t.Helper()
	for i, p := range players {
		if len(p.drawn) == 0 {
			t.Errorf("player %d never drew it", i)
		} else if last := p.drawn[len(p.drawn)-1]; last.Pos != end.Point || len(p.Frame.Projectiles) > 0 {
			t.Errorf("player %d last drew it at %v, and it went off at %v", i, last.Pos, end.Point)
		}
	}
}

func TestEveryoneSeesAGrenadeTakeTheSamePath(t *testing.T) {
	for _, rate := range []sim.Rate{20, 64, 128} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			a := newArmoury(t, grenadeKeys)
			a.Game.TickRate = rate
			a.Game.PublishEvery = 2
			a.Game.Physics.Covers = []sim.Cover{{Name: "gate", Box: box(4, -4, 0, 4.5, 4, 3), Travel: v(1, 0, 0), Move: 700 * time.Millisecond}}
			a.addBlock(box(-9, 1.5, 0, 9, 2, 3))
			a.playAt(t, []geom.Vec3{{}, v(0, -20, 0)}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
				p[0].Fire(geom.AimAlong(v(1, 0.3, 0.1)))
				s.Run(20 * time.Millisecond)
				if len(p[0].Frame.Projectiles) != 1 {
					t.Errorf("its thrower does not see it at once")
				}
				s.Run(time.Second)
				late := newWatcher(s.Join())
				s.Run(4 * time.Second)

				way := a.shot(t, 0).Bullets[0].Segments
				bounces := way[:len(way)-1]
				if !slices.ContainsFunc(bounces, func(s weapons.Segment) bool { return s.Prop == sim.CoverID(0) }) {
					t.Errorf("it never met the gate: %+v", way)
				}
				if !slices.EqualFunc(p[0].impacts, bounces, func(i core.Impact, s weapons.Segment) bool { return i.Segment == s }) {
					t.Errorf("its thrower saw %+v, and the server %+v", p[0].impacts, bounces)
				}
				expectSameEnd(t, way[len(way)-1], p[0], p[1], late)
				if landed := playtest.Got[*message.Landed](late.Player); len(landed) != 1 || landed[0].Result != weapons.Miss {
					t.Errorf("it landed as %+v", landed)
				}
			})
		})
	}
}

// Clients fly a grenade ahead of the news, so each of these has them bounce it wrongly at first.
func TestAGrenadeIsCorrectedWhenAnEntityChanges(t *testing.T) {
	for name, change := range map[string]func(r *room.Room){
		"a crate breaks":   func(r *room.Room) { r.DamageEntity(sim.Nobody, first(r, "crate").ID, crate.Health) },
		"a door opens":     func(r *room.Room) { r.OpenDoor(first(r, "door").ID) },
		"nothing changes":  func(*room.Room) {},
		"a crate far away": func(r *room.Room) { r.DamageEntity(sim.Nobody, first(r, "far").ID, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			a := newArmoury(t, grenadeKeys)
			a.link = poorLink
			if name == "a door opens" {
				a.addDoor(t, 5, entity.Door{Travel: v(0, 0, 3), Move: 50 * time.Millisecond})
			} else {
				a.place(crate, entity.Placement{Pos: v(5.5, 0, 0)})
			}
			far := crate
			far.Name = "far"
			a.place(far, entity.Placement{Pos: v(-50, 0, 0)})
			a.playAt(t, []geom.Vec3{{}, v(0, -20, 0)}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
				p[0].Fire(geom.AimAlong(v(1, 0, 0.2)))
				s.Run(440 * time.Millisecond)
				s.Do(change)
				s.Run(4500 * time.Millisecond)
				way := a.shot(t, 0).Bullets[0].Segments
				end := way[len(way)-1]
				if passed := end.Point.X > 6; passed != (name == "a crate breaks" || name == "a door opens") {
					t.Errorf("it went off at %v", end.Point)
				}
				expectSameEnd(t, end, p...)
			})
		})
	}
}

func TestAGrenadeHurtsWhoeverIsNearWhenItsFuseEnds(t *testing.T) {
	for _, judge := range judges {
		t.Run(judge.String(), func(t *testing.T) {
			a := newArmoury(t, grenadeKeys)
			a.Judge = judge
			a.playAt(t, []geom.Vec3{{}, v(2, 0, 0), v(13, 0, 0)}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
				p[0].Fire(geom.Aim{})
				s.Run(3800 * time.Millisecond)
				if got := healthOf(p...); got != "[100 100 100]" {
					t.Errorf("before the fuse ends they have %s", got)
				}
				s.Run(700 * time.Millisecond)
				wounds := a.shot(t, 0).Wounds
				if len(wounds) != 1 || wounds[0].Damage < 20 || healthOf(p...) != fmt.Sprint([]int{100, 100, 100 - wounds[0].Damage}) {
					t.Errorf("they have %s after %+v", healthOf(p...), wounds)
				}
				expectHonestClaims(t, s, 1)
			})
		})
	}
}

func TestAGrenadeJumpIsPredicted(t *testing.T) {
	a := newArmoury(t, `interval = '1s'
projectile = { speed = 5, gravity = 20, fuse = '1234ms', bounce = 0.3, friction = 1 }
splash = { radius = 4, push = 14 }`)
	a.playAt(t, []geom.Vec3{{}}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
		course := watch(p[0].Player)
		p[0].Fire(geom.AimAlong(v(0.1, 0, -1)))
		s.Run(4 * time.Second)
		if course.highest < 2 {
			t.Errorf("it rose to %.2f m", course.highest)
		}
		expectNoCorrection(t, s, p[0].Player)
	})
}

func TestAGrenadeFromAnEndedRoundDoesNotGoOff(t *testing.T) {
	a := newArmoury(t, grenadeKeys)
	a.playAt(t, []geom.Vec3{{}}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
		p[0].Fire(geom.AimAlong(v(0, 0, -1)))
		s.Run(2 * time.Second)
		s.Do((*room.Room).NextRound)
		s.Run(3 * time.Second)
		if landed := playtest.Got[*message.Landed](p[0].Player); len(landed) != 1 || landed[0].Result != weapons.Launched || healthOf(p...) != "[100]" {
			t.Errorf("it landed as %+v, and left %s", landed, healthOf(p...))
		}
	})
}
