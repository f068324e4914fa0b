package script

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// How long a trial plays, and with how many.
const (
	trialTime    = 3 * time.Second
	trialPlayers = 2
)

// Trial tries the rules of any game in a scratch room on each of its maps: players join and stand for a moment, one
// is killed, and they leave. It returns the first error of a script, or the first panic. Hooks of cfg are not called.
func Trial(cfg room.Config) error {
	if err := tryRoom(cfg); err != nil {
		return err
	}
	for _, m := range cfg.Maps {
		if m.Name == cfg.Map {
			continue
		}
		on, err := cfg.OnMap(m.Name)
		if err == nil {
			err = tryRoom(on)
		}
		if err != nil {
			return fmt.Errorf("on the map %q: %w", m.Name, err)
		}
	}
	return nil
}

func tryRoom(cfg room.Config) (err error) {
	cfg.Hooks = room.Hooks{Failed: func(failure error) {
		if _, thrown := errors.AsType[*Error](failure); thrown && err == nil {
			err = failure
		}
	}}
	cfg.MaxPing = 0
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = fmt.Errorf("the rules panicked: %s", terminal.Escape(fmt.Sprint(cause)))
		}
	}()
	r, failure := room.New(cfg)
	if failure != nil {
		return failure
	}
	play := func(span time.Duration) {
		for i := sim.Tick(0); i < r.Rate().Ticks(span) && err == nil; i++ {
			r.Tick()
		}
	}
	r.Tick()
	var conns []*room.Conn
	for i := range trialPlayers {
		conn := r.Connect(deafPeer{})
		conn.Event(trialHello(r, fmt.Sprint("trial", i+1)))
		conns = append(conns, conn)
	}
	play(trialTime / 2)
	first, _ := conns[0].Player()
	second, _ := conns[1].Player()
	if r.Status(second).Alive() {
		r.Damage(first, second, weapons.Fatal)
	}
	play(trialTime / 2)
	for _, conn := range conns {
		conn.Close()
		r.Tick()
	}
	return err
}

func trialHello(r *room.Room, name string) []byte {
	if r.Legacy() {
		return jsonwire.Append(nil, jsonwire.Hello{ID: name, Name: name}, name, 1)
	}
	return wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: name})
}

type deafPeer struct{}

func (deafPeer) SendDatagram([]byte) bool { return true }
func (deafPeer) SendEvent([]byte)         {}
func (deafPeer) Close()                   {}
