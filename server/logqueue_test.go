package server_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/transport"
)

// unreadPipe blocks each write until it is closed.
type unreadPipe chan struct{}

func (p unreadPipe) Write(line []byte) (int, error) {
	<-p
	return len(line), nil
}

func TestAProgramsBlockedLoggerHoldsUpNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pipe := make(unreadPipe)
		defer close(pipe)
		log := zerolog.New(pipe)
		dir := t.TempDir()
		folder, err := replay.OpenFolder(replay.FolderConfig{Dir: dir, Log: log})
		check(t, err)
		srv, stop := serve(t, server.Config{Rooms: mainRoom(), Recordings: folder, Log: log}, server.Sockets{UDP: new(transport.Network).Listen()})

		session, err := srv.Connect("main")
		check(t, err)
		if snapshots, _, err := listen(sayHello(t, session, "x"), 20*time.Second); err != nil || snapshots < 19*64 {
			t.Errorf("20 s gave %d snapshots and %v", snapshots, err)
		}
		start := time.Now()
		stop()
		if took := time.Since(start); took > 2*time.Second {
			t.Errorf("Serve took %v to return", took)
		}
		wantWholeRecordings(t, dir)
	})
}
