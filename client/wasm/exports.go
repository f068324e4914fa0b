package wasm

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/client/abi"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// state is the one client of an instance of the module. It is a variable because the exports are plain functions.
var state struct {
	level  *level.Level // until the client has it
	client *core.Client
	input  []byte // which the host fills before a call
}

// The exports write to output, which fills answer and event.
var (
	answer abi.Numbers
	event  abi.JSON
	output = abi.NewOutput(&answer, &event, deliverEvent)
)

// Only the host calls the exports. Naming them lets the linter tell what else is unused.
var _ = [...]any{
	exportRevision, exportInput, exportLevel, exportTriangles, exportMarkup, exportShape, exportJoin, exportLeave,
	exportReceive, exportStep, exportPreview, exportNewest, exportHitboxes, exportSkeleton, exportCustom, exportSpeak,
	exportSetSmoothing, exportResetSmoothing, exportSetSendPolicy, exportStats, exportFollow, exportFollowNext, exportStopKillcam,
	exportWithheld,
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// axis rounds a move axis that runs from -1 to 1.
func axis(share float64) int8 {
	if math.IsNaN(share) {
		return 0
	}
	return int8(math.Round(min(max(share, -1), 1) * sim.FullAxis))
}

// bodyID takes any id that is out of range for nobody.
func bodyID(id uint32) sim.BodyID { return sim.BodyID(min(id, uint32(sim.Nobody))) }

//go:wasmexport revision
func exportRevision() uint32 { return abi.Revision }

//go:wasmexport input
func exportInput(size uint32) unsafe.Pointer {
	state.input = slices.Grow(state.input[:0], int(size)+1)[:size]
	return address(state.input)
}

//go:wasmexport level
func exportLevel(hostRevision uint32) {
	if hostRevision != abi.Revision {
		output.Failure(fmt.Errorf("this core has revision %d of the interface, and its host another: use both from one release", abi.Revision))
		return
	}
	l, err := level.Parse(state.input)
	state.input = nil
	if err != nil {
		output.Failure(err)
		return
	}
	if state.client == nil {
		state.level = l
	} else {
		state.client.SetLevel(l)
	}
}

// playedLevel returns the level of the latest welcome, or before that the first that the host gave.
func playedLevel() *level.Level {
	if state.client == nil {
		return state.level
	}
	return state.client.Level()
}

//go:wasmexport triangles
func exportTriangles() {
	n := make([]float64, 0, 9*playedLevel().Len())
	for t := range playedLevel().Triangles() {
		n = append(n, t.A.X, t.A.Y, t.A.Z, t.B.X, t.B.Y, t.B.Z, t.C.X, t.C.Y, t.C.Z)
	}
	hostAnswer(address(n), uint32(len(n))) // too large to keep for the next answer
	runtime.KeepAlive(n)
}

//go:wasmexport markup
func exportMarkup() {
	output.Level(playedLevel())
	deliverAnswer()
}

//go:wasmexport shape
func exportShape(kind, part int32) {
	output.Shape(playedLevel(), int(kind), int(part))
	deliverAnswer()
}

//go:wasmexport join
func exportJoin(nameSize, gameSize, ticketSize uint32, spectator, evidence, resumable, killcam bool, seatSize uint32) {
	if state.client != nil {
		output.Failure(errors.New("an instance of the core joins only once"))
		return
	}
	// The input is four texts of the given sizes, and then the resume token.
	texts := string(state.input)
	nameEnd := nameSize
	gameEnd := nameEnd + gameSize
	ticketEnd := gameEnd + ticketSize
	seatEnd := ticketEnd + seatSize
	var err error
	state.client, err = core.New(core.Config{
		Name:      texts[:nameEnd],
		Game:      texts[nameEnd:gameEnd],
		Ticket:    texts[gameEnd:ticketEnd],
		Seat:      texts[ticketEnd:seatEnd],
		Resume:    texts[seatEnd:],
		Level:     state.level,
		Movers:    gameMovers,
		Spectator: spectator,
		Evidence:  evidence,
		Resumable: resumable,
		Killcam:   killcam,
	}, hostConn{})
	state.level = nil
	output.SetClient(state.client)
	output.Failure(err)
}

//go:wasmexport leave
func exportLeave() {
	if state.client != nil {
		state.client.Leave()
	}
}

//go:wasmexport receive
func exportReceive(channel uint32, now float64) {
	if channel == datagramChannel {
		state.client.Datagram(seconds(now), state.input)
	} else {
		state.client.Event(state.input)
	}
}

//go:wasmexport step
func exportStep(
	now, forward, right, up, yaw, pitch float64,
	buttons, slot uint32,
	trigger bool,
	lookYaw, lookPitch, boomX, boomY, boomZ float64,
) {
	frame := state.client.Step(seconds(now), core.Controls{
		Input: sim.Input{
			Forward: axis(forward),
			Right:   axis(right),
			Up:      axis(up),
			Aim:     abi.ReadAim(yaw, pitch),
			Buttons: sim.Buttons(buttons) &^ sim.Fire, // only the trigger fires, so that every shot is predicted
			Slot:    uint8(slot),
		},
		Trigger: trigger,
		Look:    abi.ReadAim(lookYaw, lookPitch),
		Boom:    geom.Vec3{X: boomX, Y: boomY, Z: boomZ},
	})
	output.Events(frame)
	output.Step(frame)
	deliverAnswer()
}

//go:wasmexport preview
func exportPreview(yaw, pitch float64) {
	output.Preview(abi.ReadAim(yaw, pitch))
	deliverAnswer()
}

//go:wasmexport newest
func exportNewest(id uint32) {
	output.Newest(bodyID(id))
	deliverAnswer()
}

//go:wasmexport withheld
func exportWithheld() {
	output.Withheld()
	deliverAnswer()
}

//go:wasmexport hitboxes
func exportHitboxes(kind int32) {
	pose, err := abi.ReadPose(state.input)
	if err != nil {
		output.Failure(err)
		return
	}
	output.Hitboxes(int(kind), pose)
	deliverAnswer()
}

//go:wasmexport skeleton
func exportSkeleton(kind int32) {
	pose, err := abi.ReadPose(state.input)
	if err != nil {
		output.Failure(err)
		return
	}
	output.Skeleton(int(kind), pose)
	deliverAnswer()
}

//go:wasmexport custom
func exportCustom(nameSize uint32) {
	err := state.client.Send(string(state.input[:nameSize]), string(state.input[nameSize:]))
	output.Failure(err)
}

//go:wasmexport speak
func exportSpeak() {
	err := state.client.Speak(state.input)
	output.Failure(err)
}

//go:wasmexport follow
func exportFollow(player uint32) { state.client.Follow(bodyID(player)) }

//go:wasmexport followNext
func exportFollowNext(backward bool) {
	if backward {
		state.client.FollowPrevious()
	} else {
		state.client.FollowNext()
	}
}

//go:wasmexport stopKillcam
func exportStopKillcam() { state.client.StopKillcam() }

//go:wasmexport setSmoothing
func exportSetSmoothing(id int32, speed, snapDistance float64) {
	s := core.Smoothing{Speed: speed, SnapDistance: snapDistance}
	if id < 0 {
		state.client.SetSmoothing(s)
	} else {
		state.client.Smooth(bodyID(uint32(id)), s)
	}
}

//go:wasmexport resetSmoothing
func exportResetSmoothing(id uint32) {
	state.client.ResetSmoothing(bodyID(id))
}

//go:wasmexport setSendPolicy
func exportSetSendPolicy(aimThreshold, minInterval, maxSilence float64) {
	valid := aimThreshold >= 0 && aimThreshold < math.Pi && minInterval >= 0 && maxSilence >= 0 // and none is NaN
	if !valid {
		output.Failure(errors.New("a send policy is an angle under half a turn and two times, none of them negative"))
		return
	}
	err := state.client.SetSendPolicy(message.SendPolicy{
		AimThreshold: geom.Radians(aimThreshold),
		MinInterval:  seconds(minInterval),
		MaxSilence:   seconds(maxSilence),
	})
	output.Failure(err)
}

//go:wasmexport stats
func exportStats() {
	output.Totals()
	deliverAnswer()
}
