package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// project watches main.txt, in which a word @name stands for the file name.txt, and the word broken is an error.
type project struct {
	*testing.T
	dir    string
	source *Source[string]

	mu         sync.Mutex
	loads      int
	duringLoad func()
	events     []string // each text that was applied, and each report
}

func inProject(t *testing.T, test func(p *project)) {
	t.Helper()
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		p := &project{T: t, dir: dir}
		p.write("main.txt", "one two six")
		var err error
		p.source, _, err = Load(p.load)
		p.must(err)
		go p.source.Watch(t.Context(), p.target())
		time.Sleep(time.Minute + pollEvery/2)
		test(p)
	})
}

func (p *project) target() Target[string] {
	return Target[string]{
		Apply: func(text string) error {
			if text == "refused" {
				return errors.New("it is refused")
			}
			p.note(text)
			return nil
		},
		Report: func(err error) { p.note(fmt.Sprint("error: ", err)) },
	}
}

func (p *project) note(event string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events = append(p.events, event)
}

func (p *project) load(reading func(string)) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.loads++
	reading(p.path("main.txt"))
	text, err := os.ReadFile(p.path("main.txt"))
	if err != nil {
		return "", errors.New("it is missing")
	}
	if p.duringLoad != nil {
		p.duringLoad()
		p.duringLoad = nil
	}
	words := strings.Fields(string(text))
	for i, word := range words {
		name, isImport := strings.CutPrefix(word, "@")
		if word == "broken" {
			return "", errors.New("it is broken")
		}
		if !isImport {
			continue
		}
		if _, err := os.Stat(p.path(name + ".txt")); err != nil { // as a bundler, it announces only what it has found
			return "", errors.New("no " + name)
		}
		reading(p.path(name + ".txt"))
		imported, _ := os.ReadFile(p.path(name + ".txt"))
		words[i] = string(imported)
	}
	return strings.Join(words, " "), nil
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o600))
}

// expect leaves a quarter of a second for the load and the clients, and then wants nothing more to happen.
func (p *project) expect(want ...string) {
	p.Helper()
	for _, wait := range []time.Duration{750 * time.Millisecond, 10 * time.Second} {
		time.Sleep(wait)
		p.mu.Lock()
		got := p.events
		p.events = nil
		p.mu.Unlock()
		if !slices.Equal(got, want) {
			p.Fatalf("after %v the events are %q, want %q", wait, got, want)
		}
		want = nil
	}
}

func TestASaveIsAppliedOnceAndWholeHoweverItIsMade(t *testing.T) {
	const text = "ten six two"
	for name, save := range map[string]func(p *project){
		"in place": func(p *project) { p.write("main.txt", text) },
		"renamed over": func(p *project) {
			p.write("main.tmp", text)
			p.must(os.Rename(p.path("main.tmp"), p.path("main.txt")))
		},
		"deleted and back": func(p *project) {
			p.must(os.Remove(p.path("main.txt")))
			time.Sleep(500 * time.Millisecond)
			p.write("main.txt", text)
		},
		"truncated, and written in steps": func(p *project) {
			for _, length := range []int{0, 3, 7, 10} {
				p.write("main.txt", text[:length])
				time.Sleep(500 * time.Millisecond)
			}
			p.write("main.txt", text)
		},
		"broken for a moment": func(p *project) {
			p.write("main.txt", "ten six broken")
			time.Sleep(500 * time.Millisecond)
			p.write("main.txt", text)
		},
		"saved again during the load": func(p *project) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.duringLoad = func() { p.write("main.txt", text) }
			p.write("main.txt", "a stale one")
		},
		"through a link": func(p *project) {
			p.write("v2.txt", text)
			p.must(os.Remove(p.path("main.txt")))
			if err := os.Symlink("v2.txt", p.path("main.txt")); err != nil {
				p.Skip(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			inProject(t, func(p *project) {
				save(p)
				p.expect(text)
			})
		})
	}
}

func TestASaveThatKeepsTheSizeAndTheTimeIsSeen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "level.obj")
	for _, size := range []int{10, 2 * smallFile} {
		synctest.Test(t, func(t *testing.T) {
			p := &project{T: t}
			p.write(path, strings.Repeat("a", size))
			f := newFile(path)
			p.write(path, strings.Repeat("b", size))
			f.stamp = stampOf(path) // as on a file system that counts in seconds
			if size > smallFile {
				time.Sleep(coarsestClock + pollEvery)
			}
			if !f.poll() || !f.differs() {
				t.Errorf("a save of %d bytes was missed", size)
			}
		})
	}
}

func TestAProgramThatKeepsTheFileOpenIsWaitedFor(t *testing.T) {
	inProject(t, func(p *project) {
		out, err := os.Create(p.path("main.txt"))
		p.must(err)
		defer func() { _ = out.Close() }()
		if !hasWriter(out.Name()) {
			p.Skip("this system does not say who writes a file")
		}
		for _, part := range []string{"a longer level ", "in three ", "parts"} {
			time.Sleep(3 * time.Second)
			_, err := out.WriteString(part)
			p.must(err)
		}
		time.Sleep(writerQuiet - pollEvery) // and it never closes it
		p.expect("a longer level in three parts")
	})
}

func TestASaveThatChangesNothingLoadsNothing(t *testing.T) {
	inProject(t, func(p *project) {
		p.write("main.txt", "one two six")
		p.write("other.txt", "which nothing reads")
		p.expect()
		applied, err := p.source.Reload(p.target(), false)
		if applied || err != nil || p.loads != 1 {
			p.Errorf("applied: %v, with the error %v, after %d loads", applied, err, p.loads)
		}
		applied, err = p.source.Reload(p.target(), true)
		if !applied || err != nil {
			p.Errorf("with force, applied: %v, with the error %v", applied, err)
		}
	})
}

func TestAnErrorStandsUntilItIsMendedOrUndone(t *testing.T) {
	inProject(t, func(p *project) {
		p.write("main.txt", "now it is broken")
		p.expect("error: it is broken")
		p.write("main.txt", "it is still broken")
		p.expect()
		p.write("main.txt", "one two six")
		p.expect("error: <nil>")

		p.write("main.txt", "refused")
		p.expect("error: it is refused")
		p.must(os.Remove(p.path("main.txt")))
		p.expect("error: it is missing")
		p.write("main.txt", "mended")
		p.expect("mended", "error: <nil>")
	})
}

func TestAnImportIsAwaitedAndThenWatchedUntilItIsDropped(t *testing.T) {
	inProject(t, func(p *project) {
		p.write("lib/deep/other.txt", "")
		p.write("main.txt", "one two @lib/deep/new")
		p.expect("error: no lib/deep/new")
		p.write("lib/deep/new.txt", "ten")
		p.expect("one two ten", "error: <nil>")
		p.write("lib/deep/new.txt", "six")
		p.expect("one two six")
		p.write("main.txt", "no import at all, now")
		p.expect("no import at all, now")
		p.write("lib/deep/new.txt", "two")
		p.expect()
	})
}

func TestAFolderThatIsNeverQuietHidesNeitherAnErrorNorItsCure(t *testing.T) {
	inProject(t, func(p *project) {
		var noise sync.WaitGroup
		noise.Go(func() {
			for i := range 250 {
				p.write(fmt.Sprint("log", i), "")
				time.Sleep(70 * time.Millisecond)
			}
		})
		defer noise.Wait()
		p.write("main.txt", "now it is broken")
		p.expect("error: it is broken")
		p.write("main.txt", "now it is mended")
		p.expect("now it is mended", "error: <nil>")
	})
}
