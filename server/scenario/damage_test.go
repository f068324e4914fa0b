package scenario

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

// killLog is rules and a hook that note the weapon of each death.
type killLog struct {
	room.BaseRules
	rules, hook []string
}

func (k *killLog) Kill(r *room.Room, kill message.Kill) {
	k.rules = append(k.rules, r.Game().WeaponName(kill.Weapon))
}

// twoWeapons gives players a sniper rifle in slot 0 and a slow rocket in slot 1,
// which both kill at once. Neither's index is its slot or 0.
func (k *killLog) twoWeapons(c *room.Config) {
	sniper := weapontest.Rifle()
	sniper.Name = "sniper"
	sniper.Damage = 1000
	sniper.Spread = 0
	rocket := sniper
	rocket.Name = "rocket"
	rocket.Projectile = weapons.Projectile{Speed: 10, Lifetime: 5 * time.Second}
	rocket.Splash = weapons.Splash{Radius: 4, Damage: 1000}
	c.Game.Weapons = append(c.Game.Weapons, sniper, rocket)
	c.Game.Loadouts[0].Weapons = []uint8{1, 2}
	c.Rules = func() room.Rules { return k }
	c.Hooks.Killed = func(kill message.Kill) { k.hook = append(k.hook, c.Game.WeaponName(kill.Weapon)) }
}

func (a *client) switchWeapon(slot uint8) {
	a.Slot = slot
	a.simulation.run(500 * ms)
}

func TestHitAndKillNameTheWeapon(t *testing.T) {
	t.Parallel()
	fireRocket := func(a, b *client) {
		a.switchWeapon(1)
		a.fireAlong(a.aimAt(b, torso))()
	}
	for name, c := range map[string]struct {
		harm     func(s *simulation, a, b *client)
		want     message.WeaponIndex
		byNobody bool
	}{
		"a bullet": {want: 1, harm: func(_ *simulation, a, b *client) { a.fireAlong(a.aimAt(b, torso)) }},
		"a rocket": {want: 2, harm: func(_ *simulation, a, b *client) { fireRocket(a, b) }},
		"a blast": {want: 2, harm: func(_ *simulation, a, _ *client) {
			a.switchWeapon(1)
			a.fireAlong(geom.AimAlong(at(19, 1).Sub(a.Frame.Eye)))
		}},
		"a rocket whose shooter has switched": {want: 2, harm: func(s *simulation, a, b *client) {
			fireRocket(a, b)
			a.switchWeapon(0)
			s.expect(s.Status(b.ID).Alive() && a.Frame.Confirmed.Slot == 0, "the rocket landed before the switch")
		}},
		"a rocket whose shooter has left": {want: 2, byNobody: true, harm: func(s *simulation, a, b *client) {
			s.SetJudge(message.ServerJudge) // one who has left claims nothing
			fireRocket(a, b)
			s.leave(a)
		}},
		"the rules": {want: message.NoWeapon, harm: func(s *simulation, a, b *client) { s.Damage(a.ID, b.ID, 1000) }},
		"a fall":    {want: message.NoWeapon, byNobody: true, harm: func(_ *simulation, _, b *client) { b.spawn(at(20000, 0), 0) }},
	} {
		for _, judge := range []message.Judge{message.ServerJudge, message.ClientJudge, message.ShadowJudge} {
			t.Run(name+"/"+judge.String(), func(t *testing.T) {
				var log killLog
				s := newSimulation(t, link.Conditions{RTT: 100 * ms}, log.twoWeapons, judgedBy(judge))
				a, b := s.duel()
				c.harm(s, a, b)
				s.until("the kill", func() bool { return len(received[*message.Kill](b)) > 0 })

				hit := received[*message.Hit](b)[0]
				kill := received[*message.Kill](b)[0]
				s.expect(hit.Weapon == c.want && kill.Weapon == c.want, "got %+v and %+v, want weapon %d", hit, kill, c.want)
				s.expect((kill.Killer == sim.Nobody) == c.byNobody, "the killer is %d", kill.Killer)
				names := []string{map[message.WeaponIndex]string{1: "sniper", 2: "rocket"}[c.want]}
				s.expect(slices.Equal(log.rules, names) && slices.Equal(log.hook, names), "the rules got %q, and the hook %q", log.rules, log.hook)
			})
		}
	}
}
