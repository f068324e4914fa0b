//go:build unix

package cli

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestSIGTERMDrainsAServerAndASecondStopsIt(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	serve := exec.CommandContext(ctx, os.Args[0], "serve", "--addr", "127.0.0.1:0", "--drain-time", "1h")
	stdout, _ := serve.StdoutPipe()
	stderr, _ := serve.StderrPipe()
	if err := serve.Start(); err != nil {
		t.Fatal(err)
	}
	address, _ := bufio.NewReader(stdout).ReadString('\n')
	address = strings.TrimSpace(address)
	log := bufio.NewScanner(stderr)
	await := func(word string) {
		for log.Scan() {
			if strings.Contains(log.Text(), word) {
				return
			}
		}
		t.Fatalf("the server never logged %q", word)
	}

	go hindsight(ctx, "bots", address, "-n", "1", "--duration", "0")
	await("joined")
	_ = serve.Process.Signal(syscall.SIGTERM)
	await("draining")
	if status, _, errs := hindsight(ctx, "bots", address, "-n", "1"); status != 1 || !strings.Contains(errs, "shutting down") {
		t.Errorf("a newcomer got status %d, %q", status, errs)
	}
	_ = serve.Process.Signal(syscall.SIGTERM)
	if err := serve.Wait(); err != nil {
		t.Errorf("the server ended with %v", err)
	}
}
