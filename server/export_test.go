package server

import (
	"crypto/x509"
)

// TakeForPublic makes a server take some roots for those that browsers are shipped with.
func (cfg *Config) TakeForPublic(roots *x509.CertPool) { cfg.publicRoots = roots }
