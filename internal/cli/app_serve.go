package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

const coreFile = "core.wasm"

// configure adds the program's part to what the flags of serve have made.
func (a App) configure(cfg *server.Config) error {
	own, err := a.siteFiles()
	if err != nil {
		return err
	}
	if _, hasCore := own[coreFile]; !hasCore {
		warnOfUnpredictedMovers(cfg, cfg.Rooms[mainRoom])
	}
	cfg.Routes = a.Routes
	cfg.OnResult = a.OnResult
	if len(own) > 0 {
		if err := a.addSite(cfg, own); err != nil {
			return err
		}
	}
	if a.Configure == nil {
		return nil
	}
	if err := a.Configure(cfg); err != nil {
		return err
	}
	if _, kept := cfg.Rooms[mainRoom]; !kept {
		return fmt.Errorf("the program's Configure has removed the room %q, which serve needs", mainRoom)
	}
	return nil
}

// siteFiles returns the program's own files of the site, by their paths.
func (a App) siteFiles() (fstest.MapFS, error) {
	files := fstest.MapFS{}
	if a.Site != nil {
		if err := copyFiles(files, siteRoot(a.Site), true); err != nil {
			return nil, fmt.Errorf("the program's Site: %w", err)
		}
	}
	if a.Core != nil {
		if !bytes.HasPrefix(a.Core, []byte("\x00asm")) {
			return nil, errors.New("the program's Core is not WebAssembly: build it with client/wasm/buildcore")
		}
		files[coreFile] = &fstest.MapFile{Data: a.Core}
	}
	return files, nil
}

// siteRoot steps into the folder that go:embed leaves around a site.
func siteRoot(site fs.FS) fs.FS {
	dir := "."
	for {
		entries, _ := fs.ReadDir(site, dir) // copyFiles reports the error
		if len(entries) != 1 || !entries[0].IsDir() {
			break
		}
		dir = path.Join(dir, entries[0].Name())
	}
	root, err := fs.Sub(site, dir)
	if err != nil {
		return site
	}
	return root
}

// copyFiles adds the files that are not hidden and that it does not have, with or without those in folders.
func copyFiles(to fstest.MapFS, from fs.FS, folders bool) error {
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		switch {
		case entry.IsDir() && (hidden || !folders):
			return fs.SkipDir
		case entry.IsDir() || hidden || to[name] != nil:
			return nil
		}
		content, err := fs.ReadFile(from, name)
		to[name] = &fstest.MapFile{Data: content}
		return err
	})
}

// addSite lays the program's files over the playground's. A server's site has no folders, so each file in one gets a route.
func (a App) addSite(cfg *server.Config, files fstest.MapFS) error {
	if err := copyFiles(files, cfg.Site, false); err != nil {
		return err
	}
	cfg.Site = files
	cfg.Routes = func(mux *http.ServeMux, s *server.Server) {
		for name := range files {
			if strings.Contains(name, "/") {
				address := url.URL{Path: "/" + name}
				pattern := "GET " + address.EscapedPath()
				if path.Base(name) == "index.html" {
					pattern = path.Dir(pattern) + "/{$}"
				}
				mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, name) })
			}
		}
		if a.Routes != nil {
			a.Routes(mux, s)
		}
	}
	return nil
}

func warnOfUnpredictedMovers(cfg *server.Config, game room.Config) {
	hasOwnMover := func(kind sim.Kind) bool { return game.Movers[kind.Mover.Name] != nil }
	if game.Legacy == nil && slices.ContainsFunc(game.Game.Kinds, hasOwnMover) {
		cfg.Log.Warn().Msg("the playground cannot predict the game's own movers: give App.Core a core.wasm that has them")
	}
}
