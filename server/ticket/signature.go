package ticket

import (
	"crypto"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/golang-jwt/jwt/v5"
)

var errNoJWT = errors.New("the ticket is no JWT")

// trustedKey is a public key, and the only method that it is ever used with.
type trustedKey struct {
	key    crypto.PublicKey
	method jwt.SigningMethod
}

// object is a JSON object. Unlike a struct's fields, its names match only in their exact case.
type object map[string]json.RawMessage

func decodeObject(segment string) (object, error) {
	var fields object
	text, err := base64.RawURLEncoding.DecodeString(segment)
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	if err != nil || fields == nil {
		return nil, errNoJWT
	}
	return fields, nil
}

// signedClaims returns the claims of a JWT that one of some keys has signed.
func signedClaims(token string, keys []trustedKey) (object, error) {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return nil, errNoJWT
	}
	headerText := parts[0]
	claimsText := parts[1]
	signatureText := parts[2]
	header, err := decodeObject(headerText)
	if err != nil {
		return nil, err
	}
	method, err := headerMethod(header)
	if err != nil {
		return nil, err
	}
	signature, err := base64.RawURLEncoding.DecodeString(signatureText)
	if err != nil {
		return nil, errNoJWT
	}
	if method == jwt.SigningMethodES256 && len(signature) != 64 {
		return nil, errors.New("the ticket's ES256 signature must be r and s in 64 bytes, and not DER")
	}
	hasKey := false
	for _, trusted := range keys {
		if trusted.method != method {
			continue
		}
		hasKey = true
		if method.Verify(headerText+"."+claimsText, signature, trusted.key) == nil {
			return decodeObject(claimsText)
		}
	}
	if !hasKey {
		return nil, fmt.Errorf("the ticket is not signed by a key that this server trusts: it has none for %s", method.Alg())
	}
	return nil, errors.New("the ticket is not signed by a key that this server trusts")
}

// headerMethod returns how a header says that its ticket is signed.
func headerMethod(header object) (jwt.SigningMethod, error) {
	// RFC 7515 has a token refused if crit lists an extension that its reader lacks, or none. Tickets have no extensions.
	if crit, present := header["crit"]; present {
		var names []string
		_ = json.Unmarshal(crit, &names) // the names serve only the message
		return nil, fmt.Errorf("the ticket's header has crit %.64q, and this server knows no such extension", strings.Join(names, ", "))
	}
	var algorithm string
	_ = json.Unmarshal(header["alg"], &algorithm) // anything but a string is refused below
	switch algorithm {
	case "Ed25519", "EdDSA": // RFC 9864 gives the first name in place of the second
		return jwt.SigningMethodEdDSA, nil
	case "ES256":
		return jwt.SigningMethodES256, nil
	}
	return nil, fmt.Errorf("the ticket is not signed with EdDSA, Ed25519 or ES256: its alg is %.16q", algorithm)
}
