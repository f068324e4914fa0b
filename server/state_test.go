package server_test

import (
	"crypto/ed25519"
	"errors"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/internal/state"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

func savingConfig(t *testing.T, dir, name, game string) server.Config {
	tickets, err := ticket.NewVerifier(name, backendKey().Public().(ed25519.PublicKey))
	check(t, err)
	return server.Config{Rooms: map[string]room.Config{"main": load(t, game)}, AdminToken: adminToken, Tickets: tickets, StateDir: dir}
}

// newSavingServer is the server "eu1", with its state in a folder.
func newSavingServer(t *testing.T, dir string) *testServer {
	return newTestServerOf(t, savingConfig(t, dir, "eu1", "deathmatch"))
}

func stateFile(dir, name string) string { return filepath.Join(dir, state.Subfolder("eu1"), name) }

func (s *testServer) joinAs(player string) *binaryClient {
	return s.connect("main", message.Hello{Ticket: s.sign(ticket.Ticket{Player: player})})
}

func (s *testServer) wantBans(want string) {
	s.t.Helper()
	var names []string
	for _, ban := range s.call("GET /admin/bans", "").objects("bans") {
		player, _ := ban["player"].(string)
		address, _ := ban["address"].(string)
		names = append(names, player+address)
	}
	if got := strings.Join(names, " "); got != want {
		s.t.Errorf("the bans are %q, want %q", got, want)
	}
}

// afterCrash copies a state folder as it is now, which is what a server that was killed would leave.
func afterCrash(t *testing.T, dir string) string {
	copied := t.TempDir()
	check(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// stallDisk keeps a file from being written, until the function that it returns is called.
func stallDisk(t *testing.T, path string) (release func()) {
	lock := flock.New(path + ".lock")
	check(t, lock.Lock())
	return func() { check(t, lock.Unlock()) }
}

func TestBansAndUsedTicketsOutliveACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := newSavingServer(t, dir)
		used := s.sign(ticket.Ticket{Player: "honest"})
		fresh := s.sign(ticket.Ticket{Player: "honest"})
		s.wantOutcome(s.connect("main", message.Hello{Ticket: used}), "seated")
		s.call("POST /admin/bans", `{"player":"cheat","reason":"for good"}`)
		s.call("POST /admin/bans", `{"player":"rude","seconds":20}`)
		s.call("POST /admin/bans", `{"address":"2001:db8::1"}`)
		s.call("POST /admin/bans", `{"player":"pardoned"}`)
		s.call("DELETE /admin/bans?player=pardoned", "")
		check(t, s.Ban(server.Ban{Player: "timeless", Until: time.Unix(1<<50, 0)}))

		s = newSavingServer(t, afterCrash(t, dir))
		s.wantBans("2001:db8::1 cheat rude timeless")
		s.wantOutcome(s.connect("main", message.Hello{Ticket: used}), "bad_ticket: the ticket has been used")
		s.wantOutcome(s.connect("main", message.Hello{Ticket: fresh}), "seated")
		s.wantOutcome(s.joinAs("cheat"), "banned: you are banned: for good")
		s.wantOutcome(s.joinAs("pardoned"), "seated")
		s.wantOutcome(s.joinAs("rude"), "banned")
		s.call("DELETE /admin/bans?address=2001:db8::2", "")
		time.Sleep(20 * time.Second)
		s.wantOutcome(s.joinAs("rude"), "seated")
	})
}

func TestOnlyServersOfOneNameShareState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		first := newSavingServer(t, dir)
		twin := newSavingServer(t, dir)
		other := newTestServerOf(t, savingConfig(t, dir, "us1", "deathmatch"))

		signed := first.sign(ticket.Ticket{Player: "p1"})
		player := first.connect("main", message.Hello{Ticket: signed})
		twin.wantOutcome(twin.connect("main", message.Hello{Ticket: signed}), "bad_ticket: the ticket has been used")
		twin.call("POST /admin/bans", `{"player":"p1"}`)
		first.call("POST /admin/bans", `{"player":"p2"}`)
		twin.call("DELETE /admin/bans?player=p2", "")
		other.call("POST /admin/bans", `{"player":"p3"}`)
		other.wantRefused("DELETE /admin/bans?player=p1", "", http.StatusNotFound, "no such ban")
		twin.call("POST /admin/bans", `{"player":"p4"}`)
		later := first.joinAs("p5")
		twin.call("POST /admin/bans", `{"player":"p5"}`)

		time.Sleep(time.Second)
		first.wantOutcome(player, "kicked: you are banned")
		first.wantOutcome(later, "kicked: you are banned")
		first.wantBans("p1 p4 p5")
		other.wantBans("p3")
	})
}

