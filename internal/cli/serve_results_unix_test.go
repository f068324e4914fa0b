//go:build unix

package cli

import (
	"bufio"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const resultsSecret = "whsec_bmV3IG5ldyBuZXcgbmV3IG5ldyBuZXc="

// startDocumentedBackend runs the one in docs/results.md, and returns its address and what it prints from then on.
func startDocumentedBackend(t *testing.T) (*url.URL, *bufio.Scanner) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("it needs Node")
	}
	page, err := os.ReadFile("../../docs/results.md")
	noError(t, err)
	script := filepath.Join(t.TempDir(), "backend.mjs")
	noError(t, os.WriteFile(script, regexp.MustCompile("(?s)```js\r?\n(.*?)```").FindSubmatch(page)[1], 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
	node := exec.CommandContext(ctx, "node", script)
	node.Env = append(os.Environ(), "PORT=0", resultsSecretVariable+"="+resultsSecret)
	stdout, err := node.StdoutPipe()
	noError(t, err)
	noError(t, node.Start())
	t.Cleanup(func() {
		cancel()
		_ = node.Wait()
	})
	lines := bufio.NewScanner(stdout)
	lines.Scan()
	return &url.URL{Scheme: "http", Host: "127.0.0.1:" + strings.TrimPrefix(lines.Text(), "port ")}, lines
}

func TestAResultOutlastsAKillAndPassesTheDocumentedVerifier(t *testing.T) {
	t.Parallel()
	backend, printed := startDocumentedBackend(t)
	var up atomic.Bool
	var failed atomic.Pointer[http.Header]
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if up.Load() {
			httputil.NewSingleHostReverseProxy(backend).ServeHTTP(w, r)
			return
		}
		failed.CompareAndSwap(nil, &r.Header)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer gate.Close()

	// One server has the secret in its environment, and the other in a file as Windows PowerShell saves it.
	secretFile := filepath.Join(t.TempDir(), "secret")
	utf16 := "\xff\xfe" + strings.Join(strings.Split(resultsSecret+"\r\n", ""), "\x00") + "\x00"
	noError(t, os.WriteFile(secretFile, []byte(utf16), 0o600))
	args := []string{"serve", "--state", t.TempDir(), "--results", gate.URL}
	short := writeGame(t, duelTOML+"[rules]\ntime_limit = '200ms'\nintermission = '10m'\n")
	first, _ := serveProcess(t, []string{resultsSecretVariable + "=" + resultsSecret}, append(args, "--game", short, "--bots", "1")...)
	noError(t, first.Start())
	eventually(t, func() error {
		if failed.Load() == nil {
			return errors.New("no result is posted")
		}
		return nil
	})
	noError(t, first.Process.Kill())
	_ = first.Wait()

	// The headers are the server's own, but not for this body.
	forged, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, backend.String(), strings.NewReader(`{"id":"forged"}`))
	forged.Header = *failed.Load()
	answer, err := http.DefaultClient.Do(forged)
	noError(t, err)
	noError(t, answer.Body.Close())
	if answer.StatusCode != http.StatusUnauthorized {
		t.Errorf("a changed body gets %s", answer.Status)
	}

	up.Store(true)
	second, _ := serveProcess(t, nil, append(args, "--results-secret-file", secretFile)...)
	noError(t, second.Start())
	defer func() { _ = errors.Join(second.Process.Kill(), second.Wait()) }()
	printed.Scan()
	got := object(t, printed.Text(), "players", "started_at")
	if got["id"] != failed.Load().Get("Webhook-Id") || got["outcome"] != "finished" || !strings.Contains(printed.Text(), `"bot":true`) {
		t.Errorf("the backend got %s", printed.Text())
	}
}

func TestServeSaysWhatResultsLack(t *testing.T) {
	secretFile := filepath.Join(t.TempDir(), "secret")
	noError(t, os.WriteFile(secretFile, []byte(resultsSecret), 0o600))
	const to = "--results http://127.0.0.1:1/ "
	for args, want := range map[string]string{
		to: "--results needs a secret",
		to + "--results-secret-file " + resultsSecret:                                 "not the secret itself",
		to + "--results-secret-file " + secretFile + " --state " + secretFile:         "the state folder cannot be written",
		"--results-secret-file " + secretFile:                                         "needs --results",
		"--results user:whsec_@127.0.0.1/results --results-secret-file " + secretFile: "must be one such as https://",
	} {
		status, _, errs := hindsight(t.Context(), strings.Fields("serve --addr 127.0.0.1:0 "+args)...)
		if status != 1 || !strings.Contains(errs, want) || strings.Contains(errs, "whsec_") {
			t.Errorf("%s: status %d, %s", args, status, errs)
		}
	}
}
