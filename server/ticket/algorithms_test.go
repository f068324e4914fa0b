package ticket_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/hindsight/hindsight/server/ticket"
)

var encode = base64.RawURLEncoding.EncodeToString

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ecKey(curve elliptic.Curve) *ecdsa.PrivateKey {
	return must(ecdsa.GenerateKey(curve, rand.Reader))
}

// withHeader signs valid claims by a method, whatever the header says.
func withHeader(header string, method jwt.SigningMethod, key any) string {
	claims := fmt.Sprintf(`{"aud":"eu1","room":"main","sub":"p1","jti":%q,"exp":%d.5}`, rand.Text(), time.Now().Unix()+60)
	signed := encode([]byte(header)) + "." + encode([]byte(claims))
	return signed + "." + encode(must(method.Sign(signed, key)))
}

func TestEachKeyServesOnlyItsOwnAlgorithm(t *testing.T) {
	ed := keyOf(1)
	ec := ecKey(elliptic.P256())
	v := must(ticket.NewVerifier("eu1", ed.Public(), ec.Public()))
	eddsa := func(header string) string { return withHeader(header, jwt.SigningMethodEdDSA, ed) }
	es256 := func(header string) string { return withHeader(header, jwt.SigningMethodES256, ec) }
	unsigned := es256(`{"alg":"ES256"}`)
	unsigned = unsigned[:strings.LastIndex(unsigned, ".")]
	digest := sha256.Sum256([]byte(unsigned))

	for _, c := range []struct{ signed, want string }{
		{eddsa(`{"alg":"EdDSA"}`), "<nil>"},
		{eddsa(`{"alg":"Ed25519","kid":"k1"}`), "<nil>"},
		{es256(`{"alg":"ES256","typ":"JWT"}`), "<nil>"},
		{must(ticket.Sign(ec, ticket.Ticket{Server: "eu1", Room: "main", Player: "p1"}, time.Minute)), "<nil>"},
		{eddsa(`{"alg":"ES256"}`), "not signed by a key"},
		{es256(`{"alg":"Ed25519"}`), "not signed by a key"},
		{withHeader(`{"alg":"ES256"}`, jwt.SigningMethodES256, ecKey(elliptic.P256())), "not signed by a key"},
		{unsigned + "." + encode(make([]byte, 64)), "not signed by a key"},
		{unsigned + "." + encode(must(ecdsa.SignASN1(rand.Reader, ec, digest[:]))), "not DER"},
		{es256(`{"alg":"ES384"}`), `its alg is "ES384"`},
		{eddsa(`{"alg":"ed25519"}`), `its alg is "ed25519"`},
		{eddsa(`{"ALG":"EdDSA"}`), `its alg is ""`},
		{eddsa(`{"alg":"EdDSA","crit":["region"],"region":"eu"}`), `crit "region"`},
		{es256(`{"alg":"ES256","crit":[]}`), "crit"},
		{eddsa(`{"alg":"Ed25519","crit":null}`), "crit"},
	} {
		if _, err := v.Redeem(c.signed, "main"); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", c.signed, err, c.want)
		}
	}
	if _, err := verifier(t).Redeem(es256(`{"alg":"ES256"}`), "main"); !strings.Contains(fmt.Sprint(err), "it has none for ES256") {
		t.Errorf("with only Ed25519 keys: %v", err)
	}
}

func TestAUsedTicketStaysUsedUnderItsTwinSignature(t *testing.T) {
	key := ecKey(elliptic.P256())
	v := must(ticket.NewVerifier("eu1", &key.PublicKey))
	signed := withHeader(`{"alg":"ES256"}`, jwt.SigningMethodES256, key)
	must(v.Redeem(signed, "main"))

	cut := strings.LastIndex(signed, ".") + 1
	signature := must(base64.RawURLEncoding.DecodeString(signed[cut:]))
	s := new(big.Int).SetBytes(signature[32:])
	s.Sub(key.Params().N, s).FillBytes(signature[32:])
	if _, err := v.Redeem(signed[:cut]+encode(signature), "main"); !errors.Is(err, ticket.ErrUsed) {
		t.Errorf("got %v", err)
	}
}

func TestAClaimOfTheWrongTypeIsNamed(t *testing.T) {
	for claim, values := range map[string][]any{
		"aud": {7, []int{7}}, "sub": {7}, "jti": {7}, "iss": {7}, "room": {7}, "name": {[]string{"Ada"}},
		"exp": {"2m", fmt.Sprint(time.Now().Unix() + 60)}, "nbf": {true}, "iat": {"now"},
		"team": {"1", 1.5, -1, 256}, "spectator": {"true", 1},
	} {
		for _, value := range values {
			_, err := verifier(t).Redeem(backend(t, jwt.SigningMethodEdDSA, keyOf(1), jwt.MapClaims{claim: value}), "main")
			if !strings.Contains(fmt.Sprint(err), fmt.Sprintf("claim %q has the wrong type", claim)) {
				t.Errorf("%s of %#v: got %v", claim, value, err)
			}
		}
	}
}

func TestKeysOfBothKindsInTheirUsualForms(t *testing.T) {
	block := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	spki := func(key crypto.PublicKey) string { return block("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(key))) }
	ec := ecKey(elliptic.P256())
	ed := keyOf(1).Public().(ed25519.PublicKey)

	// As openssl ecparam -genkey and openssl genpkey write it.
	for _, text := range []string{
		"-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n" + block("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(ec))),
		block("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(ec))),
	} {
		if key, err := ticket.ParsePrivateKey([]byte(text)); !ec.Equal(key) {
			t.Errorf("%.30s: %v", text, err)
		}
		if _, err := ticket.ParsePublicKeys([]byte(text)); !strings.Contains(fmt.Sprint(err), `PRIVATE KEY", and must hold a "PUBLIC KEY"`) {
			t.Errorf("%.30s as a public key: %v", text, err)
		}
	}

	point := must(ec.PublicKey.Bytes())
	ecJWK := fmt.Sprintf(`{"kty":"EC","crv":"P-256","x":%q,"y":%q}`, encode(point[1:33]), encode(point[33:]))
	edJWK := fmt.Sprintf(`{"kty":"OKP","crv":"Ed25519","x":%q}`, encode(ed))
	for _, text := range []string{spki(ec.Public()) + spki(ed), "\uFEFF" + `{"keys":[` + ecJWK + ",\r\n" + edJWK + "]}"} {
		if keys, err := ticket.ParsePublicKeys([]byte(text)); len(keys) != 2 || !ec.PublicKey.Equal(keys[0]) || !ed.Equal(keys[1]) {
			t.Errorf("%s gives %v, %v", text, keys, err)
		}
	}
	for text, want := range map[string]string{
		spki(ecKey(elliptic.P384()).Public()):          "P-256",
		strings.Replace(edJWK, "Ed25519", "X25519", 1): "Ed25519",
		strings.Replace(edJWK, "{", `{"d":"AA",`, 1):   "private key",
		`{"keys":[]}`: "Ed25519",
		"{":           "no JWK",
	} {
		if _, err := ticket.ParsePublicKeys([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}
