package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/bench/internal/bare"
	"github.com/hindsight/hindsight/bench/internal/worker"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
)

// NetWorker is the whole life of a process that [Net] has started, whose standard input and
// output it takes. The process must exit when it returns.
func NetWorker(game room.Config, in io.Reader, out io.Writer) error {
	fitTeams(&game, botsInRoom, 2)
	return worker.Serve(in, out, func(order worker.Order) (worker.Ready, func() (worker.Totals, error), error) {
		if order.Server != nil {
			count, err := joinAll(order, game)
			return worker.Ready{}, count, err
		}
		s := &measuredServer{order: order}
		var err error
		if order.Stack == ownStack {
			err = s.startOwn(game)
		} else {
			game = room.Config{} // a bare server has no level
			err = s.startBare()
		}
		return s.ready, s.totals, err
	})
}

// measuredServer is the server of a worker.
type measuredServer struct {
	order worker.Order
	ready worker.Ready
	count func(*worker.Totals) error

	idleBytes float64
	counted   bool // once already
}

func netRoomName(i int) string { return fmt.Sprint("room-", i) }

// startOwn opens the rooms last, so that they count as the sessions' memory and the level does not.
func (s *measuredServer) startOwn(game room.Config) error {
	rooms := (s.order.Clients + botsInRoom - 1) / botsInRoom
	token := rand.Text()
	own, err := server.New(server.Config{
		Games:      []room.Config{game},
		AdminToken: token,
		Stateless:  true,
		Limits:     server.Limits{Sessions: s.order.Clients, Rooms: rooms},
	})
	if err != nil {
		return err
	}
	sockets, err := server.Listen("127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { panic(own.Serve(context.Background(), sockets)) }()
	s.ready = worker.Ready{Address: sockets.UDP.LocalAddr().String(), CertHashes: own.Status().CertHashes}
	s.count = func(t *worker.Totals) error {
		sums, err := readMetrics(sockets.TCP.Addr(), token)
		t.Ticks = sums["hindsight_tick_seconds_count"] / float64(rooms)
		t.LateTicks = sums["hindsight_late_ticks_total"] / float64(rooms)
		t.Shots = sums["hindsight_rewind_seconds_count"]
		t.Hits = sums[`hindsight_verdicts_total{reason="",result="hit"}`] + sums[`hindsight_verdicts_total{reason="",result="kill"}`]
		return err
	}
	server.LimitGarbage() // as hindsight serve does
	s.idle()
	for i := 0; i < rooms && err == nil; i++ {
		_, err = own.OpenRoom(server.RoomOptions{Name: netRoomName(i)})
	}
	return err
}

func (s *measuredServer) startBare() error {
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	bareServer := new(bare.Server)
	serve := bareServer.ServeWebTransport
	if s.order.Stack == bareUDPStack {
		serve = bareServer.ServeUDP
	}
	go func() { panic(serve(socket)) }()
	go bareServer.Run(time.Second/time.Duration(s.order.TickRate), s.order.Down)
	s.ready.Address = socket.LocalAddr().String()
	s.count = func(t *worker.Totals) error {
		t.Ticks = float64(bareServer.Ticks.Load())
		t.LateTicks = float64(bareServer.Late.Load())
		return nil
	}
	s.idle()
	return nil
}

func (s *measuredServer) idle() {
	debug.FreeOSMemory()
	s.idleBytes = liveBytes()
}

func (s *measuredServer) totals() (t worker.Totals, err error) {
	first := !s.counted
	s.counted = true
	if first && s.order.Profile != "" {
		file, err := os.Create(s.order.Profile) // which stays open for as long as the process
		if err != nil {
			return t, err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return t, err
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	t.Allocs = float64(memory.Mallocs)
	err = s.count(&t)
	t.At = time.Now()
	if !first {
		pprof.StopCPUProfile()
		t.LiveBytes = liveBytes() - s.idleBytes
	}
	return t, err
}

// readMetrics returns a server's metrics, by name and labels as they are written.
func readMetrics(address net.Addr, token string) (map[string]float64, error) {
	request, err := http.NewRequest(http.MethodGet, "http://"+address.String()+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	page, err := io.ReadAll(response.Body)
	values := map[string]float64{}
	for line := range strings.Lines(string(page)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		values[name], _ = strconv.ParseFloat(value, 64) // a comment has no value
	}
	return values, err
}
