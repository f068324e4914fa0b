package ticket_test

import (
	"bytes"
	"crypto/ed25519"
	"maps"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/text/encoding/unicode"

	"github.com/hindsight/hindsight/server/ticket"
)

func keyOf(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func verifier(t testing.TB) *ticket.Verifier {
	v, err := ticket.NewVerifier("eu1", keyOf(1).Public().(ed25519.PublicKey), keyOf(2).Public().(ed25519.PublicKey))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// backend signs claims as another program would. A nil claim is left out.
func backend(t testing.TB, method jwt.SigningMethod, key any, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"aud": "eu1", "room": "main", "sub": "p1", "jti": "1", "exp": time.Now().Unix() + 60}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	signed, err := jwt.NewWithClaims(method, claims).SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

func TestATicketIsGoodOnceAndSaysWhatWasSigned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := verifier(t)
		want := ticket.Ticket{Server: "eu1", Room: "main", Player: "p1", Name: "飞行员", Team: 2}
		for _, key := range []ed25519.PrivateKey{keyOf(1), keyOf(2)} {
			signed, err := ticket.Sign(key, want, time.Minute)
			if _, wrongRoom := v.Redeem(signed, "other"); err != nil || wrongRoom == nil {
				t.Fatal(err, wrongRoom)
			}
			if got, err := v.Redeem(signed+"\r\n", "main"); got != want || err != nil {
				t.Errorf("got %+v, %v", got, err)
			}
			for _, c := range []struct {
				wait time.Duration
				want string
			}{{0, "has been used"}, {59 * time.Second, "has been used"}, {time.Second, "expired 0s ago"}, {time.Hour, "expired 1h0m0s ago"}} {
				time.Sleep(c.wait)
				if _, err := v.Redeem(signed, "main"); err == nil || !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v, want %q", err, c.want)
				}
			}
		}
	})
}

func TestBadTicketsAreRefusedWithTheirCause(t *testing.T) {
	with := func(changes jwt.MapClaims) string { return backend(t, jwt.SigningMethodEdDSA, keyOf(1), changes) }
	parts := strings.Split(with(nil), ".")
	other := strings.Split(with(jwt.MapClaims{"sub": "admin"}), ".")
	for name, c := range map[string]struct{ signed, want string }{
		"none":                    {"", "only those who have a ticket"},
		"garbage":                 {"a.b.c", "no JWT"},
		"unsigned":                {backend(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil), "not signed with EdDSA"},
		"stripped":                {parts[0] + "." + parts[1] + ".", "not signed by a key"},
		"keyed by the public key": {backend(t, jwt.SigningMethodHS256, []byte(keyOf(1).Public().(ed25519.PublicKey)), nil), "not signed with EdDSA"},
		"forged":                  {backend(t, jwt.SigningMethodEdDSA, keyOf(3), nil), "not signed by a key"},
		"altered":                 {parts[0] + "." + other[1] + "." + parts[2], "not signed by a key"},
		"expired":                 {with(jwt.MapClaims{"exp": time.Now().Unix() - 100}), "expired 1m4"},
		"endless":                 {with(jwt.MapClaims{"exp": nil}), "no expiry"},
		"in milliseconds":         {with(jwt.MapClaims{"exp": time.Now().UnixMilli()}), "exp is in seconds"},
		"early":                   {with(jwt.MapClaims{"nbf": time.Now().Unix() + 300}), "not valid yet"},
		"without an id":           {with(jwt.MapClaims{"jti": nil}), "(jti)"},
		"another room's":          {with(jwt.MapClaims{"room": "b"}), `for the room "b"`},
		"another server's":        {with(jwt.MapClaims{"aud": "us1"}), `for the server "us1"`},
		"two servers'":            {with(jwt.MapClaims{"aud": []string{"eu1", "us1"}}), `for the server "eu1, us1"`},
		"nobody's":                {with(jwt.MapClaims{"sub": nil}), "player (sub)"},
		"with a number for an id": {with(jwt.MapClaims{"sub": 7}), "wrong type"},
		"in team 256":             {with(jwt.MapClaims{"team": 256}), "wrong type"},
		"too long":                {with(jwt.MapClaims{"name": strings.Repeat("x", 2000)}), "longer than 2048"},
	} {
		if _, err := verifier(t).Redeem(c.signed, "main"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	if _, err := verifier(t).Redeem(with(jwt.MapClaims{"iat": time.Now().Unix() + 30, "nbf": time.Now().Unix() + 30, "later": 1}), "main"); err != nil {
		t.Errorf("from a backend whose clock is ahead: %v", err)
	}
}

func TestKeysAreReadAsPeopleSaveThem(t *testing.T) {
	private, public, err := ticket.NewKeys()
	key, keyErr := ticket.ParsePrivateKey(private)
	if err != nil || keyErr != nil {
		t.Fatal(err, keyErr)
	}
	text := string(public)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{
		text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), wide, strings.TrimSpace(text), "# eu\n  " + strings.ReplaceAll(text, "\n", "\n  "), text + text,
	} {
		keys, err := ticket.ParsePublicKeys([]byte(saved))
		if err != nil || len(keys) != max(strings.Count(saved, "BEGIN"), 1) || !key.(ed25519.PrivateKey).Public().(ed25519.PublicKey).Equal(keys[0]) {
			t.Errorf("%q gives %d keys, %v", saved, len(keys), err)
		}
	}
	for saved, want := range map[string]string{"": "no line -----BEGIN PUBLIC KEY", text + text[:50]: "damaged", strings.Replace(text, "MCow", "MCox", 1): "Ed25519"} {
		if _, err := ticket.ParsePublicKeys([]byte(saved)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", saved, err, want)
		}
	}
}

// FuzzRedeem signs whatever claims it is given, so as to get past the signature.
func FuzzRedeem(f *testing.F) {
	f.Add([]byte(`{"aud":"eu1","room":"main","sub":"p1","jti":"1","exp":946684860,"team":1}`))
	f.Fuzz(func(t *testing.T, claims []byte) {
		synctest.Test(t, func(t *testing.T) {
			v := verifier(t)
			encode := new(jwt.Token).EncodeSegment
			signed := encode([]byte(`{"alg":"EdDSA"}`)) + "." + encode(claims)
			signed += "." + encode(ed25519.Sign(keyOf(1), []byte(signed)))
			got, err := v.Redeem(signed, "main")
			if _, again := v.Redeem(signed, "main"); again == nil || err == nil && (got.Room != "main" || got.Player == "") {
				t.Errorf("got %+v and %v, and then %v", got, err, again)
			}
			if _, err := v.Redeem(string(claims), "main"); err == nil {
				t.Error("a ticket that nobody signed was accepted")
			}
		})
	})
}
