package browser

import (
	"crypto/x509"
	"sync"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// PublicRoots returns the roots that browsers are shipped with, as of this build. Do not change it.
//
// Chromium opens QUIC to a certificate only if its root is built into the browser, or if the
// page pins its hash. A root that was added to the system's store, as mkcert's is, serves
// for HTTPS alone. So the system's store cannot tell public from private, and Mozilla's list is used.
var PublicRoots = sync.OnceValue(func() *x509.CertPool {
	pool := x509.NewCertPool()
	for root := range bundle.Roots() {
		if cert, err := x509.ParseCertificate(root.Certificate); err == nil {
			pool.AddCertWithConstraint(cert, root.Constraint)
		}
	}
	return pool
})

// VerifyChain checks that a server's chain, in DER and with the leaf first, is valid now and leads to one of
// roots. It checks no name.
func VerifyChain(chain [][]byte, roots *x509.CertPool) error {
	var leaf *x509.Certificate
	intermediates := x509.NewCertPool()
	for i, der := range chain {
		cert, err := x509.ParseCertificate(der)
		if err != nil {
			return err
		}
		if i == 0 {
			leaf = cert
		} else {
			intermediates.AddCert(cert)
		}
	}
	if leaf == nil {
		return x509.UnknownAuthorityError{}
	}
	_, err := leaf.Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})
	return err
}
