//go:build linux || darwin || freebsd

package replay

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
)

// addOld puts earlier matches into the folder, and returns their paths, oldest first.
func (s *recordedRoom) addOld(count, bytes int) (paths []string) {
	for i := range count {
		path := s.folder.path(withChecksum(fmt.Sprintf("old%d-19990101T000000Z", count-i)))
		check(s.t, os.WriteFile(path, make([]byte, bytes), 0o600))
		check(s.t, os.Chtimes(path, time.Time{}, time.Unix(int64(1000+i), 0)))
		paths = append(paths, path)
	}
	return paths
}

func remaining(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !exists(path) })
}

func (s *recordedRoom) nextMatch() {
	s.EndMatch(sim.NoTeam, sim.Nobody)
	s.NextMatch()
	s.Tick()
}

func TestTheOldestRecordingsMakeRoom(t *testing.T) {
	const limit = 30_000
	withRecordedRoom(t, limit, func(s *recordedRoom) {
		dir := s.folder.cfg.Dir
		for i, name := range []string{"complaint-" + withChecksum("main-19990101T000000Z"), "notes.txt", withChecksum("old-19990101T000000Z")} {
			check(t, os.WriteFile(filepath.Join(dir, name), make([]byte, limit-i), 0o666))
		}
		s.startMatch()
		for range 400 { // of one match, which outgrows several files
			s.run(1)
			paths, _ := filepath.Glob(filepath.Join(dir, "[mo]*.hsr"))
			used := int64(0)
			for _, path := range paths {
				info, err := os.Stat(path)
				check(t, err)
				used += info.Size()
			}
			if used > limit {
				t.Fatalf("%v take %d bytes", paths, used)
			}
		}
		files := s.files()
		kept, _ := filepath.Glob(filepath.Join(dir, "[cno]*"))
		if len(files) < 2 || files[0].Start == 0 || files[len(files)-1].End != s.Now() || len(kept) != 2 {
			t.Fatalf("%d files are left, beside %v", len(files), kept)
		}
		for i, f := range files[1:] {
			if f.Start != files[i].End || f.CutShort {
				t.Errorf("one file ends at %d, and the next starts at %d", files[i].End, f.Start)
			}
		}
		s.wantLost(0, "deleted the oldest")
	})
}

func TestALimitThatNoMatchFitsDeletesNothing(t *testing.T) {
	withRecordedRoom(t, 500, func(s *recordedRoom) {
		old := filepath.Join(s.folder.cfg.Dir, withChecksum("old-19990101T000000Z"))
		check(t, os.WriteFile(old, []byte("kept"), 0o666))
		s.startMatch()
		s.run(5)
		s.wantFiles("")
		s.wantLost(1, "limit of 500 bytes")
		_, err := os.Stat(old)
		check(t, err)
	})
}

func TestOnASmallDiskTheOldestMakeRoomAndTheMatchIsWhole(t *testing.T) {
	for _, quota := range []bool{false, true} {
		for _, free := range []int64{0, 300, 4000} { // so it fills at the start, in the level and among the chunks
			withRecordedRoom(t, 0, func(s *recordedRoom) {
				old := s.addOld(40, 1000)
				foreign := s.folder.path("complaint.hsr")
				check(t, os.WriteFile(foreign, make([]byte, 1000), 0o600))
				check(t, os.Chtimes(foreign, time.Time{}, time.Unix(1, 0)))
				s.disk.change(func() {
					s.disk.size = 41_000 + free
					s.disk.quota = quota
				})
				s.startMatch()
				s.run(60)
				s.wantFiles("1m0s")
				s.wantLost(0, "because the disk is full")

				left := remaining(old)
				if !slices.Equal(left, old[len(old)-len(left):]) || !exists(foreign) || s.disk.free() >= 1000+s.disk.size/headroomShare {
					t.Errorf("%d bytes are free, beside %v", s.disk.free(), left)
				}
				want := FolderStats{Deleted: int64(len(old) - len(left)), Bytes: bytesIn(s.folder.cfg.Dir) - 1000}
				if got := s.folder.Stats(); got != want {
					t.Errorf("got %+v, want %+v", got, want)
				}
			})
		}
	}
}

func TestAnEndlessMatchOnASmallDiskKeepsItsLatestPart(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		s.disk.change(func() { s.disk.size = 50_000 }) // two whole files fit, so two are left whenever it stops
		s.startMatch()
		s.run(700)
		files := s.files()
		if len(files) < 2 || files[0].Start == 0 || files[len(files)-1].End != s.Now() {
			t.Errorf("%d files are left, of %d bytes", len(files), bytesIn(s.folder.cfg.Dir))
		}
		s.wantLost(0, "because the disk is full")
	})
}

func TestADiskThatNoMatchFitsDeletesNothing(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		old := s.addOld(3, 100)
		s.disk.change(func() { s.disk.size = 300 })
		s.startMatch()
		s.run(5)
		s.wantFiles("")
		s.wantLost(1, syscall.ENOSPC.Error())
		if left := remaining(old); len(left) != len(old) {
			t.Errorf("only %v are left", left)
		}
	})
}

