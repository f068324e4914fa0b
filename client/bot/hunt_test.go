package bot_test

import (
	"flag"
	"os"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
)

// checkComesTo has a lone bot, whose first frame is changed by tell, and checks that it then goes to a place behind the wall.
func checkComesTo(t *testing.T, place geom.Vec3, tell func(f *core.Frame)) {
	t.Helper()
	y := newYard(t, wall...)
	y.play(t, func(t *testing.T, s *playtest.Session) {
		p := s.Join()
		s.Until("it has spawned", func() bool { return p.Frame.Self.Alive() })
		graph := nav.Build(y.Level, nav.Agent{})
		for seed := range uint64(3) {
			s.Do(func(r *room.Room) { _ = r.Teleport(p.ID, west) })
			p.Controls = core.Controls{}
			s.Run(500 * time.Millisecond)
			brain := bot.NewBrain(&p.Welcome().Game, bot.Config{Level: y.Level, Graph: graph, Seed: seed})
			told := *p.Frame
			tell(&told)
			brain.Think(0, &told)
			for start := time.Now(); p.Frame.Self.Pose.Pos.Dist(place) > 3; s.Run(time.Second / 60) {
				if time.Since(start) > 7*time.Second {
					t.Fatalf("with the seed %d it is at %.1f, and has not been to %.1f", seed, p.Frame.Self.Pose.Pos, place)
				}
				p.Controls = brain.Think(time.Since(start)+time.Millisecond, p.Frame)
			}
		}
	})
}

func TestABotGoesTowardASound(t *testing.T) {
	place := geom.Vec3{X: 8, Y: 8}
	checkComesTo(t, place, func(f *core.Frame) {
		f.Events = []message.Event{&message.Sound{What: message.ShotSound, Place: place.Up(4)}}
	})
}

func TestABotGoesToWhereItLastDrewAnEnemy(t *testing.T) {
	place := geom.Vec3{X: 8, Y: -8}
	checkComesTo(t, place, func(f *core.Frame) {
		f.Others = []history.Body{{ID: 5, Looks: history.Looks{Status: sim.Status{Health: 1}}, Pose: sim.Body{Pos: place}.Pose()}}
	})
}

var sightPlay = flag.Duration("sight-play", 0, "how long each match of TestBotsPlayAsWellWithSight lasts; with 0 it is skipped")

func TestBotsPlayAsWellWithSight(t *testing.T) {
	if *sightPlay == 0 {
		t.Skip("it takes minutes: make test-long runs it")
	}
	for name, options := range map[string]game.Options{
		"arena": {},
		"ctf":   {Game: "ctf"},
		"zdm2":  {Level: "../../../shared/levels/zdm2.glb"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := os.Stat(options.Level); options.Level != "" && err != nil {
				t.Skip("the reference levels are absent")
			}
			off, on := playMatch(t, options, room.SightOff), playMatch(t, options, room.SightOn)
			t.Logf("%d kills and %d captures with sight off; %d and %d with it on", off.Kills, off.Captures, on.Kills, on.Captures)
			if off.Kills == 0 || on.Kills < off.Kills*4/5 || on.Captures < off.Captures/2 {
				t.Error("they play worse with it on")
			}
		})
	}
}

func playMatch(t *testing.T, options game.Options, sight room.Sight) (total bot.Report) {
	t.Helper()
	cfg, err := game.Load(options)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Sight = sight
	playtest.Test(t, cfg, func(_ *testing.T, s *playtest.Session) {
		s.InProcess = true
		s.AddBots(8)
		s.Run(*sightPlay)
		total = s.StopBots()
	})
	return total
}