func TestAStalledDiskStopsNoTickAndAdmitsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := newSavingServer(t, dir)
		player := s.joinAs("p1")
		release := stallDisk(t, stateFile(dir, "tickets"))

		signed := s.sign(ticket.Ticket{Player: "p2"})
		session, err := s.dialRoom("main", s.network.Listen())
		check(t, err)
		check(t, session.Send(transport.Event, wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Features: message.WithTicket, Ticket: signed})))
		newcomer := &binaryClient{Session: session}
		if snapshots, _, _ := listen(player, time.Second); snapshots < 30 || newcomer.outcome() != "" {
			t.Errorf("the player got %d snapshots in a second, and the newcomer is %q", snapshots, newcomer.outcome())
		}
		time.Sleep(2 * time.Second)
		s.wantOutcome(newcomer, "unavailable: the server cannot save")

		release()
		s.wantOutcome(s.connect("main", message.Hello{Ticket: signed}), "seated")
	})
}

func TestABanThatIsNotSavedSaysSoAndIsSavedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := newSavingServer(t, dir)
		used := s.sign(ticket.Ticket{Player: "cheat"})
		cheat := s.connect("main", message.Hello{Ticket: used})
		s.call("POST /admin/bans", `{"player":"pardoned"}`)
		folder := filepath.Dir(stateFile(dir, "bans"))
		check(t, os.Rename(folder, folder+".away"))
		check(t, os.WriteFile(folder, nil, 0o600))

		s.wantRefused("POST /admin/bans", `{"player":"cheat"}`, http.StatusServiceUnavailable, "the ban is in force, but it is not saved")
		s.wantRefused("DELETE /admin/bans?player=pardoned", "", http.StatusServiceUnavailable, "the ban is lifted, but it is not saved")
		s.wantOutcome(cheat, "kicked: you are banned")
		s.wantBans("cheat")
		if _, _, metrics := s.request("GET /metrics", "Bearer "+adminToken, ""); !strings.Contains(metrics, "\nhindsight_state_failures_total ") || strings.Contains(metrics, "state_failures_total 0") {
			t.Error("the metrics count no failure")
		}

		check(t, os.Remove(folder))
		check(t, os.Rename(folder+".away", folder))
		time.Sleep(2 * time.Second)
		newSavingServer(t, afterCrash(t, dir)).wantBans("cheat")

		check(t, os.RemoveAll(folder))
		time.Sleep(2 * time.Second)
		s = newSavingServer(t, afterCrash(t, dir))
		s.wantBans("cheat")
		s.wantOutcome(s.connect("main", message.Hello{Ticket: used}), "bad_ticket: the ticket has been used")
	})
}

func TestALegacyClientsTicketIsSavedToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := newTestServerOf(t, savingConfig(t, dir, "eu1", "air"))
		signed := s.sign(ticket.Ticket{Player: "p1"})
		hello := func() *rawClient {
			c := dialRaw(t, s.network.Listen(), s.call("GET /rooms/main", ""))
			c.event(object{"t": "hello", "id": "chosen", "ticket": signed})
			until(t, "hello is answered", func() bool { return c.last("team") != nil || c.last("kick") != nil })
			return c
		}
		wantFields(t, hello().last("team"), `{"id":"p1"}`)
		s = newTestServerOf(t, savingConfig(t, afterCrash(t, dir), "eu1", "air"))
		wantFields(t, hello().last("kick"), `{"reason":"bad_ticket"}`)
	})
}

func TestAServerDoesNotStartOnStateThatItCannotKeep(t *testing.T) {
	start := func(dir string) error {
		srv, err := server.New(savingConfig(t, dir, "eu1", "deathmatch"))
		check(t, err)
		return srv.Serve(t.Context(), server.Sockets{UDP: new(transport.Network).Listen()})
	}
	for _, name := range []string{"bans", "tickets"} {
		dir := t.TempDir()
		path := stateFile(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte("garbage\n"), 0o600))
		if err := start(dir); err == nil || !strings.Contains(err.Error(), path+": line 1 is damaged") {
			t.Errorf("with damaged %s: %v", name, err)
		}
		if err := start(path); !errors.Is(err, server.ErrNoStateFolder) {
			t.Errorf("with a file for a folder: %v", err)
		}
	}
}

func TestABanFromBeforeServeIsSaved(t *testing.T) {
	dir := t.TempDir()
	sockets := server.Sockets{UDP: new(transport.Network).Listen()}
	defer sockets.Close()
	first, err := server.New(server.Config{Rooms: mainRoom(), StateDir: dir})
	check(t, err)
	ban := server.Ban{Address: netip.MustParseAddr("198.51.100.7")}
	check(t, first.Ban(ban))
	check(t, first.LoadState(sockets))

	second, err := server.New(server.Config{Rooms: mainRoom(), StateDir: dir})
	check(t, err)
	check(t, second.LoadState(sockets))
	if !second.Unban(ban) {
		t.Error("the ban was lost")
	}
}

func TestATestLeavesTheDefaultFolderAlone(t *testing.T) {
	home := t.TempDir()
	t.Setenv("XDG_STATE_HOME", home)
	sockets, err := server.Listen("127.0.0.1:0")
	check(t, err)
	srv, _ := serve(t, server.Config{Rooms: mainRoom()}, sockets)
	check(t, srv.LoadState(sockets))
	check(t, srv.Ban(server.Ban{Address: netip.MustParseAddr("198.51.100.7")}))
	if made, err := os.ReadDir(home); len(made) > 0 || err != nil {
		t.Errorf("the state folder has %v, %v", made, err)
	}
}
