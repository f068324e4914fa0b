package gameplay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

// rotating loads a small game whose maps are three bare floors, at the heights 0, 10 and 20. tables go after its [rules].
func rotating(t *testing.T, tables string) room.Config {
	t.Helper()
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	text := "name = \"floors\"\n[rules]\nresume = \"30s\"\n" + tables + `
[[weapon]]
name = "rifle"
interval = "100ms"
damage = 10
`
	for i, name := range []string{"low", "middle", "high"} {
		write(name+".obj", fmt.Sprintf("v -12 %[1]d -12\nv -12 %[1]d 12\nv 12 %[1]d 12\nv 12 %[1]d -12\nf 1 2 3 4\n", 10*i))
		text += fmt.Sprintf("[[map]]\nname = %q\nfile = \"%s.obj\"\n", name, name)
	}
	write("game.toml", text)
	cfg, err := game.Load(game.Options{Game: filepath.Join(dir, "game.toml")})
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func loadBuiltin(t *testing.T, name string) room.Config {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: name})
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func changeLevel(t *testing.T, s *playtest.Session, name string) {
	t.Helper()
	s.Do(func(r *room.Room) {
		if err := r.ChangeLevel(name); err != nil {
			t.Error(err)
		}
	})
}

func replaceGame(t *testing.T, s *playtest.Session, cfg room.Config) {
	t.Helper()
	s.Do(func(r *room.Room) {
		if err := r.Replace(cfg); err != nil {
			t.Error(err)
		}
	})
}

// untilEntered plays until the room waits for nobody who is connected, and the players draw its level.
func untilEntered(s *playtest.Session, players ...*playtest.Player) {
	s.Until("everyone has entered", func() (entered bool) {
		var played level.Hash
		s.Do(func(r *room.Room) {
			entered = r.Loading().Without(r.Away()).Empty()
			played = r.Level().Hash()
		})
		waits := func(p *playtest.Player) bool { return !p.Frame.Ready || p.Level().Hash() != played }
		return entered && !slices.ContainsFunc(players, waits)
	})
}

