package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hindsight/hindsight/server/result"
)

const resultsSecretVariable = variablePrefix + "RESULTS_SECRET"

type resultFlags struct {
	Results           string `placeholder:"URL" help:"Post each match's result here, signed with HINDSIGHT_RESULTS_SECRET."`
	ResultsSecretFile string `placeholder:"FILE" help:"Read that secret from a file."`
}

// backend returns nil if no results are to be posted.
func (f *resultFlags) backend() (*result.Backend, error) {
	text := os.Getenv(resultsSecretVariable)
	switch {
	case f.Results == "" && f.ResultsSecretFile != "":
		return nil, errors.New("--results-secret-file needs --results")
	case f.Results == "":
		return nil, nil
	case strings.HasPrefix(f.ResultsSecretFile, "whsec_"): // which must not reach a log
		return nil, errors.New("--results-secret-file takes the path of a file, and not the secret itself")
	case f.ResultsSecretFile != "":
		secret, err := readKey("--results-secret-file", f.ResultsSecretFile, parseSecretFile)
		return &result.Backend{URL: f.Results, Secret: secret}, err
	case text == "":
		return nil, fmt.Errorf("--results needs a secret to sign with: set %s, or give --results-secret-file", resultsSecretVariable)
	}
	secret, err := result.ParseSecret(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", resultsSecretVariable, err)
	}
	return &result.Backend{URL: f.Results, Secret: secret}, nil
}

// parseSecretFile also takes the UTF-16 that Windows PowerShell writes.
func parseSecretFile(saved []byte) (result.Secret, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil {
		return result.Secret{}, err
	}
	return result.ParseSecret(string(text))
}
