package outbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/result"
)

// A folder is named by a hash of its backend's URL, and holds these.
const (
	resultSuffix  = ".json"   // after an id: the body to post
	partialSuffix = ".part"   // the same while it is written
	claimSuffix   = ".lock"   // locked by whoever is posting it
	inUseFile     = "in-use"  // each running server has a shared lock on it
	signerFile    = "signer"  // tells whether a secret is the one that the results were meant for
	refusedFolder = "refused" // results that are no longer posted
)

const (
	maxRefused = 1000
	// signerText is signed to identify a secret. No post has a text of this form.
	signerText = "the signer of a folder of results"
	// debrisAge is when a file that a crash has left behind is removed.
	debrisAge = time.Hour
	// lockTime is how long a server waits for another that is emptying its folder.
	lockTime = 5 * time.Second
)

var (
	errDamaged = errors.New("its file is not JSON")
	errNoDisk  = errors.New("the server saves nothing")
	validID    = regexp.MustCompile(`^res_\w+$`)
)

// folder has the results for one backend. With a nil one, remove and close do nothing, and setAside fails.
type folder struct {
	dir   string
	inUse *flock.Flock
}

func openFolder(parent string, backend result.Backend) (*folder, error) {
	dir := filepath.Join(parent, fmt.Sprintf("%.8x", sha256.Sum256([]byte(backend.URL))))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	f := &folder{dir: dir, inUse: newLock(filepath.Join(dir, inUseFile))}
	ctx, cancel := context.WithTimeout(context.Background(), lockTime)
	defer cancel()
	if _, err := f.inUse.TryRLockContext(ctx, lockTime/100); err != nil {
		return nil, fmt.Errorf("%s: %w", f.inUse.Path(), err)
	}
	// Leaving a signer that is right as it is lets a server start on a full disk, and post what is there.
	signer := strings.Join(backend.Secret.Signatures(signerText), "\n")
	if saved, _ := os.ReadFile(filepath.Join(dir, signerFile)); string(saved) != signer {
		if err := os.WriteFile(filepath.Join(dir, signerFile), []byte(signer), 0o600); err != nil {
			f.close()
			return nil, err
		}
	}
	syncFolder(parent)
	syncFolder(filepath.Dir(parent))
	return f, nil
}

func newLock(path string) *flock.Flock { return flock.New(path, flock.SetPermissions(0o600)) }

func (f *folder) close() {
	if f != nil {
		_ = f.inUse.Close()
	}
}

func (f *folder) path(id, suffix string) string { return filepath.Join(f.dir, id+suffix) }

// write returns once a result would outlast a loss of power. Nobody sees a part of it.
func (f *folder) write(id string, body []byte) error {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	partial := f.path(id, partialSuffix)
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, writeErr := file.Write(body)
	err = cmp.Or(writeErr, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(partial, f.path(id, resultSuffix))
	}
	if err != nil {
		_ = os.Remove(partial)
		return err
	}
	syncFolder(f.dir)
	return nil
}

// syncFolder makes a rename last through a loss of power. Windows and some file systems cannot.
func syncFolder(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

func (f *folder) read(id string) ([]byte, error) {
	body, err := os.ReadFile(f.path(id, resultSuffix))
	if err == nil && !json.Valid(body) {
		return nil, errDamaged
	}
	return body, err
}

// outcome returns that of a result, or nothing if its file cannot be read.
func (f *folder) outcome(id string) result.Outcome {
	var saved struct {
		Outcome result.Outcome `json:"outcome"`
	}
	body, _ := os.ReadFile(f.path(id, resultSuffix)) // posting it reports what is wrong
	_ = json.Unmarshal(body, &saved)
	return saved.Outcome
}

// list returns the files of results by their ids, and removes what crashes have left.
func (f *folder) list() (map[string]fs.FileInfo, error) {
	entries, err := os.ReadDir(f.dir)
	results := map[string]fs.FileInfo{}
	for _, entry := range entries {
		suffix := filepath.Ext(entry.Name())
		id := strings.TrimSuffix(entry.Name(), suffix)
		info, err := entry.Info()
		switch {
		case err != nil || !info.Mode().IsRegular() || !validID.MatchString(id):
		case suffix == resultSuffix:
			results[id] = info
		case suffix != claimSuffix && suffix != partialSuffix:
		case results[id] == nil && time.Since(info.ModTime()) > debrisAge: // a result sorts before its other files
			_ = os.Remove(f.path(id, suffix))
		}
	}
	return results, err
}

// claim keeps other servers from posting a result until release is called, or this process ends. Where no lock can be
// made, as on a full disk, it succeeds: a backend can tell a result that comes twice, but not one that never comes.
func (f *folder) claim(id string) (release func(), claimed bool) {
	lock := newLock(f.path(id, claimSuffix))
	locked, err := lock.TryLock()
	release = func() {
		_ = lock.Close()
		// While the result is there its lock must stay, or two servers could each lock a file of that name.
		if _, err := os.Stat(f.path(id, resultSuffix)); errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(lock.Path())
		}
	}
	return release, locked || err != nil
}

func (f *folder) remove(id string) error {
	if f == nil {
		return nil
	}
	err := os.Remove(f.path(id, resultSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// setAside moves a result to the refused ones, and returns its path there. body is nil for one that is saved.
func (f *folder) setAside(id string, body []byte) (string, error) {
	if f == nil {
		return "", errNoDisk
	}
	refused := &folder{dir: filepath.Join(f.dir, refusedFolder)}
	path := refused.path(id, resultSuffix)
	err := os.MkdirAll(refused.dir, 0o700)
	if err == nil && body == nil {
		err = os.Rename(f.path(id, resultSuffix), path)
	} else if err == nil {
		err = refused.write(id, body)
	}
	kept, _ := os.ReadDir(refused.dir)
	for _, oldest := range kept[:max(len(kept)-maxRefused, 0)] {
		_ = os.Remove(filepath.Join(refused.dir, oldest.Name()))
	}
	return path, err
}

// adoptOrphans takes over the results for other URLs that no running server posts to, if they were meant for the
// same secret. So a backend can move, or a mistyped URL be mended, and no other backend's results go astray.
func (f *folder) adoptOrphans(secret result.Secret, log zerolog.Logger) {
	parent := filepath.Dir(f.dir)
	siblings, _ := os.ReadDir(parent)
	for _, sibling := range siblings {
		other := &folder{dir: filepath.Join(parent, sibling.Name())}
		if sibling.IsDir() && other.dir != f.dir {
			f.adopt(other, secret, log)
		}
	}
}

func (f *folder) adopt(other *folder, secret result.Secret, log zerolog.Logger) {
	other.inUse = newLock(filepath.Join(other.dir, inUseFile))
	defer other.close()
	if unused, _ := other.inUse.TryLock(); !unused {
		return
	}
	signer, _ := os.ReadFile(filepath.Join(other.dir, signerFile))
	sameSecret := slices.ContainsFunc(secret.Signatures(signerText), func(own string) bool { return strings.Contains(string(signer), own) })
	orphans, _ := other.list()
	left := 0
	for id := range orphans {
		if !sameSecret || os.Rename(other.path(id, resultSuffix), f.path(id, resultSuffix)) != nil {
			left++
		}
	}
	if left > 0 {
		log.Warn().Int("results", left).Str("from", other.dir).Str("to", f.dir).
			Msg("results are waiting for another URL and secret: to post them to this backend, move their files")
	}
}
