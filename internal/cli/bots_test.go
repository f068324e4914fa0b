package cli

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// silentRoom returns the address of a room that takes connections, calls heard at each message, and never answers.
func silentRoom(t *testing.T, dialect, game string, heard func()) string {
	routes := http.NewServeMux()
	routes.HandleFunc("/rooms/main", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(message.Descriptor{
			Name: "main", Game: game, Dialect: dialect, MaxPlayers: 2,
			URL: "https://" + r.Host + "/play/main", WSURL: "ws://" + r.Host + "/play/main", Level: level.Arena().Hash().String(),
		})
	})
	routes.HandleFunc("/levels/", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(level.Arena().Bake()) })
	routes.HandleFunc("/play/main", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		for err == nil {
			_, _, err = conn.Read(r.Context())
			heard()
		}
	})
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)
	return web.URL + "/rooms/main"
}

// wantBotsToFail runs bots over WebSocket, and checks that they fail with a message that matches a pattern.
func wantBotsToFail(ctx context.Context, t *testing.T, pattern, address string, args ...string) {
	t.Helper()
	status, _, errs := hindsight(ctx, append([]string{"bots", address, "--transport", "websocket", "--duration", "1ms"}, args...)...)
	if status != 1 || !regexp.MustCompile(pattern).MatchString(errs) {
		t.Errorf("status %d and %q, want %q", status, errs, pattern)
	}
}

func TestBotsThatAreNeverWelcomedFailAndSayWhy(t *testing.T) {
	t.Parallel()
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var runs sync.WaitGroup // all at once, since a silent room takes 10 s
	wantFailure := func(ctx context.Context, pattern, address string, args ...string) {
		runs.Go(func() { wantBotsToFail(ctx, t, pattern, address, args...) })
	}
	wantFailure(t.Context(), "did not welcome", silentRoom(t, "binary", "deathmatch", func() {}))
	wantFailure(t.Context(), "did not welcome", silentRoom(t, "legacy", "air", func() {}), "--json")
	wantFailure(t.Context(), `dialect "morse"`, silentRoom(t, "morse", "air", func() {}))
	wantFailure(interrupted, "interrupted before", silentRoom(t, "binary", "deathmatch", interrupt), "-n", "1", "--duration", "0")
	runs.Wait()
}

// On a busy machine, a real server refuses them for its own reason.
func TestBotsThatAreRefusedFailAndSayWhy(t *testing.T) {
	wantBotsToFail(t.Context(), t, "full|overloaded", startServer(t, "--game", "air"), "-n", "3", "--duration", "2s")

	right, wrong := keys(t), keys(t)
	guarded := startServer(t, "--ticket-key", right+".pub", "--server", "eu1")
	wantBotsToFail(t.Context(), t, "ticket|overloaded", guarded, "--key", wrong+".key", "--server", "eu1")
}

func TestAShortDurationCountsFromTheWelcome(t *testing.T) {
	status, out, errs := hindsight(t.Context(), "bots", startServer(t), "-n", "2", "--duration", "1ms", "--json")
	if status != 0 || object(t, out)["joined"] != 2.0 {
		t.Errorf("status %d, %s%s", status, out, errs)
	}
}
