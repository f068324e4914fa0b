package cli

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/client"
)

func gameWithARoom(t *testing.T) string {
	const text = "name = 'g'\n[[weapon]]\nname = 'w'\ninterval = '1s'\ndamage = 1\n" +
		"[room]\ncapacity = 10\nfill = 6\n[room.params]\npoints = 30\ntitle = 'open'\n"

	path := filepath.Join(t.TempDir(), "game.toml")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestFlagsTakeThePlaceOfTheGamesRoom(t *testing.T) {
	const token = "0f8d1c6b9a4e47d2b3c5a7e9f1d2c4b6"
	t.Setenv("HINDSIGHT_ADMIN_TOKEN", token)
	address := startServer(t, "--game", gameWithARoom(t), "--capacity", "4", "--param", "points=50", "--param", "title=a,b=c")
	found, err := client.Find(t.Context(), address)
	check(t, err)
	route := strings.Replace(address, "/rooms/main", "/admin/rooms/main/params", 1)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, route, nil)
	check(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	params, err := io.ReadAll(response.Body)
	check(t, errors.Join(err, response.Body.Close()))
	if got := fmt.Sprint(found.Descriptor.MaxPlayers, object(t, string(params))); got != "4 map[points:50 title:a,b=c]" {
		t.Errorf("the room has %s", got)
	}
}

func TestARoomsFlagsNameTheirMistakes(t *testing.T) {
	path := gameWithARoom(t)
	for args, want := range map[string]string{
		"--param pionts=1":                  "it has points, title",
		"--param points":                    "NAME=VALUE",
		"--param points=1 --param points=2": "twice",
		"--capacity 0":                      "--capacity is 0",
		"--fill 11":                         "capacity of 10",
		"--bots 11":                         "has 10 seats",
	} {
		status, _, errs := hindsight(t.Context(), append([]string{"serve", "--addr", "127.0.0.1:0", "--game", path}, strings.Fields(args)...)...)
		if status == 0 || !strings.Contains(errs, want) {
			t.Errorf("%s: status %d and %q, want %q", args, status, errs, want)
		}
	}
}

func TestGameCheckSumsUpTheRoom(t *testing.T) {
	_, stdout, errs := hindsight(t.Context(), "game", "check", gameWithARoom(t))
	for _, want := range []string{"10 players", "up to 6", `points = 30, title = "open"`} {
		if !strings.Contains(stdout, want) {
			t.Errorf("%q is not in\n%s%s", want, stdout, errs)
		}
	}
}
