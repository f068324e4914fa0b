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
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/weapons"
)

func TestBotsPlayDeathmatchOverQUICAndInMemory(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		cfg := game.Deathmatch()
		srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg}})
		if err != nil {
			t.Fatal(err)
		}
		var network link.Network
		socket, graph := network.Listen(), nav.Build(cfg.Level, nav.Agent{})
		serving, stop := context.WithCancel(t.Context())
		served := make(chan error)
		go func() { served <- srv.Serve(serving, server.Sockets{UDP: socket}) }()

		playing, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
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

		var total bot.Report
		for _, r := range reports {
			total = total.Plus(r)
		}
		if total.Joined != 6 || total.Kills < 3 || total.Acks != total.Shots || total.Results[weapons.Hit] < total.Shots/10 || total.Falls != 0 {
			t.Errorf("got %+v", total)
		}
	})
}
