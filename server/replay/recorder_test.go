package replay

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// recordedRoom is a room that is being recorded, in a synctest bubble.
type recordedRoom struct {
	*room.Room
	t        *testing.T
	folder   *Folder
	recorder *Recorder
	log      bytes.Buffer
	disk     testDisk
	shots    weapons.ShotID
}

type silentPeer struct{}

func (silentPeer) SendDatagram([]byte) bool { return true }
func (silentPeer) SendEvent([]byte)         {}
func (silentPeer) Close()                   {}

var secret = weapons.Secret([]byte("a secret of thirty-two bytes, ok"))

func withRecordedRoom(t *testing.T, limit int64, test func(s *recordedRoom)) {
	withRecordedGame(t, gametest.Deathmatch(), limit, test)
}

func withRecordedGame(t *testing.T, cfg room.Config, limit int64, test func(s *recordedRoom)) {
	cfg.Rules = nil
	withRecordedRules(t, cfg, limit, test)
}

// withRecordedRules keeps the rules of a game that has any.
func withRecordedRules(t *testing.T, cfg room.Config, limit int64, test func(s *recordedRoom)) {
	cfg.Secret = secret
	if cfg.Rules == nil {
		cfg.Rules = func() room.Rules { return room.BaseRules{} }
	}
	synctest.Test(t, func(t *testing.T) {
		s := &recordedRoom{t: t}
		var err error
		s.Room, err = room.New(cfg)
		check(t, err)
		s.folder, err = OpenFolder(FolderConfig{Dir: filepath.Join(t.TempDir(), "new"), Limit: limit, Log: zerolog.New(zerolog.SyncWriter(&s.log))})
		check(t, err)
		s.disk.attach(s.folder)
		s.recorder = s.folder.Record("main", s.Room)
		defer s.files()
		test(s)
	})
}

func (s *recordedRoom) join(name string) *room.Conn {
	c := s.Connect(silentPeer{})
	c.Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: name}))
	id, _ := c.Player()
	s.Spawn(id)
	return c
}

func (s *recordedRoom) fire(c *room.Conn) {
	s.shots++
	c.Event(wire.AppendEvent(nil, &message.Fire{Shot: s.shots, Life: 9, Slot: 200}))
}

// startMatch has two players join, and returns the one who has fired.
func (s *recordedRoom) startMatch() *room.Conn {
	ada := s.join("Ada")
	s.join("Bob")
	s.fire(ada)
	return ada
}

func (s *recordedRoom) setFault(fault func() error) {
	s.disk.change(func() { s.disk.fault = fault })
}

// run ticks for some seconds, and gives the disk its turn after each tick.
func (s *recordedRoom) run(seconds int) {
	for range seconds {
		for range s.Rate() {
			s.Tick()
			synctest.Wait()
		}
		time.Sleep(time.Second)
	}
}

// files ends the recording, and opens its files in the order of their matches.
func (s *recordedRoom) files() (files []*File) {
	s.recorder.Close()
	s.folder.Wait()
	paths, _ := filepath.Glob(filepath.Join(s.folder.cfg.Dir, "main-*"))
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		check(s.t, err)
		f, _, err := readAll(raw)
		check(s.t, err)
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b *File) int { return int(a.Start - b.Start) })
	return files
}

// wantFiles checks each file's length, with "+" after one that was cut short.
func (s *recordedRoom) wantFiles(want string) {
	s.t.Helper()
	var got []string
	for _, f := range s.files() {
		got = append(got, f.Duration().Round(time.Second).String())
		if f.CutShort {
			got[len(got)-1] += "+"
		}
	}
	if strings.Join(got, " ") != want {
		s.t.Errorf("the files are %v, want %s; the log:\n%s", got, want, &s.log)
	}
}

func (s *recordedRoom) wantLost(times int, cause string) {
	s.t.Helper()
	if log := s.log.String(); strings.Count(log, `"level":"error"`) != times || strings.Count(log, "RECORDING LOST") != times || !strings.Contains(log, cause) {
		s.t.Errorf("want %d errors about %q in the log:\n%s", times, cause, log)
	}
	if got := s.folder.Stats().Lost; got != int64(times) {
		s.t.Errorf("%d recordings are counted as lost, want %d", got, times)
	}
}

