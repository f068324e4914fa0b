package cli

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAPublicServerRefusesAGuessableToken(t *testing.T) {
	t.Setenv(adminTokenVariable, "change-me-before-launch")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, flag := range []string{"--advertise=game.example", "--web-url=https://game.example", "--trusted-proxy=127.0.0.1"} {
		status, out, errs := hindsight(ctx, "serve", "--addr", "127.0.0.1:0", "--open", flag)
		if status != 1 || out != "" || !strings.Contains(errs, adminTokenVariable) || !strings.Contains(errs, "openssl rand") {
			t.Errorf("%s: status %d, %q and %q", flag, status, out, errs)
		}
	}
	if address := startServer(t); address == "" {
		t.Error("a server on loopback did not start")
	}
}

func TestAForwardedAdminRequestNeedsTLSOrTheFlag(t *testing.T) {
	const token = "7f3c9a1e5b8d42f6a0c4e7b2d9f15836"
	t.Setenv(adminTokenVariable, token)
	for flag, want := range map[string]int{
		"--log-level=info":              http.StatusForbidden,
		"--trusted-proxy=::1,127.0.0.1": http.StatusOK,
		"--admin-plain-http":            http.StatusOK,
	} {
		url := strings.Replace(startServer(t, "--open", flag), "/rooms/main", "/metrics", 1)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Close = true
		request.Header.Set("Authorization", "Bearer "+token)
		request.Header.Set("Forwarded", "for=192.0.2.1;proto=https")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("with %s the status is %d, want %d", flag, response.StatusCode, want)
		}
	}
}
