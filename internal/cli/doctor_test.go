package cli

import (
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/client"
)

// keys makes a pair, and returns their path without its extension.
func keys(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ticket")
	if status, _, errs := hindsight(t.Context(), "ticket", "keygen", "--out", path); status != 0 {
		t.Fatal(errs)
	}
	return path
}

func sign(t *testing.T, keys string, flags ...string) string {
	t.Helper()
	status, out, errs := hindsight(t.Context(), append([]string{"ticket", "sign", "--key", keys + ".key", "--server", "eu1", "--player", "p1"}, flags...)...)
	if status != 0 {
		t.Fatal(errs)
	}
	return strings.TrimSpace(out)
}

// proxyWithDescriptor returns the address of a room behind a proxy that changes its descriptor.
func proxyWithDescriptor(t *testing.T, address string, change func(room *client.Room)) string {
	room, err := client.Find(t.Context(), address)
	check(t, err)
	change(room)
	target, err := url.Parse(strings.TrimSuffix(address, "/rooms/main"))
	check(t, err)
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(target))
	mux.HandleFunc("/rooms/main", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(room.Descriptor) })
	proxy := httptest.NewServer(mux)
	t.Cleanup(proxy.Close)
	return proxy.URL + "/rooms/main"
}

func TestTheDoctorNamesWhatStopsAJoin(t *testing.T) {
	t.Parallel()
	ours, others := keys(t), keys(t)
	guarded := []string{"--ticket-key", ours + ".pub", "--server", "eu1", "--origins", "https://game.example"}
	open := startServer(t)
	binary := startServer(t, guarded...)
	legacy := startServer(t, append(guarded, "--game", "air")...)
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = silent.Close() })
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	t.Cleanup(untrusted.Close)

	for name, c := range map[string]struct {
		args []string
		want string // on stderr, or else nothing
	}{
		"open":            {[]string{open}, ""},
		"with a ticket":   {[]string{binary, "--origin", "https://Game.example:443/", "--ticket", sign(t, ours)}, ""},
		"legacy":          {[]string{legacy, "--ticket", sign(t, ours)}, ""},
		"no such room":    {[]string{open + "x"}, "room: the server has nothing at"},
		"no ticket":       {[]string{binary}, "ticket: the server admits only those who have one"},
		"another's key":   {[]string{binary, "--ticket", sign(t, others)}, "ticket: the ticket is not signed by a key that this server trusts"},
		"another room":    {[]string{legacy, "--ticket", sign(t, ours, "--room", "x")}, `ticket: the ticket is for the room "x", and this is "main"`},
		"another origin":  {[]string{binary, "--origin", "https://evil.example"}, "origin: pages from https://evil.example are refused"},
		"untrusted HTTPS": {[]string{untrusted.URL + "/rooms/main"}, "certificate: HTTPS is refused"},
		"a stale hash": {
			[]string{proxyWithDescriptor(t, open, func(r *client.Room) { r.Descriptor.CertHashes = []string{"00"} })}, "certificate: wrong certificate: its hash",
		},
		"no UDP": {
			[]string{proxyWithDescriptor(t, open, func(r *client.Room) { r.Descriptor.URL = "https://" + silent.LocalAddr().String() + "/play/main" })}, "udp: nothing answers",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			status, out, errs := hindsightJoining(t.Context(), append([]string{"doctor", "--json"}, c.args...)...)
			if well := c.want == ""; (status == 0) != well || object(t, out)["ok"] != well || !strings.Contains(errs, c.want) || well && !strings.Contains(out, "gave a seat") {
				t.Errorf("status %d, %s and %q; want %q", status, out, errs, c.want)
			}
		})
	}
}

func TestBotsSignTheirOwnTickets(t *testing.T) {
	t.Parallel()
	pair := keys(t)
	for _, game := range []string{"deathmatch", "air"} {
		address := startServer(t, "--ticket-key", pair+".pub", "--server", "eu1", "--game", game, "--bots", "1")
		status, out, errs := hindsightJoining(t.Context(), "bots", address, "-n", "1", "--duration", "1s", "--key", pair+".key", "--server", "eu1", "--json")
		if status != 0 || object(t, out)["joined"] != 1.0 {
			t.Errorf("%s: status %d, %s and %q", game, status, out, errs)
		}
		if status, _, errs := hindsight(t.Context(), "bots", address); status != 1 || !strings.Contains(errs, "give --key and --server") {
			t.Errorf("%s without a key: status %d and %q", game, status, errs)
		}
	}
}

func TestAServerThatIsNotSafeToStartSaysWhy(t *testing.T) {
	pair := keys(t)
	private, err := os.ReadFile(pair + ".key")
	check(t, err)
	for want, args := range map[string][]string{
		"give --ticket-key to admit only your players, or --open": {"serve", "--addr", "127.0.0.1:0", "--advertise", "game.example"},
		"--ticket-key needs --server":                             {"serve", "--ticket-key", pair + ".pub"},
		"give one of them":                                        {"serve", "--ticket-key", pair + ".pub", "--open"},
		`it holds a "PRIVATE KEY", and must hold a "PUBLIC KEY"`:  {"serve", "--ticket-key", pair + ".key", "--server", "x"},
		"and not the key itself":                                  {"serve", "--ticket-key=" + string(private), "--server", "x"},
		"is not an origin":                                        {"serve", "--origins", "game.example"},
		"is not a HOST or HOST:PORT":                              {"serve", "--advertise", "https://game.example"},
		"needs both its file and its key's":                       {"serve", "--tls-cert", pair + ".pub"},
		"and not as their text":                                   {"serve", "--tls-cert", "cert.pem", "--tls-key=" + string(private)},
		"and needs --ticket-key":                                  {"serve", "--server", "eu1"},
		"--max-sessions is 0":                                     {"serve", "--max-sessions", "0"},
		`two games are named "deathmatch"`:                        {"serve", "--more-games", "deathmatch"},
		"exists, and is left as it is":                            {"ticket", "keygen", "--out", pair},
		"must be from 1s to 10m":                                  {"ticket", "sign", "--key", pair + ".key", "--server", "x", "--player", "p", "--lifetime", "1h"},
	} {
		status, _, errs := hindsight(t.Context(), args...)
		if status != 1 || !strings.Contains(errs, want) || strings.Count(errs, "\n") != 1 {
			t.Errorf("%.60q: status %d and %q, want %q", args, status, errs, want)
		}
	}
}

func TestAFlagCanComeFromTheEnvironment(t *testing.T) {
	t.Setenv("HINDSIGHT_GAME", "teams")
	t.Setenv("HINDSIGHT_WEB_URL", "http://localhost:8080/eu1/")
	t.Setenv("HINDSIGHT_MAX_ROOMS", "")
	t.Setenv("HINDSIGHT_JUDGE", "client")
	room, err := client.Find(t.Context(), startServer(t, "--judge", "shadow"))
	check(t, err)
	if info := room.Descriptor; info.Game != "teams" || info.WSURL != "ws://localhost:8080/eu1/play/main" || info.Judge != "shadow" {
		t.Errorf("got %+v", info)
	}
}
