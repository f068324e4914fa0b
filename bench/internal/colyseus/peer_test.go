package colyseus

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/bench/internal/worker"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

func prepare(t *testing.T, command ...string) (*Game, *Peer) {
	cfg := gametest.Deathmatch()
	game, err := GameOf(&cfg, 10, (*weapons.Spec).Hitscan)
	if err != nil {
		t.Fatal(err)
	}
	peer, err := Prepare(game, command)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(peer.Close)
	return game, peer
}

func TestThePeerIsGivenOurRatesWeaponAndWalls(t *testing.T) {
	game, peer := prepare(t, "node")
	if game.TickRate != 64 || game.PublishRate != 64 || game.MaxRewindMs != 400 || game.RespawnMs != 4000 {
		t.Errorf("%d ticks, %v patches, %d ms of rewind, %d ms to respawn", game.TickRate, game.PublishRate, game.MaxRewindMs, game.RespawnMs)
	}
	if head := game.Hitboxes[0]; head.Part != "head" || head.Damage != 55 || !head.Pitches {
		t.Errorf("the head is %+v", head)
	}
	corners, err := os.ReadFile(filepath.Join(peer.Folder, "bodies.f32"))
	if err != nil || len(corners) != 36*game.level.Len() {
		t.Errorf("%d bytes for %d triangles: %v", len(corners), game.level.Len(), err)
	}
	meeting := geom.Vec3(game.Waypoints[0].point)
	for _, w := range game.Waypoints {
		for w.Next >= 0 {
			w = game.Waypoints[w.Next]
		}
		if meeting.Dist(geom.Vec3(w.point)) > 1 {
			t.Fatalf("a way ends at %v, and not at %v", w.point, meeting)
		}
	}
}

func TestColyseusClientsVerifyTheCertificate(t *testing.T) {
	folder := os.Getenv("COLYSEUS")
	if folder == "" || runtime.GOOS != "linux" || runtime.NumCPU() < 2 {
		t.Skip("it needs Linux, two cores, and in COLYSEUS the path of bench/colyseus, after npm ci")
	}
	_, peer := prepare(t, "node", filepath.Join(folder, "worker.js"))
	_, stranger := prepare(t, "node", filepath.Join(folder, "worker.js"))
	order := worker.Order{Clients: 1, PeerFolder: peer.Folder}
	server, err := worker.Start(t.Context(), peer.Command, order)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	order.Server = &server.Ready
	clients, err := worker.Start(t.Context(), peer.Command, order)
	if err != nil {
		t.Fatal(err)
	}
	clients.Stop()
	_, err = worker.Start(t.Context(), stranger.Command, order)
	if err == nil || !strings.Contains(err.Error(), "fetch failed") { // the SDK does not pass on why
		t.Errorf("clients that trust another certificate: %v", err)
	}
}
