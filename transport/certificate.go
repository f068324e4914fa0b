package transport

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"fmt"
	"net"
	"time"
)

const (
	// Browsers pin only certificates that are valid for less than 14 days.
	devCertificateLifetime = 13 * 24 * time.Hour
	// A client whose clock is behind by this much still accepts a new certificate.
	devCertificateBackdate = time.Hour
)

// DevCertificate makes a self-signed certificate that browsers accept through
// serverCertificateHashes: ECDSA P-256, with extensions, and valid for 13 days
// from an hour before now. Its Leaf is set.
func DevCertificate(now time.Time) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("generate a certificate key: %w", err)
	}
	start := now.Add(-devCertificateBackdate)
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Hindsight development"},
		NotBefore:   start,
		NotAfter:    start.Add(devCertificateLifetime),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("sign a certificate: %w", err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("parse a new certificate: %w", err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, nil
}

// CertHash returns what a client pins: the SHA-256 of the leaf certificate, in
// hex. An empty certificate has an empty hash.
func CertHash(cert tls.Certificate) string {
	if len(cert.Certificate) == 0 {
		return ""
	}
	return hashDER(cert.Certificate[0])
}

func hashDER(der []byte) string {
	sum := sha256.Sum256(der)
	return hex.EncodeToString(sum[:])
}
