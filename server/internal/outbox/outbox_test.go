package outbox

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/result"
)

const (
	testURL    = "https://user:password@backend.example/results?token=private"
	testSecret = "the secret of these tests"
	// down and silent stand for a status: the connection is refused, or no answer comes.
	down, silent = -1, -2
)

// backend stands for one, without a network. It also keeps the servers' log.
type backend struct {
	t   *testing.T
	dir string

	mu       sync.Mutex
	answer   func(r result.Result) int
	header   http.Header
	delay    time.Duration
	requests int
	taken    map[string]int // by room
	log      strings.Builder
}

func withBackend(t *testing.T, test func(t *testing.T, b *backend)) {
	synctest.Test(t, func(t *testing.T) {
		b := &backend{t: t, dir: t.TempDir(), taken: map[string]int{}}
		b.answers(http.StatusNoContent)
		test(t, b)
		for _, secret := range []string{"password", "private", testSecret, "its own words"} {
			if strings.Contains(b.log.String(), secret) {
				t.Errorf("the log has %q: %s", secret, &b.log)
			}
		}
	})
}

func (b *backend) answers(status int) { b.answersBy(func(result.Result) int { return status }) }

func (b *backend) answersBy(answer func(result.Result) int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.answer = answer
}

func (b *backend) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.log.Write(line)
}

func (b *backend) RoundTrip(request *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(request.Body)
	secret, _ := result.ParseSecret(testSecret)
	got, err := secret.Verify(request.Header, body)
	if err != nil || got.ID != request.Header.Get("Webhook-Id") {
		b.t.Errorf("the post %s of %s: %v", request.Header.Get("Webhook-Id"), body, err)
	}
	b.mu.Lock()
	b.requests++
	status := b.answer(got)
	if status/100 == 2 {
		b.taken[got.Room]++
	}
	b.mu.Unlock()
	time.Sleep(b.delay)
	switch status {
	case down:
		return nil, errors.New("connection refused")
	case silent:
		<-request.Context().Done()
		return nil, request.Context().Err()
	}
	return &http.Response{StatusCode: status, Header: b.header, Body: io.NopCloser(strings.NewReader("its own words"))}, nil
}

func (b *backend) start() *Outbox { return b.startAs(testURL, testSecret) }

func (b *backend) startAs(url, secretText string) *Outbox {
	secret, _ := result.ParseSecret(secretText)
	o, err := New(result.Backend{URL: url, Secret: secret, Transport: b}, zerolog.New(b))
	if err == nil {
		err = o.UseFolder(b.dir)
	}
	if err != nil {
		b.t.Fatal(err)
	}
	o.Start()
	synctest.Wait() // for its first scan of the folder, which a test may go on to change
	return o
}

// pass lets time pass, and returns how many requests came in it.
func (b *backend) pass(d time.Duration) (requests int) {
	time.Sleep(d)
	synctest.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	requests = b.requests
	b.requests = 0
	return requests
}

func (b *backend) files(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(b.dir, "*", pattern))
	return paths
}

func add(o *Outbox, rooms ...string) {
	for _, room := range rooms {
		o.Add(result.Result{ID: NewID(), Room: room})
	}
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestAResultIsSavedBeforeItIsPosted(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answersBy(func(r result.Result) int {
			same(t, "files during the post", len(b.files(r.ID+".json")), 1)
			return http.StatusOK
		})
		o := b.start()
		defer o.Close()
		add(o, "a")
		same(t, "requests", b.pass(time.Minute), 1)
		same(t, "stats", o.Stats(), Stats{Posted: 1})
		same(t, "files left", len(b.files("res_*")), 0)
	})
}

func TestRetriesOutlastARestart(t *testing.T) {
	for _, trouble := range []int{down, silent, 307, 400, 401, 404, 429, 500} {
		withBackend(t, func(t *testing.T, b *backend) {
			b.answers(trouble)
			b.header = http.Header{"Location": {"https://elsewhere.example/"}}
			o := b.start()
			add(o, "a")
			if requests := b.pass(10 * time.Minute); requests < 8 || requests > 20 || o.Stats().Oldest != 10*time.Minute {
				t.Errorf("with %d, ten minutes saw %d requests and left %+v", trouble, requests, o.Stats())
			}
			closing := time.Now()
			o.Close()
			same(t, "Close keeps to its time", time.Since(closing) <= closeTime, true)

			b.answers(http.StatusOK)
			o = b.start()
			defer o.Close()
			b.pass(time.Second)
			same(t, "taken after the restart", b.taken["a"], 1)
		})
	}
}

func TestABacklogNeitherFloodsTheBackendNorHoldsUpNewResults(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answersBy(func(r result.Result) int { return map[string]int{"bad": 500, "good": 200}[r.Room] })
		o := b.start()
		defer o.Close()
		add(o, strings.Fields(strings.Repeat("bad ", 40))...)
		if requests := b.pass(20 * time.Second); requests > 21*senders {
			t.Errorf("%d requests in 20 s", requests)
		}
		add(o, "good")
		b.pass(rest)
		same(t, "taken", b.taken["good"], 1)
	})
}

func TestRetryAfterPausesEveryResult(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answers(http.StatusTooManyRequests)
		b.header = http.Header{"Retry-After": {"120"}}
		o := b.start()
		defer o.Close()
		add(o, "a")
		b.pass(time.Second)
		b.answers(http.StatusOK)
		add(o, "b")
		same(t, "requests in the pause", b.pass(118*time.Second), 0)
		same(t, "requests after it", b.pass(2*time.Second), 2)
	})
}

