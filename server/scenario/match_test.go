package scenario

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	goclient "github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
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
			total, end := botMatch(t, cfg, crowd{bots: 6, longest: 15 * time.Minute, link: link.Conditions{RTT: 100 * ms, Loss: 0.02}, inMemory: 3})
			won := end.Team != sim.NoTeam || end.Player != sim.Nobody
			if !won || total.Joined != 6 || total.Matches != 1 || total.Kills < 5 || total.Acks != total.Shots ||
				total.Results[weapons.Hit]+total.Landings < total.Shots/10 || total.Falls != 0 {
				t.Errorf("the match ended with %+v, and the bots report %+v", end, total)
			}
			t.Logf("%+v after %v: %d shots, %d kills, %d deaths, %d corrections", end, total.Played/6, total.Shots, total.Kills, total.Deaths, total.Correction.Count)
		})
	}
}

// crowd is the bots of a match.
type crowd struct {
	bots, inMemory int // the rest are on QUIC
	link           link.Conditions
	longest        time.Duration
	recordings     *replay.FolderConfig
}

// botMatch plays one match.
func botMatch(t *testing.T, cfg room.Config, with crowd) (total bot.Report, end message.MatchEnd) {
	synctest.Test(t, func(t *testing.T) {
		playing, cancel := context.WithTimeout(t.Context(), with.longest)
		defer cancel()
		cfg.Hooks.MatchEnded = func(e message.MatchEnd) {
			end = e
			time.AfterFunc(2*time.Second, cancel)
		}
		var recordings *replay.Folder
		if with.recordings != nil {
			var err error
			recordings, err = replay.OpenFolder(*with.recordings)
			if err != nil {
				t.Fatal(err)
			}
		}
		srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg}, Recordings: recordings})
		if err != nil {
			t.Fatal(err)
		}
		var network transport.Network
		socket := network.Listen()
		graph := nav.Build(cfg.Level, nav.Agent{})
		serving, stop := context.WithCancel(t.Context())
		served := make(chan error)
		go func() { served <- srv.Serve(serving, server.Sockets{UDP: socket}) }()

		play := func(seed uint64) (bot.Report, error) {
			session, err := srv.Connect("main")
			if conditions := with.link; seed >= uint64(with.inMemory) {
				conditions.Seed = seed
				session.Close()
				session, err = transport.Dial(playing, "https://"+socket.LocalAddr().String()+"/play/main", transport.DialConfig{
					CertHashes: srv.Status().CertHashes, Conn: network.Listen(), Link: conditions,
				})
			}
			if err != nil {
				return bot.Report{}, err
			}
			c, err := goclient.Join(session, core.Config{Level: cfg.Level})
			if err != nil {
				return bot.Report{}, err
			}
			defer c.Close()
			return bot.Play(playing, c, bot.Config{Level: cfg.Level, Graph: graph, Seed: seed})
		}
		var bots sync.WaitGroup
		reports := make([]bot.Report, with.bots)
		for i := range reports {
			bots.Go(func() {
				var err error
				reports[i], err = play(uint64(i))
				if err != nil {
					t.Error(err)
				}
			})
		}
		bots.Wait()
		stop()
		if <-served != nil {
			t.Error("the server failed")
		}

		for _, r := range reports {
			total = total.Plus(r)
		}
	})
	return total, end
}
