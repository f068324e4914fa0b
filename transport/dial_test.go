package transport

import (
	"context"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestDialNamesTheCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		pin := CertHash(r.cert)
		nobody := "https://" + r.network.Listen().LocalAddr().String() + "/play"
		for _, c := range []struct {
			url  string
			pins []string
			want string
		}{
			{r.url("/play"), []string{strings.Repeat("0", 64)}, "wrong certificate: its hash " + pin},
			{r.url("/play"), nil, "wrong certificate: x509:"},
			{r.url("/elsewhere"), []string{pin}, "404 Not Found"},
			{nobody, []string{pin}, "no answer"},
			{"http://" + r.addr.String(), nil, "not an https://"},
			{r.addr.String(), nil, "not an https://"},
		} {
			socket := r.network.Listen()
			_, err := Dial(t.Context(), c.url, DialConfig{CertHashes: c.pins, Conn: socket})
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("Dial(%q): got error %v, want one line with %q", c.url, err, c.want)
			}
			_, err = socket.WriteTo(nil, r.addr)
			wantError(t, "the socket of a failed Dial", err, net.ErrClosed)
		}
	})
}

func TestDialAcceptsAnyPinAndOutlivesItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		ctx, cancel := context.WithCancel(t.Context())
		pins := []string{strings.Repeat("0", 64), strings.ToUpper(CertHash(r.cert))}
		client, err := Dial(ctx, r.url("/play"), DialConfig{CertHashes: pins, Conn: r.network.Listen()})
		cancel()
		must(t, err)
		_, err = pollFor(client, 2*setupTimeout)
		must(t, err)
		client.Close()
		wantDone(t, client, tick)
	})
}

func TestDialStopsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.listener.config.Route = func(string) (func(Session), bool) {
			<-t.Context().Done()
			return nil, false
		}
		noHandshake := "https://" + r.network.Listen().LocalAddr().String()
		for _, url := range []string{noHandshake, r.url("/no-response")} {
			start := time.Now()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			_, err := Dial(ctx, url, DialConfig{CertHashes: []string{CertHash(r.cert)}, Conn: r.network.Listen()})
			cancel()
			wantError(t, url, err, context.DeadlineExceeded)
			if took := time.Since(start); took != time.Second {
				t.Errorf("%s: gave up after %v, want 1s", url, took)
			}
		}
	})
}
