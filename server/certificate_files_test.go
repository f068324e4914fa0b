package server_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
)

const (
	oneDay       = 24 * time.Hour
	expiryMetric = "certificate_expiry_timestamp_seconds"
)

type pemPair struct {
	chain, key []byte
	expiry     time.Time
}

// pairValid makes a pair that is valid between two times, both counted from now.
func pairValid(t *testing.T, from, to time.Duration) pemPair {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{NotBefore: time.Now().Add(from), NotAfter: time.Now().Add(to)}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	check(t, err)
	return pemPair{
		chain:  pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}),
		key:    pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
		expiry: template.NotAfter,
	}
}

func (p pemPair) write(t *testing.T, cfg server.Config) {
	t.Helper()
	check(t, os.WriteFile(cfg.CertFile, p.chain, 0o600))
	check(t, os.WriteFile(cfg.KeyFile, p.key, 0o600))
}

// newTLSServer serves with a pair in files. Its HTTP client accepts any certificate.
func newTLSServer(t *testing.T, cfg *server.Config, pair pemPair) *testServer {
	t.Helper()
	cfg.Rooms = mainRoom()
	cfg.AdminToken = adminToken
	cfg.CertFile = filepath.Join(t.TempDir(), "cert.pem")
	cfg.KeyFile = filepath.Join(t.TempDir(), "key.pem")
	pair.write(t, *cfg)
	t.Cleanup(func() { time.Sleep(10 * time.Second) }) // over a pipe, both ends wait 5 s to say that TLS has closed
	s := newTestServerOf(t, *cfg)
	s.scheme = "https"
	s.web.Transport.(*http.Transport).TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
	return s
}

// wantServed checks the certificate of a handshake, and the metric of its expiry.
func (s *testServer) wantServed(when string, want pemPair) {
	s.t.Helper()
	response, err := s.web.Get("https://127.0.0.1/healthz")
	check(s.t, err)
	check(s.t, response.Body.Close())
	served := response.TLS.PeerCertificates[0].NotAfter.Unix()
	if metric := int64(s.metric(expiryMetric)); served != want.expiry.Unix() || metric != served {
		s.t.Errorf("%s: the certificate expires at %d and the metric is %d, want %d", when, served, metric, want.expiry.Unix())
	}
}

func TestABadCertificateDoesNotReplaceAGoodOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cfg server.Config
		good := pairValid(t, -oneDay, 30*oneDay)
		s := newTLSServer(t, &cfg, good)
		renewed := pairValid(t, -oneDay, 90*oneDay)
		for cause, bad := range map[string]pemPair{
			"not yet valid":  pairValid(t, time.Hour, 90*oneDay),
			"expired":        pairValid(t, -oneDay, -time.Second),
			"does not match": {chain: renewed.chain, key: good.key},
			"PEM data":       {},
			"are complete":   {chain: slices.Concat(renewed.chain, good.chain[:100]), key: renewed.key},
		} {
			bad.write(t, cfg)
			if err := s.ReloadCertificates(); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
			time.Sleep(25 * time.Second)
			s.wantServed(cause, good)
		}
		if logged := s.logged("the certificate could not be renewed"); len(logged) != 5 {
			t.Errorf("want a line for each cause, and got %v", logged)
		}
		renewed.write(t, cfg)
		check(t, s.ReloadCertificates())
		s.wantServed("straight after a reload", renewed)
	})
}

func TestAnEarlyCertificateTakesOverOnceItIsValid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cfg server.Config
		good := pairValid(t, -oneDay, 30*oneDay)
		s := newTLSServer(t, &cfg, good)
		early := pairValid(t, time.Minute, 90*oneDay)
		early.write(t, cfg)
		time.Sleep(59 * time.Second)
		s.wantServed("a second early", good)
		time.Sleep(12 * time.Second)
		s.wantServed("once it is valid", early)
	})
}

func TestAServerStartsWithAnEarlyCertificateAndSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTLSServer(t, new(server.Config), pairValid(t, time.Minute, 90*oneDay))
		if len(s.logged("the certificate is not yet valid, so clients will refuse it")) != 1 {
			t.Errorf("the log has %s", s.log.all())
		}
	})
}

func TestExpiryIsWarnedOfAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cfg server.Config
		s := newTLSServer(t, &cfg, pairValid(t, -oneDay, 14*oneDay+time.Minute))
		want := func(when string, warnings, failures int) {
			t.Helper()
			soon := s.logged("the certificate expires soon")
			expired := s.logged("the certificate has expired, so clients will refuse it")
			if len(soon) != warnings || len(expired) != failures {
				t.Errorf("%s: the log has %s", when, s.log.all())
			}
		}
		want("over 14 days ahead", 0, 0)
		time.Sleep(time.Hour)
		want("under 14 days ahead", 1, 0)
		time.Sleep(oneDay)
		want("a day later", 2, 0)

		pairValid(t, -oneDay, time.Minute).write(t, cfg)
		check(t, s.ReloadCertificates())
		want("with another that is near its end", 3, 0)
		time.Sleep(time.Hour)
		want("after its end", 3, 1)
	})
}

func TestASelfSignedCertificateHasAnExpiryAndNothingToReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		check(t, s.ReloadCertificates())
		left := time.Until(time.Unix(int64(s.metric(expiryMetric)), 0))
		if left < 12*oneDay || left > 14*oneDay || len(s.logged("the certificate expires soon")) > 0 {
			t.Errorf("%v are left, and the log has %s", left, s.log.all())
		}
	})
}