func expectOnlyRoutineRefusals(t *testing.T, s *playtest.Session) {
	t.Helper()
	s.Do(func(r *room.Room) {
		for why, count := range r.Refusals() {
			if reason := refusal.Reason(why); count > 0 && !reason.Routine() {
				t.Errorf("%d messages were refused as %v", count, reason)
			}
		}
	})
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // which empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// lossy loses, repeats and reorders datagrams.
var lossy = link.Conditions{RTT: 80 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1, Duplicate: 0.05}

func TestAHundredChangesOfLevelLoseNothing(t *testing.T) {
	cfg := rotating(t, `mode = "elimination"`)
	var changedAt sim.Tick
	var fired int
	var last int64
	var played *room.Room
	cfg.Hooks.Replaced = func() { changedAt = played.Now() }
	cfg.Hooks.Judged = func(v *verdict.Verdict) {
		fired++
		if v.Refusal.Refused() || v.Fired <= changedAt.Time() || v.Number != last+1 {
			t.Errorf("after verdict %d and a change at tick %d: %d, %s", last, changedAt, v.Number, v.Sentence(played.Game()))
		}
		last = v.Number
	}
	playtest.TestExact(t, cfg, 1, func(t *testing.T, s *playtest.Session) {
		s.Link = lossy
		s.Do(func(r *room.Room) { played = r })
		var players []*playtest.Player
		for i := range 4 {
			players = append(players, s.JoinAs(playtest.MainRoom, core.Config{Name: fmt.Sprint("p", i), Killcam: true}))
		}
		// These are not the teams that the mode would choose.
		teams := []sim.Team{2, 2, 2, 1}
		s.Do(func(r *room.Room) {
			for i, p := range players {
				r.SetTeam(p.ID, teams[i])
			}
		})
		for _, p := range players {
			p.Trigger = true
		}
		everyone := append(slices.Clone(players), s.JoinAs(playtest.MainRoom, core.Config{Spectator: true}))

		var warm int64
		for i := range 100 {
			height := (i + 1) % 3
			if i%5 == 0 { // two in quick succession, the second at any point of the first
				changeLevel(t, s, cfg.Maps[(height+i%2)%3].Name)
				s.Run(time.Duration(i) * 2 * time.Millisecond)
			}
			changeLevel(t, s, cfg.Maps[height].Name)
			untilEntered(s, everyone...)
			s.Run(400 * time.Millisecond)
			lacksRoster := func(p *playtest.Player) bool { return len(slices.Collect(p.Players())) < len(everyone) }
			s.Until("each client has the whole roster", func() bool { return !slices.ContainsFunc(everyone, lacksRoster) })
			for j, p := range players {
				self, _ := p.Player(p.ID)
				standsAt := p.Frame.Self.Pose.Pos.Z
				if p.Welcome().You != p.ID || self.Team != teams[j] || self.Name != fmt.Sprint("p", j) || int(standsAt+0.5) != 10*height {
					t.Fatalf("after change %d, player %d is %+v, at a height of %v", i, j, self, standsAt)
				}
			}
			for _, p := range everyone {
				if left := playtest.Got[*message.Left](p); len(left) > 0 {
					t.Fatalf("at change %d, player %d left", i, left[0].Player)
				}
				p.Events = nil
				p.Settled = nil
			}
			if i == 19 {
				warm = liveHeap()
			}
		}
		grown := liveHeap() - warm
		for _, p := range players {
			p.Trigger = false // a shot that waits when its player leaves is refused
		}
		s.Run(2 * time.Second)
		t.Logf("the heap grew by %d bytes", grown)
		if grown > 256<<10 { // one match that is kept takes more
			t.Errorf("the heap grew by %d bytes in 80 changes", grown)
		}
		s.Do(func(*room.Room) {
			if fired < 400 {
				t.Errorf("only %d shots were judged", fired)
			}
		})
		expectOnlyRoutineRefusals(t, s)
		for _, p := range everyone {
			if stats := p.Stats(); stats.Skipped > 0 {
				t.Errorf("a client could not read %d messages", stats.Skipped)
			}
		}
	})
}

func TestAnyGameCanReplaceAnother(t *testing.T) {
	slow := rotating(t, "[net]\ntick_rate = 20\nsight = false")
	fast := rotating(t, "[net]\ntick_rate = 128")
	games := []room.Config{slow, loadBuiltin(t, "ctf"), fast, loadBuiltin(t, "coop"), loadBuiltin(t, "deathmatch")}
	playtest.TestExact(t, loadBuiltin(t, "teams"), 2, func(t *testing.T, s *playtest.Session) {
		s.Link = lossy
		ann, bob := s.Join(), s.JoinAs(playtest.MainRoom, core.Config{Evidence: true, Killcam: true})
		ann.Trigger = true
		bob.Forward = 20
		for _, next := range games {
			replaceGame(t, s, next)
			untilEntered(s, ann, bob)
			var from, to sim.Tick
			s.Do(func(r *room.Room) { from = r.Now() })
			ann.Settled = nil
			s.Run(2 * time.Second)
			s.Do(func(r *room.Room) {
				to = r.Now()
				teams := [2]sim.Team{r.Team(ann.ID), r.Team(bob.ID)}
				want := map[string][2]sim.Team{"ctf": {1, 2}, "coop": {1, 1}}[next.Mode]
				if teams != want && teams != [2]sim.Team{want[1], want[0]} {
					t.Errorf("in %s the teams are %v, want %v", next.Mode, teams, want)
				}
			})
			got := &ann.Welcome().Game
			if got.Name != next.Game.Name || len(got.Weapons) != len(next.Game.Weapons) || (len(ann.Frame.Entities) > 0) != (len(next.Entities.Placed) > 0) {
				t.Errorf("in %s, the client has the game %s with %d entities", next.Game.Name, got.Name, len(ann.Frame.Entities))
			}
			if ticks := int(to-from) - 2*int(next.Game.TickRate); ticks < -1 || ticks > 1 {
				t.Errorf("%d ticks ran in 2 s, at a rate of %d", to-from, next.Game.TickRate)
			}
			refused := func(shot core.Shot) bool { return shot.Ack.Result.Refused() }
			if len(ann.Settled) == 0 || slices.ContainsFunc(ann.Settled, refused) {
				t.Errorf("in %s, the shots were %+v", next.Game.Name, ann.Settled)
			}
		}
		expectOnlyRoutineRefusals(t, s)
	})
}

func TestAReplacementThatIsRefusedChangesNothing(t *testing.T) {
	cfg := rotating(t, "")
	noSpawns := cfg
	noSpawns.Maps = slices.Clone(cfg.Maps)
	noSpawns.Maps[2].Spawns = nil
	noMover := loadBuiltin(t, "deathmatch")
	noMover.Game.Kinds[0].Mover.Name = "glider"
	refused := map[string]room.Config{"dialect": loadBuiltin(t, "air"), `map "high"`: noSpawns, "glider": noMover}
	playtest.TestExact(t, cfg, 3, func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		s.Do(func(r *room.Room) {
			for reason, next := range refused {
				if err := r.Replace(next); err == nil || !strings.Contains(err.Error(), reason) {
					t.Errorf("got %v, want an error about %s", err, reason)
				}
			}
			if err := r.ChangeLevel("cellar"); err == nil || !strings.Contains(err.Error(), `["low" "middle" "high"]`) {
				t.Errorf("an unknown map gave %v", err)
			}
		})
		s.Run(time.Second)
		if !ann.Frame.Ready || len(playtest.Got[*message.Change](ann)) > 0 {
			t.Errorf("the player noticed: %v", ann.Lost)
		}

		changeLevel(t, s, "high")
		replaceGame(t, s, cfg)
		s.Do(func(r *room.Room) {
			if r.LevelName() != "high" {
				t.Errorf("a reload moved the room to %q", r.LevelName())
			}
		})
	})
}

