package bench

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const infantry = "../docs/examples/infantry.toml"

func load(t *testing.T, name string, judge message.Judge) room.Config {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: name, Judge: &judge})
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// playMatch has a bot that eases play one that interpolates, to the end of a match.
func playMatch(t *testing.T, cfg room.Config, conditions link.Conditions) (total bot.Report, end matchResult, files []string) {
	t.Helper()
	shared, err := housebot.LegacyConfig(&cfg)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	recordings, err := replay.OpenFolder(replay.FolderConfig{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	var reports [2]legacybot.Report
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), 10*time.Minute)
		defer stop()
		cfg.Hooks.MatchEnded = func(message.MatchEnd) { time.AfterFunc(time.Second, stop) }
		end, err = serveMatch(cfg, recordings, conditions, len(reports), func(session transport.Session, i int, seed uint64) (err error) {
			own := shared
			own.ID = fmt.Sprint("bot", i)
			own.Seed = seed
			own.Ease = i == 0
			time.Sleep(time.Duration(i) * 203 * time.Millisecond) // so that each gets the same team every time
			reports[i], err = legacybot.Play(ctx, session, own)
			return err
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	files, _ = filepath.Glob(filepath.Join(dir, "*"))
	return reports[0].Plus(reports[1].Report), end, files
}

// recordedAsReported checks that a match's files have a verdict for each shot and claim,
// with the shadow report's opinions, and that their shots trace again.
func recordedAsReported(t *testing.T, files []string, shots int, report *room.Report) (traced int) {
	t.Helper()
	got := room.Tally{}
	hits := 0
	for _, path := range files {
		f, err := replay.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		check, err := f.Verify()
		shots -= check.Shots
		traced += check.Traced
		if err != nil || check.Mismatches > 0 {
			t.Fatalf("verifying gave %+v, %v", check, err)
		}
		for c, err := range f.Chunks(0) {
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range c.Events {
				_, hit := e.Event.(*message.Hit)
				hits += count(hit)
			}
		}
		for v, err := range f.Verdicts() {
			if err == nil && v.Claim != nil {
				got.Claims[v.Claim.Outcome]++
				got.Confirmed += count(v.Claim.Opinion == verdict.Confirmed || v.Claim.Opinion == verdict.Overclaimed)
				got.Missed += count(v.Claim.Opinion == verdict.Missed)
				got.Baseless += count(v.Claim.Opinion == verdict.Baseless)
			}
		}
		_ = f.Close()
	}
	if want := (room.Tally{Claims: report.Claims, Confirmed: report.Confirmed, Missed: report.Missed, Baseless: report.Baseless}); shots != 0 || hits == 0 || got != want {
		t.Errorf("%d shots have no verdict, and %d hits an event; the claims are %+v, want %+v", shots, hits, got, want)
	}
	return traced
}

func TestAShadowedLegacyMatchIsRecordedAsReported(t *testing.T) {
	for name, hitscan := range map[string]bool{"air": false, infantry: true} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			r, end, files := playMatch(t, load(t, name, message.ShadowJudge), link.Conditions{RTT: 50 * time.Millisecond, Seed: 1})
			if traced := recordedAsReported(t, files, r.Shots, &end.report); traced > 0 != hitscan || end.report.Confirmed < 5 {
				t.Errorf("%d shots were traced again, and %d claims confirmed", traced, end.report.Confirmed)
			}
		})
	}
}

func TestLegacyBotsFinishAMatchAndNothingHonestIsRefused(t *testing.T) {
	for _, name := range []string{"air", "aavs", "heli", infantry} {
		for _, judge := range []message.Judge{message.ClientJudge, message.ServerJudge} {
			t.Run(fmt.Sprint(strings.TrimPrefix(name, "../docs/examples/"), " ", judge), func(t *testing.T) {
				t.Parallel()
				cfg := load(t, name, judge)
				cfg.Claims.Strict = true
				// No loss: goroutines decide which packet it would take, and an unlucky one costs an honest shot.
				r, end, files := playMatch(t, cfg, link.Conditions{RTT: 50 * time.Millisecond, Jitter: 5 * time.Millisecond, Seed: 1})
				recordedAsReported(t, files, r.Shots, &end.report)

				if r.Joined != 2 || r.Matches != 1 || r.Kills < 3 || r.Falls != 0 || r.Landings == 0 || r.Skipped != 0 {
					t.Errorf("after %v: %d joined, %d matches, %d kills, %d falls, %d hits, %d unread", end.played, r.Joined, r.Matches, r.Kills, r.Falls, r.Landings, r.Skipped)
				}
				if answered := judge == message.ServerJudge; answered && r.Acks != r.Shots || !answered && r.Acks != 0 {
					t.Errorf("%d acks of %d shots", r.Acks, r.Shots)
				}
				for i, n := range r.Results { // a bot fires on until it hears of a death or the round's end
					if result := weapons.Result(i); n > 0 && result.Refused() && result != weapons.Dead && result != weapons.Stale {
						t.Errorf("%d shots were refused as %v", n, result)
					}
				}
				for i, n := range end.refusals {
					if why := refusal.Reason(i); n > 0 && !why.Routine() {
						t.Errorf("%d messages were refused as %v", n, why)
					}
				}
				// A shot that crosses the news of its shooter's death is refused, and its claim with it.
				if n := end.report.Claims[message.NoShot]; n > r.Deaths {
					t.Errorf("%d claims had no shot, and there were only %d deaths", n, r.Deaths)
				}
				for _, outcome := range []message.Outcome{message.Incomplete, message.Repeated, message.TooFar, message.OutOfRange, message.TooStrong} {
					if n := end.report.Claims[outcome]; n > 0 {
						t.Errorf("%d claims ended as %v", n, outcome)
					}
				}
			})
		}
	}
}

func TestTheServerConfirmsHonestClaims(t *testing.T) {
	for name, c := range map[string]struct {
		game           string
		ease, noRewind bool
		lo, hi         float64
	}{
		"binary, with spread":    {"deathmatch", false, false, 1, 1},
		"planes that send views": {"air", false, false, 0.99, 1},
		"planes that ease":       {"air", true, false, 0.97, 1},
		"planes, with no rewind": {"air", false, true, 0, 0.6},
		"infantry":               {infantry, false, false, 0.99, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && !c.ease {
				t.Skip("the planes that ease cover most of the same code")
			}
			r, err := Hitreg(t.Context(), HitregConfig{
				Room: load(t, c.game, message.ShadowJudge), Link: link.Conditions{RTT: 100 * time.Millisecond, Seed: 1},
				Shots: 1000, Ease: c.ease, NoRewind: c.noRewind,
			})
			if err != nil {
				t.Fatal(err)
			}
			if r.Shadow.Weighed() < 100 || r.EdgeShots < 20 || r.Refused+r.Unacked > 0 || r.Agreement < c.lo || r.Agreement > c.hi {
				t.Errorf("got %+v and %+v", r, r.Shadow)
			}
			if !c.noRewind && 100*r.Shadow.Unclaimed > 8*r.Shadow.Confirmed && c.game == "air" {
				t.Errorf("only the server saw %d hits, and both saw %d", r.Shadow.Unclaimed, r.Shadow.Confirmed)
			}
			if c.game == "air" && (r.TargetSpeed < 90 || r.TargetTurn < 10) {
				t.Errorf("targets flew at %.0f m/s and turned %.0f° a second", r.TargetSpeed, r.TargetTurn)
			}
		})
	}
}
