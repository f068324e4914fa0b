package server_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/transport"
)

func TestRoomsWithDrawnNamesAreNotListedInPublic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newAdminServer(t, server.Config{})
		s.call("POST /admin/rooms", `{"name":"lobby"}`)
		drawn := s.call("POST /admin/rooms", `{}`)["name"].(string)
		stranger := s.from("192.0.2.1")
		for _, path := range []string{"/", "/rooms", "/rooms/", "/rooms/main", "/rooms/other", "/healthz", "/play/other", "/admin/rooms"} {
			if _, body := stranger.get(path, ""); strings.Contains(body, drawn) {
				t.Errorf("%s gives the name away: %s", path, body)
			}
		}
		if _, list := stranger.get("/rooms", ""); !strings.Contains(list, `"main"`) || !strings.Contains(list, `"lobby"`) {
			t.Errorf("the public list is %s", list)
		}
		if _, list := s.from("127.0.0.1").get("/admin/rooms", adminToken); !strings.Contains(list, drawn) {
			t.Errorf("the operator's list is %s", list)
		}
		stranger.want(http.StatusOK, "/rooms/"+drawn, "")
	})
}

func TestRefusedOriginsAreLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newAdminServer(t, server.Config{Origins: []string{"https://game.example"}, WebURL: "https://Proxy.example:443/eu1"})
		for _, allowed := range []string{"https://game.example", "https://proxy.example", "http://127.0.0.1"} {
			s.from("192.0.2.1", "Origin: "+allowed).want(http.StatusOK, "/rooms", "")
		}

		s.from("192.0.2.1", "Origin: https://http.example").want(http.StatusOK, "/rooms/main", "")
		_, tcpErr := s.from("192.0.2.2", "Origin: https://websocket.example").openWebSocket()
		_, udpErr := transport.Dial(t.Context(), "https://"+s.udp.String()+"/play/main", transport.DialConfig{
			CertHashes: s.Status().CertHashes, Conn: s.network.Listen(), Origin: "https://webtransport.example",
		})
		if !errors.Is(tcpErr, transport.ErrOrigin) || !errors.Is(udpErr, transport.ErrOrigin) {
			t.Errorf("the sessions got %v and %v", tcpErr, udpErr)
		}
		s.from("192.0.2.3", "Origin: \u009b2J\u202e"+strings.Repeat("x", 5000)).want(http.StatusOK, "/rooms", "")

		want := []string{"https://http.example", "https://websocket.example", "https://webtransport.example", `\u009b2J\u202e` + strings.Repeat("x", 196)}
		logged := s.logged("refused an origin")
		if len(logged) != len(want) {
			t.Fatalf("the log has %v", logged)
		}
		for i, line := range logged {
			if line["origin"] != want[i] || line["address"] == nil {
				t.Errorf("got %v, want %s with an address", line, want[i])
			}
		}

		for i := range 300 {
			s.from("192.0.2.4", fmt.Sprintf("Origin: https://%d.example", i)).want(http.StatusOK, "/healthz", "")
		}
		lines := len(s.logged("refused an origin"))
		if counted := s.metric("origins_refused_total"); lines > 204 || counted != 304 {
			t.Errorf("a flood left %d lines, and a count of %v", lines, counted)
		}
	})
}