func TestTheLevelChangesWhereAMatchWouldBeginAnew(t *testing.T) {
	for mode, tables := range map[string]string{
		"deathmatch":  `time_limit = "1s"`,
		"elimination": "mode = \"elimination\"\nrounds_to_win = 1\ncountdown = \"100ms\"\ndraw_grace = \"100ms\"",
		"coop":        "mode = \"coop\"\nwave_delay = \"100ms\"",
	} {
		t.Run(mode, func(t *testing.T) {
			cfg := rotating(t, tables+"\nintermission = \"500ms\"")
			playtest.TestExact(t, cfg, 4, func(t *testing.T, s *playtest.Session) {
				ann, bob := s.Join(), s.Join()
				for _, m := range append(slices.Clone(cfg.Maps), cfg.Maps[0]) {
					s.Until("the map is "+m.Name, func() bool { return ann.Level() == m.Level })
					untilEntered(s, ann, bob)
					_, _ = ann.Send("ready", ""), bob.Send("ready", "")
					s.Until("they play", func() bool { return ann.State("phase") == "playing" })
					s.Do(func(r *room.Room) {
						if r.LevelName() != m.Name {
							t.Errorf("the match is on %q, want %q", r.LevelName(), m.Name)
						}
						r.Damage(sim.Nobody, bob.ID, 1000)
						if mode == "coop" {
							r.Damage(sim.Nobody, ann.ID, 1000)
						}
					})
				}
				if ended := len(playtest.Got[*message.MatchEnd](ann)); ended != 3 {
					t.Errorf("%d matches ended on three maps", ended)
				}
			})
		})
	}
}

// voters are rules under which a player's event names the next map.
type voters struct {
	room.BaseRules
	log *[]string
}

func (v voters) Join(r *room.Room, player sim.BodyID) {
	*v.log = append(*v.log, fmt.Sprint("join ", player, " on ", r.LevelName(), " of ", r.Players().Len()))
	r.Spawn(player)
}

func (v voters) Leave(_ *room.Room, player sim.BodyID) {
	*v.log = append(*v.log, fmt.Sprint("leave ", player))
}

func (v voters) Event(r *room.Room, _ sim.BodyID, name, _ string) {
	err := r.ChangeLevel(name)
	*v.log = append(*v.log, fmt.Sprint("vote on ", r.LevelName(), " ", err, " ", r.Replace(r.Config()) != nil))
}

func TestRulesHearOnlyOfThoseWhoHaveLoaded(t *testing.T) {
	cfg := rotating(t, "")
	var log []string
	cfg.Rules = func() room.Rules { return voters{log: &log} }
	playtest.TestExact(t, cfg, 5, func(t *testing.T, s *playtest.Session) {
		ann, bob := s.Join(), s.JoinAs(playtest.MainRoom, core.Config{Resumable: true})
		token := bob.Welcome().Token
		gone := s.JoinAs(playtest.MainRoom, core.Config{Resumable: true})
		bob.Disconnect()
		gone.Disconnect()
		_ = ann.Send("high", "")
		s.Run(75 * time.Millisecond)
		_ = ann.Send("middle", "") // before it has heard of the change
		s.Until("ann is on the high floor", func() bool { return ann.Level() == cfg.Maps[2].Level && ann.Frame.Ready })

		s.Run(20 * time.Second)
		back := s.JoinAs(playtest.MainRoom, core.Config{Resume: token}) // with the first level
		if back.ID != bob.ID || !back.Welcome().Resumed || back.Level() != cfg.Maps[2].Level {
			t.Errorf("the player came back as %d: %v", back.ID, back.Lost)
		}
		s.Run(15 * time.Second)
		s.Do(func(r *room.Room) {
			want := []string{
				"join 0 on low of 1", "join 1 on low of 2", "join 2 on low of 3", "vote on low <nil> true",
				"join 0 on high of 1", "join 1 on high of 2",
			}
			if !slices.Equal(log, want) || r.Everyone().Has(gone.ID) || !r.Loading().Empty() {
				t.Errorf("the rules heard %q, and %d are seated", log, r.Everyone().Len())
			}
		})
	})
}

