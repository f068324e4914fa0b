package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/hindsight/hindsight/client/web"
	"github.com/hindsight/hindsight/server/inspector"
	"github.com/hindsight/hindsight/server/replay"
)

type replayViewCmd struct {
	File string `arg:"" help:"A .hsr file from serve --record."`
	Addr string `default:"127.0.0.1:0" help:"Where to serve the page. Whoever can reach it can read the recording."`
}

func (c *replayViewCmd) Run(ctx context.Context, con console) error {
	page, err := fs.Sub(web.Site(), "inspector")
	if err != nil {
		return err
	}
	return c.serve(ctx, con, page)
}

func (c *replayViewCmd) serve(ctx context.Context, con console, page fs.FS) error {
	f, err := replay.Open(c.File)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	handler, err := inspector.New(f, page)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Addr)
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	if addr := listener.Addr().(*net.TCPAddr); addr.IP.IsLoopback() {
		handler = inspector.OnlyAt(addr.IP, handler)
	} else {
		con.note("anyone who can reach %v can read this recording, with its players' names", addr)
	}

	ctx, stop := interruptible(ctx)
	defer stop()
	srv := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = srv.Close() })
	_, _ = fmt.Fprintf(con.out, "http://%v/\n", listener.Addr())
	if err := srv.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
