package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/transport/message"
)

// maxSeatWait is how long a request waits for its turn among players who share its address.
const maxSeatWait = 10 * time.Second

// SeatRequest says which seats to ask for. Its zero value asks for one in the server's main game.
type SeatRequest struct {
	Game  string // the name of one of the server's
	Party int    // how many seats, in one room and on one team

	// The rest is for the game's backend.
	Token   string         // from ticket.SignPlayToken, or the admin token
	Players []string       // the ids in the tickets that will take the seats
	Params  map[string]any // of the room
}

// HeldSeats are seats that a room is holding.
type HeldSeats struct {
	message.PlayAnswer
	// Invitations has, for each seat, the room's address with the seat's key. [Find] takes one.
	Invitations []string
}

// A NoSeatsError is a server's refusal of a request for seats.
type NoSeatsError struct {
	Status     int           // of the HTTP answer
	RetryAfter time.Duration // or zero, if waiting would not help
	Text       string        // the server's words
}

func (e *NoSeatsError) Error() string {
	return fmt.Sprintf("the server gave no seats (%d): %s", e.Status, e.Text)
}

// QuickPlay joins a room that has space, on a server such as http://127.0.0.1:4433, which opens one if it must.
// The invitations are for the rest of the party: each passes one to [Find], and joins within seconds.
func QuickPlay(
	ctx context.Context, server string, seats SeatRequest, cfg core.Config, opts Options,
) (c *Client, invitations []string, err error) {
	held, err := HoldSeats(ctx, server, seats)
	if err != nil {
		return nil, nil, err
	}
	room, err := Find(ctx, held.Invitations[0])
	if err != nil {
		return nil, nil, err
	}
	c, err = room.Join(ctx, cfg, opts)
	if err != nil {
		return nil, nil, err
	}
	return c, held.Invitations[1:], nil
}

// HoldSeats asks for seats as [QuickPlay] does, but takes none. If the server refuses, the error is a [*NoSeatsError].
func HoldSeats(ctx context.Context, server string, seats SeatRequest) (*HeldSeats, error) {
	route, err := playRoute(server)
	if err != nil {
		return nil, err
	}
	var waited time.Duration
	for {
		held, err := postPlay(ctx, route, &seats)
		refused, isRefused := errors.AsType[*NoSeatsError](err)
		if !isRefused || refused.Status != http.StatusTooManyRequests {
			return held, err
		}
		wait := max(refused.RetryAfter, time.Second)
		waited += wait
		if waited > maxSeatWait {
			return nil, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// playRoute returns the address of POST /play, given a server's address, a room's, or that of the route itself.
func playRoute(server string) (*url.URL, error) {
	route, err := url.Parse(server)
	if err != nil || route.Scheme != "http" && route.Scheme != "https" || route.Host == "" {
		return nil, fmt.Errorf("%q is not a server's address, such as http://127.0.0.1:4433", server)
	}
	base := regexp.MustCompile(`(/rooms/[^/]+|/play)?/*$`).ReplaceAllString(route.Path, "")
	return route.ResolveReference(&url.URL{Path: base + "/play"}), nil
}

func postPlay(ctx context.Context, route *url.URL, seats *SeatRequest) (*HeldSeats, error) {
	wanted := message.PlayRequest{Game: seats.Game, Party: seats.Party, KeysOnly: true, Players: seats.Players, Params: seats.Params}
	body, err := json.Marshal(wanted)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, route.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	if seats.Token != "" {
		request.Header.Set("Authorization", "Bearer "+seats.Token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxDescriptionBytes))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", route.Redacted(), err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, refusalOf(response, answer)
	}
	return parseSeats(route, answer)
}

func refusalOf(response *http.Response, answer []byte) *NoSeatsError {
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
	text := http.StatusText(response.StatusCode)
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		quoted := fmt.Sprintf("%.400q", bytes.TrimSpace(answer)) // so that it cannot drive a terminal
		text = strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
	}
	return &NoSeatsError{Status: response.StatusCode, RetryAfter: time.Duration(seconds) * time.Second, Text: text}
}

func parseSeats(route *url.URL, answer []byte) (*HeldSeats, error) {
	held := &HeldSeats{}
	err := json.Unmarshal(answer, &held.PlayAnswer)
	if err != nil || held.Room.Name == "" || len(held.Seats) == 0 {
		return nil, fmt.Errorf("%s answered with no seats: is that a Hindsight server's address?", route.Redacted())
	}
	// The way by which this client has reached the server is known to work, whatever proxies are on it.
	held.Address = route.ResolveReference(&url.URL{Path: "rooms/" + held.Room.Name}).String()
	for _, key := range held.Seats {
		held.Invitations = append(held.Invitations, held.Address+"#seat="+url.QueryEscape(key))
	}
	return held, nil
}
