package cli

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/transport/message"
)

func TestServeReloadsASaveOnLoopbackWithItsFlagsAndWithWatchOffOnlyOnRequest(t *testing.T) {
	const token = "7f3c9a1e5b8d42f6a0c4e7b2d9f15836"
	t.Setenv(adminTokenVariable, token)
	dir := t.TempDir()
	path := filepath.Join(dir, "game.toml")
	save := func(name string) {
		text := "name = '" + name + "'\nweapon = [{ name = 'rifle', interval = '100ms', magazine = 10, damage = 1 }]"
		check(t, os.WriteFile(path, []byte(text), 0o600))
	}
	floor := filepath.Join(dir, "floor.obj")
	check(t, os.WriteFile(floor, []byte("v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"), 0o600))
	save("before")
	watching := startServer(t, "--game", path, "--level", floor, "--judge", "shadow")
	unwatched := startServer(t, "--game", path, "--watch", "off")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	find := func(address string) message.Descriptor {
		found, err := client.Find(ctx, address)
		check(t, err)
		return found.Descriptor
	}
	before := find(watching)

	save("after")
	for find(watching).Game != "after" {
		time.Sleep(20 * time.Millisecond)
	}
	if after := find(watching); after.Judge != "shadow" || after.Level != before.Level {
		t.Errorf("the room was %+v, and is %+v", before, after)
	}
	if name := find(unwatched).Game; name != "before" {
		t.Errorf("with --watch off the game is %q", name)
	}

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.Replace(unwatched, "rooms/main", "admin/reload", 1), nil)
	check(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	check(t, response.Body.Close())
	if name := find(unwatched).Game; name != "after" {
		t.Errorf("after a request with the status %d the game is %q", response.StatusCode, name)
	}
}