func TestARefusedResultIsKeptAndCanBePutBack(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answers(http.StatusUnprocessableEntity)
		o := b.start()
		defer o.Close()
		add(o, "a")
		same(t, "requests", b.pass(time.Minute), 1)
		same(t, "stats", o.Stats(), Stats{Refused: 1})

		b.answers(http.StatusOK)
		for _, path := range b.files("refused/*") {
			same(t, "moving it back", os.Rename(path, filepath.Join(o.folder.dir, filepath.Base(path))), nil)
		}
		b.pass(scanInterval)
		same(t, "taken", b.taken["a"], 1)
	})
}

func TestOldAndDamagedFilesAreSetAside(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answers(http.StatusBadRequest)
		o := b.start()
		defer o.Close()
		long := time.Now().Add(-giveUpAfter)
		for id, body := range map[string]string{"res_old": `{"id":"res_old"}`, "res_cut": `{"id":`} {
			same(t, "writing", o.folder.write(id, []byte(body)), nil)
			same(t, "dating", os.Chtimes(o.folder.path(id, resultSuffix), long, long), nil)
		}
		same(t, "requests", b.pass(time.Minute), 1)
		same(t, "set aside", len(b.files("refused/*.json")), 2)
	})
}

func TestServersThatShareAFolderPostEachResultOnce(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answers(down)
		b.delay = 2 * scanInterval
		gone := b.start()
		add(gone, "a", "b", "c", "d", "e", "f")
		b.pass(time.Second)
		gone.Close()
		b.pass(b.delay)

		b.answers(http.StatusOK)
		for range 3 {
			o := b.start()
			defer o.Close()
		}
		same(t, "requests", b.pass(time.Minute), 6)
		same(t, "results taken", len(b.taken), 6)
		same(t, "files left", len(b.files("res_*")), 0)
	})
}

func TestANewURLGetsOnlyTheResultsMeantForIt(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answers(down)
		mistyped := b.start()
		add(mistyped, "a")
		b.pass(time.Second)
		pendingAt := func(url, secret string) int64 {
			o := b.startAs(url, secret)
			defer o.Close()
			b.pass(time.Second)
			return o.Stats().Pending
		}
		same(t, "taken from a running server", pendingAt("https://mended.example", testSecret), 0)
		mistyped.Close()
		same(t, "taken with another secret", pendingAt("https://other.example", "the secret of another game"), 0)
		same(t, "taken with the same secret", pendingAt("https://mended.example", testSecret), 1)
	})
}

func TestWithoutADiskResultsArePostedFromMemory(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		o := b.start()
		b.pass(time.Second)
		// A file in the folder's place fails every write, whoever runs the test.
		same(t, "breaking the folder", errors.Join(os.RemoveAll(o.folder.dir), os.WriteFile(o.folder.dir, nil, 0o600)), nil)
		add(o, "a")
		b.pass(time.Second)
		same(t, "taken", b.taken["a"], 1)

		b.answers(down)
		add(o, "b")
		b.pass(time.Minute)
		same(t, "unsaved", o.Stats().Unsaved, 1)
		same(t, "mending the folder", os.Remove(o.folder.dir), nil)
		b.pass(scanInterval)
		same(t, "unsaved then", o.Stats().Unsaved, 0)
		o.Close()
		same(t, "files", len(b.files("*.json")), 1)
	})
}

func TestCloseGivesEachResultALastTry(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answers(down)
		o := b.start()
		add(o, "waiting")
		b.pass(5 * time.Minute)
		b.answers(http.StatusOK)
		add(o, "last")
		o.Close()
		same(t, "results taken", len(b.taken), 2)
	})
}

func TestWhatWaitsIsBounded(t *testing.T) {
	secret, _ := result.ParseSecret(testSecret)
	o, _ := New(result.Backend{URL: testURL, Secret: secret}, zerolog.Nop())
	for _, id := range []string{"res_1", "res_2", "res_3"} {
		o.entries[id] = &entry{id: id, size: maxPendingBytes / 2}
	}
	same(t, "dropped", strings.Join(o.dropOldest(), " "), "res_1")
	o.entries["res_2"].body = make([]byte, maxUnsavedBytes)
	add(o, "one too many")
	same(t, "lost", o.Stats().Lost, 2)
}

func TestAbandonedMatchesDoNotPushOutOnesThatWerePlayed(t *testing.T) {
	withBackend(t, func(t *testing.T, b *backend) {
		b.answers(down)
		before := b.start()
		before.Add(result.Result{ID: "res_1", Outcome: result.Finished})
		before.Add(result.Result{ID: "res_2", Outcome: result.Abandoned})
		before.Close()

		o := b.start()
		defer o.Close()
		o.Add(result.Result{ID: "res_3", Outcome: result.Stopped})
		o.Add(result.Result{ID: "res_4", Outcome: result.Abandoned})
		b.pass(time.Second)
		o.mu.Lock()
		defer o.mu.Unlock()
		for _, e := range o.entries {
			e.size = maxPendingBytes / 2
		}
		same(t, "dropped", strings.Join(o.dropOldest(), " "), "res_2 res_4")
	})
}
