package script_test

import (
	"bytes"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/watchdog"
)

// sharedLog is written by a server's goroutines.
type sharedLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *sharedLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if bytes.Contains(line, []byte(`"spin"`)) {
		watchdog.SpendLatest()
	}
	return l.text.Write(line)
}

func (l *sharedLog) count(text string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Count(l.text.String(), text)
}

func TestAThrowOrAnEndlessLoopHarmsOnlyItsRoom(t *testing.T) {
	cfg, err := load(t, "", "rules.ts", class("Deathmatch", `
		throw() { throw new Error("oops"); }
		loop() { for (console.log("spin");;) {} }
		chatter() { for (let i = 0; i < 100; i++) console.log("x".repeat(3000)); }
		greet(room) { room.setState("greeted", "yes"); }
		event(room, id, name) { this[name](room); }`))
	if err != nil {
		t.Fatal(err)
	}
	var log sharedLog
	rooms := map[string]room.Config{"main": cfg, "other": cfg}
	playtest.TestServer(t, server.Config{Rooms: rooms, Log: zerolog.New(&log)}, func(t *testing.T, s *playtest.Session) {
		send := func(p *playtest.Player, name string) {
			if err := p.Send(name, ""); err != nil {
				t.Fatal(err)
			}
		}
		ann := s.Join()
		bob := s.JoinAs("other", core.Config{})
		for _, name := range []string{"throw", "throw", "chatter", "greet"} {
			send(ann, name)
		}
		s.Until("the match goes on", func() bool { return ann.State("greeted") == "yes" })
		s.Run(time.Second) // for the log to take lines again
		send(ann, "loop")
		s.Until("the room ends", func() bool { return ann.Lost != nil })
		send(bob, "greet")
		s.Until("the other room plays on", func() bool { return bob.State("greeted") == "yes" })
	})
	for text, want := range map[string]int{`"error":"rules.ts:4:`: 1, `"panic":"rules.ts:5:`: 1, `"` + strings.Repeat("x", 2048) + `"`: 20} {
		if got := log.count(text); got != want {
			t.Errorf("the log has %.30s %d times, want %d", text, got, want)
		}
	}
}
