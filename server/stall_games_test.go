package server_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestNoKindOfGameBlamesAPlayerForAStall(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name   string
		judge  message.Judge
		stall  time.Duration
		change func(*room.Config, *link.Conditions)
	}{
		{"a slow gun", message.ShadowJudge, 1300 * ms, func(c *room.Config, _ *link.Conditions) { c.Game.Weapons[0].Interval = 1200 * ms }},
		{"the fastest gun", message.ServerJudge, 1300 * ms, func(c *room.Config, _ *link.Conditions) { c.Game.Weapons[0].Interval = 10 * ms }},
		{"reloads", message.ShadowJudge, 12_000 * ms, func(c *room.Config, _ *link.Conditions) {
			c.Game.Weapons[0].Magazine = 8
			c.Game.Weapons[0].Reload = 600 * ms
		}},
		{"solid bodies and few snapshots", message.ShadowJudge, 12_000 * ms, func(c *room.Config, _ *link.Conditions) {
			c.Game.Physics.Solid = true
			c.Game.PublishEvery = 3
			c.Game.MaxRewind = 500 * ms
		}},
		{"projectiles", message.ServerJudge, 1300 * ms, func(c *room.Config, _ *link.Conditions) {
			c.Game.Weapons[0].Projectile = weapons.Projectile{Speed: 40, Lifetime: time.Second, Compensated: true}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := newDuel(t, 64, c.judge, c.change)
				g.stallThrice(c.stall)
				g.wantNoVerdictToBlame()
				g.wantOneAckEach()
			})
		})
	}
}

func TestEachShotIsAcknowledgedAfterAStallOnALossyLink(t *testing.T) {
	for seed := range uint64(2) {
		synctest.Test(t, func(t *testing.T) {
			g := newDuel(t, 64, message.ServerJudge, func(c *room.Config, l *link.Conditions) {
				c.Game.Weapons[0].Interval = 15 * time.Millisecond
				l.Loss = 0.25
				l.Seed = seed
			})
			g.stallThrice(4 * time.Second)
			g.wantOneAckEach()
		})
	}
}

func (g *duel) stallThrice(each time.Duration) {
	for _, after := range []time.Duration{30 * time.Millisecond, 700 * time.Millisecond, 3 * time.Second} {
		g.stall(each, func(*room.Room) {})
		g.play(after)
	}
}

// wantOneAckEach checks the shots that are old enough to have been answered.
func (g *duel) wantOneAckEach() {
	g.t.Helper()
	for _, p := range g.gunners {
		acks := map[weapons.ShotID]int{}
		for _, shot := range p.settled {
			acks[shot.ID]++
		}
		for id, at := range p.firedAt {
			if time.Since(at) > 2500*time.Millisecond && acks[id] != 1 {
				g.t.Fatalf("shot %d has %d acks", id, acks[id])
			}
		}
	}
}

func TestEachLegacyShotIsAcknowledgedAfterALongStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, a, _ := stallLegacyFight(t, 12*time.Second)
		for range 200 {
			time.Sleep(60 * time.Millisecond)
			a.fid++
			a.event(object{"t": "fire", "fid": a.fid, "o": vec{0, 1.66, 15}, "d": vec{1, 0, 0}})
		}
		time.Sleep(time.Second)
		if acks := len(a.all("fireAck")); acks != a.fid {
			t.Errorf("%d of %d shots were acknowledged", acks, a.fid)
		}
	})
}