func TestEachMatchHasAFileAndAnEmptyRoomHasNone(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		s.run(5)
		ada := s.join("Ada")
		check(t, s.SetState("phase", "lobby"))
		s.run(2)
		s.NextMatch() // a lobby belongs to its match
		s.run(3)
		s.EndMatch(sim.NoTeam, 0)
		s.run(1)
		s.NextMatch()
		s.run(2)
		ada.Close()
		s.run(1)
		s.join("Cy").Close()
		s.run(9)
		s.join("Bob")
		s.run(1)
		s.wantFiles("6s 8s 1s")

		second := s.files()[1]
		first := all(t, second.Chunks(0))[0]
		if joined, ok := first.Events[0].Event.(*message.Joined); !ok || joined.Name != "Ada" || *first.Events[2].Event.(*message.State) != (message.State{Key: "phase", Value: "lobby"}) {
			t.Errorf("the second file starts with %+v", first.Events)
		}
		if lead := second.Start - first.Frames[0].Tick; lead < (&recentFrames{game: s.Game()}).span() {
			t.Errorf("its frames start only %d ticks before it", lead)
		}
	})
}

func TestMatchesThatStartInOneSecondGetTheirOwnNames(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		s.join("Ada")
		for range 2 {
			s.EndMatch(sim.NoTeam, sim.Nobody)
			s.NextMatch()
			s.Tick()
		}
		s.wantFiles("0s 0s 0s")
	})
}

func TestARecordingHoldsNoSecret(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		s.SetJudge(message.ShadowJudge)
		s.join("Ada")
		s.SetJudge(message.ClientJudge)
		check(t, s.Send(s.Everyone(), "voucher", "for Ada only"))
		s.run(1)
		f := s.files()[0]
		var inflated []byte
		for _, b := range all(t, f.blocks(int64(preambleBytes))) {
			payload, err := f.inflate(b, b.kind, maxChunkBytes)
			check(t, err)
			inflated = append(inflated, payload...)
		}
		seed := ballistics.Seed(&secret)
		for text, want := range map[string]bool{"Ada": true, "voucher": true, "for Ada only": false, string(secret[:8]): false, string(seed[:8]): false} {
			if bytes.Contains(inflated, []byte(text)) != want {
				t.Errorf("%q is in the file: %v", text, !want)
			}
		}
	})
}

func TestABrokenDiskCostsTheRecordingAndNotTheMatch(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		ada := s.startMatch()
		s.run(3)
		s.setFault(func() error { return syscall.EIO })
		s.run(70)
		s.fire(ada) // and one more file fails at its start
		s.run(30)
		s.setFault(nil)
		s.run(40)
		s.fire(ada)
		s.wantFiles("3s+ 10s")
		s.wantLost(2, syscall.EIO.Error())
	})
}

func TestADiskThatHangsNeverStallsATick(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		ada := s.startMatch()
		s.run(2)
		hung := make(chan struct{})
		s.setFault(func() error { <-hung; return nil })
		s.run(70) // a tick that waited would deadlock the bubble
		for range 5 {
			s.EndMatch(sim.NoTeam, sim.Nobody)
			s.NextMatch()
			s.run(1)
			s.fire(ada)
		}
		close(hung)
		s.wantFiles("1m3s+ 1s 1s 1s")
		s.wantLost(3, errBacklog.Error())
	})
}

func TestABurstOfShotsIsSplitIntoChunksThatOpen(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		const players, shots = 10, 10 * 250
		for range players {
			c := s.join("Ada")
			for i := range shots / players {
				c.Event(wire.AppendEvent(nil, &message.Fire{Shot: weapons.ShotID(i + 1), Life: 9, Slot: 200, Moment: sim.Fraction(i)}))
			}
		}
		if got, err := s.files()[0].Verify(); err != nil || got.Shots != shots {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
