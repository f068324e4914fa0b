package result

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Backend is where a server posts its results.
type Backend struct {
	URL    string // http or https; it is never logged beyond its host
	Secret Secret
	// Transport, if set, makes the requests, as for a private authority or a client certificate.
	Transport http.RoundTripper
}

// Secret signs posts as the Standard Webhooks specification has it. Printing one shows nothing of it.
type Secret struct {
	// keys is behind a function so that not even the printing of a struct around it shows them.
	keys func() [][]byte
}

const (
	secretPrefix = "whsec_"
	minKeyBytes  = 16
	maxKeys      = 4

	idHeader        = "Webhook-Id"
	timestampHeader = "Webhook-Timestamp"
	signatureHeader = "Webhook-Signature"

	// tolerance is how far a post's time may be from the clock of whoever verifies it.
	tolerance = 5 * time.Minute
)

// ParseSecret reads "whsec_" and a key in base64. Several of those, with white space between them, each
// sign a post, so that a backend can change keys without a gap. Any other text is itself the key.
func ParseSecret(text string) (Secret, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	keys := [][]byte{[]byte(text)}
	if strings.Contains(text, secretPrefix) {
		keys = nil
		for word := range strings.FieldsSeq(text) {
			encoded, prefixed := strings.CutPrefix(word, secretPrefix)
			key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
			if !prefixed || err != nil {
				return Secret{}, errors.New("the secret must be whsec_ and then base64, with no quotes or other text around it")
			}
			keys = append(keys, key)
		}
	}
	if len(keys) > maxKeys {
		return Secret{}, fmt.Errorf("the secret has %d keys, and the most is %d", len(keys), maxKeys)
	}
	if slices.ContainsFunc(keys, func(key []byte) bool { return len(key) < minKeyBytes }) {
		return Secret{}, fmt.Errorf("the secret must have %d bytes or more: make one with echo whsec_$(openssl rand -base64 32)", minKeyBytes)
	}
	return Secret{func() [][]byte { return keys }}, nil
}

// Signatures returns that of a message by each key. The zero Secret has none.
func (s Secret) Signatures(message string) (signatures []string) {
	if s.keys == nil {
		return nil
	}
	for _, key := range s.keys() {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(message))
		signatures = append(signatures, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	return signatures
}

// Sign sets the headers of a post that is sent now.
func (s Secret) Sign(header http.Header, id string, body []byte) {
	header.Set(idHeader, id)
	header.Set(timestampHeader, strconv.FormatInt(time.Now().Unix(), 10))
	header.Set(signatureHeader, strings.Join(s.Signatures(signedText(header, body)), " "))
}

// Verify returns the result in a post, if one of the keys signed that within five minutes of now.
// A result may be posted more than once, so the caller must still look at its ID.
func (s Secret) Verify(header http.Header, body []byte) (Result, error) {
	signed := false
	for _, wanted := range s.Signatures(signedText(header, body)) {
		for given := range strings.FieldsSeq(header.Get(signatureHeader)) {
			signed = signed || hmac.Equal([]byte(given), []byte(wanted))
		}
	}
	if !signed {
		return Result{}, errors.New("the post is not signed with this secret")
	}
	seconds, err := strconv.ParseInt(header.Get(timestampHeader), 10, 64)
	if err != nil || time.Since(time.Unix(seconds, 0)).Abs() > tolerance {
		return Result{}, fmt.Errorf("the post was not signed within %v of now: it is a replay, or a clock is wrong", tolerance)
	}
	var r Result
	if err := json.Unmarshal(body, &r); err != nil {
		return Result{}, fmt.Errorf("the post is not a result: %w", err)
	}
	return r, nil
}

func signedText(header http.Header, body []byte) string {
	return header.Get(idHeader) + "." + header.Get(timestampHeader) + "." + string(body)
}
