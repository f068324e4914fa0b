//go:build unix

package cli

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"math/big"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/transport/message"
)

// These tests run serve as a process of its own, for its signals and its standard streams.

const processToken = "Zk3vQ8nT1xLp7Rb0WcYd5HsJ"

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serveProcess returns a command that is killed at the end of the test, and the free address that it will listen on.
func serveProcess(t *testing.T, env []string, args ...string) (cmd *exec.Cmd, addr string) {
	t.Helper()
	sockets, err := server.Listen("127.0.0.1:0")
	noError(t, err)
	addr = sockets.TCP.Addr().String()
	sockets.Close()

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd = exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Env = slices.Concat(env, []string{"HINDSIGHT_ADDR=" + addr, "HINDSIGHT_ADMIN_TOKEN=" + processToken, "XDG_STATE_HOME=" + t.TempDir()})
	return cmd, addr
}

// eventually fails the test if something has not succeeded after half a minute.
func eventually(t *testing.T, try func() error) {
	t.Helper()
	start := time.Now()
	for err := try(); err != nil; err = try() {
		if time.Since(start) > 30*time.Second {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// joinProcess returns a client that is in play.
func joinProcess(t *testing.T, addr string) *client.Client {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	var found *client.Room
	eventually(t, func() (err error) {
		found, err = client.Find(ctx, "http://"+addr+"/rooms/main")
		return err
	})
	var c *client.Client
	eventually(t, func() (err error) {
		if c == nil {
			c, err = found.Join(ctx, core.Config{Name: "Ada"}, client.Options{})
			noError(t, err)
			t.Cleanup(c.Close)
		}
		frame, err := c.Step(core.Controls{})
		if err != nil && strings.Contains(err.Error(), overloaded) {
			c = nil
			return err
		}
		noError(t, err)
		if !frame.Ready {
			return errors.New("the client gets no snapshot")
		}
		return nil
	})
	return c
}

// wantToldOfClosing plays until the connection ends.
func wantToldOfClosing(t *testing.T, c *client.Client) {
	t.Helper()
	var end error
	for end == nil {
		time.Sleep(20 * time.Millisecond)
		_, end = c.Step(core.Controls{})
	}
	if goodbye, told := errors.AsType[*core.GoodbyeError](end); !told || goodbye.Reason != message.RoomClosed {
		t.Errorf("the player's connection ended with %v", end)
	}
}

func TestPlayGoesOnWhateverBecomesOfTheOutput(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(reader, writer *os.File){
		"full": func(_, writer *os.File) {
			_ = writer.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
			_, _ = writer.Write(make([]byte, 4<<20))
		},
		"closed": func(reader, _ *os.File) { _ = reader.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reader, writer, err := os.Pipe()
			noError(t, err)
			defer func() { _, _ = reader.Close(), writer.Close() }()
			spoil(reader, writer)
			serve, addr := serveProcess(t, nil, "serve", "--record", t.TempDir())
			serve.Stdout = writer
			serve.Stderr = writer
			noError(t, serve.Start())

			joinProcess(t, addr)
			player := joinProcess(t, addr)
			if name == "closed" {
				eventually(t, func() error { return findMetric(t, addr, `hindsight_log_lines_dropped_total [1-9]`) })
			}
			noError(t, serve.Process.Signal(os.Interrupt))
			wantToldOfClosing(t, player)
			noError(t, serve.Wait())
		})
	}
}

func findMetric(t *testing.T, addr, pattern string) error {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+addr+"/metrics", nil)
	noError(t, err)
	request.Header.Set("Authorization", "Bearer "+processToken)
	response, err := http.DefaultClient.Do(request)
	noError(t, err)
	text, err := io.ReadAll(response.Body)
	noError(t, errors.Join(err, response.Body.Close()))
	if !regexp.MustCompile(pattern).Match(text) {
		return errors.New("no metric matches " + pattern)
	}
	return nil
}

// writeSerialCertificate writes a certificate and its key to one file, and returns a pool that trusts it.
func writeSerialCertificate(t *testing.T, path string, serial int64) *x509.CertPool {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	noError(t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(serial), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 3, 0),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	noError(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	noError(t, err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})...)
	noError(t, os.WriteFile(path, text, 0o600))
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(text)
	return pool
}

func TestSIGHUPReloadsTheCertificateAndEndsNothing(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "both.pem")
	writeSerialCertificate(t, path, 1)
	serve, addr := serveProcess(t, nil, "serve", "--tls-cert", path, "--tls-key", path)
	stderr, err := serve.StderrPipe()
	noError(t, err)
	noError(t, serve.Start())
	log := bufio.NewScanner(stderr)
	await := func(words string) {
		for log.Scan() {
			if strings.Contains(log.Text(), words) {
				return
			}
		}
		t.Fatalf("the server never logged %q", words)
	}
	await("serving")

	renewed := writeSerialCertificate(t, path, 2)
	noError(t, serve.Process.Signal(syscall.SIGHUP))
	await("SIGHUP")
	noError(t, os.WriteFile(path, []byte("half written"), 0o600))
	noError(t, serve.Process.Signal(syscall.SIGHUP))
	await("SIGHUP: the certificate in use stays")
	conn, err := tls.Dial("tcp", addr, &tls.Config{RootCAs: renewed})
	noError(t, err)
	noError(t, conn.Close())

	noError(t, serve.Process.Signal(syscall.SIGTERM))
	await("room closed") // the last line, which must be flushed
	noError(t, serve.Wait())
}

// imageCommand returns the environment and the arguments of the shipped image.
func imageCommand(t *testing.T) (env, args []string) {
	text, err := os.ReadFile("../../docs/deploy/Dockerfile")
	noError(t, err)
	_, stage, _ := strings.Cut(string(text), "FROM scratch")
	for line := range strings.Lines(stage) {
		switch instruction, rest, _ := strings.Cut(line, " "); instruction {
		case "ENV":
			env = append(env, strings.Fields(rest)...)
		case "ENTRYPOINT", "CMD": // only in this form does the server get the signal, and not a shell
			var words []string
			noError(t, json.Unmarshal([]byte(rest), &words))
			args = append(args, words...)
		case "STOPSIGNAL":
			t.Fatal("this test sends SIGTERM")
		}
	}
	return env, args[1:]
}

func TestTheImageStopsBeforeDockerKillsIt(t *testing.T) {
	t.Parallel()
	const dockerWaits = 10 * time.Second
	env, args := imageCommand(t)
	dir := t.TempDir()
	serve, addr := serveProcess(t, append(env, "HINDSIGHT_BOTS=1", "HINDSIGHT_RECORD="+dir), args...)
	noError(t, serve.Start())
	player := joinProcess(t, addr)

	noError(t, serve.Process.Signal(syscall.SIGTERM))
	defer time.AfterFunc(dockerWaits, func() { _ = serve.Process.Kill() }).Stop()
	wantToldOfClosing(t, player)
	noError(t, serve.Wait())

	paths, _ := filepath.Glob(filepath.Join(dir, "*.hsr"))
	if len(paths) == 0 {
		t.Error("nothing was recorded")
	}
	for _, path := range paths {
		file, err := replay.Open(path)
		noError(t, err)
		if file.CutShort {
			t.Errorf("%s has no end", path)
		}
		noError(t, file.Close())
	}
}
