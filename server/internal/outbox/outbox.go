// Package outbox gets results to a backend. Each is saved in a folder, and posted until the backend
// has it. Several processes may share the folder, and each posts what the others leave.
//
// keep.go saves and finds results, send.go says when each is posted, post.go makes one
// request, and folder.go has the files.
package outbox

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/result"
)

const (
	// Beyond these results are dropped: see [Outbox.dropOldest].
	maxPending      = 10_000
	maxPendingBytes = 256 << 20
	// maxUnsavedBytes bounds the results that are only in memory. Beyond it the newest is dropped.
	maxUnsavedBytes = 32 << 20

	// closeTime is how long the last posts may take. With the default drain it keeps within the usual 30 s of grace.
	closeTime = 3 * time.Second
)

// Outbox has the results that a backend has yet to take. Add and Stats are safe for concurrent use, and wait for no disk or network.
type Outbox struct {
	poster poster
	log    zerolog.Logger
	folder *folder // nil if results are only in memory

	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	entries map[string]*entry // by id
	changed chan struct{}     // closed and made anew at each change to what is below or above
	counts  Stats
	closing bool
	// pausedUntil is the time that the backend has asked to be left alone until.
	pausedUntil time.Time
	// nextWarning is when a failed post may be logged again.
	nextWarning time.Time
}

// entry is a result that is pending.
type entry struct {
	id      string
	created time.Time
	size    int64
	body    []byte // nil once it is in the folder
	// abandoned is its outcome. Anyone can make such results without end, by joining an empty room and leaving.
	abandoned bool

	fresh     bool // nothing has tried to save it yet, so it is not to be sent
	busy      bool // it is being saved or sent
	settled   bool // it must not be sent again, though its file could not be removed
	attempts  int
	due       time.Time
	lastTried bool // it has had its try during Close
}

// Stats are an outbox's figures.
type Stats struct {
	Pending int64 // with those that other servers have put in the folder
	Unsaved int64 // of those, how many a restart would lose
	Oldest  time.Duration

	Posted, Failures, Refused, Lost int64
}

// New returns an outbox that keeps results in memory until it is given a folder, and posts none until Start.
func New(backend result.Backend, log zerolog.Logger) (*Outbox, error) {
	backend.URL = strings.TrimSpace(backend.URL)
	address, err := url.Parse(backend.URL)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		// The error of Parse would show the URL, which may hold a password.
		return nil, errors.New("the URL for results must be one such as https://backend.example/results")
	}
	if len(backend.Secret.Signatures("")) == 0 {
		return nil, errors.New("posting results needs a secret to sign them with")
	}
	return &Outbox{
		poster:  newPoster(backend),
		log:     log.With().Str("backend", address.Host).Logger(),
		entries: map[string]*entry{},
		changed: make(chan struct{}),
	}, nil
}

// NewID returns the id of a result. Ids sort by time.
func NewID() string { return fmt.Sprintf("res_%013d_%s", time.Now().UnixMilli(), rand.Text()) }

// UseFolder has results saved under a folder. It comes before Start.
func (o *Outbox) UseFolder(parent string) error {
	f, err := openFolder(parent, o.poster.backend)
	if err != nil {
		return err
	}
	o.folder = f
	f.adoptOrphans(o.poster.backend.Secret, o.log)
	return nil
}

// Start begins to save and post. Close must follow it.
func (o *Outbox) Start() {
	ctx, stop := context.WithCancel(context.Background())
	o.stop = stop
	o.running.Go(func() { o.keep(ctx) })
	for range senders {
		o.running.Go(func() { o.send(ctx) })
	}
}

// Add takes a result whose ID is from [NewID].
func (o *Outbox) Add(r result.Result) {
	body, err := json.Marshal(r)
	o.mu.Lock()
	defer o.mu.Unlock()
	unsaved := len(body)
	for _, e := range o.entries {
		unsaved += len(e.body)
	}
	switch {
	case err != nil:
		o.lose(r.ID, err.Error())
	case unsaved > maxUnsavedBytes:
		o.lose(r.ID, "too many are neither saved nor posted")
	default:
		o.entries[r.ID] = &entry{
			id:        r.ID,
			created:   time.Now(),
			size:      int64(len(body)),
			body:      body,
			abandoned: r.Outcome == result.Abandoned,
			fresh:     true,
		}
		o.notify()
	}
}

// Close saves what it can, and gives each result one more try within [closeTime].
func (o *Outbox) Close() {
	o.mu.Lock()
	o.closing = true
	o.notify()
	o.mu.Unlock()
	o.awaitLastTries()
	o.stop()
	o.poster.client.CloseIdleConnections()

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		o.running.Wait()
		o.saveAll(true)
		o.folder.close()
	}()
	select {
	case <-ended:
	case <-time.After(time.Second): // the disk does not answer
	}
	o.reportLeft()
}

func (o *Outbox) awaitLastTries() {
	deadline := time.After(closeTime)
	for {
		o.mu.Lock()
		changed := o.changed
		next, _ := o.nextDue()
		waiting := next != nil
		for _, e := range o.entries {
			waiting = waiting || e.busy || e.fresh
		}
		o.mu.Unlock()
		if !waiting {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			return
		}
	}
}

// reportLeft logs what becomes of the results that are still pending.
func (o *Outbox) reportLeft() {
	o.mu.Lock()
	defer o.mu.Unlock()
	saved := 0
	for _, e := range o.entries {
		if e.body != nil {
			o.lose(e.id, "the server stopped before it was saved or posted")
		} else if !e.settled {
			saved++
		}
	}
	if saved > 0 {
		o.log.Warn().Int("results", saved).Str("folder", o.folder.dir).Msg("results are left for the next start to post")
	}
}

// Stats returns the figures as they are now.
func (o *Outbox) Stats() Stats {
	o.mu.Lock()
	defer o.mu.Unlock()
	stats := o.counts
	now := time.Now()
	for _, e := range o.entries {
		if e.settled {
			continue
		}
		stats.Pending++
		stats.Oldest = max(stats.Oldest, now.Sub(e.created))
		if e.body != nil && !e.fresh {
			stats.Unsaved++
		}
	}
	return stats
}

// notify wakes whoever waits for a change. It needs the lock, as does lose.
func (o *Outbox) notify() {
	close(o.changed)
	o.changed = make(chan struct{})
}

func (o *Outbox) lose(id, why string) {
	delete(o.entries, id)
	o.counts.Lost++
	o.log.Error().Str("result", id).Str("why", why).Msg("a result is lost")
}
