package transport

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/tls"
	"crypto/x509"
	"testing"
	"time"
)

func TestDevCertificateMeetsTheBrowsersRules(t *testing.T) {
	now := time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)
	cert, err := DevCertificate(now)
	must(t, err)
	leaf, err := x509.ParseCertificate(cert.Certificate[0])
	must(t, err)

	if key, ok := leaf.PublicKey.(*ecdsa.PublicKey); !ok || key.Curve != elliptic.P256() {
		t.Errorf("the key is a %T, want ECDSA P-256", leaf.PublicKey)
	}
	if leaf.Version != 3 || len(leaf.Extensions) == 0 {
		t.Errorf("version %d with %d extensions, want version 3 with some", leaf.Version, len(leaf.Extensions))
	}
	if life := leaf.NotAfter.Sub(leaf.NotBefore); life >= 14*24*time.Hour {
		t.Errorf("valid for %v, want under 14 days", life)
	}
	if !leaf.NotBefore.Before(now) || !leaf.NotAfter.After(now.AddDate(0, 0, 12)) {
		t.Errorf("valid from %v to %v, want 12 days from %v", leaf.NotBefore, leaf.NotAfter, now)
	}
}

func TestCertHashIsTheSHA256OfTheLeaf(t *testing.T) {
	const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	if got := CertHash(tls.Certificate{Certificate: [][]byte{[]byte("abc"), []byte("issuer")}}); got != abc {
		t.Errorf("got %s, want %s", got, abc)
	}
	if got := CertHash(tls.Certificate{}); got != "" {
		t.Errorf("an empty certificate has the hash %q", got)
	}
}
