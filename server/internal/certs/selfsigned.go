package certs

import (
	"crypto/tls"
	"time"

	"github.com/hindsight/hindsight/transport"
)

// rotateEvery is how long a self-signed certificate is used. It is valid for twice
// as long, and its hash is published for as long beforehand.
const rotateEvery = 6 * 24 * time.Hour

// selfSigned is the certificate that clients trust by its hash, and its successor.
type selfSigned struct {
	current, next *tls.Certificate
	due           time.Time // when next takes over
}

// rotated returns the pair that follows: with next in use, and a new one after it.
func (s selfSigned) rotated(now time.Time) (selfSigned, error) {
	due := now.Round(0).Add(rotateEvery)
	current := s.next
	if current == nil || current.Leaf.NotAfter.Before(due) {
		first, err := transport.DevCertificate(now)
		if err != nil {
			return s, err
		}
		current = &first
	}
	next, err := transport.DevCertificate(due)
	if err != nil {
		return s, err
	}
	return selfSigned{current: current, next: &next, due: due}, nil
}
