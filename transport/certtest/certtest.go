// Package certtest is a certificate authority for tests.
package certtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"testing"
	"time"
)

// An Authority has a root, and signs with an intermediate.
type Authority struct {
	Roots *x509.CertPool

	t            testing.TB
	intermediate tls.Certificate
}

// NewAuthority makes one that nothing else trusts.
func NewAuthority(t testing.TB) *Authority {
	a := &Authority{Roots: x509.NewCertPool(), t: t}
	template := func(name string) *x509.Certificate {
		return &x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	}
	root := a.sign(template("test root"), nil)
	a.Roots.AddCert(root.Leaf)
	a.intermediate = a.sign(template("test intermediate"), &root)
	return a
}

// Issue returns a chain for some names and addresses, which is valid for 90 days.
func (a *Authority) Issue(hosts ...string) tls.Certificate {
	template := &x509.Certificate{KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	cert := a.sign(template, &a.intermediate)
	cert.Certificate = append(cert.Certificate, a.intermediate.Certificate...)
	return cert
}

// WriteFiles issues a chain, and writes it and its key in PEM.
func (a *Authority) WriteFiles(certFile, keyFile string, hosts ...string) {
	cert := a.Issue(hosts...)
	var chain []byte
	for _, der := range cert.Certificate {
		chain = append(chain, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	key, err := x509.MarshalPKCS8PrivateKey(cert.PrivateKey)
	a.check(err)
	a.check(os.WriteFile(certFile, chain, 0o600))
	a.check(os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
}

// sign makes a self-signed certificate if issuer is nil.
func (a *Authority) sign(template *x509.Certificate, issuer *tls.Certificate) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	a.check(err)
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = template.NotBefore.Add(90 * 24 * time.Hour)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	a.check(err)
	leaf, err := x509.ParseCertificate(der)
	a.check(err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func (a *Authority) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}