// noLevels is a server from which no level can be had.
type noLevels struct{}

func (noLevels) FindLevel(context.Context, level.Hash) (*level.Level, error) {
	return nil, errors.New("the proxy is down")
}

func TestAClientThatNeverLoadsLosesItsSeat(t *testing.T) {
	cfg := rotating(t, "[net]\ntick_rate = 20")
	cfg.Capacity = 1
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		session, err := s.Server.Connect(playtest.MainRoom)
		if err != nil {
			t.Fatal(err)
		}
		c, err := client.Join(session, core.Config{Level: cfg.Level, Resumable: true})
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		c.Levels = noLevels{}
		s.Run(time.Second)
		changeLevel(t, s, "high")
		changed := time.Now()
		if late := s.Join(); late.Lost == nil {
			t.Error("another took the seat of the client that was loading")
		}
		s.Timeout = 2 * time.Minute
		s.Until("the client is sent away", func() bool {
			_, err = c.Step(core.Controls{})
			return err != nil
		})
		goodbye, _ := errors.AsType[*core.GoodbyeError](err)
		waited := time.Since(changed).Round(time.Second)
		if goodbye == nil || goodbye.Reason != message.NotLoaded || !strings.Contains(err.Error(), "the proxy is down") || waited != time.Minute {
			t.Errorf("after %v: %v", waited, err)
		}
		if next := s.Join(); next.Lost != nil {
			t.Errorf("its seat did not come free: %v", next.Lost)
		}
	})
}

func TestAClientAtThePingGateFollowsAChange(t *testing.T) {
	cfg := rotating(t, "[net]\nmax_ping = \"300ms\"")
	playtest.TestExact(t, cfg, 6, func(t *testing.T, s *playtest.Session) {
		changed := make(chan error)
		go func() {
			time.Sleep(300 * time.Millisecond)
			changed <- s.Server.Do(t.Context(), playtest.MainRoom, func(r *room.Room) { _ = r.ChangeLevel("high") })
		}()
		ann := s.Join()
		if err := <-changed; err != nil || ann.Lost != nil || ann.Level() != cfg.Maps[2].Level {
			t.Errorf("the player is not on the new level: %v, %v", err, ann.Lost)
		}
		expectOnlyRoutineRefusals(t, s)
	})
}

func TestDelayedSpectatorsWatchTheNewLevelAsLate(t *testing.T) {
	cfg := rotating(t, "")
	cfg.Spectators = room.SpectatorsDelayed
	cfg.SpectatorDelay = 2 * time.Second
	playtest.TestExact(t, cfg, 7, func(t *testing.T, s *playtest.Session) {
		s.Link = lossy
		ann := s.Join()
		late := s.JoinAs(playtest.MainRoom, core.Config{Spectator: true})
		caster := s.JoinAs(playtest.MainRoom, core.Config{Spectator: true})
		s.Do(func(r *room.Room) { r.ShowAll(caster.ID, true) })
		s.Run(time.Second)
		changeLevel(t, s, "high")
		changed := time.Now()
		onHighFloor := func(p *playtest.Player) func() bool {
			return func() bool { return p.Sees(ann.ID) != nil && p.Sees(ann.ID).Pose.Pos.Z > 19 }
		}
		s.Until("the caster sees the player", onHighFloor(caster))
		live := time.Since(changed)
		s.Until("the spectator sees the player", onHighFloor(late))
		if delayed := time.Since(changed); live >= 2*time.Second || delayed < 2*time.Second || delayed > 4*time.Second {
			t.Errorf("they saw the new match after %v and %v", live, delayed)
		}
		s.Run(time.Second)
		if seated := len(slices.Collect(late.Players())); seated != 3 {
			t.Errorf("the spectator's roster has %d, want 3", seated)
		}
		expectOnlyRoutineRefusals(t, s)
	})
}

