package transport

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go/quicvarint"
)

// A client may open HTTP/3's three one-way streams, more of reserved types, and streams
// that it does not use at once.
func TestSpareStreamsLeaveRoomForASession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		conn := r.bareConn()
		for n := range uint64(6) {
			reserved, err := conn.OpenUniStream()
			must(t, err)
			_, err = reserved.Write(quicvarint.Append(nil, 0x21+0x1f*n))
			must(t, err)
			_, err = conn.OpenStream()
			must(t, err)
		}
		_, session := r.bareSession(conn, allowedOrigin)
		stream, err := session.OpenStream()
		must(t, err)
		_, err = stream.Write(appendFrame(nil, []byte("hello")))
		must(t, err)
		got, err := pollFor(<-r.accepted, time.Second)
		must(t, err)
		wantMessages(t, got[Event], []string{"hello"})
		closeConn(conn, codeClosed)
	})
}

func TestSpareStreamsHoldBoundedMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session, _, _ := newRig(t).bareStream(nil)
		opened, taken := 0, 0
		for range 100 {
			type writer interface {
				Write([]byte) (int, error)
				SetWriteDeadline(time.Time) error
				Close() error
			}
			var stream writer
			var err error
			stream, err = session.OpenStream()
			if err != nil {
				stream, err = session.OpenUniStream()
			}
			if err != nil {
				time.Sleep(time.Second) // in which the server would grant more
				continue
			}
			opened++
			must(t, stream.SetWriteDeadline(time.Now().Add(100*time.Millisecond)))
			n, _ := stream.Write(make([]byte, 32<<10))
			taken += n
			_ = stream.Close()
		}
		if opened < 8 || opened > maxClientStreams+maxOneWayStreams || taken > 2*connectionWindow {
			t.Errorf("the server took %d streams and %d bytes", opened, taken)
		}
	})
}
