package room

import (
	"cmp"
	"errors"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/legacy"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/native"
	"github.com/hindsight/hindsight/server/internal/seats"
)

// This is the only file that knows that there are two dialects.

// dialect is the protocol that a room's clients speak.
type dialect interface {
	seats.Dialect
	// Tick is its part of a tick, before the shots.
	Tick()
	// Send tells clients of an event.
	Send(event match.Event)
	// Publish sends them the snapshots of a frame.
	Publish(frame *history.Frame)
}

// applyDialect tells a match how the clients of the room's dialect work.
func (c *Config) applyDialect(played *match.Config) {
	if c.Legacy != nil {
		played.Clients = legacy.Clients(c.Legacy)
		return
	}
	played.Clients = native.Clients()
	played.History = max(played.History, match.RewindTicks(&c.Game)+c.Game.FarTiming().Reach())
	played.Claims.Strict = true
}

func (r *Room) newDialect() dialect {
	if r.cfg.Legacy != nil {
		return legacy.New(r.cfg.Legacy, r.match, r.seats, r.cfg.MaxPing)
	}
	return native.New(r.match, r.seats, r.cfg.MaxPing, cmp.Or(r.cfg.SnapshotBudget, DefaultSnapshotBudget), r.cfg.KillcamLength(r.rules))
}

// succeedDialect has the dialect, and so its connections, serve the room's new match.
func (r *Room) succeedDialect(mapName string) {
	switch d := r.dialect.(type) {
	case *legacy.Dialect:
		d.Succeed(r.newDialect().(*legacy.Dialect), mapName)
	case *native.Dialect:
		d.Succeed(r.newDialect().(*native.Dialect))
	}
}

// bringClients starts the clients on their way into the new match. Legacy ones have nothing to load.
func (r *Room) bringClients() {
	switch d := r.dialect.(type) {
	case *legacy.Dialect:
		d.EnterAll()
	case *native.Dialect:
		d.AskAllToLoad()
	}
}

func (r *Room) mapName() string {
	if d, ok := r.dialect.(*legacy.Dialect); ok {
		return d.MapName()
	}
	return r.cfg.Map
}

// Legacy reports whether the room speaks the JSON dialect.
func (r *Room) Legacy() bool { return r.cfg.Legacy != nil }

// ExcessBytes returns by how many bytes in all clients' snapshots have exceeded [Config.SnapshotBudget], second
// by second. It keeps rising while a client is sent more bodies than even the far rate can fit.
func (r *Room) ExcessBytes() uint64 {
	if d, ok := r.dialect.(*native.Dialect); ok {
		return d.ExcessBytes()
	}
	return 0
}

// EffectBytes returns how many bytes of the datagrams to all clients have been effects, such as tracers and sounds.
func (r *Room) EffectBytes() uint64 {
	if d, ok := r.dialect.(*native.Dialect); ok {
		return d.EffectBytes()
	}
	return 0
}

// SetMap chooses, by name, the map of a legacy room's next match.
func (r *Room) SetMap(name string) error {
	if d, ok := r.dialect.(*legacy.Dialect); ok {
		return d.SetMap(name)
	}
	return errors.New("only a room of the legacy dialect has maps to choose for its next match")
}
