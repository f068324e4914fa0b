package server_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"net/http"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/certtest"
	"github.com/hindsight/hindsight/transport/message"
)

// certified returns the Config of a server whose files an authority has signed for some hosts.
func certified(t *testing.T, authority *certtest.Authority, hosts ...string) server.Config {
	folder := t.TempDir()
	cfg := server.Config{Rooms: mainRoom(), CertFile: filepath.Join(folder, "cert.pem"), KeyFile: filepath.Join(folder, "key.pem")}
	authority.WriteFiles(cfg.CertFile, cfg.KeyFile, hosts...)
	return cfg
}

// acceptedLeaf opens WebTransport, and returns the certificate that the server showed.
func (s *testServer) acceptedLeaf(cfg transport.DialConfig) (leaf *x509.Certificate) {
	s.t.Helper()
	cfg.Accepted = func(chain []*x509.Certificate) { leaf = chain[0] }
	if !s.trusts("https://"+s.udp.String(), cfg) {
		s.t.Fatalf("the certificate is refused, with the hashes %v", cfg.CertHashes)
	}
	return leaf
}

func TestUnderAPrivateAuthorityEachClientGetsACertificateThatItAccepts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		authority := certtest.NewAuthority(t)
		cfg := certified(t, authority, "127.0.0.1")
		s := newTestServerOf(t, cfg)
		cached := s.Status().CertHashes
		wantBoth := func() {
			t.Helper()
			check(t, transport.CheckPinnable(s.acceptedLeaf(transport.DialConfig{CertHashes: cached})))
			// A client that pins without saying so is shown this one too.
			issued := s.acceptedLeaf(transport.DialConfig{RootCAs: authority.Roots})
			if !slices.Contains(s.Status().CertHashes, transport.CertHash(tls.Certificate{Certificate: [][]byte{issued.Raw}})) {
				t.Error("the hash of the files is not published")
			}
		}
		wantBoth()

		authority.WriteFiles(cfg.CertFile, cfg.KeyFile, "127.0.0.1")
		check(t, s.ReloadCertificates())
		wantBoth()

		if testing.Short() {
			return
		}
		time.Sleep(6*24*time.Hour + time.Minute)
		if now := s.Status().CertHashes; now[0] != cached[1] {
			t.Errorf("the hashes were %v, and after a rotation are %v", cached, now)
		}
		wantBoth()
	})
}

func TestHashesBeginWithTheFirstPrivateChainAndThenStay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		public, private := certtest.NewAuthority(t), certtest.NewAuthority(t)
		cfg := certified(t, public, "127.0.0.1")
		cfg.TakeForPublic(public.Roots)
		s := newTestServerOf(t, cfg)
		if hashes := s.Status().CertHashes; len(hashes) > 0 {
			t.Errorf("a public chain has the hashes %v", hashes)
		}
		issued := s.acceptedLeaf(transport.DialConfig{RootCAs: public.Roots})
		s.acceptedLeaf(transport.DialConfig{CertHashes: []string{transport.CertHash(tls.Certificate{Certificate: [][]byte{issued.Raw}})}})

		private.WriteFiles(cfg.CertFile, cfg.KeyFile, "127.0.0.1")
		check(t, s.ReloadCertificates())
		cached := s.Status().CertHashes
		public.WriteFiles(cfg.CertFile, cfg.KeyFile, "127.0.0.1")
		check(t, s.ReloadCertificates())
		check(t, transport.CheckPinnable(s.acceptedLeaf(transport.DialConfig{CertHashes: cached})))
	})
}

func TestADescriptorNamesTheHostThatTheCertificateFits(t *testing.T) {
	for _, public := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			authority := certtest.NewAuthority(t)
			cfg := certified(t, authority, "game.test")
			if public {
				cfg.TakeForPublic(authority.Roots)
			}
			s := newTestServerOf(t, cfg)
			s.web.Transport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: authority.Roots}
			response, err := s.web.Get("https://game.test/rooms/main")
			check(t, err)
			var room message.Descriptor
			check(t, json.NewDecoder(response.Body).Decode(&room))
			check(t, response.Body.Close())
			time.Sleep(6 * time.Second) // on a pipe, each end of TLS waits up to 5 s for the other to read its close

			if !strings.HasPrefix(room.WSURL, "wss://game.test:") {
				t.Errorf("the WebSocket is at %s", room.WSURL)
			}
			check(t, s.dialAt(room, authority.Roots))
		})
	}
}

// dialAt opens WebTransport as a descriptor says, with every name resolved to this server.
func (s *testServer) dialAt(room message.Descriptor, roots *x509.CertPool) error {
	session, err := transport.Dial(s.t.Context(), room.URL, transport.DialConfig{
		CertHashes: room.CertHashes, RootCAs: roots, Conn: s.network.Listen(), Address: netip.MustParseAddrPort(s.udp.String()).Addr(),
	})
	if err == nil {
		session.Close()
		<-session.Done()
	}
	return err
}
