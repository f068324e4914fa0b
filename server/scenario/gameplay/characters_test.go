package gameplay

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// threeFigures has three characters, so its welcome takes more than one frame of the stream.
const threeFigures = `
[[weapon]]
name = "rifle"
interval = "100ms"
damage = 1

[[body]]
name = "soldier"
character = "figure"
health = 1000
prone = true

[[body]]
name = "giant"
character = "figure"
health = 1000
prone = true
movement.height = 2.4

[[body]]
name = "scout"
character = "figure"
movement.height = 1.6
`

// yardOf returns a yard with the game of a file.
func yardOf(t *testing.T, text string) *yard {
	t.Helper()
	path := filepath.Join(t.TempDir(), "game.toml")
	must(t, os.WriteFile(path, []byte("name = 'g'\n"+text), 0o600))
	cfg, err := game.Load(game.Options{Game: path})
	must(t, err)
	y := newYard()
	y.Game = cfg.Game
	return y
}

// changeMotions changes what a player presses several times a second, so that it is often in a fade.
func changeMotions(p *playtest.Player) {
	random := rand.New(rand.NewPCG(1, 2))
	buttons := []sim.Buttons{0, 0, sim.Sprint, sim.Crouch, sim.Crouch, sim.Jump, sim.Prone}
	moves := []sim.Input{{}, forward, {Forward: -sim.FullAxis}, {Forward: sim.FullAxis / 3}, {Right: sim.FullAxis}, {Right: -sim.FullAxis}}
	p.EachFrame = func() {
		if random.IntN(15) == 0 {
			p.Input = moves[random.IntN(len(moves))]
			p.Buttons = buttons[random.IntN(len(buttons))]
			p.Aim.Yaw = geom.Degrees(360 * random.Float64())
		}
	}
}

// shootHeads has a player shoot another through some lives, kinds and teleports. It returns how many shots it fired.
func shootHeads(t *testing.T, s *playtest.Session) (shots int) {
	const lives, shotsInALife = 2, 16

	shooter, target := s.Join(), s.Join()
	changeMotions(target)
	inFades := 0
	for life := range lives {
		s.Do(func(r *room.Room) {
			if err := r.SpawnAs(target.ID, room.Placement{Spawn: level.Spawn{Pos: v(15, 0, 0)}, Kind: uint8(life)}); err != nil {
				t.Error(err)
			}
		})
		s.Run(500 * time.Millisecond)
		for i := range shotsInALife {
			if i == shotsInALife/2 {
				s.Do(func(r *room.Room) {
					if err := r.Teleport(target.ID, v(-15, 0, 0)); err != nil {
						t.Error(err)
					}
				})
			}
			drawn := shooter.Sees(target.ID)
			parts := shooter.Welcome().Game.Kinds[drawn.Kind].Shape.Hitboxes
			if drawn.Pose.Animation.Fade() < 1 {
				inFades++
			}
			if ack := shooter.Shoot(target.ID, "head").Ack; ack.Target != target.ID || parts[ack.Hitbox].Part != "head" {
				t.Errorf("life %d, shot %d: %+v", life, i, ack)
			}
		}
		s.Do(func(r *room.Room) { r.Damage(sim.Nobody, target.ID, 5000) })
		s.Run(time.Second)
		if a := shooter.Sees(target.ID).Pose.Animation; a.Motion != sim.Dying || a.Age < 0.4 {
			t.Errorf("a second after its death it plays %+v", a)
		}
	}
	if corrections := target.Stats().Correction.Count; corrections > 0 || inFades < 5 {
		t.Errorf("%d corrections, and %d shots in a fade", corrections, inFades)
	}
	return lives * shotsInALife
}

func TestAShotAtTheDrawnHeadOfACharacterIsAHeadHitThatVerifies(t *testing.T) {
	for _, rates := range [][2]sim.Rate{{60, 20}, {20, 20}, {128, 128}} {
		t.Run(fmt.Sprintf("%d ticks and %d snapshots", rates[0], rates[1]), func(t *testing.T) {
			y := yardOf(t, fmt.Sprintf("[net]\ntick_rate = %d\npublish_rate = %d\n", rates[0], rates[1])+threeFigures)
			dir := t.TempDir()
			folder, err := replay.OpenFolder(replay.FolderConfig{Dir: dir})
			must(t, err)
			cfg := server.Config{Rooms: map[string]room.Config{playtest.MainRoom: y.config(t)}, Recordings: folder}
			shots := 0
			playtest.TestServer(t, cfg, func(t *testing.T, s *playtest.Session) { shots = shootHeads(t, s) })

			paths, _ := filepath.Glob(filepath.Join(dir, "*.hsr"))
			if len(paths) != 1 {
				t.Fatalf("the recordings are %q", paths)
			}
			f, err := replay.Open(paths[0])
			must(t, err)
			defer func() { _ = f.Close() }()
			if got, err := f.Verify(); err != nil || got.Shots != shots || got.Mismatches > 0 {
				t.Errorf("got %+v: %v", got, err)
			}
		})
	}
}

func TestThresholdsKeepTheHeadOfACharacterWhereItIsDrawn(t *testing.T) {
	y := yardOf(t, threeFigures)
	y.Thresholds = room.Thresholds{Distance: 0.3, Angle: geom.Degrees(10), MaxInterval: 250 * time.Millisecond}
	playtest.Test(t, y.config(t), func(t *testing.T, s *playtest.Session) { shootHeads(t, s) })
}
