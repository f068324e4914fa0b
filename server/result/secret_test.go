package result_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server/result"
)

const (
	oldKey = "whsec_b2xkIG9sZCBvbGQgb2xkIG9sZCBvbGQh"
	newKey = "whsec_bmV3IG5ldyBuZXcgbmV3IG5ldyBuZXc="
)

func secretOf(t *testing.T, text string) result.Secret {
	t.Helper()
	secret, err := result.ParseSecret(text)
	if err != nil {
		t.Fatal(err)
	}
	return secret
}

func TestOnlyAFreshUnchangedPostVerifies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		body := []byte(`{"id":"res_1","room":"main"}`)
		header := http.Header{}
		secretOf(t, "\ufeff"+oldKey+"\r\n"+newKey+"\r\n").Sign(header, "res_1", body)
		for _, key := range []string{oldKey, newKey, strings.TrimRight(newKey, "="), "old old old old old old!"} {
			if got, err := secretOf(t, key).Verify(header, body); err != nil || got.Room != "main" {
				t.Errorf("with %s: %+v, %v", key, got, err)
			}
		}

		refused := func(what string, secret result.Secret, header http.Header, body []byte) {
			if _, err := secret.Verify(header, body); err == nil {
				t.Errorf("a post with %s verifies", what)
			}
		}
		secret := secretOf(t, newKey)
		refused("another key", secretOf(t, "a third key, long enough"), header, body)
		refused("no key", result.Secret{}, header, body)
		refused("another body", secret, header, []byte(`{"id":"res_1","room":"mine"}`))
		for name := range header {
			changed := header.Clone()
			changed.Set(name, "0"+header.Get(name)[:len(header.Get(name))-1])
			refused("another "+name, secret, changed, body)
		}
		time.Sleep(6 * time.Minute)
		refused("an old time", secret, header, body)
	})
}

func TestASecretIsNeverShown(t *testing.T) {
	for _, text := range []string{"", "hunter2", "whsec_aHVudGVyMg==", `"` + newKey + `"`, "whsec_hunter2 is no base64!", strings.Repeat(newKey+" ", 5)} {
		if _, err := result.ParseSecret(text); err == nil || text != "" && strings.Contains(err.Error(), text) {
			t.Errorf("%q gives %v", text, err)
		}
	}
	backend := result.Backend{Secret: secretOf(t, "AAAAAAAAAAAAAAAAAAAAAAAA")}
	printed := fmt.Sprintf("%v %+[1]v %#[1]v", backend)
	if strings.Contains(printed, "AAAA") || strings.Contains(printed, "65 65") || strings.Contains(printed, "0x41, ") {
		t.Errorf("it is printed as %s", printed)
	}
}

func FuzzParseSecret(f *testing.F) {
	f.Add(oldKey + " " + newKey)
	f.Add("a passphrase of some length")
	f.Fuzz(func(t *testing.T, text string) {
		secret, err := result.ParseSecret(text)
		if err != nil {
			return
		}
		header := http.Header{}
		secret.Sign(header, "res_1", []byte("{}"))
		if _, err := secret.Verify(header, []byte("{}")); err != nil {
			t.Error(err)
		}
	})
}
