// Package colyseus prepares what the Colyseus peer in bench/colyseus needs to play one of our games.
package colyseus

import (
	"cmp"
	"crypto/x509"
	"encoding/binary"
	"encoding/json"
	"encoding/pem"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport"
)

// A Peer is ready to be started as workers.
type Peer struct {
	// Folder has the game, the level's triangles, and a certificate with its key.
	Folder string
	// Command runs a worker that trusts that certificate, and refuses one that it cannot verify.
	Command []string
}

// Prepare writes a temporary folder. worker is Node and the path of worker.js.
func Prepare(game *Game, worker []string) (*Peer, error) {
	files, err := filesOf(game)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "hindsight-colyseus-")
	if err != nil {
		return nil, err
	}
	environment := []string{
		"env", "NODE_ENV=production", "NODE_TLS_REJECT_UNAUTHORIZED=1", "NODE_EXTRA_CA_CERTS=" + filepath.Join(folder, "cert.pem"),
	}
	p := &Peer{Folder: folder, Command: slices.Concat(environment, worker[:1], []string{"--expose-gc"}, worker[1:])}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

// Close removes the folder.
func (p *Peer) Close() { _ = os.RemoveAll(p.Folder) }

func filesOf(game *Game) (map[string][]byte, error) {
	cert, err := transport.DevCertificate(time.Now())
	if err != nil {
		return nil, err
	}
	key, keyErr := x509.MarshalPKCS8PrivateKey(cert.PrivateKey)
	description, gameErr := json.Marshal(game)
	files := map[string][]byte{
		"cert.pem":   pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Certificate[0]}),
		"key.pem":    pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"game.json":  description,
		"bodies.f32": cornersOf(game.level.For(level.Bodies)),
	}
	if game.ShotsDiffer {
		files["shots.f32"] = cornersOf(game.level.For(level.Shots))
	}
	return files, cmp.Or(keyErr, gameErr)
}

// cornersOf returns nine float32 for each triangle.
func cornersOf(l *level.Level) (corners []byte) {
	for t := range l.Triangles() {
		for _, corner := range [...]geom.Vec3{t.A, t.B, t.C} {
			for _, v := range [...]float64{corner.X, corner.Y, corner.Z} {
				corners = binary.NativeEndian.AppendUint32(corners, math.Float32bits(float32(v)))
			}
		}
	}
	return corners
}
