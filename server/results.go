package server

import (
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/internal/outbox"
	"github.com/hindsight/hindsight/server/result"
)

const (
	// maxQueuedResults is how many may wait for Config.OnResult.
	maxQueuedResults = 1024
	// resultHookTime is how long Serve waits for it at the end.
	resultHookTime = 3 * time.Second
)

// results passes each match's result from its room to the backend and the program, and makes no room wait.
type results struct {
	log    *observe.Log
	server string
	outbox *outbox.Outbox // or nil

	hook  func(result.Result) // or nil
	queue chan result.Result
}

func newResults(cfg *Config, log *observe.Log) (*results, error) {
	rs := &results{log: log, hook: cfg.OnResult}
	if cfg.Tickets != nil {
		rs.server = cfg.Tickets.Server()
	}
	if rs.hook != nil {
		rs.queue = make(chan result.Result, maxQueuedResults)
	}
	var err error
	if cfg.Results != nil {
		rs.outbox, err = outbox.New(*cfg.Results, log.Logger)
	}
	return rs, err
}

// reporter returns nil if nobody wants results, so that rooms do not make them.
func (rs *results) reporter() func(result.Result) {
	if rs.outbox == nil && rs.hook == nil {
		return nil
	}
	return rs.report
}

func (rs *results) report(r result.Result) {
	r.ID = outbox.NewID()
	r.Server = rs.server
	if rs.outbox != nil {
		rs.outbox.Add(r)
	}
	if rs.hook == nil {
		return
	}
	select {
	case rs.queue <- r:
	default:
		rs.log.Error().Str("result", r.ID).Msg("OnResult is too far behind, and misses a result")
	}
}

// useFolder takes the state folder of servers of any name, since one that is restarted may have another.
func (rs *results) useFolder(state string) error {
	if rs.outbox == nil {
		return nil
	}
	dir, err := filepath.Abs(filepath.Join(state, "results"))
	if err == nil {
		err = rs.outbox.UseFolder(dir)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoStateFolder, err)
	}
	return nil
}

// start returns the function to call once every room has closed.
func (rs *results) start() (finish func()) {
	if rs.outbox != nil {
		rs.outbox.Start()
	}
	told := make(chan struct{})
	if rs.hook != nil {
		go func() {
			defer close(told)
			for r := range rs.queue {
				rs.tell(r)
			}
		}()
	}
	return func() {
		var closing sync.WaitGroup
		defer closing.Wait()
		if rs.outbox != nil {
			closing.Go(rs.outbox.Close)
		}
		if rs.hook == nil {
			return
		}
		close(rs.queue)
		select {
		case <-told:
		case <-time.After(resultHookTime):
			rs.log.Error().Int("waiting", len(rs.queue)).Msg("the server stops though OnResult has not returned")
		}
	}
}

func (rs *results) tell(r result.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			rs.log.ReportPanic("OnResult crashed", r.Room, cause)
		}
	}()
	rs.hook(r)
}

// stats returns zeros for a server that posts none.
func (rs *results) stats() outbox.Stats {
	if rs.outbox == nil {
		return outbox.Stats{}
	}
	return rs.outbox.Stats()
}
