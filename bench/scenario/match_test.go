package scenario

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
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
			if t.Parallel(); testing.Short() && name != "coop" {
				t.Skip("the shortest game covers the same goroutines")
			}
			cfg, err := game.Load(game.Options{Game: name})
			if err != nil {
				t.Fatal(err)
			}
			total, end := botMatch(t, cfg)
			won := end.Team != sim.NoTeam || end.Player != sim.Nobody
			if !won || total.Joined != 6 || total.Matches != 1 || total.Kills < 5 || total.Acks != total.Shots ||
				total.Results[weapons.Hit]+total.Landings < total.Shots/10 || total.Falls != 0 {
				t.Errorf("the match ended with %+v, and the bots report %+v", end, total)
			}
			t.Logf("%+v after %v: %d shots, %d kills, %d deaths, %d corrections", end, total.Played/6, total.Shots, total.Kills, total.Deaths, total.Correction.Count)
		})
	}
}

// botMatch plays one match with six bots, half of them over QUIC and half in memory.
func botMatch(t *testing.T, cfg room.Config) (total bot.Report, end message.MatchEnd) {
	synctest.Test(t, func(t *testing.T) {
		playing, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
		defer cancel()
		cfg.Hooks.MatchEnded = func(e message.MatchEnd) {
			end = e
			time.AfterFunc(2*time.Second, cancel)
		}
		srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg}})
		if err != nil {
			t.Fatal(err)
		}
		var network link.Network
		socket, graph := network.Listen(), nav.Build(cfg.Level, nav.Agent{})
		serving, stop := context.WithCancel(t.Context())
		served := make(chan error)
		go func() { served <- srv.Serve(serving, server.Sockets{UDP: socket}) }()

		play := func(seed uint64) (bot.Report, error) {
			session, err := srv.Connect("main")
			if seed%2 == 0 {
				session.Close()
				session, err = transport.Dial(playing, "https://"+socket.LocalAddr().String()+"/play/main", transport.DialConfig{
					CertHashes: srv.CertHashes(), Conn: network.Listen(), Link: link.Conditions{RTT: 100 * ms, Loss: 0.02, Seed: seed},
				})
			}
			if err != nil {
				return bot.Report{}, err
			}
			c, err := client.Join(session, core.Config{Level: cfg.Level})
			if err != nil {
				return bot.Report{}, err
			}
			defer c.Close()
			return bot.Play(playing, c, bot.Config{Level: cfg.Level, Graph: graph, Seed: seed})
		}
		var bots sync.WaitGroup
		reports := make([]bot.Report, 6)
		for i := range reports {
			bots.Go(func() {
				var err error
				if reports[i], err = play(uint64(i)); err != nil {
					t.Error(err)
				}
			})
		}
		bots.Wait()
		if stop(); <-served != nil {
			t.Error("the server failed")
		}

		for _, r := range reports {
			total = total.Plus(r)
		}
	})
	return total, end
}
