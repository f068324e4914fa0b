package server_test

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

func hashOf(file string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(file))) }

func (s *testServer) models() message.Models {
	s.t.Helper()
	_, _, text := s.request("GET /rooms/main", "", "")
	var descriptor message.Descriptor
	check(s.t, json.Unmarshal([]byte(text), &descriptor))
	return descriptor.Models
}

func TestAGamesOwnModelsAreServedOnlyWhereAnybodyCouldSeeThem(t *testing.T) {
	public, _, err := ed25519.GenerateKey(nil)
	check(t, err)
	tickets, err := ticket.NewVerifier("eu1", public)
	check(t, err)
	site := fstest.MapFS{"index.html": {Data: []byte("<p>")}}
	all := message.Models{Level: hashOf("depot"), Kinds: map[string]string{"hero": hashOf("hero"), "extra": hashOf("figure")}}
	figure := message.Models{Kinds: map[string]string{"extra": hashOf("figure")}}

	for name, c := range map[string]struct {
		cfg  server.Config
		want message.Models
	}{
		"a site":             {server.Config{Site: site}, all},
		"no site":            {server.Config{}, figure},
		"a site and tickets": {server.Config{Site: site, Tickets: tickets}, figure},
		"on":                 {server.Config{Tickets: tickets, Models: server.AllModels}, all},
		"off":                {server.Config{Site: site, Models: server.NoModels}, message.Models{}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				packed := map[string]int{}
				model := func(file string, public bool) *room.Model {
					return &room.Model{Public: public, Pack: func() ([]byte, []string) {
						packed[file]++
						return []byte(file), nil
					}}
				}
				game := gametest.Deathmatch()
				game.Models.Levels = map[*level.Level]*room.Model{game.Level: model("depot", false), {}: model("replaced", false)}
				game.Models.Kinds = map[string]*room.Model{"hero": model("hero", false), "extra": model("figure", true)}
				c.cfg.Rooms = map[string]room.Config{"main": game, "second": game}
				s := newTestServerOf(t, c.cfg)

				got := s.models()
				if !reflect.DeepEqual(got, c.want) {
					t.Errorf("the descriptor names %v, want %v", got, c.want)
				}
				for _, file := range []string{"depot", "replaced", "hero", "figure"} {
					status, header, body := s.request("GET /models/"+hashOf(file), "", "")
					named := strings.Contains(fmt.Sprint(c.want), hashOf(file))
					switch {
					case named && (body != file || header.Get("Content-Type") != "model/gltf-binary" || packed[file] != 1):
						t.Errorf("%s was packed %d times, and is served as %q with %v", file, packed[file], body, header)
					case !named && (status != http.StatusNotFound || packed[file] != 0):
						t.Errorf("%s was packed %d times, and answers %d", file, packed[file], status)
					}
				}
			})
		})
	}
}

func TestAModelThatFailsCostsOnlyAWarning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := gametest.Deathmatch()
		failing := &room.Model{Pack: func() ([]byte, []string) { return nil, []string{"it is too large"} }}
		game.Models.Levels = map[*level.Level]*room.Model{game.Level: failing}
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": game}, Models: server.AllModels})
		if got := s.models(); got.Level != "" {
			t.Errorf("the descriptor names %v", got)
		}
		s.stop()
		if log := fmt.Sprintf("%s", s.log.all()); !strings.Contains(log, "it is too large") {
			t.Errorf("the log is %s", log)
		}
	})
}
