package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// hook is a method of a script's class that Go calls. Those of room.Rules come first, and are generated.
type hook int

const (
	hookDecide hook = hook(len(hookNames)) + iota
	hookRespawnsAfter
	hookRematch
	hookSetTeams
	hookCount
)

func (h hook) String() string {
	if h < hookDecide {
		return hookNames[h]
	}
	return [...]string{"decide", "respawnsAfter", "rematch", "setTeams"}[h-hookDecide]
}

type function struct {
	call  goja.Callable // nil if the class lacks it
	value goja.Value
}

// hooks is the room.Rules of a script in one room. A hook that the class lacks goes straight to the mode.
type hooks struct {
	room.Rules // the mode

	program       *Program
	respawnsAfter time.Duration

	rt        *Runtime // nil until the first hook
	modeClass string
	settings  []string   // of that class
	class     goja.Value // that the script exports
	object    *goja.Object
	functions [hookCount]function
	wrong     *Error // with the class

	current     hook // that is running
	calledSuper bool // it has called the mode's
}

func newHooks(program *Program, mode room.Rules) *hooks {
	if mode == nil {
		mode = room.BaseRules{}
	}
	return &hooks{Rules: mode, program: program}
}

// runtimeFor returns the runtime if the class has a hook. The script starts at the first call, since even its top level
// draws on the room's chance.
func (s *hooks) runtimeFor(r *room.Room, h hook) *Runtime {
	if s.rt == nil {
		s.startIn(r)
	}
	if h == hookTick && len(s.rt.timers.waiting) > 0 {
		s.runTimers(r)
	}
	if s.functions[h].call == nil {
		return nil
	}
	return s.rt
}

func (s *hooks) startIn(r *room.Room) {
	rt := NewRuntime(Options{
		Log:      r.Log,
		Random:   r.Random,
		Now:      func() time.Duration { return r.Rate().Duration(r.Now().Time()) },
		Rejected: func(err *Error) { r.Fail(err) },
	})
	rt.fromRoom(r)
	if err := s.start(rt); err != nil {
		s.functions = [hookCount]function{}
		s.report(err)
	}
}

// call calls a hook of the script, and hands what that returns to take, which is nil if it returns nothing.
// It returns false if the script has failed, and the mode is to do the hook's work.
func (s *hooks) call(h hook, take func(goja.Value), args ...goja.Value) (done bool) {
	outer := s.current
	outerCalledSuper := s.calledSuper
	s.current = h
	s.calledSuper = false
	err := s.try(h, take, args...)
	done = err == nil || take == nil && s.calledSuper
	s.current = outer
	s.calledSuper = outerCalledSuper
	if err != nil {
		s.report(err)
	}
	return done
}

func (s *hooks) try(h hook, take func(goja.Value), args ...goja.Value) error {
	if r := s.rt.room; r != nil {
		defer r.DivertFailures(r.DivertFailures(nil)) // what the mode is refused is no fault of the call that led here
	}
	result, err := s.rt.Call(s.functions[h].call, s.object, args...)
	if err != nil || take == nil {
		return err
	}
	return s.takeResult(h, take, result)
}

func (s *hooks) takeResult(h hook, take func(goja.Value), result goja.Value) (err error) {
	checked := func() {
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case mistake:
				err = s.program.errorIn(s.functions[h].value, fmt.Sprintf("%v: %s", h, string(cause)))
			default:
				panic(cause)
			}
		}()
		take(result)
	}
	if _, isObject := result.(*goja.Object); !isObject {
		checked()
		return err
	}
	_, thrown := s.rt.Call(s.rt.callable(checked), nil) // an object can have getters
	return cmp.Or(err, thrown)
}

// report tells the room of an error. After an endless loop the script's state is anyone's guess, so that ends the room.
func (s *hooks) report(err error) {
	if e, ok := errors.AsType[*Error](err); ok && e.Endless {
		s.functions = [hookCount]function{}
		s.rt.timers.waiting = nil
		panic(e)
	}
	s.rt.room.Fail(err)
}

// decide is Elimination.Decide for a class that has that hook.
func (s *hooks) decide(r *room.Room, timeUp bool) (winner sim.Team, decided bool) {
	take := func(v goja.Value) {
		if goja.IsNull(v) {
			return
		}
		if !goja.IsNumber(v) || !slices.Contains([]float64{0, 1, 2}, v.ToFloat()) {
			refuse("what it returns", "1, 2, NoTeam for a draw, or null to play on", v)
		}
		winner = sim.Team(v.ToInteger())
		decided = true
	}
	if rt := s.runtimeFor(r, hookDecide); rt != nil && s.call(hookDecide, take, rt.fromRoom(r), rt.fromBool(timeUp)) {
		return winner, decided
	}
	return s.Rules.(*modes.Elimination).DecideBySurvivors(r, timeUp)
}

// RespawnsAfter makes the rules a [room.Respawner]. A room asks before its script has started.
func (s *hooks) RespawnsAfter() time.Duration { return s.respawnsAfter }

func (s *hooks) askRespawnsAfter() (wait time.Duration, err error) {
	if s.functions[hookRespawnsAfter].call != nil {
		err = s.try(hookRespawnsAfter, func(v goja.Value) { wait = s.rt.toSeconds(v, "what it returns") })
		return wait, err
	}
	if mode, ok := s.Rules.(room.Respawner); ok {
		return mode.RespawnsAfter(), nil
	}
	return message.MaxKillcam * 2, nil // which shortens no killcam
}

// Rematch serves the admin route, if the class or its mode can.
func (s *hooks) Rematch(r *room.Room) error {
	if rt := s.runtimeFor(r, hookRematch); rt != nil {
		return s.answerAdmin(hookRematch, rt.fromRoom(r))
	}
	if mode, ok := s.Rules.(*modes.Elimination); ok {
		return mode.Rematch(r)
	}
	return errors.New("the room's rules have no rematch")
}

// SetTeams is likewise.
func (s *hooks) SetTeams(r *room.Room, teams [2]sim.BodySet) error {
	if rt := s.runtimeFor(r, hookSetTeams); rt != nil {
		return s.answerAdmin(hookSetTeams, rt.fromRoom(r), fromSlice(rt, teams[:], rt.fromBodySet))
	}
	if mode, ok := s.Rules.(*modes.Elimination); ok {
		return mode.SetTeams(r, teams)
	}
	return errors.New("the room's rules have no teams to set")
}

// answerAdmin calls a hook that refuses by throwing.
func (s *hooks) answerAdmin(h hook, args ...goja.Value) error {
	err := s.try(h, nil, args...)
	if e, ok := errors.AsType[*Error](err); ok && e.Endless {
		s.report(e)
	}
	return err
}
