package core_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

// These tests play the server by hand. Package server/scenario has the ones with
// a real room.

// outbox keeps the client's messages.
type outbox struct {
	inputs []message.Input // the newest of each upd
	events []message.Event
}

func (o *outbox) SendDatagram(payload []byte) bool {
	var u wire.Upd
	if wire.ParseUpd(&u, payload, 100, nil) == nil {
		o.inputs = append(o.inputs, u.Inputs[len(u.Inputs)-1])
	}
	return true
}

func (o *outbox) SendEvent(payload []byte) {
	event, _ := wire.ParseEvent(payload, 100)
	o.events = append(o.events, event)
}

// welcomed returns a client that has had a welcome, with changes, and a snapshot.
func welcomed(t testing.TB, l *level.Level, change func(*message.Welcome)) (*core.Client, *outbox) {
	t.Helper()
	out := &outbox{}
	c, err := core.New(core.Config{Level: l}, out)
	if err != nil {
		t.Fatal(err)
	}
	welcome := message.Welcome{Version: wire.Version, Revision: sim.Revision, Level: l.Hash(), Game: message.Game{
		TickRate: 64, PublishEvery: 1, Precision: sim.Precision{PosSteps: 256, AimBits: 12, FacingBits: 8}, InputTimeout: time.Second,
		Kinds:   []sim.Kind{{Health: 100, Mover: sim.DefaultWalker().Spec(), Shape: sim.Humanoid()}},
		Weapons: []weapons.Spec{weapontest.Rifle()}, Loadouts: []weapons.Loadout{{Weapons: []uint8{0}}},
	}}
	change(&welcome)
	c.Event(wire.AppendEvent(nil, &welcome))
	c.Datagram(0, snapshot(100, sim.Status{Health: 100}))
	return c, out
}

func snapshot(tick sim.Tick, status sim.Status) []byte {
	body := sim.Body{Pos: geom.Vec3{Y: 7}, Grounded: true}
	s := wire.Snapshot{Frame: history.Frame{Tick: tick}, Self: wire.Self{Status: status, Body: body.Pack(), Arms: weapons.ArmsState{Ammo: [8]weapons.Ammo{{Rounds: 30}}}, Ahead: message.NoTiming}}
	datagram, _ := new(wire.SyncWriter).Append(nil, &s, nil, nil, 0)
	return datagram
}

func asIs(*message.Welcome) {}

func TestAServerThatCannotBePlayedGivesAnError(t *testing.T) {
	arena := level.Arena()
	for want, change := range map[string]func(*message.Welcome){
		"protocol 1": func(w *message.Welcome) { w.Version = 1 },
		"level":      func(w *message.Welcome) { w.Level[0]++ },
		"tick rate":  func(w *message.Welcome) { w.Game.TickRate = 0 },
		"body 200":   func(w *message.Welcome) { w.You = 200 },
	} {
		c, _ := welcomed(t, arena, change)
		if frame := c.Step(0, core.Controls{}); frame.Ready || c.Err() == nil || !strings.Contains(c.Err().Error(), want) {
			t.Errorf("got %v, want an error about %s", c.Err(), want)
		}
	}

	c, _ := welcomed(t, arena, asIs)
	c.Datagram(0, snapshot(101, sim.Status{Kind: 9}))
	if c.Err() == nil {
		t.Error("a kind of body that the game does not have was accepted")
	}
	c, _ = welcomed(t, arena, asIs)
	c.Event(wire.AppendEvent(nil, &message.Goodbye{Reason: message.RoomFull, Text: "full\x1b[2J"}))
	if goodbye, ok := errors.AsType[*core.GoodbyeError](c.Err()); !ok || goodbye.Reason != message.RoomFull || strings.Contains(goodbye.Error(), "\x1b") {
		t.Errorf("got %q", c.Err())
	}
}

func TestAnotherRevisionOrAnUnknownMoverStillPlays(t *testing.T) {
	for want, change := range map[string]func(*message.Welcome){
		"revision 99":   func(w *message.Welcome) { w.Revision = 99 },
		"not predicted": func(w *message.Welcome) { w.Game.Kinds[0].Mover.Name = "hover" },
	} {
		c, out := welcomed(t, level.Arena(), change)
		for now := time.Duration(0); now < 140*time.Millisecond; now += 10 * time.Millisecond {
			c.Step(now, core.Controls{})
		}
		if !strings.Contains(c.Warning(), want) || c.Err() != nil || len(out.inputs) < 6 {
			t.Errorf("warning %q, error %v, %d datagrams", c.Warning(), c.Err(), len(out.inputs))
		}
	}
}

