package transport

import (
	"errors"
	"syscall"
)

// A noGSOConn keeps quic-go from using segmentation offload, for which it has no option but an environment variable.
// With offload each packet on its way out holds a buffer of 20 KiB, and without it one of 1.4 KiB. A game seldom
// has two packets for one peer at a time, and the server sends those in one system call anyway.
//
// quic-go asks for a socket's descriptor twice. It uses the first once, for the don't-fragment bit.
// It uses the second for ECN, and then again to probe for offload, which is what fails here.
type noGSOConn struct {
	syscall.RawConn
	used bool
}

func (c *noGSOConn) Control(use func(fd uintptr)) error {
	if c.used {
		return errors.New("quic-go uses the socket's descriptor for more than it did")
	}
	c.used = true
	return c.RawConn.Control(use)
}
