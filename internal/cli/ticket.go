package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/sim"
)

type ticketCmd struct {
	Keygen ticketKeygenCmd `cmd:"" help:"Make a pair of keys: the private one for your backend, the public one for servers."`
	Sign   ticketSignCmd   `cmd:"" help:"Print a ticket, as your backend would."`
}

type ticketKeygenCmd struct {
	Out string `default:"ticket" placeholder:"PATH" help:"Write PATH.key and PATH.pub (default ticket)."`
	Alg string `default:"Ed25519" enum:"Ed25519,EdDSA,ES256" placeholder:"NAME" help:"${alg_help}"`
}

func (c *ticketKeygenCmd) Run(con console) error {
	newKeys := ticket.NewKeys
	if c.Alg == "ES256" {
		newKeys = ticket.NewES256Keys
	}
	private, public, err := newKeys()
	if err != nil {
		return err
	}
	if err := createNew(c.Out+".key", private, 0o600); err != nil {
		return err
	}
	if err := createNew(c.Out+".pub", public, 0o644); err != nil {
		return errors.Join(err, os.Remove(c.Out+".key"))
	}
	return show(con.out, false, nil,
		line(c.Out+".key", "private: for your backend alone"),
		line(c.Out+".pub", "public: for serve --ticket-key"),
	)
}

// createNew writes a file that must not exist yet.
func createNew(path string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is left as it is: choose another path with --out", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Close())
}

type ticketSignCmd struct {
	Key       string        `default:"ticket.key" placeholder:"FILE" help:"The private key (default ticket.key)."`
	Server    string        `required:"" placeholder:"NAME" help:"The server that may accept it, as its --server names it."`
	Room      string        `default:"main" placeholder:"NAME" help:"The room (default main)."`
	Player    string        `required:"" placeholder:"ID" help:"Your game's id of the player."`
	Name      string        `placeholder:"NAME" help:"The name that others see. Without it the client chooses."`
	Team      uint8         `placeholder:"N" help:"The team, from 1. Without it the rules choose."`
	Spectator bool          `help:"It may only watch."`
	Lifetime  time.Duration `default:"2m" placeholder:"D" help:"How long it can be used for, up to 10m (default 2m)."`
}

func (c *ticketSignCmd) Run(con console) error {
	key, err := readKey("--key", c.Key, ticket.ParsePrivateKey)
	if err != nil {
		return err
	}
	claims := ticket.Ticket{
		Server:    c.Server,
		Room:      c.Room,
		Player:    c.Player,
		Name:      c.Name,
		Team:      sim.Team(c.Team),
		Spectator: c.Spectator,
	}
	signed, err := ticket.Sign(key, claims, c.Lifetime)
	if err == nil {
		_, err = fmt.Fprintln(con.out, signed)
	}
	return err
}

// readKey reads the file that a flag names.
func readKey[Key any](flag, path string, parse func([]byte) (Key, error)) (key Key, err error) {
	const mostBytes = 64 << 10
	if strings.Contains(path, "-----BEGIN") { // which must not reach a log
		return key, fmt.Errorf("%s takes the path of a file, and not the key itself", flag)
	}
	file, err := os.Open(path)
	if err != nil {
		return key, fmt.Errorf("%s: %w", flag, err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(http.MaxBytesReader(nil, file, mostBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = errors.New("it is too large to be a key")
	} else if err == nil {
		key, err = parse(text)
	}
	if err != nil {
		return key, fmt.Errorf("%s %s: %w", flag, path, err)
	}
	return key, nil
}
