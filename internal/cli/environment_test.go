package cli

import (
	"os"
	"strings"
	"testing"
)

func TestAVariableReachesOneCommand(t *testing.T) {
	const recording = "../../server/replay/testdata/v1.hsr"
	t.Setenv("HINDSIGHT_JSON", "true")
	t.Setenv("HINDSIGHT_PLAYER", "nobody")
	if _, out, errs := hindsight(t.Context(), "replay", "shots", recording); !strings.Contains(out, "Ada") || strings.HasPrefix(out, "{") {
		t.Errorf("a server's variables gave %s%s", out, errs)
	}
	t.Setenv("HINDSIGHT_REPLAY_SHOTS_JSON", "true")
	t.Setenv("HINDSIGHT_REPLAY_SHOTS_PLAYER", "nobody")
	if _, out, errs := hindsight(t.Context(), "replay", "shots", recording); out != `{"shots":[]}`+"\n" {
		t.Errorf("its own variables gave %s%s", out, errs)
	}
}

func TestAnEnvironmentFileMayHaveCRLF(t *testing.T) {
	keys := t.TempDir() + "/ticket"
	if status, _, errs := hindsight(t.Context(), "ticket", "keygen", "--out", keys); status != 0 {
		t.Fatal(errs)
	}
	want := map[string]string{
		"HINDSIGHT_GAME":       "teams",
		"HINDSIGHT_MORE_GAMES": "coop,air",
		"HINDSIGHT_MAX_ROOMS":  "8",
		"HINDSIGHT_DRAIN_TIME": "5s",
		"HINDSIGHT_LOG_FORMAT": "json",
		"HINDSIGHT_TICKET_KEY": keys + ".pub",
		"HINDSIGHT_SERVER":     "eu1",
		"HINDSIGHT_TLS_CERT":   "",
		"HINDSIGHT_BOTS_KEY":   keys + ".key",
		"HINDSIGHT_BOTS_JSON":  "true",
		adminTokenVariable:     "Zk3vQ8nT1xLp7Rb0WcYd5HsJ",
		agonesPort:             "",
		"XDG_STATE_HOME":       t.TempDir(),
	}
	for name, value := range want {
		t.Setenv(name, value+"\r")
	}
	t.Setenv("HINDSIGHT_BOTS_SERVER", "")
	t.Setenv(byteOrderMark+"HINDSIGHT_BOTS_SERVER", " eu1 \r")

	status, out, errs := hindsight(t.Context(), "bots", startServer(t), "-n", "1", "--duration", "1ms")
	if status != 0 || object(t, out)["joined"] != 1.0 {
		t.Errorf("status %d, %s%s", status, out, errs)
	}
	for name, value := range want {
		if got := os.Getenv(name); got != value {
			t.Errorf("%s is %q", name, got)
		}
	}
}
