package replay

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	// retryAfter is how long after losing a recording a room starts another, unless a
	// new match begins sooner.
	retryAfter = time.Minute
	// emptyRoomDelay is how long a file stays open in an empty room, so that coming and going
	// does not make a file each time.
	emptyRoomDelay = 5 * time.Second
	// maxUnwritten is how many of a room's files may wait for the disk at once. A match
	// that would add one more is lost.
	maxUnwritten = 4
)

// Recorder records one room while anybody is in it. It belongs to the room's
// goroutine, where it only fills buffers: it never waits for the disk.
type Recorder struct {
	folder *Folder
	name   string
	room   *room.Room

	recording *recording // nil while nothing is recorded
	encoder   chunkEncoder
	now       sim.Tick // the room's, as of the last hook
	due       sim.Tick // when the chunk is handed over
	played    bool     // the recording has more than a lobby
	retry     sim.Tick // before which no recording starts
	lastLeft  sim.Tick // when the last departure was
	closed    bool

	playTime playTime // of the recording

	spare     chan *chunkBuffer
	unwritten atomic.Int32
}

// Record starts to record a room, under a name of letters, digits, '-' and '_'. A
// server does this for its own rooms.
func (f *Folder) Record(name string, r *room.Room) *Recorder {
	rec := &Recorder{folder: f, name: name, room: r, now: r.Now(), spare: make(chan *chunkBuffer, 2)}
	rec.encoder.verdictCodec = verdictCodec{game: r.Game()}
	r.Watch(room.Hooks{
		Joined:     func(*room.Conn) { rec.start() },
		Left:       func(*room.Conn) { rec.lastLeft = r.Now() },
		MatchEnded: rec.matchEnded,
		MatchBegan: rec.matchBegan,
		Replaced:   rec.replaced,
		Published:  rec.published,
		Announced:  rec.announced,
		Judged:     rec.judged,
	})
	r.Watch(room.Hooks{ // these run first
		Entered:   func(room.Phase) { rec.now = r.Now() },
		Announced: func(room.Announcement) { rec.now = r.Now() },
		Judged:    func(*verdict.Verdict) { rec.now = r.Now() },
	})
	return rec
}

// Close ends the recording. [Folder.Wait] waits for its file. Close does not read the room,
// so another goroutine may call it while none of the recorder's hooks is running.
func (rec *Recorder) Close() {
	rec.finish()
	rec.closed = true
}

// start begins a recording, if one is wanted and none is running.
func (rec *Recorder) start() {
	r := rec.room
	if rec.recording != nil || rec.closed || r.Now() < rec.retry || r.Everyone().Len() == 0 {
		return
	}
	if rec.unwritten.Load() == maxUnwritten {
		rec.abandon(errors.New("the disk has not yet taken the files before it"))
		return
	}
	current := &recording{
		header: Header{
			Room:     rec.name,
			Started:  time.Now(),
			Start:    r.Now(),
			Revision: sim.Revision,
			Legacy:   r.Legacy(),
			Game:     *r.Game(),

			Thresholds: r.Thresholds(),
		},
		level:  r.Level(),
		chunks: make(chan *chunkBuffer, maxBacklog),
	}
	rec.unwritten.Add(1)
	rec.folder.writing.Go(func() {
		defer rec.unwritten.Add(-1)
		rec.folder.write(current, rec.spare)
	})
	rec.recording = current
	rec.played = false
	rec.playTime = playTime{countedTo: r.Now()}
	rec.nextChunk()
	r.Recap(rec.addFrame, rec.announced)
}

// addFrame records a frame, after the changes that lead to it.
func (rec *Recorder) addFrame(frame *history.Frame) {
	for i := 0; i < len(frame.Changes) && rec.recording != nil; i++ {
		state := frame.Changes[i].Entity
		if frame.Changes[i].SeenBy != sim.SeenByEveryone { // so its Since is that of an earlier change
			state.Since = max(state.Since, frame.Tick)
		}
		rec.encoder.entity(&state)
		rec.handOverIfFull()
	}
	if rec.recording != nil {
		rec.encoder.frame(frame)
		rec.handOverIfFull()
	}
}

// finish ends the recording, if one is running.
func (rec *Recorder) finish() {
	if rec.recording != nil {
		rec.handOver()
	}
	if rec.recording != nil { // handOver abandons it if the disk is too far behind
		close(rec.recording.chunks)
		rec.recording = nil
	}
}

// abandon ends the recording, if one is running, without its last chunk. err is nil if the
// reason has been logged.
func (rec *Recorder) abandon(err error) {
	if err != nil {
		log := rec.folder.cfg.Log.With().Str("room", rec.name).Logger()
		rec.folder.reportLoss(&log, err)
	}
	rec.retry = rec.now + rec.room.Rate().Ticks(retryAfter)
	if rec.recording != nil {
		rec.recording.cut.Store(true)
		close(rec.recording.chunks)
		rec.recording = nil
	}
}

func (rec *Recorder) matchEnded(message.MatchEnd) {
	rec.played = true
	rec.raiseGrade(rec.gradeOfEnd())
}

func (rec *Recorder) matchBegan() {
	if rec.recording != nil && (rec.played || rec.recording.level != rec.room.Level()) {
		rec.finish()
	}
	rec.retry = 0
	rec.start()
}

// replaced starts another file, since each has one game and one level.
func (rec *Recorder) replaced() {
	rec.finish()
	rec.encoder.verdictCodec = verdictCodec{game: rec.room.Game()}
	rec.retry = 0
	rec.start()
}

func (rec *Recorder) published(frame *history.Frame) {
	current := rec.recording
	if current == nil {
		rec.start() // whose recap has this frame
		return
	}
	rec.addFrame(frame)
	rec.countPlayTime(frame.Tick)
	switch {
	case rec.recording == nil: // the disk is too far behind
	case current.failed.Load():
		rec.abandon(nil)
	case rec.room.Everyone().Len() == 0 && frame.Tick-rec.lastLeft >= rec.room.Rate().Ticks(emptyRoomDelay):
		rec.finish()
	case current.outgrown.Load():
		rec.finish()
		rec.start()
		if current.currentGrade() == matchGrade {
			rec.raiseGrade(matchGrade) // it is the same match
		}
	case frame.Tick+rec.room.Game().PublishEvery > rec.due:
		rec.handOver()
	}
}

func (rec *Recorder) announced(event room.Announcement) {
	if rec.recording != nil {
		rec.encoder.event(rec.room.Now(), event)
		rec.handOverIfFull()
	}
}

func (rec *Recorder) judged(v *verdict.Verdict) {
	if rec.recording != nil {
		rec.played = true
		rec.raiseGrade(rec.gradeOfShot(v))
		rec.encoder.verdict(v)
		rec.handOverIfFull()
	}
}

// handOverIfFull hands the chunk over early if it is full.
func (rec *Recorder) handOverIfFull() {
	if rec.encoder.full() {
		rec.handOver()
	}
}

// handOver gives the chunk to the goroutine that writes it, and starts the next.
func (rec *Recorder) handOver() {
	rec.encoder.end = rec.now
	select {
	case rec.recording.chunks <- rec.encoder.chunkBuffer:
		rec.nextChunk()
	default:
		rec.abandon(errBacklog)
	}
}

func (rec *Recorder) nextChunk() {
	rec.due = rec.now + sim.Tick(rec.room.Rate())
	select {
	case buffer := <-rec.spare:
		rec.encoder.start(buffer)
	default:
		rec.encoder.start(new(chunkBuffer))
	}
}
