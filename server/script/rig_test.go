package script_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

const gameFile = `name = "test"
buttons = ["use"]
players = { fields = { coins = "0..100" } }
[[weapon]]
name = "rifle"
interval = "100ms"
damage = 20
[[entity]]
name = "chest"
health = 50
fields = { opener = "body", next = "entity", lid = ["shut", "open"] }
[rules]
script = "rules.ts"
`

// load loads a game in a new working folder. more is appended to its [rules], and files are pairs of a name and a text.
func load(t testing.TB, more string, files ...string) (room.Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for pair := range slices.Chunk(append([]string{"game.toml", gameFile + more}, files...), 2) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(pair[0]), 0o755), os.WriteFile(pair[0], []byte(pair[1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return game.Load(game.Options{Game: "game.toml"})
}

// class returns a script whose class has some members. They start in its line 3.
func class(base, members string) string {
	return "import * as h from 'hindsight';\nexport default class Test extends h." + base + " {\n" + members + "\n}"
}

// match is a room with what its rules have logged and thrown.
type match struct {
	*room.Room
	conns        []*room.Conn
	lines, fails []string
}

func open(t testing.TB, cfg room.Config, players int) *match {
	t.Helper()
	m := &match{}
	cfg.Hooks.Logged = func(text string) { m.lines = append(m.lines, text) }
	cfg.Hooks.Failed = func(err error) { m.fails = append(m.fails, err.Error()) }
	var err error
	m.Room, err = room.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	for i := range players {
		m.join(fmt.Sprint("p", i))
	}
	return m
}

// play opens a room of a script.
func play(t testing.TB, more, source string, players int) *match {
	t.Helper()
	cfg, err := load(t, more, "rules.ts", source)
	if err != nil {
		t.Fatal(err)
	}
	return open(t, cfg, players)
}

func (m *match) join(name string) {
	conn := m.Connect(deafPeer{})
	conn.Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: name}))
	m.conns = append(m.conns, conn)
}

func (m *match) send(player int, name string) {
	m.conns[player].Event(wire.AppendEvent(nil, &message.Custom{Name: name}))
}

func (m *match) run(span time.Duration) {
	for range m.Rate().Ticks(span) {
		m.Tick()
	}
}

// wantLines also wants nothing to have failed.
func (m *match) wantLines(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(m.lines, want) || len(m.fails) > 0 {
		t.Errorf("logged %q and failed with %q, want %q", m.lines, m.fails, want)
	}
}

// wantFailure wants one failure, in a line of rules.ts.
func (m *match) wantFailure(t *testing.T, line int, text string) {
	t.Helper()
	if len(m.fails) != 1 || !strings.HasPrefix(m.fails[0], fmt.Sprintf("rules.ts:%d:", line)) || !strings.Contains(m.fails[0], text) {
		t.Errorf("failed with %q, want %q in line %d", m.fails, text, line)
	}
}

type deafPeer struct{}

func (deafPeer) SendDatagram([]byte) bool { return true }
func (deafPeer) SendEvent([]byte)         {}
func (deafPeer) Close()                   {}
