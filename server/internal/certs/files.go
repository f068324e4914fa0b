package certs

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"os"
	"time"
)

const (
	// expiryNotice is how long before a certificate from files expires the warnings begin.
	// Automatic renewal of a 90-day certificate is by then two weeks overdue.
	expiryNotice    = 14 * 24 * time.Hour
	warnExpiryEvery = 24 * time.Hour
)

// Reload reads the files again now, if there are any. After an error the certificate in use stays in use.
func (c *Store) Reload() error {
	if !c.FromFiles() {
		return nil
	}
	return c.reload(time.Now())
}

// reload puts the files' pair in use if it is complete and valid now. A pair that is
// refused is tried again by the next call.
func (c *Store) reload(now time.Time) error {
	c.reloading.Lock()
	defer c.reloading.Unlock()
	defer c.warnOfExpiry(now)

	chain, chainErr := os.ReadFile(c.certFile)
	key, keyErr := os.ReadFile(c.keyFile)
	if err := cmp.Or(chainErr, keyErr); err != nil {
		return err
	}
	text := string(chain) + string(key)
	previous := c.Current()
	if previous != nil && text == c.pairInUse {
		return nil
	}
	pair, err := parsePair(chain, key)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", c.certFile, c.keyFile, err)
	}
	if now.After(pair.Leaf.NotAfter) {
		return fmt.Errorf("%s expired on %s", c.certFile, pair.Leaf.NotAfter.Format(time.DateOnly))
	}
	if now.Before(pair.Leaf.NotBefore) {
		if previous != nil {
			return fmt.Errorf("%s is not yet valid, and takes over at %s", c.certFile, pair.Leaf.NotBefore.Format(time.RFC3339))
		}
		// At the start there is no better one, and this one will come to work by itself.
		c.log.Warn().Time("valid_from", pair.Leaf.NotBefore).Msg("the certificate is not yet valid, so clients will refuse it")
	}

	c.useFiles(pair)
	c.pairInUse = text
	c.warningDue = time.Time{}
	if previous != nil {
		c.logChange()
	}
	return nil
}

// parsePair refuses a key that does not match, and a chain that is cut off within a
// certificate, which crypto/tls would take for a shorter chain.
func parsePair(chain, key []byte) (*tls.Certificate, error) {
	byteOrderMark := []byte("\uFEFF") // which an editor may have put first
	chain = bytes.TrimPrefix(chain, byteOrderMark)
	pair, err := tls.X509KeyPair(chain, bytes.TrimPrefix(key, byteOrderMark))
	if err != nil {
		return nil, err
	}
	begun := bytes.Count(append([]byte("\n"), chain...), []byte("\n-----BEGIN CERTIFICATE-----"))
	if begun > len(pair.Certificate) {
		return nil, fmt.Errorf("only %d of the chain's %d certificates are complete", len(pair.Certificate), begun)
	}
	return &pair, nil
}

// warnOfExpiry logs once a day that the certificate in use is near its end or past it,
// and also when it passes it.
func (c *Store) warnOfExpiry(now time.Time) {
	if c.Current() == nil || now.Before(c.warningDue) {
		return
	}
	expiry := c.Expiry()
	left := expiry.Sub(now)
	if left > expiryNotice {
		return
	}
	if left <= 0 {
		c.warningDue = now.Round(0).Add(warnExpiryEvery)
		c.log.Error().Str("file", c.certFile).Time("expired", expiry).Msg("the certificate has expired, so clients will refuse it")
		return
	}
	c.warningDue = now.Round(0).Add(min(warnExpiryEvery, left))
	c.log.Warn().Str("file", c.certFile).Time("expires", expiry).Stringer("left", left.Round(time.Minute)).Msg("the certificate expires soon")
}
