package browser_test

import (
	"testing"

	"golang.org/x/crypto/x509roots/fallback/bundle"

	"github.com/hindsight/hindsight/transport/browser"
	"github.com/hindsight/hindsight/transport/certtest"
)

func TestOnlyShippedRootsArePublic(t *testing.T) {
	public := 0
	for root := range bundle.Roots() {
		if browser.VerifyChain([][]byte{root.Certificate}, browser.PublicRoots()) == nil {
			public++
		}
	}
	if public < 50 {
		t.Errorf("only %d roots are public", public)
	}
	own := certtest.NewAuthority(t).Issue("game.example")
	if browser.VerifyChain(own.Certificate, browser.PublicRoots()) == nil {
		t.Error("a private authority is taken for a public one")
	}
}

func TestAChainNeedsItsIntermediate(t *testing.T) {
	authority := certtest.NewAuthority(t)
	chain := authority.Issue("game.example").Certificate
	if err := browser.VerifyChain(chain, authority.Roots); err != nil {
		t.Error(err)
	}
	for name, broken := range map[string][][]byte{"the leaf alone": chain[:1], "no certificate": nil, "garbage": {{1}}} {
		if browser.VerifyChain(broken, authority.Roots) == nil {
			t.Errorf("%s passes", name)
		}
	}
}
