package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/server/internal/matchmaker"
	"github.com/hindsight/hindsight/transport/message"
)

// This file has POST /play: who may call it, its body and its answers. Package matchmaker finds the seats.

// maxPlayBody is the most bytes in a request, which is enough to name every player of a room.
const maxPlayBody = 16 << 10

var playStatuses = map[matchmaker.Reason]int{
	matchmaker.Invalid:      http.StatusBadRequest,
	matchmaker.Unauthorized: http.StatusUnauthorized,
	matchmaker.Forbidden:    http.StatusForbidden,
	matchmaker.NoSuchGame:   http.StatusNotFound,
	matchmaker.Limited:      http.StatusTooManyRequests,
	matchmaker.Full:         http.StatusServiceUnavailable,
	matchmaker.Unavailable:  http.StatusServiceUnavailable,
}

// addQuickPlay adds the route to the public socket.
func (rt Routes) addQuickPlay(mux *http.ServeMux) {
	mux.HandleFunc("POST /play", rt.postPublicPlay)
	mux.HandleFunc("OPTIONS /play", allowPlayPreflight)
	mux.HandleFunc("GET /play", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Allow", "POST, OPTIONS")
		http.Error(w, "ask for a seat with POST /play", http.StatusMethodNotAllowed)
	})
}

// backendPlay returns the route for a request that must have the admin token.
func (rt Routes) backendPlay() http.Handler {
	return rt.guardAdmin(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rt.play(w, r, matchmaker.Caller{Backend: true})
	}))
}

// allowPlayPreflight allows nothing to a page whose origin answerOrigin has not allowed.
func allowPlayPreflight(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Methods", "POST")
	w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
}

// postPublicPlay finds out who is calling: the backend, by its own token or the admin's, or else a stranger.
func (rt Routes) postPublicPlay(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
	token := bearerToken(r)
	isJWT := strings.Count(token, ".") == 2 && strings.HasPrefix(token, "ey")
	switch {
	case !rt.mayAskForSeats(r):
		rt.refusePlay(w, r, &matchmaker.Refusal{Reason: matchmaker.Forbidden, Text: "pages of this origin may not use the server"})
	case isJWT && rt.needsTickets:
		if err := rt.actions.RedeemPlayToken(token); err != nil {
			rt.refusePlay(w, r, &matchmaker.Refusal{Reason: matchmaker.Unauthorized, Text: "the bearer token is refused: " + err.Error()})
			return
		}
		rt.play(w, r, matchmaker.Caller{Backend: true})
	case token != "" && rt.admin == nil:
		rt.backendPlay().ServeHTTP(w, r)
	case rt.needsTickets:
		text := `this server admits only those who have a ticket, so only the game's backend may ask for seats: ` +
			`its bearer token is signed as a ticket is, with the claim "scope": "play"`
		rt.refusePlay(w, r, &matchmaker.Refusal{Reason: matchmaker.Unauthorized, Text: text})
	default:
		rt.play(w, r, matchmaker.Caller{Address: senderOf(r).client})
	}
}

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// mayAskForSeats reports whether a request comes from no page, or from one that could also join. Any page can
// make a browser send a POST, so it is not enough that it cannot read the answer.
func (rt Routes) mayAskForSeats(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" || rt.AllowOrigin(origin) {
		return true
	}
	// On loopback any other name for this server is one that a stranger has pointed here.
	page, err := url.Parse(origin)
	return err == nil && !rt.OnLoopback() && strings.EqualFold(page.Host, r.Host)
}

func (rt Routes) play(w http.ResponseWriter, r *http.Request, caller matchmaker.Caller) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPlayBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		rt.metrics.PlayRequested(string(matchmaker.Invalid))
		http.Error(w, fmt.Sprintf("the body is longer than %d bytes", maxPlayBody), http.StatusRequestEntityTooLarge)
		return
	}
	var request message.PlayRequest
	if err == nil {
		request, err = parsePlayRequest(body)
	}
	if err != nil {
		text := fmt.Sprintf(`the body must be empty, or JSON like {"game":"ctf","party":3}: %.200s`, err)
		rt.refusePlay(w, r, &matchmaker.Refusal{Reason: matchmaker.Invalid, Text: text})
		return
	}
	placed, err := rt.actions.QuickPlay(r.Context(), caller, request)
	if err != nil {
		rt.refusePlay(w, r, err)
		return
	}
	rt.metrics.PlayRequested("placed")
	answer := message.PlayAnswer{
		Room:        rt.describe(placed.Host, r),
		Team:        int(placed.Team),
		Seats:       placed.Keys,
		HoldSeconds: placed.HoldTime.Seconds(),
	}
	if rt.tcp != nil {
		base := rt.webSocketAt(r)
		base.Scheme = strings.Replace(base.Scheme, "ws", "http", 1)
		answer.Address = base.String() + "/rooms/" + answer.Room.Name
	}
	writeJSON(w, answer)
}

func parsePlayRequest(body []byte) (message.PlayRequest, error) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if len(body) == 0 {
		return message.PlayRequest{}, nil
	}
	var parsed struct {
		message.PlayRequest
		Party *int `json:"party"` // so that 0 differs from none
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&parsed)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isMistyped:
		return message.PlayRequest{}, typeError(mistyped)
	case err != nil:
		return message.PlayRequest{}, err
	case decoder.InputOffset() < int64(len(body)):
		return message.PlayRequest{}, errors.New("more follows the object")
	case parsed.Party == nil:
	case *parsed.Party < 1:
		return message.PlayRequest{}, errors.New("a party has at least one player")
	default:
		parsed.PlayRequest.Party = *parsed.Party
	}
	return parsed.PlayRequest, nil
}

// typeError says in JSON's words what a value should have been.
func typeError(err *json.UnmarshalTypeError) error {
	wanted := map[reflect.Kind]string{
		reflect.Int:    "a whole number",
		reflect.String: "a string",
		reflect.Bool:   "true or false",
		reflect.Slice:  "a list",
		reflect.Map:    "an object",
	}[err.Type.Kind()]
	if wanted == "" {
		return errors.New("it is not an object")
	}
	return fmt.Errorf("%s must be %s", strings.TrimPrefix(err.Field, "PlayRequest."), wanted)
}

// refusePlay answers, counts and logs a request that got no seats.
func (s *Service) refusePlay(w http.ResponseWriter, r *http.Request, err error) {
	refusal, isRefusal := errors.AsType[*matchmaker.Refusal](err)
	if !isRefusal { // the caller has gone
		refusal = &matchmaker.Refusal{Reason: matchmaker.Unavailable, Text: err.Error()}
	}
	s.metrics.PlayRequested(string(refusal.Reason))
	s.log.Limited(senderOf(r).client, s.log.Warn).
		Str("reason", string(refusal.Reason)).
		Str("told", refusal.Text).
		Msg("refused a request for seats")
	if refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
	}
	if refusal.Reason == matchmaker.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	http.Error(w, refusal.Text, playStatuses[refusal.Reason])
}
