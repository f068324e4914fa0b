package bench_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// hideWhile is a deathmatch whose rules do the culling, with [room.Room.Hide].
type hideWhile struct {
	modes.Deathmatch
	hides func(r *room.Room, body, from sim.BodyID) bool
}

func (h *hideWhile) Tick(r *room.Room) {
	h.Deathmatch.Tick(r)
	for body := range r.Players().All() {
		for from := range r.Players().All() {
			r.Hide(body, from, h.hides(r, body, from))
		}
	}
}

// halls returns a deathmatch in three halls of 14 m by 28, with a doorway at opposite ends of the two walls between them.
func halls(t *testing.T, sight room.Sight) room.Config {
	t.Helper()
	var content level.Content
	for _, b := range [][6]float64{
		{-21, -14, -1, 21, 14, 0},
		{-22, -15, 0, -21, 15, 5}, {21, -15, 0, 22, 15, 5}, {-22, -15, 0, 22, -14, 5}, {-22, 14, 0, 22, 15, 5},
		{-7.5, -14, 0, -6.5, 10, 5}, {6.5, -10, 0, 7.5, 14, 5},
	} {
		faces := geom.Box{Min: geom.Vec3{X: b[0], Y: b[1], Z: b[2]}, Max: geom.Vec3{X: b[3], Y: b[4], Z: b[5]}}.Triangles()
		content.Triangles = append(content.Triangles, faces[:]...)
	}
	for i := range 6 {
		content.Spawns = append(content.Spawns, level.Spawn{Pos: geom.Vec3{X: float64(i%3*14 - 14), Y: float64(i%2*12 - 6), Z: 0.01}})
	}
	cfg := load(t, game.Options{})
	var err error
	cfg.Level, err = level.NewWith(content)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Spawns = content.Spawns
	cfg.Game.Physics.Covers = nil
	cfg.Sight = sight
	return cfg
}

func runSight(t *testing.T, cfg room.Config, sights int) bench.SightReport {
	t.Helper()
	r, err := bench.Sight(t.Context(), bench.SightConfig{Room: cfg, Link: cleanLink, Players: 6, Sights: sights})
	if err != nil {
		t.Fatal(err)
	}
	if r.FirstSights != sights || r.HiddenPositions < 1000 {
		t.Fatalf("got %+v", r)
	}
	return r
}

func runWithHide(t *testing.T, hides func(r *room.Room, body, from sim.BodyID) bool) bench.SightReport {
	t.Helper()
	cfg := halls(t, room.SightOff)
	cfg.Rules = func() room.Rules { return &hideWhile{hides: hides} }
	return runSight(t, cfg, 40)
}

func eyesMeet(r *room.Room, a, b sim.BodyID) bool {
	return r.InSight(r.Body(a).Pos.Up(1.6), r.Body(b).Pos.Up(1.6))
}

func TestWithSightOffNothingIsWithheldOrLate(t *testing.T) {
	t.Parallel()
	r := runSight(t, halls(t, room.SightOff), 40)
	if r.WithheldPercent != 0 || r.LateSights != 0 || len(r.Worst) != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestACullerWithOneRayIsLate(t *testing.T) {
	t.Parallel()
	r := runWithHide(t, func(r *room.Room, body, from sim.BodyID) bool { return !eyesMeet(r, body, from) })
	if r.LatePercent < 50 || r.LateMax < 100 || r.WithheldPercent < 99 {
		t.Fatalf("got %+v", r)
	}
	if worst := r.Worst[0]; worst.Late != r.LateMax || worst.Exposed == 0 || worst.Part == "" || worst.Viewer.ID == worst.Enemy.ID {
		t.Errorf("the worst is %+v", worst)
	}
}

func TestABodyThatIsShownTooLateIsLateByAsMuch(t *testing.T) {
	t.Parallel()
	const delay = 600 * time.Millisecond
	blockedAt := map[[2]sim.BodyID]sim.Tick{}
	r := runWithHide(t, func(r *room.Room, body, from sim.BodyID) bool {
		pair := [2]sim.BodyID{body, from}
		if !eyesMeet(r, body, from) {
			blockedAt[pair] = r.Now()
		}
		return r.Now() < blockedAt[pair]+r.Rate().Ticks(delay)
	})
	if r.LatePercent < 90 || r.LateMax < float64(delay.Milliseconds()) {
		t.Errorf("got %+v", r)
	}
}

func TestWithheldIsTheShareOfSnapshotsThatLackedABody(t *testing.T) {
	t.Parallel()
	r := runWithHide(t, func(r *room.Room, _, _ sim.BodyID) bool { return r.Now()%4 == 0 })
	if r.WithheldPercent < 23 || r.WithheldPercent > 27 || r.LatePercent < 75 {
		t.Errorf("got %+v", r)
	}
}

func TestSightRefusesWhatItCannotMeasure(t *testing.T) {
	topDown := load(t, game.Options{})
	topDown.Game.Physics.Perspective = sim.TopDown
	for want, cfg := range map[string]bench.SightConfig{
		"legacy dialect": {Room: load(t, game.Options{Game: "air"})},
		"from above":     {Room: topDown},
		"2 to":           {Room: load(t, game.Options{}), Players: 1},
	} {
		if _, err := bench.Sight(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSightStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := bench.Sight(ctx, bench.SightConfig{Room: halls(t, room.SightOff)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// QUIC does not repeat exactly, so the bounds leave room for one late sight.
func TestTheRoomsCullingWithholdsMostAndIsInTime(t *testing.T) {
	t.Parallel()
	for name, perspective := range map[string]sim.Perspective{"first person": sim.FirstPerson, "third person": sim.ThirdPerson} {
		cfg := halls(t, room.SightOn)
		cfg.Game.Physics.Perspective = perspective
		cfg.Game.Camera = load(t, game.Options{Game: "teams"}).Game.Camera
		if r := runSight(t, cfg, 60); r.LateSights > 1 || r.LateMax > 100 || r.WithheldPercent < 40 {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestABodyThatIsAboutToBeWithheldIsNotDrawnApartFromItsRewind(t *testing.T) {
	t.Parallel()
	r, err := bench.Hitreg(t.Context(), bench.HitregConfig{Room: halls(t, room.SightOn), Link: cleanLink, Shots: 400})
	if err != nil {
		t.Fatal(err)
	}
	if r.Agreement != 1 || r.PoseErrorMax != 0 || r.PredictedHits < 100 {
		t.Errorf("got %+v", r)
	}
}
