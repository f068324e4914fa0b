// Package certs keeps a server's TLS certificates fresh: it rotates self-signed ones, reads those
// from files again, and says by which hashes clients can trust them.
package certs

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/browser"
)

// reloadEvery is how often certificate files are read again.
const reloadEvery = 10 * time.Second

// Store holds a server's certificates. A handshake takes whichever is current, so
// a change drops nobody. Its methods are safe for concurrent use.
type Store struct {
	certFile, keyFile string // empty for self-signed ones
	log               zerolog.Logger

	publicRoots *x509.CertPool // nil for those that browsers are shipped with

	mu         sync.Mutex
	selfSigned selfSigned
	files      *tls.Certificate // or nil
	// pinned says that browsers get the self-signed certificate, and descriptors have hashes:
	// there are no files, or no public authority has signed them. It is never unset, because a
	// browser that has been given hashes accepts nothing else.
	pinned bool

	reloading  sync.Mutex // held while the files are read, and guards what follows
	pairInUse  string     // the text of the files that are in use
	warningDue time.Time  // when the next warning of their expiry may be logged
}

// New reads the files, or with empty paths makes a self-signed certificate. publicRoots may be nil.
func New(certFile, keyFile string, publicRoots *x509.CertPool, log zerolog.Logger) (*Store, error) {
	c := &Store{certFile: certFile, keyFile: keyFile, log: log, publicRoots: publicRoots}
	c.pinned = !c.FromFiles()
	switch {
	case (certFile == "") != (keyFile == ""):
		return nil, errors.New("a certificate needs both its file and its key's")
	case strings.Contains(certFile+keyFile, "-----BEGIN"): // which must not reach a log
		return nil, errors.New("a certificate and its key are given as the paths of files, and not as their text")
	}
	return c, c.renew(time.Now())
}

// FromFiles reports whether the certificate is read from files, so that TCP has TLS.
func (c *Store) FromFiles() bool { return c.certFile != "" }

// Current returns the certificate for TCP, and for QUIC clients that neither are browsers nor say that they pin.
func (c *Store) Current() *tls.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.FromFiles() {
		return c.files
	}
	return c.selfSigned.current
}

// ForPinning returns the certificate for the other QUIC clients.
func (c *Store) ForPinning() *tls.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pinned {
		return c.selfSigned.current
	}
	return c.files
}

// Hashes returns those that a client should trust, which are none under a public authority. That
// of the files is among them for a client that pins without saying so.
func (c *Store) Hashes() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.pinned {
		return []string{}
	}
	hashes := []string{transport.CertHash(*c.selfSigned.current), transport.CertHash(*c.selfSigned.next)}
	if c.FromFiles() {
		hashes = append(hashes, transport.CertHash(*c.files))
	}
	return hashes
}

// useFiles puts a pair from the files in use.
func (c *Store) useFiles(pair *tls.Certificate) {
	private := browser.VerifyChain(pair.Certificate, cmp.Or(c.publicRoots, browser.PublicRoots())) != nil
	c.mu.Lock()
	startsPinning := private && !c.pinned
	c.files = pair
	c.pinned = c.pinned || private
	c.mu.Unlock()
	if startsPinning {
		c.log.Info().Str("file", c.certFile).
			Msg("the chain does not lead to a public root, so browsers will trust WebTransport by the hashes in the descriptor")
	}
}

// KeepFresh keeps the certificate fresh until ctx ends. It goes by the wall clock, as clients
// do, and that may have leapt while the machine slept.
func (c *Store) KeepFresh(ctx context.Context) {
	interval := time.Minute
	if c.FromFiles() {
		interval = reloadEvery
	}
	checks := time.Tick(interval)
	loggedProblem := ""
	for {
		select {
		case <-ctx.Done():
			return
		case <-checks:
		}
		err := c.renew(time.Now())
		if err == nil {
			loggedProblem = ""
		} else if err.Error() != loggedProblem {
			loggedProblem = err.Error()
			c.log.Error().Err(err).Msg("the certificate could not be renewed")
		}
	}
}

// renew puts a newer certificate in use, if there is one.
func (c *Store) renew(now time.Time) error {
	if err := c.rotate(now); err != nil {
		return err
	}
	if c.FromFiles() {
		return c.reload(now)
	}
	return nil
}

func (c *Store) logChange() {
	c.log.Info().Time("expires", c.Expiry()).Msg("the certificate has changed")
}

// Expiry returns when the certificate in use stops being valid.
func (c *Store) Expiry() time.Time { return c.Current().Leaf.NotAfter }

// rotate puts the next self-signed certificate in use, if it is due. Only renew writes c.selfSigned.
func (c *Store) rotate(now time.Time) error {
	before := c.selfSigned
	if !now.After(before.due) {
		return nil
	}
	after, err := before.rotated(now)
	if err != nil {
		return err
	}
	c.mu.Lock()
	c.selfSigned = after
	c.mu.Unlock()
	if before.current != nil && !c.FromFiles() {
		c.logChange()
	}
	return nil
}
