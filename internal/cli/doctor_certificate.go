package cli

import (
	"cmp"
	"crypto/x509"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/browser"
)

// checkCertificate holds a chain that Go has accepted to the further rules of Chromium's WebTransport.
func (c *doctorCmd) checkCertificate(found findings, pinned bool, chain []*x509.Certificate) {
	const cure = "upgrade the server, and give pages its descriptor with certHashes unchanged"
	if pinned {
		if err := transport.CheckPinnable(chain[0]); err != nil {
			found.set("certificate", "failed", "browsers refuse to trust it by its hash, because %v, so their players get WebSocket: %s", err, cure)
		}
		found.set("certificate", "ok", "it has one of the descriptor's hashes")
		return
	}
	var ders [][]byte
	for _, cert := range chain {
		ders = append(ders, cert.Raw)
	}
	if browser.VerifyChain(ders, cmp.Or(c.publicRoots, browser.PublicRoots())) != nil {
		found.set("certificate", "failed", "Chromium refuses WebTransport to a private CA (%.80s) when the descriptor has no hashes, "+
			"so its players get WebSocket: %s; or use a public CA", chain[0].Issuer, cure)
	}
	found.set("certificate", "ok", "a public authority vouches for it")
}
