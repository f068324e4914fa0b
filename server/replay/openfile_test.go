package replay

import (
	"syscall"
	"testing"
)

// syncingFile gives a chosen answer to Sync.
type syncingFile struct {
	diskFile
	answer error
}

func (f syncingFile) Sync() error { return f.answer }

func TestAFinishedRecordingIsSyncedAndAFailureIsALoss(t *testing.T) {
	for answer, lost := range map[error]bool{syscall.EIO: true, syscall.EINVAL: false} {
		withRecordedRoom(t, 0, func(s *recordedRoom) {
			s.folder.disk.create = func(path string) (diskFile, error) {
				file, err := createLocked(path)
				return syncingFile{file, answer}, err
			}
			s.startMatch()
			s.run(3)
			s.files()
			if lost {
				s.wantLost(1, answer.Error())
			} else {
				s.wantLost(0, "")
			}
		})
	}
}
