package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// maxDescriptionBytes is the most that Find reads of a room's description.
const maxDescriptionBytes = 64 << 10

// Room is a room that has been looked up. Any number of clients can share one.
type Room struct {
	Descriptor message.Descriptor
	Level      *level.Level // as of the look-up
	// Seat is the key in the invitation that was looked up, if any. Join uses it unless its config has one.
	Seat string

	levels *remoteLevels // nil unless it was looked up
}

// Find fetches the description and the level of the room at an address such as
// http://127.0.0.1:4433/rooms/main, or at an invitation from [QuickPlay].
func Find(ctx context.Context, address string) (*Room, error) {
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return nil, fmt.Errorf("%q is not a room's address, such as http://127.0.0.1:4433/rooms/main", address)
	}
	fragment, _ := url.ParseQuery(base.Fragment) // of which only a sound key matters
	base.Fragment = ""                           // so that no error shows the key
	description, err := get(ctx, base, maxDescriptionBytes)
	if err != nil {
		return nil, err
	}
	r := &Room{Seat: fragment.Get("seat")}
	err = json.Unmarshal(description, &r.Descriptor)
	if err != nil || r.Descriptor.URL == "" {
		return nil, fmt.Errorf("%s is not a room: a room's address ends like /rooms/main", base.Redacted())
	}

	r.Level, err = getLevel(ctx, base, r.Descriptor.Level)
	if err != nil {
		return nil, err
	}
	r.levels = newRemoteLevels(base, r.Level)
	return r, nil
}

// Join connects to a room of the binary dialect and joins it, with the room's level in cfg.
func (r *Room) Join(ctx context.Context, cfg core.Config, opts Options) (*Client, error) {
	if r.Descriptor.Dialect != "binary" {
		return nil, fmt.Errorf("the room speaks the dialect %.40q, and this client the binary one", r.Descriptor.Dialect)
	}
	session, err := r.Connect(ctx, opts)
	if err != nil {
		return nil, err
	}
	cfg.Level = r.Level
	cfg.Seat = cmp.Or(cfg.Seat, r.Seat)
	return Join(session, cfg)
}

func get(ctx context.Context, address *url.URL, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	code := response.StatusCode
	if code == http.StatusNotFound {
		return nil, fmt.Errorf("the server has nothing at %s (404): its rooms are listed at /rooms", address.Redacted())
	}
	if code != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d %s", address.Redacted(), code, http.StatusText(code))
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, limit))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", address.Redacted(), err)
	}
	return body, nil
}
