package agones

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// maxAnswer is in bytes. Kubernetes allows an object 256 KiB of annotations.
const maxAnswer = 1 << 20

var errNotFound = errors.New("404 Not Found")

// sidecar is a client of the REST API. Its JSON is that of protocol buffers, in
// which a 64-bit integer is a string.
type sidecar struct {
	url    string
	client http.Client
	// Counters are moving from /v1beta1 to the root. Only counter calls use this.
	stableCounters bool
}

func newSidecar(port uint16, timeout time.Duration) *sidecar {
	return &sidecar{url: fmt.Sprint("http://127.0.0.1:", port), client: http.Client{
		Transport:     &http.Transport{},
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (s *sidecar) close() { s.client.CloseIdleConnections() }

// post makes one of the calls that have no argument, such as /ready.
func (s *sidecar) post(ctx context.Context, path string) error {
	return s.call(ctx, http.MethodPost, path, map[string]string{}, nil)
}

func (s *sidecar) gameServer(ctx context.Context) (*gameServer, error) {
	gs := new(gameServer)
	err := s.call(ctx, http.MethodGet, "/gameserver", nil, gs)
	return gs, err
}

// annotate sets the annotation sdkPrefix+key.
func (s *sidecar) annotate(ctx context.Context, key, value string) error {
	return s.call(ctx, http.MethodPut, "/metadata/annotation", map[string]string{"key": key, "value": value}, nil)
}

// counter returns the room counter with the changes that the sidecar has yet to
// store, which a gameServer lacks.
func (s *sidecar) counter(ctx context.Context) (counter, error) {
	var c counter
	err := s.call(ctx, http.MethodGet, s.counterPath(), nil, &c)
	if errors.Is(err, errNotFound) {
		s.stableCounters = !s.stableCounters
		err = s.call(ctx, http.MethodGet, s.counterPath(), nil, &c)
	}
	return c, err
}

// updateCounter sets "capacity", or adds "countDiff" to the count.
func (s *sidecar) updateCounter(ctx context.Context, field string, n int) error {
	return s.call(ctx, http.MethodPatch, s.counterPath(), map[string]string{field: strconv.Itoa(n)}, nil)
}

func (s *sidecar) counterPath() string {
	if s.stableCounters {
		return "/counters/" + roomCounter
	}
	return "/v1beta1/counters/" + roomCounter
}

// call sends fields and decodes the answer into out. Either may be nil.
func (s *sidecar) call(ctx context.Context, method, path string, fields map[string]string, out any) error {
	var body []byte
	if fields != nil {
		body, _ = json.Marshal(fields) // strings always encode
	}
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	switch {
	case response.StatusCode == http.StatusNotFound:
		err = errNotFound
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("%s: %.200s", response.Status, bytes.TrimSpace(answer))
	case err == nil && out != nil:
		err = json.Unmarshal(answer, out)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	return nil
}
