package replay

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/sim/level"
)

const (
	// maxBacklog is how many chunks may wait for the disk. One more ends the recording.
	maxBacklog = 60
	// maxHeldBytes is how much of a recording that has no file yet is kept in memory.
	// Beyond that, the room goes on in a new one.
	maxHeldBytes = 2 << 20
)

var (
	errBacklog     = errors.New("the disk is a minute behind")
	errVisitBudget = errors.New("other visits were written lately")
)

// recording is shared by the room's goroutine, which sends it chunks, and a goroutine of its own,
// which writes them. Only that one waits for the disk.
type recording struct {
	header Header
	level  *level.Level
	chunks chan *chunkBuffer // closed after the last

	grade    atomic.Int32
	cut      atomic.Bool // a chunk was lost, so the file must not look whole
	failed   atomic.Bool
	outgrown atomic.Bool // the room should go on in a new recording
}

// recordingWriter writes a recording. It holds the chunks in memory for as long as the recording is only
// a visit, which may never get a file.
type recordingWriter struct {
	*recording
	folder *Folder
	log    zerolog.Logger

	head       []byte       // all that comes before the chunks, from when it is needed until it is written
	held       bytes.Buffer // blocks that are not in the file yet
	chunkBytes int64
	file       *openFile // nil until there is one
	outranked  bool      // there was no room for it as a solo recording, so it waits to become a match or to end
}

// write writes a recording's file. It hands each buffer back to spare, if there is room.
func (f *Folder) write(r *recording, spare chan<- *chunkBuffer) {
	w := recordingWriter{recording: r, folder: f, log: f.cfg.Log.With().Str("room", r.header.Room).Logger()}
	err := w.writeChunks(spare)
	if w.file != nil {
		err = cmp.Or(err, w.file.close())
		w.log = w.log.With().Str("file", w.file.path()).Logger()
	}
	switch {
	case errors.Is(err, errVisitBudget), errors.Is(err, errOutranked) && w.currentGrade() == visitGrade:
		w.log.Debug().AnErr("reason", err).Msg("a visit without a shot is not recorded")
	case r.cut.Load(): // which the recorder has reported
	case err != nil:
		r.failed.Store(true)
		f.reportLoss(&w.log, err)
	default:
		w.log.Info().Int64("bytes", w.file.size).Msg("recorded")
	}
}

func (r *recording) currentGrade() grade { return grade(r.grade.Load()) }

func (w *recordingWriter) writeChunks(spare chan<- *chunkBuffer) error {
	blocks := blockWriter{to: &w.held, deflaters: &w.folder.deflaters}
	end := w.header.Start
	for buffer := range w.chunks {
		before := w.held.Len()
		if err := blocks.chunk(buffer); err != nil {
			return err
		}
		w.chunkBytes += int64(w.held.Len() - before)
		end = buffer.end
		select {
		case spare <- buffer:
		default:
		}
		if err := w.flushIfPlayed(); err != nil {
			return err
		}
		w.outgrown.Store(w.isLongEnough())
	}
	if !w.cut.Load() {
		if err := blocks.end(end); err != nil {
			return err
		}
	}
	levelBytes := func() int { return len(w.level.Bake()) }
	if w.currentGrade() == visitGrade {
		allowed := w.folder.visits.allow(time.Now(), levelBytes)
		if !allowed {
			return errVisitBudget
		}
	}
	return w.flush()
}

func (w *recordingWriter) isLongEnough() bool {
	switch {
	case w.file == nil:
		return w.held.Len() > maxHeldBytes
	case w.file.grade == soloGrade:
		return w.chunkBytes > w.folder.capacity()/soloShare
	}
	return w.chunkBytes > w.folder.capacity()/4 // so that an endless match can make room for itself
}

func (w *recordingWriter) flushIfPlayed() error {
	g := w.currentGrade()
	if g == visitGrade || g == soloGrade && w.outranked {
		return nil
	}
	err := w.flush()
	if w.file == nil && errors.Is(err, errOutranked) {
		w.outranked = true
		return nil
	}
	return err
}

// flush moves what is held to the file, which it makes if there is none.
func (w *recordingWriter) flush() error {
	if w.file != nil {
		defer w.held.Reset()
		return w.file.extend(w.currentGrade(), w.held.Bytes())
	}
	if w.head == nil {
		var head bytes.Buffer
		blocks := blockWriter{to: &head, deflaters: &w.folder.deflaters}
		if err := blocks.begin(&w.header, w.level); err != nil {
			return err
		}
		w.head = head.Bytes()
	}
	file, err := w.folder.add(&w.header, w.currentGrade(), slices.Concat(w.head, w.held.Bytes()))
	if err != nil {
		return err
	}
	w.log.Info().Str("file", file.path()).Msg("recording")
	w.file = file
	w.head = nil
	w.held = bytes.Buffer{}
	return nil
}