func TestADiskThatSomethingElseFillsKeepsItsRecordings(t *testing.T) {
	for name, test := range map[string]struct {
		eachSecond func(d *testDisk)
		keepsBytes int64
	}{
		"at once":      {func(d *testDisk) { d.greedy = true }, 180_000},
		"step by step": {func(d *testDisk) { d.others += d.free() * 9 / 10 }, 90_000},
	} {
		withRecordedRoom(t, 0, func(s *recordedRoom) {
			s.addOld(20, 10_000)
			s.disk.change(func() { s.disk.size = 200_000 })
			ada := s.startMatch()
			for range 30 {
				s.fire(ada)
				for range 5 {
					s.disk.change(func() { test.eachSecond(&s.disk) })
					s.run(1)
				}
				s.nextMatch()
			}
			left := bytesIn(s.disk.dir)
			lost := s.folder.Stats().Lost
			if left < test.keepsBytes || lost == 0 {
				t.Errorf("%s: %d bytes of recordings are left, and %d new ones were lost", name, left, lost)
			}

			// The other has stopped, and left the disk full.
			s.disk.change(func() {
				s.disk.greedy = false
				s.disk.others += s.disk.free()
			})
			time.Sleep(firstPause)
			s.nextMatch()
			s.fire(ada)
			s.run(7)
			files := s.files()
			if last := files[len(files)-1]; last.CutShort || last.End != s.Now() {
				t.Errorf("%s: recording has not resumed", name)
			}
			s.wantLost(int(lost), errFilledByOther.Error())
		})
	}
}

func TestPausesGrowWhileTheDiskStaysTaken(t *testing.T) {
	var d fullDisk
	now := time.Unix(0, 0)
	for _, want := range []time.Duration{10 * time.Minute, 20 * time.Minute, 40 * time.Minute} {
		d.pause(now)
		if d.mayDelete(now.Add(want-1), 1) || !d.mayDelete(now.Add(want), 1) {
			t.Errorf("the pause is not %v", want)
		}
		now = now.Add(want)
	}
	now = now.Add(pauseMemory + 1)
	d.pause(now)
	if !d.mayDelete(now.Add(firstPause), 1) {
		t.Error("after a quiet day, the pause is still long")
	}
}

func TestWhatIsRemovedDuringAMatchIsMadeAgain(t *testing.T) {
	for name, remove := range map[string]func(file string) error{
		"the file":   os.Remove,
		"the folder": func(file string) error { return os.RemoveAll(filepath.Dir(file)) },
	} {
		t.Run(name, func(t *testing.T) {
			withRecordedRoom(t, 0, func(s *recordedRoom) {
				s.startMatch()
				s.run(3)
				check(t, remove(s.paths("*")[0]))
				s.run(4)
				s.wantFiles("7s")
				s.wantLost(0, "written again")
				wantMode(t, s.folder.cfg.Dir, 0o700)
				wantMode(t, s.paths("*")[0], 0o600)
			})
		})
	}
}

func TestAFolderThatIsRemovedBetweenMatchesIsMadeAgain(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		check(t, os.Remove(s.folder.cfg.Dir))
		s.startMatch()
		s.run(2)
		s.wantFiles("2s")
	})
}

func TestAFileThatIsRenamedDuringItsMatchIsWrittenToTheEnd(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		s.startMatch()
		s.run(3)
		check(t, os.Rename(s.paths("*")[0], s.folder.path("main-kept.hsr")))
		s.run(4)
		s.wantFiles("7s")
	})
}

func TestServersShareAFolderAndItsLimit(t *testing.T) {
	const limit = 20_000
	withRecordedRoom(t, limit, func(s *recordedRoom) {
		other, err := OpenFolder(FolderConfig{Dir: s.folder.cfg.Dir, Limit: limit})
		check(t, err)
		running, err := other.add(&Header{Room: "other"}, matchGrade, make([]byte, 100))
		check(t, err)
		s.startMatch()
		for range 250 {
			check(t, running.extend(matchGrade, make([]byte, 20)))
			check(t, os.Chtimes(running.path(), time.Time{}, time.Unix(1, 0))) // so it is always the oldest
			s.run(1)
			if used := bytesIn(s.folder.cfg.Dir); !exists(running.path()) || used > limit+2*limit/scanShare {
				t.Fatalf("the folder has %d bytes in %v", used, s.paths("*"))
			}
		}
		check(t, running.close())
		s.files()
		s.wantLost(0, "")
		if s.folder.Stats().Deleted == 0 {
			t.Error("the limit was never reached")
		}
	})
}

func (s *recordedRoom) paths(pattern string) []string {
	paths, err := filepath.Glob(s.folder.path(pattern))
	check(s.t, err)
	return paths
}

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	if got := info.Mode().Perm(); got != want {
		t.Errorf("%s has the mode %v, want %v", path, got, want)
	}
}

func TestEarlierRecordingsBecomePrivateAndOtherFilesStayAsTheyAre(t *testing.T) {
	recording := withChecksum("main-19990101T000000Z")
	for _, test := range []struct {
		beside    string
		mode      fs.FileMode
		wantAfter fs.FileMode
	}{
		{"complaint.hsr", 0o755, 0o700},
		{"index.html", 0o755, 0o755},
		{"complaint.hsr", 0o777 | fs.ModeSticky, 0o777},
	} {
		dir := t.TempDir()
		check(t, os.Chmod(dir, test.mode))
		for _, name := range []string{recording, test.beside} {
			check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
			check(t, os.Chmod(filepath.Join(dir, name), 0o644))
		}
		_, err := OpenFolder(FolderConfig{Dir: dir})
		check(t, err)
		wantMode(t, dir, test.wantAfter)
		wantMode(t, filepath.Join(dir, recording), 0o600)
		wantMode(t, filepath.Join(dir, test.beside), 0o644)
	}
}

func TestRecordingsLeaveSomeOfASmallDiskToOtherFiles(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		const size = 100_000
		s.addOld(size/500, 500)
		s.disk.change(func() { s.disk.size = size })
		for range 5 {
			s.playShortMatch()
			s.disk.change(func() {
				if free := s.disk.free(); free < size/20 || free > size/10 {
					t.Errorf("%d bytes are free", free)
				}
			})
		}
		s.wantLost(0, "")
	})
}
