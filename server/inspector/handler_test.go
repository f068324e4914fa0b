package inspector

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/sim"
)

const (
	fixture = "../replay/testdata/v1.hsr"
	hostile = "<img src=x onerror=alert(1)>"
)

var page = fstest.MapFS{"index.html": {Data: []byte("the page")}, "main.js": {}, "style.css": {}}

func openFile(t testing.TB, path string) *replay.File {
	t.Helper()
	f, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func serve(t *testing.T, f *replay.File) http.Handler {
	t.Helper()
	h, err := New(f, page)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func get(h http.Handler, target string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil))
	return w
}

func fetch[Answer any](t *testing.T, h http.Handler, target ...any) (answer Answer) {
	t.Helper()
	w := get(h, fmt.Sprint(target...))
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil {
		t.Fatalf("%v: %d %s: %v", target, w.Code, w.Body, err)
	}
	return answer
}

func TestServesThePageAndTheLevel(t *testing.T) {
	f := openFile(t, fixture)
	h := serve(t, f)
	if w := get(h, "/"); w.Body.String() != "the page" || !strings.Contains(w.Header().Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("got %q with %v", w.Body, w.Header())
	}
	if l, _ := f.Level(); get(h, "/api/level").Body.Len() != l.Len()*9*4 {
		t.Error("the level is not nine floats a triangle")
	}
	if s := fetch[summary](t, h, "/api/match"); len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "from simulation revision 1,") ||
		len(s.Kills) == 0 || fmt.Sprint(s.Players) != "["+hostile+" Ada Cy]" {
		t.Errorf("got %+v", s)
	}
	f.Revision = sim.Revision
	if s := fetch[summary](t, serve(t, f), "/api/match"); len(s.Warnings) != 0 {
		t.Errorf("a recording of this revision got %q", s.Warnings)
	}
	if _, err := New(f, fstest.MapFS{}); !errors.Is(err, ErrNoPage) {
		t.Errorf("without a page, got %v", err)
	}
}

func TestSaysWhatIsWrongWithARequest(t *testing.T) {
	h := serve(t, openFile(t, fixture))
	for target, want := range map[string]string{
		"/api/scene":             "400 at is",
		"/api/scene?at=NaN":      "400 at is",
		"/api/scene?at=-1":       "400 at is",
		"/api/shots?at=1e300":    "400 at is",
		"/api/shots?row=-1":      "400 row is",
		"/api/shots?result=lost": "400 no result is called",
		"/api/shots?shot=x":      `400 "x" is not`,
		"/api/shots/999":         "404 the recording has no shot 999",
	} {
		if w := get(h, target); !strings.HasPrefix(fmt.Sprint(w.Code, " ", w.Body), want) {
			t.Errorf("%s: got %d %s, want %s", target, w.Code, w.Body, want)
		}
	}
}

func TestAnswersOnlyToItsOwnHost(t *testing.T) {
	h := serve(t, openFile(t, fixture))
	for _, c := range []struct {
		bound, host string
		want        int
	}{
		{"127.0.0.1", "127.0.0.1:80", 200}, {"127.0.0.1", "LOCALHOST:9", 200}, {"::1", "[::1]:80", 200},
		{"127.0.0.1", "example.com", 403}, {"127.0.0.1", "localhost.example.com:80", 403}, {"::1", "127.0.0.1", 403},
	} {
		if w := get(OnlyAt(net.ParseIP(c.bound), h), "http://"+c.host+"/api/match"); w.Code != c.want {
			t.Errorf("%+v: got %d", c, w.Code)
		}
	}
}

func TestShowsWhatIsLeftOfAFlawedRecording(t *testing.T) {
	all := fetch[listing](t, serve(t, openFile(t, fixture)), "/api/shots").Total
	for want, spoil := range map[string]func([]byte) []byte{
		"without an end":    func(b []byte) []byte { return b[:len(b)*3/4] },
		"before the damage": func(b []byte) []byte { b[len(b)*3/4] ^= 1; return b },
	} {
		content, err := os.ReadFile(fixture)
		path := filepath.Join(t.TempDir(), "flawed.hsr")
		err = errors.Join(err, os.WriteFile(path, spoil(content), 0o600))
		if err != nil {
			t.Fatal(err)
		}
		f := openFile(t, path)
		f.Revision = sim.Revision // which leaves only the warning of the flaw
		h := serve(t, f)
		s := fetch[summary](t, h, "/api/match")
		l := fetch[listing](t, h, "/api/shots")
		if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], want) || l.Total == 0 || l.Total >= all {
			t.Fatalf("%s: got %q and %d of %d shots", want, s.Warnings, l.Total, all)
		}
		last := fetch[struct{ Scene scene }](t, h, "/api/shots/", l.Rows[l.Total-1].Number)
		if end := fetch[scene](t, h, "/api/scene?at=", s.Seconds); len(end.Bodies) == 0 || len(last.Scene.Bodies) == 0 {
			t.Errorf("%s: the last moment or shot has no bodies", want)
		}
	}

	f := openFile(t, fixture)
	f.Revision = -1
	if s := fetch[summary](t, serve(t, f), "/api/match"); len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "revision -1") {
		t.Errorf("got %q", s.Warnings)
	}
}
