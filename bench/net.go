package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/bench/internal/bare"
	"github.com/hindsight/hindsight/bench/internal/colyseus"
	"github.com/hindsight/hindsight/bench/internal/worker"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
)

// The stacks that a worker can be an end of.
const (
	ownStack      = "hindsight"
	bareWebStack  = "webtransport"
	bareUDPStack  = "udp"
	colyseusStack = "colyseus"
)

// MaxNetClients is the most clients that [Net] takes, or searches up to.
const MaxNetClients = 10_000

// NetConfig configures [Net].
type NetConfig struct {
	Room room.Config // of each room
	// Worker is a command and its arguments. Its process must call [NetWorker] with the same Room.
	Worker   []string
	Clients  int           // the default is 100
	Duration time.Duration // of each measurement; the default is 5 s
	Runs     int           // of each server, in turns; the default is 1
	// Search also looks for the most clients that the core holds.
	Search bool
	// Colyseus, if set, is Node and the path of worker.js of bench/colyseus, to measure that too.
	Colyseus []string
	// ProfileFile, if set, gets a CPU profile of the server's last run.
	ProfileFile string
	// Progress, if set, is called before each measurement.
	Progress func(server string, clients int)

	peer *colyseus.Peer
}

// NetReport is what a client costs a server. docs/commands.md describes the figures.
type NetReport struct {
	Clients int `json:"clients"`
	NetFigures
	BareCPU float64 `json:"bare_cpu_us_per_client_tick"`
	// Peers has the figures of "webtransport" and "udp", which are bare, and of "colyseus".
	Peers  map[string]NetFigures `json:"peers"`
	Search *NetSearch            `json:"search,omitempty"`
}

// NetFigures are of one server, in the run whose cost is the median. Those that a peer
// cannot tell are 0.
type NetFigures struct {
	CPU         float64   `json:"cpu_us_per_client_tick"`
	Runs        []float64 `json:"cpu_us_runs"` // in the order in which they ran
	Core        float64   `json:"core_percent"`
	ClientCores float64   `json:"client_cores_percent"`
	TickRate    float64   `json:"ticks_per_second"`
	Late        float64   `json:"late_ticks_percent"`
	Resident    float64   `json:"resident_kib_per_session"`
	Live        float64   `json:"live_kib_per_session"`
	Allocs      float64   `json:"allocs_per_client_tick"`
	WakeUps     float64   `json:"wakeups_per_client_tick"`
	Shots       float64   `json:"shots_per_client_second"`
	Hits        float64   `json:"hits_per_client_second"`
	Speed       float64   `json:"metres_per_client_second,omitempty"` // only of Colyseus, to show that its clients move
	Dropped     int       `json:"dropped"`
	DropCause   string    `json:"-"` // of the first, if it is known
	Up          NetFlow   `json:"up"`
	Down        NetFlow   `json:"down"`
}

// NetFlow is what goes one way, for each client and tick.
type NetFlow struct {
	Messages    float64 `json:"messages"`
	Bytes       float64 `json:"bytes"`
	Packets     float64 `json:"packets"`
	PacketBytes float64 `json:"packet_bytes"`
}

// Net measures a server on one core, with bots in rooms of ten that play from another
// process over WebTransport on loopback. In turns with it, it measures bare servers that
// move as many datagrams and bytes. It needs Linux and two idle cores.
func Net(ctx context.Context, cfg NetConfig) (_ NetReport, err error) {
	defer func() { err = cmp.Or(ctx.Err(), err) }()
	cfg.Clients = cmp.Or(cfg.Clients, 100)
	cfg.Duration = cmp.Or(cfg.Duration, 5*time.Second)
	cfg.Runs = cmp.Or(cfg.Runs, 1)
	switch {
	case len(cfg.Worker) == 0:
		return NetReport{}, errors.New("the network benchmark needs a command for its workers")
	case cfg.Clients < 1 || cfg.Clients > MaxNetClients || cfg.Duration < 0 || cfg.Runs < 0:
		return NetReport{}, fmt.Errorf("the network benchmark needs 1 to %d clients, a duration and a run", MaxNetClients)
	case cfg.Room.Rules == nil || cfg.Room.Level == nil:
		return NetReport{}, fmt.Errorf(
			"the game %q has no rules or no level: one with custom rules is measured from Go, with bench.Net", cfg.Room.Game.Name)
	}
	if err := checkMovers(&cfg.Room); err != nil { // a worker would only fail to start
		return NetReport{}, err
	}
	stacks := []string{ownStack, bareWebStack, bareUDPStack}
	if len(cfg.Colyseus) > 0 {
		game, err := colyseus.GameOf(&cfg.Room, botsInRoom, isGun)
		if err != nil {
			return NetReport{}, err
		}
		cfg.peer, err = colyseus.Prepare(game, cfg.Colyseus)
		if err != nil {
			return NetReport{}, err
		}
		defer cfg.peer.Close()
		stacks = append(stacks, colyseusStack)
	}
	runs, err := cfg.measureInTurns(ctx, stacks)
	if err != nil {
		return NetReport{}, err
	}

	r := NetReport{Clients: cfg.Clients, NetFigures: medianRun(runs[ownStack]), Peers: map[string]NetFigures{}}
	for _, stack := range stacks[1:] {
		r.Peers[stack] = medianRun(runs[stack])
	}
	r.BareCPU = r.Peers[bareWebStack].CPU
	if cfg.Search {
		r.Search, err = searchCapacity(cfg.Clients, r.NetFigures, func(clients int) (NetFigures, error) {
			return cfg.measure(ctx, worker.Order{Stack: ownStack, Clients: clients})
		})
	}
	return r, err
}

// measureInTurns returns the runs of each stack. The first must be our own, whose load the others copy.
func (cfg *NetConfig) measureInTurns(ctx context.Context, stacks []string) (map[string][]NetFigures, error) {
	runs := map[string][]NetFigures{}
	order := worker.Order{Clients: cfg.Clients}
	for range cfg.Runs {
		for _, stack := range stacks {
			order.Stack = stack
			order.Profile = ""
			if stack == ownStack {
				order.Profile = cfg.ProfileFile
			}
			f, err := cfg.measure(ctx, order)
			if err != nil {
				return nil, err
			}
			if f.Dropped > 0 {
				return nil, fmt.Errorf("the %s server lost or turned away %d of %d clients, with %.0f%% of its ticks late: %s",
					stack, f.Dropped, cfg.Clients, f.Late, cmp.Or(f.DropCause, "no cause was given"))
			}
			runs[stack] = append(runs[stack], f)
			if stack == ownStack {
				order.Up = f.Up.load()
				order.Down = f.Down.load()
				order.ShotRate = f.Shots
			}
		}
	}
	return runs, nil
}

// load returns as many datagrams, which carry the events' bytes too.
func (f NetFlow) load() bare.Load {
	return bare.Load{PerTick: f.Messages, Size: min(int(math.Round(f.Bytes/max(f.Messages, 1e-3))), transport.MaxDatagram)}
}

func medianRun(runs []NetFigures) NetFigures {
	f := slices.SortedFunc(slices.Values(runs), func(a, b NetFigures) int { return cmp.Compare(a.CPU, b.CPU) })[len(runs)/2]
	for _, run := range runs {
		f.Runs = append(f.Runs, run.CPU)
	}
	return f
}
