package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

// colyseusWorker returns the command of the peer in a folder, or nil for no folder.
func colyseusWorker(folder string) ([]string, error) {
	if folder == "" {
		return nil, nil
	}
	if _, err := os.Stat(filepath.Join(folder, "node_modules", "three-mesh-bvh")); err != nil {
		return nil, fmt.Errorf("--colyseus: run npm ci in that folder first: %w", err)
	}
	return []string{"node", filepath.Join(folder, "worker.js")}, nil
}

// colyseusFlags are those of bench hitreg.
type colyseusFlags struct {
	Colyseus      string         `type:"existingdir" placeholder:"DIR" help:"${colyseus_help}"`
	ColyseusDelay *time.Duration `placeholder:"D" help:"How far in the past its clients draw each other (default 100ms)."`
}

// hitregAndPeer is the JSON of bench hitreg.
type hitregAndPeer struct {
	bench.HitregReport
	Colyseus *bench.ColyseusReport `json:"colyseus,omitempty"`
}

// measureColyseus returns nil unless the flags ask for the peer.
func (c *hitregCmd) measureColyseus(
	ctx context.Context, con console, game room.Config, path link.Conditions,
) (*bench.ColyseusReport, error) {
	switch {
	case c.Colyseus == "" && c.ColyseusDelay != nil:
		return nil, errors.New("--colyseus-delay needs --colyseus")
	case c.Colyseus == "":
		return nil, nil
	case c.Real || c.NoRewind || game.Judge != message.ServerJudge:
		return nil, errors.New("the Colyseus peer plays only the plain benchmark: " +
			"a binary game and the server judge, without --real or --no-rewind")
	}
	delay := *cmp.Or(c.ColyseusDelay, new(bench.DefaultColyseusDelay))
	worker, err := colyseusWorker(c.Colyseus)
	// Its clients keep 16 patches, which at our rate is a quarter of a second.
	err = cmp.Or(inRange("--colyseus-delay", delay, time.Millisecond, 200*time.Millisecond), err)
	if err != nil {
		return nil, err
	}
	bar := progress(con, c.JSON, "shots of Colyseus", c.Shots)
	r, err := bench.ColyseusHitreg(ctx, bench.ColyseusHitregConfig{
		Room: game, Link: path, Shots: c.Shots, Worker: worker, Delay: delay,
		Progress: func(shots int) { _ = bar.Set(shots) },
	})
	_ = bar.Finish()
	return &r, err
}

func colyseusRows(r *bench.ColyseusReport) []row {
	if r == nil {
		return nil
	}
	return []row{
		line("Colyseus", "%d shots in %.0f s, %d within 5 cm of an edge, %d predicted hits",
			r.Shots, r.PlaySeconds, r.EdgeShots, r.PredictedHits),
		line("  agreement", "%.5f, %d disagree", r.Agreement, r.Disagreements),
		line("  hits denied", "%.3f%%, %d of those on screen", r.DeniedPercent, r.Denied),
		line("  clamped", "%d", r.Clamped),
		line("  never acked", "%d", r.Unacked),
		line("  falls", "%d", r.Falls),
		line("  rewind", "mean %.0f ms", r.RewindMean),
		line("  late ticks", "%.2f%%", r.Late),
	}
}
