package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
)

// startQuickServer returns the address of a server that holds seats for longer than a test may take.
func startQuickServer(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSuffix(startServer(t, append(args, "--seat-hold", "5m")...), "/rooms/main")
}

func wantBotsToJoin(t *testing.T, want int, args ...string) {
	t.Helper()
	status, out, errs := hindsightJoining(t.Context(), append([]string{"bots", "--duration", "1s", "--json"}, args...)...)
	var report botsReport
	if err := json.Unmarshal([]byte(out), &report); status != 0 || err != nil || report.Joined != want {
		t.Errorf("bots %v: status %d, %s %s", args, status, out, errs)
	}
}

func TestBotsJoinByQuickPlay(t *testing.T) {
	address := startQuickServer(t, "--capacity", "2", "--more-games", "air")
	wantBotsToJoin(t, 3, address, "-n", "3", "--party", "2")
	wantBotsToJoin(t, 2, address, "-n", "2", "--play", "air")
	for want, args := range map[string][]string{`no game "golf"`: {"--play", "golf"}, "the most is 2": {"--party", "3"}} {
		if status, _, errs := hindsight(t.Context(), append([]string{"bots", address}, args...)...); status != 1 || !strings.Contains(errs, want) {
			t.Errorf("%v: status %d, %q", args, status, errs)
		}
	}
}

func TestBotsActAsTheBackendOfAServerWithTickets(t *testing.T) {
	t.Chdir(t.TempDir())
	if status, _, errs := hindsight(t.Context(), "ticket", "keygen"); status != 0 {
		t.Fatal(errs)
	}
	address := startQuickServer(t, "--capacity", "1", "--ticket-key", "ticket.pub", "--server", "eu1")
	wantBotsToJoin(t, 2, address, "-n", "2", "--key", "ticket.key", "--server", "eu1")
	if status, _, errs := hindsight(t.Context(), "bots", address); status != 1 || !strings.Contains(errs, "give --key and --server") {
		t.Errorf("without a key: status %d, %q", status, errs)
	}
}

// joinAsAPair has a leader ask for two seats, and a friend join by the invitation. It returns once both are welcomed.
func joinAsAPair(ctx context.Context, address string) error {
	leader, invitations, err := client.QuickPlay(ctx, address, client.SeatRequest{Party: 2}, core.Config{}, client.Options{})
	if err != nil {
		return err
	}
	defer leader.Close()
	invited, err := client.Find(ctx, invitations[0])
	if err != nil {
		return err
	}
	friend, err := invited.Join(ctx, core.Config{}, client.Options{})
	if err != nil {
		return err
	}
	defer friend.Close()
	for leader.Welcome() == nil || friend.Welcome() == nil {
		_, leaderErr := leader.Step(core.Controls{})
		_, friendErr := friend.Step(core.Controls{})
		if err := cmp.Or(leaderErr, friendErr, ctx.Err()); err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

func TestTheGoClientPlaysQuicklyWithAParty(t *testing.T) {
	address := startQuickServer(t, "--capacity", "2") // so that a client without its key finds the room full
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var err error
	retryOverloaded(func() string {
		err = joinAsAPair(ctx, address)
		return fmt.Sprint(err)
	})
	if err != nil {
		t.Fatal(err)
	}

	_, err = client.HoldSeats(t.Context(), address+"/rooms/main", client.SeatRequest{Game: "golf\x1b"})
	refused, isRefused := errors.AsType[*client.NoSeatsError](err)
	if !isRefused || refused.Status != http.StatusNotFound || !strings.Contains(refused.Text, `no game "golf`) {
		t.Errorf("an unknown game gave %v", err)
	}
}
