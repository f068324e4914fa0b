package room_test

import (
	"reflect"
	"testing"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// Rules are handed Nobody as a killer or an attacker, and keep ids of those who have left.
func TestEveryMethodTakesAnIDThatNamesNoBody(t *testing.T) {
	r, err := room.New(gametest.Deathmatch())
	if err != nil {
		t.Fatal(err)
	}
	tried := 0
	for method, call := range reflect.ValueOf(r).Methods() {
		for _, id := range []sim.BodyID{5, 70, sim.MaxBodies, sim.Nobody} {
			var args []reflect.Value
			takesID := false
			for in := range call.Type().Ins() {
				arg := reflect.Zero(in)
				if in == reflect.TypeOf(id) {
					arg = reflect.ValueOf(id)
					takesID = true
				}
				args = append(args, arg)
			}
			if !takesID {
				continue
			}
			tried++
			func() {
				defer func() {
					if cause := recover(); cause != nil {
						t.Errorf("%s(%d) panics: %v", method.Name, id, cause)
					}
				}()
				for _, result := range call.Call(args) {
					if !isNothing(result) {
						t.Errorf("%s(%d) returns %v", method.Name, id, result)
					}
				}
			}()
		}
	}
	r.Tick()
	if tried == 0 || r.Alive().Len() > 0 {
		t.Errorf("%d calls left %d bodies", tried, r.Alive().Len())
	}
}

// isNothing reports whether a result is zero, an error, or a sequence with no item.
func isNothing(result reflect.Value) bool {
	if result.Kind() == reflect.Func {
		for range result.Seq() {
			return false
		}
		return true
	}
	_, refused := result.Interface().(error)
	return refused || result.IsZero() || result.Interface() == sim.Nobody
}

func TestAnAudienceOfNobodyIsEmpty(t *testing.T) {
	if audience := sim.SetOf(sim.Nobody); audience.Len() != 0 {
		t.Errorf("it is %v", audience)
	}
}
