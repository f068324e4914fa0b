package server_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// trusts reports whether a client that trusts some certificates can open a session.
func (s *testServer) trusts(address string, cfg transport.DialConfig) bool {
	s.t.Helper()
	cfg.Conn = s.network.Listen()
	cfg.DialTCP = s.tcp.dial
	session, err := transport.Dial(s.t.Context(), address+"/play/main", cfg)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, transport.ErrCertificate) {
		return false
	}
	check(s.t, err)
	session.Close()
	<-session.Done()
	return true
}

func TestSelfSignedCertificatesRotateWithNotice(t *testing.T) {
	if testing.Short() {
		t.Skip("shorter tests cover the same goroutines")
	}
	const day = 24 * time.Hour
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		address := "https://" + s.udp.String()
		first := s.Status().CertHashes
		rotated := time.Now()
		for range 3 { // which is longer than any certificate lasts
			time.Sleep(time.Until(rotated.Add(6*day - time.Minute)))
			before := s.Status().CertHashes
			player := s.connect("main", message.Hello{})
			until(t, "it rotates", func() bool { return s.Status().CertHashes[0] != before[0] })
			rotated = time.Now()
			after := s.Status().CertHashes
			if after[0] != before[1] || after[1] == before[1] || !s.trusts(address, transport.DialConfig{CertHashes: before}) {
				t.Fatalf("the hashes were %v, and are %v", before, after)
			}
			s.wantOutcome(player, "seated")
			player.Close()
		}
		if s.trusts(address, transport.DialConfig{CertHashes: first}) {
			t.Error("the first certificates are still in use")
		}
	})
}

func TestCertificateFilesAreReadAgainWithoutDroppingAnyone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		certFile := filepath.Join(t.TempDir(), "cert.pem")
		keyFile := filepath.Join(t.TempDir(), "key.pem")
		issue := func() (roots *x509.CertPool, writeKey func()) {
			cert, err := transport.DevCertificate(time.Now())
			check(t, err)
			key, err := x509.MarshalPKCS8PrivateKey(cert.PrivateKey)
			check(t, errors.Join(err, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Certificate[0]}), 0o600)))
			roots = x509.NewCertPool()
			roots.AddCert(cert.Leaf)
			return roots, func() {
				check(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
			}
		}
		old, writeKey := issue()
		writeKey()
		s := newTestServerOf(t, server.Config{Rooms: mainRoom(), CertFile: certFile, KeyFile: keyFile})
		serves := func(roots *x509.CertPool) bool {
			udp := s.trusts("https://"+s.udp.String(), transport.DialConfig{RootCAs: roots})
			if udp && !s.trusts("wss://127.0.0.1", transport.DialConfig{RootCAs: roots}) {
				t.Error("UDP and TCP differ")
			}
			return udp
		}
		session, err := transport.Dial(t.Context(), "https://"+s.udp.String()+"/play/main", transport.DialConfig{RootCAs: old, Conn: s.network.Listen()})
		check(t, err)
		sayHello(t, session, "Ada")
		s.web.Transport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: old}
		s.scheme = "https"
		if room := s.call("GET /rooms/main", ""); !strings.HasPrefix(room["wsUrl"].(string), "wss://") || len(room["certHashes"].([]any)) != 3 {
			t.Errorf("the room is %v", room)
		}

		renewed, writeKey := issue() // and the key does not fit it yet
		if _, _, err := listen(session, 25*time.Second); err != nil || !serves(old) || len(s.logged("the certificate could not be renewed")) != 1 {
			t.Errorf("with half a new pair: %v, and the log has %s", err, s.log.all())
		}
		writeKey()
		if _, _, err := listen(session, 11*time.Second); err != nil || serves(old) || !serves(renewed) {
			t.Errorf("with a new pair: %v", err)
		}
		session.Close()
		<-session.Done()
	})
}
