package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

var siteA = geom.Vec3{X: 8, Y: 7}

// match is a first round, in which ann attacks and bob defends.
type match struct {
	*playtest.Session
	t        *testing.T
	ann, bob *playtest.Player
}

// As bomb.toml has them.
const (
	defuseTime = 4 * time.Second
	fuseTime   = 20 * time.Second
)

func play(t *testing.T, test func(t *testing.T, m match)) {
	cfg, err := app.Load(game.Options{})
	if err != nil || len(cfg.Warnings) > 0 {
		t.Fatal(err, cfg.Warnings)
	}
	cfg.Hooks.Failed = func(err error) { t.Error(err) }
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		m := match{s, t, s.Join(), s.Join()}
		m.send(m.ann, "ready", "1")
		m.send(m.bob, "ready", "1")
		m.untilState("phase", "playing")
		m.Run(time.Second)
		test(t, m)
	})
}

func (m match) send(p *playtest.Player, name, data string) {
	if err := p.Send(name, data); err != nil {
		m.t.Fatal(err)
	}
}

func (m match) untilState(key, value string) {
	m.Until(key+" is "+value, func() bool { return m.bob.State(key) == value })
}

func (m match) bombState() string { return m.bob.Nearest("bomb").Field("state").Choice() }

func (m match) walk(p *playtest.Player, to geom.Vec3) {
	p.WalkTo(to)
	m.Until("the player has arrived", p.Arrived)
}

func (m match) kill(p *playtest.Player) {
	m.Do(func(r *room.Room) { r.Damage(sim.Nobody, p.ID, weapons.Fatal) })
}

// plant has ann fetch the bomb, take it through the door and plant it.
func (m match) plant() {
	m.walk(m.ann, m.ann.Nearest("bomb").Pos)
	m.walk(m.ann, siteA)
	m.ann.Press("use")
	m.Until("the bomb is planted", func() bool { return m.bombState() == "planted" })
}

func money(p *playtest.Player) int { return p.PlayerField(p.ID, "money").Int() }

func TestTheBlastHurtsAndPushesAndTheNextRoundStartsAfresh(t *testing.T) {
	play(t, func(t *testing.T, m match) {
		home := m.bob.Nearest("bomb").Pos
		m.plant()
		m.kill(m.ann) // which does not end the round
		m.walk(m.bob, siteA.Add(geom.Vec3{Y: -7}))
		m.untilState("score", "1 0")
		m.Run(time.Second)
		if self := m.bob.Frame.Self; self.Health > 50 || !self.Alive() || self.Pose.Pos.Y > -0.5 {
			t.Errorf("7 m from the blast, bob has %d health and ends at %v", self.Health, self.Pose.Pos)
		}
		if boards := m.bob.Nearest("boards"); boards.Health == 60 {
			t.Error("the blast did not damage the boards")
		}

		m.untilState("phase", "playing")
		m.send(m.ann, "buy", "rifle")
		m.Run(time.Second)
		if bomb := m.bob.Nearest("bomb"); bomb.Pos != home || m.bombState() != "loose" || m.bob.Nearest("boards").Health != 60 {
			t.Errorf("the bomb is %s at %v, or the boards are not whole", m.bombState(), bomb.Pos)
		}
		if money(m.ann) != 800+3000-2700 || m.ann.Frame.Arms.Weapons[1] == weapons.EmptySlot {
			t.Errorf("ann has %d and the weapons %v", money(m.ann), m.ann.Frame.Arms.Weapons)
		}
	})
}

func TestDefusingTakesAnUnbrokenHold(t *testing.T) {
	play(t, func(t *testing.T, m match) {
		m.plant()
		m.walk(m.bob, m.bob.Nearest("bomb").Pos)
		m.bob.Press("use")
		m.Run(defuseTime / 2)
		own, enemys := m.bob.PlayerField(m.bob.ID, "progress"), m.ann.PlayerField(m.bob.ID, "progress")
		if own.Float() < 0.4 || own.Float() > 0.6 || enemys.Known() {
			t.Errorf("halfway, bob sees %v and ann %v", own, enemys)
		}
		m.bob.Release("use")
		m.Run(time.Second)
		m.bob.Press("use")
		m.Run(defuseTime * 3 / 4)
		if m.bombState() != "planted" {
			t.Errorf("the bomb is already %s", m.bombState())
		}
		m.untilState("score", "0 1")
	})
}

func TestOnlyAnAttackerPicksUpADroppedBomb(t *testing.T) {
	play(t, func(t *testing.T, m match) {
		cat := m.Join() // an attacker, from the next round
		m.kill(m.bob)
		m.Until("cat has a body", func() bool { return cat.Frame.Self.Alive() })
		m.Run(time.Second)
		m.walk(m.ann, m.ann.Nearest("bomb").Pos)
		m.walk(m.ann, geom.Vec3{X: 5})
		m.kill(m.ann)
		m.walk(m.bob, geom.Vec3{X: 5})
		if carrier := m.bob.Nearest("bomb").Carrier; carrier != sim.Nobody {
			t.Errorf("player %d carries it", carrier)
		}
		cat.WalkTo(geom.Vec3{X: 5})
		m.Until("cat carries it", func() bool { return m.bob.Nearest("bomb").Carrier == cat.ID })
	})
}

func TestMoneyIsPrivateAndBuysOnlyWhatItCovers(t *testing.T) {
	play(t, func(t *testing.T, m match) {
		for _, item := range []string{"rifle", "tank", "armour", "armour"} {
			m.send(m.ann, "buy", item)
		}
		m.Run(time.Second)
		seen := m.bob.PlayerField(m.ann.ID, "money")
		if money(m.ann) != 150 || m.ann.Frame.Armour != 100 || seen.Known() {
			t.Errorf("ann has %d and %d armour, and bob sees %v", money(m.ann), m.ann.Frame.Armour, seen)
		}
	})
}

func TestTheLiftLeadsToTheSecondSite(t *testing.T) {
	play(t, func(_ *testing.T, m match) {
		m.walk(m.ann, m.ann.Nearest("bomb").Pos)
		m.walk(m.ann, geom.Vec3{X: 11})
		m.ann.WalkTo(m.ann.Nearest("lift").Pos)
		m.Until("ann is up", func() bool { return m.ann.Frame.Body.Pos.Z > 2.9 })
		m.walk(m.ann, geom.Vec3{X: 11, Y: -9, Z: 3})
		m.ann.Press("use")
		m.Until("the bomb is planted", func() bool { return m.bombState() == "planted" })
	})
}

func TestTimeWinsForTheDefendersUnlessTheBombIsPlanted(t *testing.T) {
	play(t, func(_ *testing.T, m match) {
		m.untilState("score", "0 1")
		m.untilState("phase", "playing")
		m.Run(45 * time.Second) // so that the fuse ends after the round's minute
		m.plant()
		m.untilState("score", "1 1")
	})
}
