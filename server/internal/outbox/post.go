package outbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/server/result"
)

const (
	postTimeout   = 15 * time.Second
	maxRetryAfter = 10 * time.Minute
	// maxAnswerBytes is how much of an answer is read, so that its connection can be used again.
	maxAnswerBytes = 4 << 10
)

// poster makes the requests.
type poster struct {
	backend result.Backend
	client  *http.Client
}

func newPoster(backend result.Backend) poster {
	transport := backend.Transport
	if transport == nil {
		transport = &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: senders,
			IdleConnTimeout:     time.Minute,
		}
	}
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return poster{backend, &http.Client{Transport: transport, Timeout: postTimeout, CheckRedirect: noRedirects}}
}

// post returns nil if the backend has taken a result. No error has the URL or the backend's own words, which may hold secrets.
func (p poster) post(ctx context.Context, id string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.backend.URL, bytes.NewReader(body))
	if err != nil {
		return withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Hindsight")
	p.backend.Secret.Sign(request.Header, id, body)
	answer, err := p.client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	_, _ = io.CopyN(io.Discard, answer.Body, maxAnswerBytes) // only the status counts
	_ = answer.Body.Close()
	if answer.StatusCode/100 == 2 {
		return nil
	}
	return &statusError{status: answer.StatusCode, retryAfter: retryAfter(answer)}
}

func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// retryAfter returns how long an answer asks the server to wait. It is 0 or less if it does not.
func retryAfter(answer *http.Response) time.Duration {
	text := answer.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	if date, err := http.ParseTime(text); err == nil {
		return min(time.Until(date), maxRetryAfter)
	}
	return 0
}

// statusError is an answer other than success.
type statusError struct {
	status     int
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("the backend answered %d %s", e.status, http.StatusText(e.status))
	switch {
	case e.status/100 == 3:
		return text + ", and redirects are not followed: give the final URL"
	case e.status == http.StatusUnauthorized || e.status == http.StatusForbidden:
		return text + ": check that it has the same secret, and the same time"
	}
	return text
}

// isFinal reports whether trying again is of no use. Statuses such as 400, 401 and 404 are
// not final, since a wrong secret or a deployment gives them to results that are good.
func isFinal(err error) bool {
	refusal, ok := errors.AsType[*statusError](err)
	if !ok {
		return errors.Is(err, errDamaged)
	}
	return refusal.status == http.StatusGone || refusal.status == http.StatusUnprocessableEntity
}
