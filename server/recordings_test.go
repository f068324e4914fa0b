package server_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
)

func TestALostRecordingShowsInTheStatusAndTheMetrics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tooSmall, err := replay.OpenFolder(replay.FolderConfig{Dir: t.TempDir(), Limit: 100})
		check(t, err)
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": load(t, infantryFile)}, AdminToken: adminToken, Recordings: tooSmall})
		wantFields(t, s.call("GET /admin/status", ""), `{"recordings_lost":0}`)
		a, b := s.joinSoldiers("Ada", "Bob")
		fight(t, a, b, "Ada has fired", func() bool { return a.fid > 0 })
		time.Sleep(2 * time.Second)

		wantFields(t, s.call("GET /admin/status", ""), `{"recordings_lost":1,"healthy":true}`)
		_, _, metrics := s.request("GET /metrics", "Bearer "+adminToken, "")
		for _, want := range []string{"lost_total 1", "deleted_total 0", "bytes 0"} {
			if !strings.Contains(metrics, "\nhindsight_recordings_"+want+"\n") {
				t.Errorf("the metrics lack %q", want)
			}
		}
	})
}
