package scenario

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestBotsPlayEachBuiltInGameToItsEnd(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"deathmatch", "teams", "coop"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && name != "coop" {
				t.Skip("the shortest game covers the same goroutines")
			}
			cfg, err := game.Load(game.Options{Game: name})
			if err != nil {
				t.Fatal(err)
			}
			match := botMatch{bots: 6, inProcess: 3, link: link.Conditions{RTT: 100 * ms, Loss: 0.02}, longest: 15 * time.Minute}
			total, end := match.play(t, cfg)
			won := end.Team != sim.NoTeam || end.Player != sim.Nobody
			if !won || total.Joined != 6 || total.Matches != 1 || total.Kills < 5 || total.Acks != total.Shots ||
				total.Results[weapons.Hit]+total.Landings < total.Shots/10 || total.Falls != 0 {
				t.Errorf("the match ended with %+v, and the bots report %+v", end, total)
			}
			t.Logf("%+v after %v: %d shots, %d kills, %d deaths, %d corrections", end, total.Played/6, total.Shots, total.Kills, total.Deaths, total.Correction.Count)
		})
	}
}

// botMatch has some bots play a match, or for as long as is given. The first few connect
// in process, and the rest over QUIC.
type botMatch struct {
	bots, inProcess int
	link            link.Conditions
	longest         time.Duration
	recordings      *replay.FolderConfig
}

func (m botMatch) play(t *testing.T, cfg room.Config) (total bot.Report, end message.MatchEnd) {
	var ended atomic.Pointer[message.MatchEnd]
	cfg.Hooks.MatchEnded = func(e message.MatchEnd) { ended.Store(&e) }
	serverCfg := server.Config{Rooms: map[string]room.Config{playtest.MainRoom: cfg}}
	if m.recordings != nil {
		var err error
		serverCfg.Recordings, err = replay.OpenFolder(*m.recordings)
		if err != nil {
			t.Fatal(err)
		}
	}
	playtest.TestServer(t, serverCfg, func(_ *testing.T, s *playtest.Session) {
		s.Link = m.link
		for i := range m.bots {
			s.InProcess = i < m.inProcess
			s.AddBots(1)
		}
		for start := time.Now(); ended.Load() == nil && time.Since(start) < m.longest; {
			s.Run(time.Second)
		}
		if e := ended.Load(); e != nil {
			end = *e
			s.Run(2 * time.Second) // so that every bot hears of it
		}
		total = s.StopBots()
	})
	return total, end
}
