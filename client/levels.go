package client

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport"
)

// This file gets a client the level that its room has changed to.

// refetchAfter is the wait after a fetch that has failed. The server ends the attempts, with a goodbye.
const refetchAfter = time.Second

// A LevelSource finds the levels of a server by their hashes. The sessions of [Room.Connect] and of a
// server in this process are such sources.
type LevelSource interface {
	FindLevel(ctx context.Context, hash level.Hash) (*level.Level, error)
}

// levelFetch is a client's attempts to get one level.
type levelFetch struct {
	hash    level.Hash
	cancel  context.CancelFunc
	results chan fetchResult
	failure error // the latest
}

type fetchResult struct {
	level *level.Level
	err   error
}

// fetchLevel starts, follows and ends the fetch of the level that the core needs. It never blocks.
func (c *Client) fetchLevel() error {
	hash, needed := c.NeededLevel()
	if c.fetch != nil && (!needed || c.fetch.hash != hash) {
		c.stopFetch()
	}
	switch {
	case !needed:
		return nil
	case c.Levels == nil:
		return fmt.Errorf("the room's level is %v, and this client has %v and no Levels to fetch it from", hash, c.Level().Hash())
	case c.fetch == nil:
		c.fetch = startFetch(c.Levels, hash)
		return nil
	}
	select {
	case result := <-c.fetch.results:
		c.fetch.failure = result.err
		if result.err == nil {
			c.SetLevel(result.level)
		}
	default:
	}
	return nil
}

func (c *Client) stopFetch() {
	if c.fetch != nil {
		c.fetch.cancel()
		c.fetch = nil
	}
}

// explain adds to why the connection is over the reason why no level came, if there is one.
func (c *Client) explain(err error) error {
	if c.fetch != nil && c.fetch.failure != nil {
		err = fmt.Errorf("%w; fetching the room's level: %w", err, c.fetch.failure)
	}
	c.stopFetch()
	return err
}

func startFetch(source LevelSource, hash level.Hash) *levelFetch {
	ctx, cancel := context.WithCancel(context.Background())
	f := &levelFetch{hash: hash, cancel: cancel, results: make(chan fetchResult, 1)}
	go func() {
		for {
			l, err := source.FindLevel(ctx, hash)
			if err == nil && l.Hash() != hash {
				err = fmt.Errorf("the level %v came in place of %v", l.Hash(), hash)
			}
			select {
			case f.results <- fetchResult{l, err}:
			case <-ctx.Done():
			}
			if err == nil {
				return
			}
			select {
			case <-time.After(refetchAfter):
			case <-ctx.Done():
				return
			}
		}
	}()
	return f
}

// remoteLevels fetches a server's levels. It keeps the latest, so that the clients of one [Room] share a download.
type remoteLevels struct {
	room *url.URL // the room's address
	turn chan struct{}

	latest *level.Level // belongs to whoever has the turn
}

func (r *remoteLevels) FindLevel(ctx context.Context, hash level.Hash) (*level.Level, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if r.latest == nil || r.latest.Hash() != hash {
		l, err := getLevel(ctx, r.room, hash.String())
		if err != nil {
			return nil, err
		}
		r.latest = l
	}
	return r.latest, nil
}

func newRemoteLevels(room *url.URL, first *level.Level) *remoteLevels {
	return &remoteLevels{room: room, turn: make(chan struct{}, 1), latest: first}
}

// getLevel fetches a level from the server of a room.
func getLevel(ctx context.Context, room *url.URL, hash string) (*level.Level, error) {
	baked, err := get(ctx, room.ResolveReference(&url.URL{Path: "../levels/" + hash}), level.MaxBakedSize)
	if err != nil {
		return nil, err
	}
	l, err := level.Parse(baked)
	if err != nil {
		return nil, fmt.Errorf("the room's level: %w", err)
	}
	return l, nil
}

// sessionWithLevels is a session that is a [LevelSource] too.
type sessionWithLevels struct {
	transport.Session
	*remoteLevels
}
