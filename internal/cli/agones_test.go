package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/transport/message"
)

// sidecar stands in for that of Agones, with a GameServer whose state a test sets.
type sidecar struct {
	mu     sync.Mutex
	state  string
	bodies map[string]string // the latest, by path
}

func startSidecar(t *testing.T) *sidecar {
	s := &sidecar{state: "Scheduled", bodies: map[string]string{}}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.bodies[r.URL.Path] = string(body)
		if r.URL.Path == "/gameserver" {
			_, _ = fmt.Fprintf(w, `{"status":{"state":%q,"address":"node.example","ports":[{"name":"game","port":7001}]}}`, s.state)
		}
	}))
	t.Cleanup(listener.Close)
	address, _ := url.Parse(listener.URL)
	t.Setenv(agonesPort, address.Port())
	return s
}

// await returns the body of a call, once it has been made.
func (s *sidecar) await(t *testing.T, path string) string {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		s.mu.Lock()
		body, called := s.bodies[path]
		s.mu.Unlock()
		if called {
			return body
		}
	}
	t.Fatalf("no call of %s", path)
	return ""
}

func TestAServerLivesAndEndsInAFleet(t *testing.T) {
	for want, args := range map[string][]string{"node.example:7001": nil, "own.example:9": {"--advertise", "own.example:9"}} {
		t.Run(want, func(t *testing.T) {
			agones := startSidecar(t)
			address := startServer(t, append(args, "--open")...)
			annotation := agones.await(t, "/metadata/annotation")
			agones.await(t, "/health")

			response, err := http.Get(address)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = response.Body.Close() }()
			var room message.Descriptor
			if err := json.NewDecoder(response.Body).Decode(&room); err != nil {
				t.Fatal(err)
			}
			if room.URL != "https://"+want+"/play/main" || object(t, annotation)["value"] != strings.Join(room.CertHashes, ",") {
				t.Errorf("the room is %+v, and the annotation %s", room, annotation)
			}

			if args == nil { // once is enough, as it takes a second
				agones.mu.Lock()
				agones.state = "Shutdown"
				agones.mu.Unlock()
				agones.await(t, "/shutdown")
			}
		})
	}
}

func TestASidecarPortMustBeAPort(t *testing.T) {
	for _, port := range []string{"0", "65536", "-1", "http"} {
		t.Setenv(agonesPort, port)
		if status, _, errs := hindsight(t.Context(), "serve", "--addr", "127.0.0.1:0"); status != 1 || !strings.Contains(errs, agonesPort) {
			t.Errorf("%s: status %d, %q", port, status, errs)
		}
	}
}
