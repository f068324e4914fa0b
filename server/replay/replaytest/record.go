// Package replaytest makes recordings for the tests of what reads them.
package replaytest

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// Record records a room that has no rules and one spectator, and returns the file's path. play adds
// and drives NPCs, and lets time pass with run.
func Record(t testing.TB, cfg room.Config, play func(r *room.Room, run func(time.Duration))) string {
	t.Helper()
	cfg.Rules = func() room.Rules { return room.BaseRules{} }
	dir := t.TempDir()
	r, roomErr := room.New(cfg)
	folder, folderErr := replay.OpenFolder(replay.FolderConfig{Dir: dir})
	if err := errors.Join(roomErr, folderErr); err != nil {
		t.Fatal(err)
	}
	recorder := folder.Record("main", r)
	r.Connect(silentPeer{}).Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Spectator: true}))
	play(r, func(d time.Duration) {
		for range r.Rate().Ticks(d) {
			r.Tick()
		}
	})
	recorder.Close()
	folder.Wait()
	files, err := filepath.Glob(filepath.Join(dir, "*.hsr"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the recordings are %q: %v", files, err)
	}
	return files[0]
}

type silentPeer struct{}

func (silentPeer) SendDatagram([]byte) bool { return true }
func (silentPeer) SendEvent([]byte)         {}
func (silentPeer) Close()                   {}
