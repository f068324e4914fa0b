package server_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/transport"
)

func TestOnlyTrustedProxiesNameAClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const proxy, list = "10.0.0.1", "X-Forwarded-For: "
		s := newAdminServer(t, server.Config{TrustedProxies: []string{" 10.0.0.9/24", "", "fd00::/64", "localhost", "172.16.0.1:8080"}})
		for _, c := range []struct {
			from remote
			want string
		}{
			{s.from(proxy), proxy},
			{s.from(proxy, list+"192.0.2.1"), "192.0.2.1"},
			{s.from("::ffff:10.0.0.1", list+"::ffff:192.0.2.2"), "192.0.2.2"},
			{s.from("::1", list+"192.0.2.3:5000"), "192.0.2.3"},
			{s.from("fd00::5", list+"2001:db8::4"), "2001:db8::4"},
			{s.from("172.16.0.1", list+"[2001:db8::5]:5000"), "2001:db8::5"},
			{s.from("198.51.100.1", list+"192.0.2.6", "Forwarded: for=192.0.2.7"), "198.51.100.1"},
			{s.from(proxy, list+"127.0.0.1, 203.0.113.9, 192.0.2.8"), "192.0.2.8"},
			{s.from(proxy, list+"203.0.113.9", list+"192.0.2.9,10.0.0.2 , fd00::1"), "192.0.2.9"},
			{s.from(proxy, list+`"junk, 192.0.2.10`), "192.0.2.10"},
			{s.from(proxy, list+"203.0.113.9, unknown"), proxy},
			{s.from(proxy, `Forwarded: for=203.0.113.9, proto=https; For="[2001:db8::11]:5000", for=10.0.0.2`), "2001:db8::11"},
			{s.from(proxy, `Forwarded: for="203.0.113.9, for=192.0.2.12`), "192.0.2.12"},
			{s.from(proxy, `Forwarded: for=192.0.2.13;host="a\",for=203.0.113.9;b"`), "192.0.2.13"},
			{s.from(proxy, "Forwarded: for=203.0.113.9, for=_hidden"), proxy},
			{s.from(proxy, list+"192.0.2.14", "Forwarded: for=192.0.2.14"), "192.0.2.14"},
		} {
			player := c.from.join()
			joins := s.logged("joined")
			listed := s.call("GET /admin/rooms/main/players", "")["players"].([]any)
			if joins[len(joins)-1]["address"] != c.want || listed[len(listed)-1].(map[string]any)["address"] != c.want {
				t.Errorf("%s with %q joined as %v, want %s", c.from.ip, c.from.headers, joins[len(joins)-1], c.want)
			}
			s.wantOutcome(player, "seated")
		}
		s.from(proxy, list+"192.0.2.1", "Forwarded: for=203.0.113.9").want(http.StatusBadRequest, "/rooms", "")
	})
}

func TestABadTrustedProxyIsNamed(t *testing.T) {
	for _, text := range []string{"proxy.example", "10.0.0.0/33", "0.0.0.0/0", "::/0", "0.0.0.0", "*"} {
		if _, err := server.New(server.Config{TrustedProxies: []string{text}}); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%q got %v", text, err)
		}
	}
}

func TestLimitsUseTheForwardedAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newAdminServer(t, server.Config{TrustedProxies: []string{"10.0.0.1"}, Limits: server.Limits{SessionsPerAddress: 1}})
		for i := range 6 { // more than one address may have of sessions, or of TCP connections
			s.wantOutcome(s.from("10.0.0.1", fmt.Sprintf("X-Forwarded-For: 2001:db8:%d::1", i)).join(), "seated")
		}
		if _, err := s.from("10.0.0.1", "X-Forwarded-For: 192.0.2.1, 2001:db8:3::2").openWebSocket(); !errors.Is(err, transport.ErrConnectionLimit) {
			t.Errorf("a second session from one /64 got %v", err)
		}

		slow := s.from("10.0.0.1", "X-Forwarded-For: 192.0.2.2")
		for range 4 { // downloads that are never read
			conn, err := slow.dial(t.Context(), "", "")
			check(t, err)
			t.Cleanup(func() { _ = conn.Close() })
			_, err = fmt.Fprintf(conn, "GET /levels/%s HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n", s.call("GET /rooms/main", "")["level"])
			check(t, err)
		}
		synctest.Wait()
		s.from("10.0.0.1", "X-Forwarded-For: 192.0.2.2").want(http.StatusTooManyRequests, "/rooms", "")
		s.from("10.0.0.1", "X-Forwarded-For: 192.0.2.3").want(http.StatusOK, "/rooms", "")
	})
}

func TestBansUseTheForwardedAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newAdminServer(t, server.Config{TrustedProxies: []string{"127.0.0.1"}, WebURL: "https://game.example"})
		cheater := s.from("127.0.0.1", "X-Forwarded-For: 192.0.2.1").join()
		honest := s.from("127.0.0.1", "X-Forwarded-For: 192.0.2.2").join()
		s.call("POST /admin/bans", `{"address":"192.0.2.1"}`)
		until(t, "the cheater is kicked", func() bool { return cheater.outcome() != "seated" })
		s.wantOutcome(honest, "seated")
		s.wantOutcome(s.from("127.0.0.1", "X-Forwarded-For: 192.0.2.2, 192.0.2.1").join(), "banned")
		s.wantRefused("POST /admin/bans", `{"address":"127.0.0.1"}`, http.StatusConflict, "trusted proxy")
	})
}

func TestAnUnnamedProxyCannotBeBanned(t *testing.T) {
	const web = "https://game.example"
	forwarded := []string{"X-Forwarded-For: 192.0.2.1"}
	for name, c := range map[string]struct {
		cfg     server.Config
		ip      string
		headers []string
		proxy   bool
	}{
		"a local proxy":                   {ip: "127.0.0.1", headers: forwarded, proxy: true},
		"a local one without headers":     {cfg: server.Config{WebURL: web}, ip: "::1", proxy: true},
		"a local one, named wrongly":      {cfg: server.Config{TrustedProxies: []string{"::1"}}, ip: "127.0.0.1", headers: forwarded, proxy: true},
		"a private one without headers":   {cfg: server.Config{WebURL: web}, ip: "10.0.0.1", proxy: true},
		"a private one that's advertised": {cfg: server.Config{Advertise: "game.example:80"}, ip: "10.0.0.1", headers: forwarded, proxy: true},
		"a public one":                    {cfg: server.Config{WebURL: web}, ip: "198.51.100.1", headers: forwarded, proxy: true},
		"a local player":                  {ip: "127.0.0.1"},
		"a player who passes the proxy":   {cfg: server.Config{WebURL: web}, ip: "198.51.100.1"},
		"a forger, with no proxy":         {ip: "10.0.0.1", headers: forwarded},
		"a forger, beside a named proxy":  {cfg: server.Config{WebURL: web, TrustedProxies: []string{"10.0.0.1"}}, ip: "198.51.100.1", headers: forwarded},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newAdminServer(t, c.cfg)
				player := s.from(c.ip, c.headers...).join()
				err := s.Ban(server.Ban{Address: netip.MustParseAddr(c.ip)})
				if !c.proxy {
					check(t, err)
					return
				}
				if err == nil || !strings.Contains(err.Error(), "--trusted-proxy") {
					t.Errorf("the ban got %v", err)
				}
				s.wantOutcome(player, "seated")
			})
		})
	}
}

func TestAServerBehindAProxyNeedsTicketsOrToBeOpen(t *testing.T) {
	for _, open := range []bool{false, true} {
		srv, err := server.New(server.Config{TrustedProxies: []string{"localhost"}, Open: open})
		check(t, err)
		sockets := server.Sockets{UDP: new(transport.Network).Listen()}
		if err := srv.CheckReach(sockets); errors.Is(err, server.ErrNoTickets) == open {
			t.Errorf("open %v: got %v", open, err)
		}
		sockets.Close()
	}
}
