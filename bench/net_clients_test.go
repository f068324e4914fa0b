package bench

import (
	"testing"

	"github.com/hindsight/hindsight/transport"
)

func TestClientsThatAreDroppedReportTheFirstCause(t *testing.T) {
	var clients clientGroup
	clients.drop(1, transport.ErrTimeout)
	clients.drop(3, transport.ErrClosed)
	if got, err := clients.totals(); err != nil || got.Dropped != 4 || got.Cause != transport.ErrTimeout.Error() {
		t.Errorf("got %+v, %v", got, err)
	}
}