func TestBotsFightOnEachLevelAndEachIsRecorded(t *testing.T) {
	cfg := rotating(t, "")
	hits := map[string]int{}
	var played *room.Room
	cfg.Hooks.Judged = func(v *verdict.Verdict) {
		if v.Result() == verdict.Hit {
			hits[played.LevelName()]++
		}
	}
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		folder, err := replay.OpenFolder(replay.FolderConfig{Dir: dir})
		if err != nil {
			t.Fatal(err)
		}
		s := playtest.Start(t, server.Config{Rooms: map[string]room.Config{playtest.MainRoom: cfg}, Recordings: folder})
		defer s.Close()
		s.Do(func(r *room.Room) { played = r })
		s.AddBots(3)
		for _, next := range []string{"middle", "high"} {
			s.Run(5 * time.Second)
			changeLevel(t, s, next)
		}
		s.Run(5 * time.Second)
		if report := s.StopBots(); report.Joined != 3 {
			t.Errorf("%d bots joined", report.Joined)
		}
	})
	if len(hits) != 3 {
		t.Errorf("the bots hit on %v", hits)
	}

	files, _ := filepath.Glob(filepath.Join(dir, "*.hsr"))
	recorded := map[level.Hash]bool{}
	for _, path := range files {
		file, err := replay.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		l, levelErr := file.Level()
		checked, err := file.Verify()
		if err := errors.Join(levelErr, err, file.Close()); err != nil || file.CutShort || len(checked.First) > 0 {
			t.Fatalf("%s: %v, %+v", path, err, checked)
		}
		recorded[l.Hash()] = true
	}
	if len(files) != 3 || len(recorded) != 3 {
		t.Errorf("%d files have %d levels, want 3 of each", len(files), len(recorded))
	}
}

func TestLegacyClientsPlayOnThroughAReplacement(t *testing.T) {
	cfg := loadBuiltin(t, "air")
	next := loadBuiltin(t, "air")
	next.Game.TickRate = 40
	next.Game.PublishEvery = 2
	shots := 0
	cfg.Hooks.Judged = func(*verdict.Verdict) { shots++ }
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		for _, id := range []string{"ann", "bob"} {
			session, err := s.Server.Connect(playtest.MainRoom)
			if err != nil {
				t.Fatal(err)
			}
			go func() {
				_, err := legacybot.Play(ctx, session, legacybot.Config{Game: &cfg.Game, Legacy: cfg.Legacy, Level: cfg.Level, ID: id})
				ended <- err
			}()
		}
		lineUp := func() (seats string) {
			s.Until("they shoot", func() (shot bool) {
				s.Do(func(r *room.Room) {
					shot = shots > 0
					seats = fmt.Sprint(r.PlayerID(0), r.Team(0), r.PlayerID(1), r.Team(1), r.State("phase"), r.LevelName())
				})
				return shot
			})
			return seats
		}
		want := lineUp()
		for _, game := range []room.Config{next, cfg} {
			replaceGame(t, s, game)
			s.Run(100 * time.Millisecond) // so with no countdown
			s.Do(func(*room.Room) { shots = 0 })
			if got := lineUp(); got != want {
				t.Errorf("the line-up is %s, and was %s", got, want)
			}
		}
		expectOnlyRoutineRefusals(t, s)
		stop()
		if err := errors.Join(<-ended, <-ended); err != nil {
			t.Error(err)
		}
	})
}

func TestEliminationWaitsForOneWhoIsLoadingAndKeepsItsPlace(t *testing.T) {
	cfg := rotating(t, "mode = \"elimination\"\nteam_size = 2\ncountdown = \"100ms\"")
	playtest.TestExact(t, cfg, 8, func(t *testing.T, s *playtest.Session) {
		quick := []*playtest.Player{s.Join(), s.Join(), s.Join()}
		s.FrameRate = 1
		slow := s.Join()
		s.FrameRate = 60
		changeLevel(t, s, "high")
		s.Until("the quick ones have loaded", func() bool { return quick[2].Level() == cfg.Maps[2].Level })
		for _, p := range quick {
			_ = p.Send("ready", "")
		}
		fifth := s.Join()
		untilEntered(s, slow)
		s.Do(func(r *room.Room) {
			if r.Team(slow.ID) != 2 || r.Team(fifth.ID) != sim.NoTeam || r.State("phase") != "lobby" {
				t.Errorf("the teams are %d and %d, in the phase %s", r.Team(slow.ID), r.Team(fifth.ID), r.State("phase"))
			}
		})
	})
}
