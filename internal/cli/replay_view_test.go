package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
)

func TestReplayViewServesOnLoopbackUntilItIsStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	view := replayViewCmd{File: "../../server/replay/testdata/v1.hsr", Addr: "127.0.0.1:0"}
	if err := view.serve(ctx, console{}, fstest.MapFS{}); err == nil || !strings.Contains(err.Error(), "make build") {
		t.Errorf("without a page, got %v", err)
	}

	stdout, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- view.serve(ctx, console{out: out}, fstest.MapFS{"index.html": {}, "main.js": {}, "style.css": {}})
		_ = out.Close()
	}()
	link, _ := bufio.NewReader(stdout).ReadString('\n')
	for host, want := range map[string]int{"": http.StatusOK, "example.com": http.StatusForbidden} {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSpace(link)+"api/match", nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("as the host %q, got %s", host, response.Status)
		}
	}
	stop()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
