package bench

import (
	"maps"
	"testing"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestDeniedHitsAreThoseOnScreenThatTheServerDidNotCount(t *testing.T) {
	game := gametest.Deathmatch().Game
	head := weapons.Impact{Result: weapons.Hit, Target: 1}
	torso := weapons.Impact{Result: weapons.Hit, Target: 1, Hitbox: 1}
	miss := weapons.Impact{Result: weapons.Miss}
	shots := []struct {
		seen weapons.Impact
		ack  *message.FireAck
	}{
		{head, &message.FireAck{Impact: head}},
		{head, &message.FireAck{Impact: torso}},
		{miss, &message.FireAck{Impact: head}},
		{head, &message.FireAck{Impact: miss, Clamp: history.ClampedLag}},
		{head, &message.FireAck{Impact: weapons.Impact{Result: weapons.TooLate}}},
		{head, nil},
		{miss, nil},
	}
	s := newScorer(&game, len(shots))
	frame := &core.Frame{Others: []history.Body{{ID: 1}}}
	for i, c := range shots {
		shot := core.Shot{ID: weapons.ShotID(i), Predicted: c.seen}
		s.fire(frame, func() (pulledShot, bool) { return pulledShot{Shot: shot}, true })
		if c.ack != nil {
			shot.Ack = *c.ack
			s.settled(frame.Self.ID, &shot)
		}
	}
	want := Causes{causeClamped: 1, refusalCause(weapons.TooLate): 1, causeUnacked: 1}
	if r := s.result(); r.DeniedPercent != 60 || !maps.Equal(r.DeniedCauses, want) {
		t.Errorf("%v%% denied, by %v", r.DeniedPercent, r.DeniedCauses)
	}
}
