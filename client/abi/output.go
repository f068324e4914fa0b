package abi

import (
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// Output writes what one client has to tell its host. A method that has no answer writes nothing.
type Output struct {
	answers, events Encoder
	deliver         func()

	client   *core.Client
	welcomed *message.Welcome // the last that was reported
	ended    bool
	warned   string // the last warning that was reported
	step     step

	// Scratch space.
	writer   writer
	hitboxes []geom.Capsule
	skeleton skeleton
}

// NewOutput returns an output to two encoders. It calls deliver after each event that it has written.
func NewOutput(answers, events Encoder, deliver func()) *Output {
	return &Output{answers: answers, events: events, deliver: deliver}
}

// SetClient gives the output its client. Before that, it can only report failures.
func (o *Output) SetClient(c *core.Client) { o.client = c }

// Step answers with a frame, if that is ready.
func (o *Output) Step(f *core.Frame) {
	if !f.Ready {
		return
	}
	o.step.update(o.client, f)
	stepType.write(o.writerTo(o.answers), &o.step)
}

// Preview answers with what a shot into the last frame would do.
func (o *Output) Preview(aim geom.Aim) {
	preview := o.client.Preview(aim)
	previewType.write(o.writerTo(o.answers), &preview)
}

// Newest answers with a body as the latest snapshot has it, if it does.
func (o *Output) Newest(id sim.BodyID) {
	if body, ok := o.client.Newest(id); ok {
		bodyType.write(o.writerTo(o.answers), &body)
	}
}

// Hitboxes answers with the list of a kind's hitboxes in a pose. It is empty for a kind that the game lacks.
func (o *Output) Hitboxes(kind int, pose sim.Pose) {
	w := o.writerTo(o.answers)
	o.hitboxes = o.hitboxes[:0]
	if shape := w.shapeOf(kind); shape != nil {
		o.hitboxes = shape.Place(o.hitboxes, pose)
	}
	capsules.write(w, o.hitboxes)
}

// Skeleton answers with the clips and joints of a kind's character in a pose, if the game has such a kind with one.
func (o *Output) Skeleton(kind int, pose sim.Pose) {
	w := o.writerTo(o.answers)
	shape := w.shapeOf(kind)
	if shape == nil || shape.Character == nil {
		return
	}
	o.skeleton.update(shape, &pose)
	skeletonType.write(w, &o.skeleton)
}

// shapeOf returns nil for a kind that the game lacks.
func (w *writer) shapeOf(kind int) *sim.Shape {
	if w.game == nil || kind < 0 || kind >= len(w.game.Kinds) {
		return nil
	}
	return &w.game.Kinds[kind].Shape
}

// Level answers with all of a level. It needs no client.
func (o *Output) Level(l *level.Level) { levelType.write(o.writerTo(o.answers), l) }

// Shape answers with the triangles of one of a level's parts or, if part is negative, of a kind of entity's box.
func (o *Output) Shape(l *level.Level, kind, part int) {
	w := o.writerTo(o.answers)
	var shape []geom.Triangle
	switch {
	case part >= 0 && part < len(l.Parts()):
		for t := range l.Parts()[part].Mesh.AllTriangles() {
			shape = append(shape, t)
		}
	case part < 0 && w.game != nil && kind >= 0 && kind < len(w.game.Entities):
		faces := w.game.Entities[kind].Box.Triangles()
		shape = faces[:]
	}
	triangles.write(w, shape)
}

// Withheld answers with the ids of the bodies that the client is not being sent.
func (o *Output) Withheld() {
	withheld := o.client.Withheld()
	w := o.writerTo(o.answers)
	w.BeginList(withheld.Len())
	for id := range withheld.All() {
		bodyID.write(w, id)
	}
	w.EndList()
}

// Totals answers with the client's statistics.
func (o *Output) Totals() {
	stats := o.client.Stats()
	totalsType.write(o.writerTo(o.answers), &stats)
}

func (o *Output) writerTo(e Encoder) *writer {
	o.writer.Encoder = e
	if o.client != nil && o.client.Welcome() != nil {
		o.writer.game = &o.client.Welcome().Game
	}
	return &o.writer
}
