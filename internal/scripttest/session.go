package scripttest

import (
	"errors"
	"fmt"
	"time"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/weapons"
)

// checkEvery is how much is played at most between two looks at whether the rules have failed.
const checkEvery = 100 * time.Millisecond

// errRulesFailed ends a test whose transcript has the reason.
var errRulesFailed = errors.New("the test stopped here")

// startError is the panic for a game that no server can be started with.
type startError struct{ error }

// session is a test's session, as the interface HostSession of host.ts has it. Its methods throw into the test.
type session struct {
	*playtest.Session
	runtime     *runtime
	transcript  *transcript
	start       time.Time
	limit       time.Duration
	allowErrors bool
	callback    string // the name of the one that is running, which must not play
}

func (s *session) exports() *goja.Object {
	return s.runtime.object(map[string]any{
		"time":      func() float64 { return time.Since(s.start).Seconds() },
		"digest":    func() string { return s.Digest() },
		"errors":    s.transcript.rulesErrors,
		"configure": s.configure,
		"join":      s.join,
		"run":       s.run,
		"until":     s.until,
		"do":        s.do,
		"addBots":   func(count int) { s.play(func() { s.AddBots(count) }) },
		"stopBots":  s.stopBots,
	})
}

// Helper implements [playtest.T].
func (*session) Helper() {}

// Errorf implements [playtest.T].
func (s *session) Errorf(format string, args ...any) { s.transcript.fail(fmt.Sprintf(format, args...)) }

// Fatalf implements [playtest.T].
func (s *session) Fatalf(format string, args ...any) {
	if s.Session == nil { // the server has not started, and nor has the test
		panic(startError{fmt.Errorf(format, args...)})
	}
	s.checkProgress() // a failure of the rules is the likelier cause
	s.runtime.throw(fmt.Errorf(format, args...))
}

// play runs a call that lets time pass.
func (s *session) play(call func()) {
	if s.callback != "" {
		s.runtime.throw(fmt.Errorf("%s must not play", s.callback))
	}
	s.checkProgress()
	call()
	s.checkProgress()
}

// checkProgress ends a test whose rules have failed, or that has played for too long.
func (s *session) checkProgress() {
	s.runtime.played()
	if !s.allowErrors && len(s.transcript.rulesErrors()) > 0 {
		s.runtime.throw(errRulesFailed)
	}
	if time.Since(s.start) > s.limit {
		s.runtime.throw(fmt.Errorf("the test has played for over %v seconds: if that is meant, raise its option limit", s.limit.Seconds()))
	}
}

// callBack calls a function of the test from within a call that plays.
func (s *session) callBack(name string, f goja.Callable, args ...goja.Value) (goja.Value, error) {
	outer := s.callback
	s.callback = name
	defer func() { s.callback = outer }()
	return f(goja.Undefined(), args...)
}

func (s *session) configure(linkJSON string, frameRate int, timeout float64) {
	conditions, err := parseLink(linkJSON)
	s.runtime.throwIf(err)
	s.Link = conditions
	s.FrameRate = frameRate
	s.Timeout = duration(timeout)
}

func (s *session) join(optionsJSON string) *goja.Object {
	var options struct {
		Name, Resume                            string
		Spectator, Killcam, Evidence, Resumable bool
	}
	s.runtime.throwIf(decodeJSON(optionsJSON, &options))
	var joined *playtest.Player
	s.play(func() {
		joined = s.JoinAs(playtest.MainRoom, core.Config{
			Name:      options.Name,
			Spectator: options.Spectator,
			Killcam:   options.Killcam,
			Evidence:  options.Evidence,
			Resumable: options.Resumable,
			Resume:    options.Resume,
		})
	})
	return newPlayer(s, joined).exports()
}

func (s *session) run(seconds float64) {
	end := time.Now().Add(duration(seconds))
	for time.Now().Before(end) {
		s.play(func() { s.Run(min(time.Until(end), checkEvery)) })
	}
}

func (s *session) until(what string, done goja.Callable) {
	s.play(func() {
		s.Until(what, func() bool {
			s.checkProgress()
			result, err := s.callBack("the condition of until", done)
			s.runtime.throwIf(err)
			return result.ToBoolean()
		})
	})
}

// do lends the test's runtime to the room's goroutine, and throws on the test's own.
func (s *session) do(use goja.Callable) {
	const name = "the function of do"

	if s.callback == name {
		s.runtime.throw(errors.New("the function of do has the room already, and must not call do"))
	}
	var thrown error
	s.Do(func(r *room.Room) { _, thrown = s.callBack(name, use, s.runtime.script.Room(r)) })
	s.runtime.throwIf(thrown)
	s.checkProgress()
}

func (s *session) stopBots() (report *goja.Object) {
	s.play(func() {
		bots := s.StopBots()
		report = s.runtime.object(map[string]any{
			"joined":   bots.Joined,
			"shots":    bots.Shots,
			"hits":     bots.Results[weapons.Hit] + bots.Landings,
			"kills":    bots.Kills,
			"deaths":   bots.Deaths,
			"pickups":  bots.Pickups,
			"captures": bots.Captures,
			"matches":  bots.Matches,
		})
	})
	return report
}
