package outbox

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"time"
)

const (
	// senders is how many posts may be under way at once. Each rests after a failure,
	// so a backend in trouble gets few requests however many results wait.
	senders = 4
	rest    = time.Second

	// A result's wait doubles from the one to the other.
	firstBackoff = time.Second
	maxBackoff   = time.Minute
	// giveUpAfter is the age from which a failed post sets a result aside.
	giveUpAfter = 72 * time.Hour

	warningInterval = time.Minute
)

// send posts results, one at a time, until ctx ends.
func (o *Outbox) send(ctx context.Context) {
	for ctx.Err() == nil {
		o.mu.Lock()
		changed := o.changed
		e, wait := o.nextDue()
		if e != nil {
			e.busy = true
			e.lastTried = o.closing
		}
		o.mu.Unlock()
		if e == nil {
			sleep(ctx, wait, changed)
		} else if failed := o.attempt(ctx, e); failed {
			sleep(ctx, rest, nil)
		}
	}
}

func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(d):
	}
}

// nextDue returns the result to post now, or else how long it is until there is one. That is the one
// with the fewest attempts, so that those which the backend chokes on hold up no others. It needs the lock.
func (o *Outbox) nextDue() (next *entry, wait time.Duration) {
	now := time.Now()
	if now.Before(o.pausedUntil) {
		return nil, o.pausedUntil.Sub(now)
	}
	wait = maxBackoff
	for _, e := range o.entries {
		switch {
		case e.fresh || e.busy || e.settled || e.lastTried:
		case e.due.After(now) && !o.closing:
			wait = min(wait, e.due.Sub(now))
		case next == nil || cmp.Or(e.attempts-next.attempts, cmp.Compare(e.id, next.id)) < 0:
			next = e
		}
	}
	return next, wait
}

// attempt posts a result once, unless another server is doing that or has done it.
func (o *Outbox) attempt(ctx context.Context, e *entry) (failed bool) {
	body := e.body
	var err error
	if body == nil {
		release, claimed := o.folder.claim(e.id)
		if !claimed {
			o.putOff(e, scanInterval)
			return false
		}
		defer release()
		body, err = o.folder.read(e.id)
	}
	if errors.Is(err, fs.ErrNotExist) {
		o.settle(e, nil, nil)
		return false
	}
	if err == nil {
		err = o.poster.post(ctx, e.id, body)
	}

	switch {
	case err == nil:
		o.log.Info().Str("result", e.id).Int("attempts", e.attempts+1).Msg("posted a result")
		o.settle(e, &o.counts.Posted, o.folder.remove(e.id))
	case ctx.Err() != nil:
		o.putOff(e, 0)
	case isFinal(err) || time.Since(e.created) > giveUpAfter:
		o.setAside(e, err)
	default:
		o.retry(e, err)
		return true
	}
	return false
}

// settle ends a result's time in the outbox, and adds it to a count if it is given one.
// stays is why its file could not be taken out of the folder, or nil.
func (o *Outbox) settle(e *entry, count *int64, stays error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if count != nil {
		*count++
	}
	e.busy = false
	e.settled = true
	if stays == nil {
		delete(o.entries, e.id)
	}
	o.notify()
}

func (o *Outbox) putOff(e *entry, wait time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	e.busy = false
	e.due = time.Now().Add(wait)
	o.notify()
}

func (o *Outbox) retry(e *entry, cause error) {
	backoff := min(firstBackoff<<min(e.attempts, 16), maxBackoff)
	backoff -= rand.N(backoff / 4) // so that the servers of a fleet spread out

	now := time.Now()
	o.mu.Lock()
	e.attempts++
	o.counts.Failures++
	if refusal, ok := errors.AsType[*statusError](cause); ok && refusal.retryAfter > 0 {
		o.pausedUntil = now.Add(refusal.retryAfter)
	}
	if !now.Before(o.nextWarning) {
		o.nextWarning = now.Add(warningInterval)
		o.log.Warn().Err(cause).Str("result", e.id).Int("pending", len(o.entries)).Msg("a result could not be posted, and will be tried again")
	}
	o.mu.Unlock()
	o.putOff(e, backoff)
}

// setAside stops posting a result, and keeps it for the operator.
func (o *Outbox) setAside(e *entry, cause error) {
	path, err := o.folder.setAside(e.id, e.body)
	switch {
	case err == nil:
		o.log.Error().Err(cause).Str("file", path).Msg("a result is refused, and has been set aside")
		o.settle(e, &o.counts.Refused, nil)
	case e.body == nil: // it is safe where it is
		o.retry(e, errors.Join(cause, err))
	default:
		o.log.Error().Err(cause).Str("result", e.id).Str("why", "it is refused, and cannot be saved").Msg("a result is lost")
		o.settle(e, &o.counts.Lost, nil)
	}
}
