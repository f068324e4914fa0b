package cli

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/server"
)

// loadState comes before the server says that it is serving, and names the flag that cures a failure.
func loadState(srv *server.Server, sockets server.Sockets) error {
	err := srv.LoadState(sockets)
	if errors.Is(err, server.ErrNoStateFolder) {
		return fmt.Errorf("%w: give --state a folder that lasts, for bans and used tickets", err)
	}
	return err
}
