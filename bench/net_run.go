package bench

import (
	"cmp"
	"context"
	"time"

	"github.com/hindsight/hindsight/bench/internal/worker"
)

// longestWarmUp is enough for a lobby's countdown, and for Node's compiler.
const longestWarmUp = 4 * time.Second

// measure starts a server and its clients, and measures them once they have warmed up.
func (cfg *NetConfig) measure(ctx context.Context, order worker.Order) (NetFigures, error) {
	if cfg.Progress != nil {
		cfg.Progress(order.Stack, order.Clients)
	}
	command := cfg.Worker
	order.TickRate = int(cfg.Room.Game.TickRate)
	if order.Stack == colyseusStack {
		command = cfg.peer.Command
		order.PeerFolder = cfg.peer.Folder
	}
	server, err := worker.Start(ctx, command, order)
	if err != nil {
		return NetFigures{}, err
	}
	defer server.Stop()
	idle, err := server.Usage()
	if err != nil {
		return NetFigures{}, err
	}
	order.Server = &server.Ready
	clients, err := worker.Start(ctx, command, order)
	if err != nil {
		return NetFigures{}, err
	}
	defer clients.Stop()
	pause(ctx, min(cfg.Duration, longestWarmUp))

	// To give its totals costs a worker time, so its clock is read between them.
	s := &measurement{process: server}
	c := &measurement{process: clients}
	if err := cmp.Or(s.readTotals(0), c.readTotals(0), s.readUsage(0), c.readUsage(0)); err != nil {
		return NetFigures{}, err
	}
	pause(ctx, cfg.Duration)
	if err := cmp.Or(s.readUsage(1), c.readUsage(1), c.readTotals(1), s.readTotals(1)); err != nil {
		return NetFigures{}, err
	}
	return figuresOf(order, s, c, idle), nil
}

// measurement is a worker at the start and the end of a measurement.
type measurement struct {
	process *worker.Process
	totals  [2]worker.Totals
	usage   [2]worker.Usage
}

func (s *measurement) readTotals(i int) (err error) {
	s.totals[i], err = s.process.Totals()
	return err
}

func (s *measurement) readUsage(i int) (err error) {
	s.usage[i], err = s.process.Usage()
	return err
}

// busy returns the share of its cores that the worker used.
func (s *measurement) busy() float64 {
	return (s.usage[1].CPU - s.usage[0].CPU).Seconds() / s.usage[1].At.Sub(s.usage[0].At).Seconds() / float64(s.process.Cores)
}

func figuresOf(order worker.Order, server, clients *measurement, idle worker.Usage) NetFigures {
	n := float64(order.Clients)
	s0 := server.totals[0]
	s1 := server.totals[1]
	c0 := clients.totals[0]
	c1 := clients.totals[1]
	seconds := s1.At.Sub(s0.At).Seconds()
	ticks := max(s1.Ticks-s0.Ticks, 1)
	// A server that is far behind writes ticks off, and those are late too. One is the window's rounding.
	missing := max(seconds*float64(order.TickRate)-1-ticks, 0)
	rate := ticks / seconds
	flow := func(from, to worker.Flow) NetFlow {
		per := n * rate * c1.At.Sub(c0.At).Seconds()
		return NetFlow{
			Messages:    (to.Messages - from.Messages) / per,
			Bytes:       (to.Bytes - from.Bytes) / per,
			Packets:     (to.Packets - from.Packets) / per,
			PacketBytes: (to.PacketBytes - from.PacketBytes) / per,
		}
	}
	return NetFigures{
		CPU:         1e6 * server.busy() / (n * rate),
		Core:        100 * server.busy(),
		ClientCores: 100 * clients.busy(),
		TickRate:    rate,
		Late:        100 * (s1.LateTicks - s0.LateTicks + missing) / (ticks + missing),
		Resident:    float64(server.usage[1].Resident-idle.Resident) / 1024 / n,
		Live:        s1.LiveBytes / 1024 / n,
		Allocs:      (s1.Allocs - s0.Allocs) / (n * ticks),
		WakeUps:     float64(server.usage[1].WakeUps-server.usage[0].WakeUps) / (n * ticks),
		Shots:       (s1.Shots - s0.Shots) / n / seconds,
		Hits:        (s1.Hits - s0.Hits) / n / seconds,
		Speed:       (c1.Metres - c0.Metres) / n / seconds,
		Dropped:     int(c1.Dropped),
		DropCause:   c1.Cause,
		Up:          flow(c0.Up, c1.Up),
		Down:        flow(c0.Down, c1.Down),
	}
}
