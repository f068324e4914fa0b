package gameplay

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// recordBeams returns a character for each of a player's frames from now on: '=' if it has a beam, and otherwise '.'.
func recordBeams(p *playtest.Player) *[]byte {
	var frames []byte
	p.EachFrame = func() { frames = append(frames, ".="[min(len(p.Frame.Beams), 1)]) }
	return &frames
}

func TestABeamIsDrawnUnbrokenFromFewEvents(t *testing.T) {
	for name, hold := range map[string]func(p *watcher, down bool){
		"by the trigger": func(p *watcher, down bool) { p.Trigger = down },
		"by the button": func(p *watcher, down bool) {
			p.Buttons = 0
			if down {
				p.Buttons = sim.Fire
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newArmoury(t, "beam = true\ninterval = '50ms'\ndamage = 1\nrange = 30")
			a.link = poorLink
			a.addBlock(box(20, -50, 0, 21, 50, 3))
			a.playAt(t, []geom.Vec3{{}, v(0, -9, 0)}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
				shooter, onlooker := p[0], p[1]
				own, others := recordBeams(shooter.Player), recordBeams(onlooker.Player)
				eventsBefore := onlooker.Stats().EventBytes.Count
				hold(shooter, true)
				s.Run(2 * time.Second)
				shooter.Aim = geom.AimAlong(v(2, 1, 0))
				s.Run(2 * time.Second)
				events := onlooker.Stats().EventBytes.Count - eventsBefore

				late := s.Join()
				s.Run(1500 * time.Millisecond)
				for i, viewer := range []*playtest.Player{shooter.Player, onlooker.Player, late} {
					beams := viewer.Frame.Beams
					if len(beams) != 1 || beams[0].Result != weapons.Wall || beams[0].To.Dist(v(20, 10, 1.66)) > 0.05 {
						t.Errorf("viewer %d has %+v", i, beams)
					}
				}
				hold(shooter, false)
				s.Run(time.Second)

				// The link can lose the event that starts or ends it, which then comes a round trip later.
				unbroken := regexp.MustCompile(`^\.{0,40}=+\.{10,}$`)
				if !unbroken.Match(*own) || !unbroken.Match(*others) || events > 8 {
					t.Errorf("after %d events, the shooter drew\n%s\nand the onlooker\n%s", events, *own, *others)
				}
			})
		})
	}
}

// medics are rules that put two players on one team and the third on another, and scale all healing.
type medics struct {
	journal
	scale int
}

func (m *medics) Join(r *room.Room, player sim.BodyID) {
	r.SetTeam(player, 1+sim.Team(player/2))
	m.journal.Join(r, player)
}

func (m *medics) Heal(_ *room.Room, h room.Healing) int {
	m.note("%d heals %d by %d with %q", h.Healer, h.Target, h.Amount, h.Weapon)
	return h.Amount * m.scale
}

func TestAShotHealsATeammateAndHurtsAnEnemy(t *testing.T) {
	for _, judge := range judges {
		t.Run(judge.String(), func(t *testing.T) {
			a := newArmoury(t, "interval = '100ms'\ndamage = 7\nheal = 10")
			a.Judge = judge
			a.FriendlyFire = true
			rules := &medics{scale: 2}
			a.Rules = func() room.Rules { return rules }
			hooked := 0
			a.Hooks.Healed = func(heal message.Heal) { hooked += heal.Amount }
			a.playAt(t, []geom.Vec3{{}, v(5, 0, 0), v(5, 5, 0)}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
				medic, mate := p[0], p[1]
				enemy := p[2]
				s.Do(func(r *room.Room) { r.Damage(sim.Nobody, mate.ID, 25) })
				for i, want := range []int{20, 5, 0} {
					shot := medic.Shoot(mate.ID, "torso")
					if w := a.shot(t, i).Wounds; len(w) != 1 || w[0].Healed != want || w[0].Damage != 0 || shot.Ack.Damage != 0 {
						t.Errorf("shot %d has the wounds %+v and the ack %+v", i, w, shot.Ack)
					}
				}
				medic.Shoot(enemy.ID, "torso")
				s.Run(500 * time.Millisecond)
				heals := playtest.Got[*message.Heal](enemy.Player)
				if len(heals) != 2 || heals[0].Health != 95 || heals[1].Amount != 5 || heals[1].Healer != medic.ID || healthOf(p...) != "[100 100 93]" {
					t.Errorf("they have %s after %+v", healthOf(p...), heals)
				}

				// The medic still draws its teammate alive.
				s.Do(func(r *room.Room) { r.Damage(sim.Nobody, mate.ID, 100) })
				medic.Shoot(mate.ID, "torso")
				s.Run(500 * time.Millisecond)
				if w := a.shot(t, 4).Wounds; len(w) != 1 || w[0].Result != weapons.Gone || mate.Frame.Self.Health != 0 {
					t.Errorf("the dead teammate has %d health after %+v", mate.Frame.Self.Health, w)
				}
				expectHonestClaims(t, s, 1)
			})
			rules.expect(t, `0 heals 1 by 10 with "it"`, `0 heals 1 by 10 with "it"`, "1 dies")
			if hooked != 25 {
				t.Errorf("the hook heard of %d health", hooked)
			}
		})
	}
}

func TestABlastHealsItsOwnTeam(t *testing.T) {
	a := newArmoury(t, "interval = '100ms'\nprojectile = { speed = 30, lifetime = '1s' }\nsplash = { radius = 900, damage = 20, heal = 10 }")
	a.Rules = func() room.Rules { return &medics{scale: 1} }
	a.playAt(t, []geom.Vec3{{}, v(5, 2, 0), v(5, -2, 0)}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
		s.Do(func(r *room.Room) {
			for _, player := range p {
				r.Damage(sim.Nobody, player.ID, 50)
			}
		})
		p[0].ShootAt(v(3, 0, 0))
		s.Run(time.Second)
		afterShot := healthOf(p...)
		s.Do(func(r *room.Room) { r.Blast(p[2].ID, v(3, 0, 0), weapons.Splash{Radius: 900, Damage: 1, Heal: 30}) })
		s.Run(time.Second)
		if got := fmt.Sprint(afterShot, healthOf(p...)); got != "[60 60 30][59 59 60]" {
			t.Errorf("after the shot and the blast of the rules they have %s", got)
		}
	})
}
