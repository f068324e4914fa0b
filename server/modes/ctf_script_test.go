package modes_test

import (
	"flag"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/link"
)

// This file holds the example docs/examples/ctf, whose rules are in TypeScript, to the mode that it copies.

type scenario func(t *testing.T, s *playtest.Session)

var scriptedGame = sync.OnceValues(func() (room.Config, error) {
	return game.Load(game.Options{Game: "../../docs/examples/ctf/game.toml"})
})

// inTypeScript returns a game of the mode ctf with the example's rules, and the mode's settings as their parameters.
func inTypeScript(t *testing.T, cfg room.Config) room.Config {
	scripted, err := scriptedGame()
	if err != nil {
		t.Fatal(err)
	}
	mode := cfg.Rules().(*modes.CaptureTheFlag)
	cfg.Rules = scripted.Rules
	cfg.Params = room.Params{
		"capture_limit": mode.CaptureLimit,
		"time_limit":    mode.TimeLimit.Seconds(),
		"rounds_to_win": mode.RoundsToWin,
		"return_delay":  mode.ReturnDelay.Seconds(),
		"round_delay":   mode.RoundDelay.Seconds(),
		"intermission":  mode.Intermission.Seconds(),
	}
	return cfg
}

// playBoth runs a scenario against both rules. Under either, every client must get the same bytes at the same moments.
func playBoth(t *testing.T, cfg room.Config, play scenario) {
	t.Parallel()
	var inGo, inScript string
	t.Run("Go", func(t *testing.T) { inGo = playExactly(t, cfg, play) })
	t.Run("TypeScript", func(t *testing.T) { inScript = playExactly(t, inTypeScript(t, cfg), play) })
	if inGo != inScript && inGo != "" && inScript != "" { // -run may have left one out
		t.Errorf("the clients' digest is %s in Go and %s in TypeScript", inGo, inScript)
	}
}

func playExactly(t *testing.T, cfg room.Config, play scenario) (digest string) {
	cfg.Hooks.Failed = func(err error) { t.Errorf("the rules failed: %v", err) }
	playtest.TestExact(t, cfg, 1, func(t *testing.T, s *playtest.Session) {
		play(t, s)
		digest = s.Digest()
	})
	return digest
}

var botsPlay = flag.Duration("flags-play", 10*time.Second, "for how long bots play capture the flag under each of the rules")

func TestBotsPlayTheSameMatchUnderBothRules(t *testing.T) {
	cfg, err := game.Load(game.Options{Game: "ctf"})
	if err != nil {
		t.Fatal(err)
	}
	playBoth(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.Link = link.Conditions{RTT: 80 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}
		s.FrameRate = 30
		s.AddBots(4)
		s.Run(*botsPlay)
		report := s.StopBots()
		t.Logf("%d kills, %d captures, %d matches, digest %s", report.Kills, report.Captures, report.Matches, s.Digest())
		if report.Joined != 4 || *botsPlay >= 5*time.Minute && report.Captures == 0 {
			t.Errorf("%d bots joined, and made %d captures", report.Joined, report.Captures)
		}
	})
}