func TestTheWarningGivesEveryReason(t *testing.T) {
	c, _ := welcomed(t, level.Arena(), func(w *message.Welcome) {
		w.Revision++
		for _, name := range []string{"tank", "jet"} {
			kind := w.Game.Kinds[0]
			kind.Name, kind.Mover = name, sim.MoverSpec{Name: name + " mover"}
			w.Game.Kinds = append(w.Game.Kinds, kind)
		}
	})
	warning := c.Warning()
	if !strings.Contains(warning, "revision") || !strings.Contains(warning, `"tank"`) || !strings.Contains(warning, `"jet"`) || strings.Count(warning, "not predicted") != 2 {
		t.Errorf("got %q", warning)
	}
}

func TestOnlyAKnownJudgeGetsClaims(t *testing.T) {
	for judge, want := range map[message.Judge]bool{message.ServerJudge: false, message.ClientJudge: true, message.ShadowJudge: true, 9: false} {
		c, _ := welcomed(t, level.Arena(), asIs)
		c.Event(wire.AppendEvent(nil, &message.Judging{Judge: judge}))
		var shot core.Shot
		for now := time.Duration(0); shot.ID == 0 && now < time.Second; now += 10 * time.Millisecond {
			c.Step(now, core.Controls{})
			shot, _ = c.Fire(geom.Aim{})
		}
		if shot.ID == 0 || shot.Claimed != want {
			t.Errorf("under judge %d: %+v", judge, shot)
		}
	}
}

func TestAPressBetweenTwoTicksIsSentOnce(t *testing.T) {
	c, out := welcomed(t, level.Arena(), asIs)
	for frame := range 100 {
		var controls core.Controls
		if frame == 60 {
			controls.Buttons = sim.Jump
		}
		c.Step(time.Duration(frame)*time.Millisecond, controls)
	}
	jumps := 0
	for _, in := range out.inputs {
		if in.Buttons.Has(sim.Jump) {
			jumps++
		}
	}
	if jumps != 1 {
		t.Errorf("%d of %d inputs jump", jumps, len(out.inputs))
	}
}

func TestAShotThatDatagramsFailToDeliverGoesByTheStream(t *testing.T) {
	c, out := welcomed(t, level.Arena(), asIs)
	var shot core.Shot
	for now := time.Duration(0); now < time.Second; now += 10 * time.Millisecond {
		c.Step(now, core.Controls{})
		if shot.ID == 0 {
			shot, _ = c.Fire(geom.Aim{Yaw: 5})
		}
	}
	if fire, ok := out.events[len(out.events)-1].(*message.Fire); !ok || len(out.events) != 2 || fire.Shot != shot.ID || fire.Aim != shot.Aim {
		t.Errorf("the stream has %+v", out.events)
	}
}

// FuzzServer checks that no bytes from a server make the client panic or draw nonsense.
func FuzzServer(f *testing.F) {
	f.Add(snapshot(104, sim.Status{Health: 50}))
	f.Add(snapshot(9000, sim.Status{Stint: sim.Stint{Life: 1}, Health: 50}))
	f.Add(wire.AppendEvent(nil, &message.Hit{Tick: 101, Victim: 3}))
	f.Add(wire.AppendEvent(nil, &message.FireAck{Shot: 1}))
	arena := level.Arena()
	f.Fuzz(func(t *testing.T, payload []byte) {
		c, _ := welcomed(t, arena, asIs)
		for frame := range 12 {
			now := time.Duration(frame) * 20 * time.Millisecond
			switch frame {
			case 3:
				c.Datagram(now, payload)
			case 8:
				c.Event(payload)
			}
			if drawn := c.Step(now, core.Controls{Input: sim.Input{Forward: 100}, Trigger: true}); !drawn.Eye.Finite() {
				t.Fatalf("the camera is at %v", drawn.Eye)
			}
		}
	})
}
