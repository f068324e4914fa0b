package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hindsight/hindsight/bench"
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

func colyseusRows(r *bench.ColyseusReport) []row {
	if r == nil {
		return nil
	}
	return []row{
		line("Colyseus", "%d shots in %.0f s, %d within 5 cm of an edge, %d predicted hits", r.Shots, r.PlaySeconds, r.EdgeShots, r.PredictedHits),
		line("  agreement", "%.5f, %d disagree", r.Agreement, r.Disagreements),
		line("  hits denied", "%.3f%%, %d of those on screen", r.DeniedPercent, r.Denied),
		line("  clamped", "%d", r.Clamped),
		line("  never acked", "%d", r.Unacked),
		line("  falls", "%d", r.Falls),
		line("  rewind", "mean %.0f ms", r.RewindMean),
		line("  late ticks", "%.2f%%", r.Late),
	}
}
