package server_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/hindsight/hindsight/server"
)

func TestTheSiteIsServedBesideTheRoutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := fstest.MapFS{}
		for _, name := range []string{"index.html", "main.js", "style.css", "core.wasm", ".gitignore", "healthz"} {
			files[name] = &fstest.MapFile{Data: []byte(name)}
		}
		s := newTestServerOf(t, server.Config{Rooms: mainRoom(), Site: files})
		for path, want := range map[string][2]string{
			"/": {"index.html", "text/html"}, "/main.js": {"main.js", "text/javascript"},
			"/style.css": {"style.css", "text/css"}, "/core.wasm": {"core.wasm", "application/wasm"},
			"/healthz": {"ok", "text/plain"}, "/.gitignore": {"404 page not found", "text/plain"},
		} {
			if _, header, body := s.request("GET "+path, "", ""); body != want[0] || !strings.HasPrefix(header.Get("Content-Type"), want[1]) {
				t.Errorf("%s is %q with %v", path, body, header)
			}
		}

		_, header, _ := s.request("GET /", "", "")
		room := s.call("GET /rooms/main", "")
		for _, want := range []string{"default-src 'none'", "script-src 'self' 'wasm-unsafe-eval';", room["url"].(string), room["wsUrl"].(string)} {
			if policy := header.Get("Content-Security-Policy"); !strings.Contains(policy, strings.TrimSuffix(want, "/play/main")) {
				t.Errorf("the policy %q lacks %q", policy, want)
			}
		}
		again, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1/", nil)
		check(t, err)
		again.Header.Set("If-None-Match", header.Get("ETag"))
		response, err := s.web.Do(again)
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode != http.StatusNotModified || header.Get("Cache-Control") != "no-cache" {
			t.Errorf("revalidating %v got %s", header, response.Status)
		}
	})
}

func TestTheSiteIsGzippedForABrowser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		core := bytes.Repeat([]byte("wasm"), 10_000)
		s := newTestServerOf(t, server.Config{Rooms: mainRoom(), Site: fstest.MapFS{"core.wasm": {Data: core}}})
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1/core.wasm", nil)
		check(t, err)
		request.Header.Set("Accept-Encoding", "gzip, br")
		response, err := s.web.Do(request)
		check(t, err)
		defer func() { check(t, response.Body.Close()) }()
		unzipped, err := gzip.NewReader(response.Body)
		check(t, err)
		got, err := io.ReadAll(unzipped)
		check(t, err)
		if !bytes.Equal(got, core) || response.Header.Get("Content-Encoding") != "gzip" {
			t.Errorf("got %d bytes with %v", len(got), response.Header)
		}
	})
}

func TestOnlyAnEmptySiteSaysHowToGetThePlayground(t *testing.T) {
	for _, cfg := range []server.Config{{}, {Site: fstest.MapFS{".gitignore": {}}}} {
		synctest.Test(t, func(t *testing.T) {
			status, _, body := newTestServerOf(t, cfg).request("GET /", "", "")
			advised := cfg.Site != nil
			if status != http.StatusOK || !strings.Contains(body, "/rooms") || strings.Contains(body, "Node 20") != advised || strings.Contains(body, "make run") != advised {
				t.Errorf("/ answered %d %q", status, body)
			}
		})
	}
}
