package server_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
)

const statusPath = "/admin/status"

// newAdminServer has the room "main", the admin token, and no tickets.
func newAdminServer(t *testing.T, cfg server.Config) *testServer {
	t.Helper()
	cfg.Rooms = mainRoom()
	cfg.AdminToken = adminToken
	cfg.Open = true
	return newTestServerOf(t, cfg)
}

// guessUntilLimited sends all the wrong tokens that are allowed at once, and one more.
func (r remote) guessUntilLimited() {
	r.server.t.Helper()
	for i := range 10 {
		r.want(http.StatusUnauthorized, statusPath, fmt.Sprint("guess-", i))
	}
	r.want(http.StatusTooManyRequests, "/metrics", "guess-10")
}

func TestWrongTokensAreLimitedLoggedAndCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newAdminServer(t, server.Config{AdminPlainHTTP: true})
		guesser := s.from("2001:db8::1")
		for range 20 {
			guesser.want(http.StatusUnauthorized, statusPath, "") // which is no guess
		}
		guesser.guessUntilLimited()
		s.from("2001:db8::2", "X-Forwarded-For: 192.0.2.9").want(http.StatusTooManyRequests, statusPath, "guess-11")

		wrongStatus, wrongBody := guesser.get(statusPath, "guess-12")
		rightStatus, rightBody := guesser.get(statusPath, adminToken)
		if rightStatus != wrongStatus || rightBody != wrongBody {
			t.Errorf("a limited answer tells a right token: %d %s", rightStatus, rightBody)
		}
		time.Sleep(time.Second)
		guesser.want(http.StatusOK, statusPath, adminToken)
		guesser.want(http.StatusUnauthorized, statusPath, "guess-13")
		guesser.want(http.StatusTooManyRequests, statusPath, "guess-14")

		wrong := s.metric(`admin_refusals_total{reason="wrong_token"}`)
		limited := s.metric(`admin_refusals_total{reason="rate_limited"}`)
		if wrong != 11 || limited != 5 {
			t.Errorf("%v wrong and %v limited are counted", wrong, limited)
		}
		wantFields(t, s.logged("refused an admin request")[20], `{"reason":"wrong_token","address":"2001:db8::1"}`)
		if log := bytes.Join(s.log.all(), nil); bytes.Contains(log, []byte("guess-")) || bytes.Contains(log, []byte(adminToken)) {
			t.Errorf("a token is in the log: %s", log)
		}
	})
}

func TestGuessersDoNotLockTheOperatorOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newAdminServer(t, server.Config{AdminPlainHTTP: true, TrustedProxies: []string{"10.0.0.1"}})
		for i := range 30 {
			s.from(fmt.Sprint("198.51.100.", i)).guessUntilLimited()
		}
		s.from("198.51.100.200").want(http.StatusOK, statusPath, adminToken)

		s.from("10.0.0.1", "X-Forwarded-For: 192.0.2.1").guessUntilLimited()
		s.from("10.0.0.1", "X-Forwarded-For: 192.0.2.2").want(http.StatusOK, statusPath, adminToken)

		s.from("127.0.0.1", "X-Forwarded-For: 192.0.2.3").guessUntilLimited() // through a proxy that is not named
		s.from("127.0.0.1").want(http.StatusOK, statusPath, adminToken)

		shared := s.from("203.0.113.5")
		connected := &http.Transport{DialContext: shared.dial}
		defer connected.CloseIdleConnections()
		want := func(token string, want int) {
			t.Helper()
			if got, _ := shared.getBy(connected, "http://127.0.0.1"+statusPath, token); got != want {
				t.Errorf("a kept connection got %d, want %d", got, want)
			}
			synctest.Wait()
		}
		want(adminToken, http.StatusOK)
		shared.guessUntilLimited()
		want(adminToken, http.StatusOK)
		want("wrong", http.StatusUnauthorized)
		want(adminToken, http.StatusTooManyRequests)
	})
}

func TestAdminRoutesAreNotOfferedOverPlainHTTP(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newAdminServer(t, server.Config{TrustedProxies: []string{"::1", "10.0.0.1"}, WebURL: "https://game.example"})
		const forwarded, https = "X-Forwarded-For: 192.0.2.1", "X-Forwarded-Proto: https"
		for _, path := range []string{statusPath, "/metrics", "/debug/pprof/heap"} {
			for _, refused := range []remote{
				s.from("192.0.2.1"),
				s.from("10.0.0.1"),
				s.from("192.0.2.1", "X-Forwarded-For: 127.0.0.1", https),
				s.from("127.0.0.1", forwarded),
				s.from("127.0.0.1", "X-Real-IP: 192.0.2.1"),
				s.from("127.0.0.1", forwarded, https),
				s.from("::1", forwarded),
				s.from("::1", "X-Forwarded-For: 127.0.0.1"),
				s.from("::1", forwarded, "X-Forwarded-Proto: https, http"),
				s.from("::1", forwarded, "X-Forwarded-Proto: http", "Forwarded: proto=https"),
			} {
				refused.want(http.StatusForbidden, path, adminToken)
				refused.want(http.StatusForbidden, path, "wrong")
				refused.want(http.StatusOK, "/healthz", "")
			}
			s.from("127.0.0.1").want(http.StatusOK, path, adminToken)
			s.from("::1").want(http.StatusOK, path, adminToken)
			s.from("::1", forwarded, https).want(http.StatusOK, path, adminToken)
			s.from("10.0.0.1", "Forwarded: for=192.0.2.1;proto=https").want(http.StatusOK, path, adminToken)
		}
		silentProxy := s.from("127.0.0.1")
		web := &http.Transport{DialContext: silentProxy.dial, DisableKeepAlives: true}
		if status, _ := silentProxy.getBy(web, "http://game.example"+statusPath, adminToken); status != http.StatusForbidden {
			t.Errorf("a request for the proxy's name got %d", status)
		}
	})
}

func TestAdminRoutesAreOfferedOverTLS(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTLSServer(t, new(server.Config), pairValid(t, -oneDay, 30*oneDay))
		s.from("192.0.2.1").want(http.StatusOK, statusPath, adminToken)
	})
}

func TestTheAdminSocketServesOtherMachinesOnlyByChoice(t *testing.T) {
	for allowed, want := range map[bool]int{false: http.StatusForbidden, true: http.StatusOK} {
		synctest.Test(t, func(t *testing.T) {
			s := &testServer{t: t, scheme: "http", web: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
			s.tcp = &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
			cfg := server.Config{Rooms: mainRoom(), AdminToken: adminToken, AdminPlainHTTP: allowed}
			serveUntil(t, cfg, server.Sockets{UDP: s.network.Listen(), Admin: s.tcp})
			s.from("10.0.0.7").want(want, "/metrics", adminToken)
			s.from("10.0.0.7").want(http.StatusOK, "/healthz", "")
			s.from("127.0.0.1").want(http.StatusOK, "/metrics", adminToken)
		})
	}
}
