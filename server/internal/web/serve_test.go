package web

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/internal/observe"
)

func TestAHandlersPanicIsPrintedWithoutALogger(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	check(t, err)
	defer func(original *os.File) { os.Stderr = original }(os.Stderr)
	os.Stderr = file
	log := observe.NewLog(zerolog.Logger{})
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)

	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	handler := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("a bug in a route") })
	go func() { served <- serveHTTP(ctx, log, handler, socket) }()
	if answer, err := http.Get("http://" + socket.Addr().String()); err == nil {
		t.Errorf("the request has an answer: %s", answer.Status)
		check(t, answer.Body.Close())
	}
	stop()
	check(t, <-served)
	log.Flush()

	check(t, file.Close())
	printed, err := os.ReadFile(file.Name())
	check(t, err)
	for _, want := range []string{"panic: a bug in a route", "serve_test.go"} {
		if !strings.Contains(string(printed), want) {
			t.Errorf("stderr does not have %q: %s", want, printed)
		}
	}
}
