package playtest

import (
	"context"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
)

// botStagger parts the bots' starts, so that no two draw a frame at the same moment.
const botStagger = time.Millisecond

// runningBot is a bot on a goroutine of its own.
type runningBot struct {
	stop context.CancelFunc
	done chan struct{}
	// These may be read once done is closed.
	report bot.Report
	err    error
}

// AddBots adds players to the room [MainRoom] who seek out enemies and fight, as those of
// "hindsight bots" do. They play until [Session.StopBots] or the end of the test.
// Their choices follow from the order of joining and the Seed of the Link.
func (s *Session) AddBots(count int) {
	s.t.Helper()
	clientCfg := s.complete(MainRoom, core.Config{})
	for range count {
		cfg := bot.Config{
			Level: clientCfg.Level,
			Graph: s.graph(clientCfg.Level),
			Seed:  s.connectionSeed(),
			Frame: s.frameTime(),
		}
		conn, _ := s.connect(MainRoom, clientCfg)
		playing, stop := context.WithCancel(context.Background())
		b := &runningBot{stop: stop, done: make(chan struct{})}
		s.bots = append(s.bots, b)
		go func() {
			defer close(b.done)
			defer conn.Close()
			b.report, b.err = bot.Play(playing, conn, cfg)
		}()
		s.Run(botStagger)
	}
}

// StopBots has the bots leave once their last shots are acked, and returns what they saw.
// A bot that has lost its connection fails the test.
func (s *Session) StopBots() (total bot.Report) {
	s.t.Helper()
	bots := s.bots
	s.bots = nil
	for _, b := range bots {
		b.stop()
	}
	for _, b := range bots {
		s.playUntilClosed(b.done)
		total = total.Plus(b.report)
		if b.err != nil {
			s.t.Errorf("a bot failed: %v", b.err)
		}
	}
	return total
}
