package server_test

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
)

// These tests follow docs/migrating.md.

func TestInfantryMovesToServerJudgingInALiveRoom(t *testing.T) {
	if testing.Short() {
		t.Skip("shorter tests cover the same goroutines")
	}
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, infantryFile)
		wantFields(t, s.call("GET /rooms/main", ""), `{"gm":"infantry","dialect":"legacy","judge":"client"}`)
		a, b := s.joinSoldiers("Ada", "Bo")
		playRounds := func(n int) {
			n += len(a.all("rEnd"))
			fight(t, a, b, "rounds are played", func() bool { return len(a.all("rEnd")) == n })
		}
		// Each switch comes when the server has a shot, and not yet its claim.
		switchUnderFire := func(judge string) {
			fight(t, a, b, "a claim trails its shot", func() bool {
				return len(a.claims) > 0 && slices.ContainsFunc(a.all("blt"), func(m object) bool {
					return m["from"] == "a" && m.number("fid") == float64(a.claims[0].m["fid"].(int))
				})
			})
			s.setJudge(judge)
		}

		playRounds(2)
		wantFields(t, s.report(), `{"judge":"client","advice":"too_few_claims","confirmed":0}`)

		switchUnderFire("shadow")
		for range 12 {
			wantFields(t, s.report(), `{"judge":"shadow","advice":"too_few_claims"}`)
			playRounds(1)
		}
		report := s.report()
		wantFields(t, report, `{"advice":"safe","missed":0,"baseless":0,"overclaimed":0,"unclaimed":0,"refused_shots":0}`)
		for _, id := range []string{"a", "b"} {
			wantFields(t, report.find("players", id), `{"suspect":false,"left":false}`)
		}

		switchUnderFire("server")
		playRounds(3)
		if overruled := object(s.report()["claims"].(map[string]any)).number("overruled"); overruled < 2*(2*hitsToKill-1) {
			t.Errorf("the server overruled only %v claims in three rounds", overruled)
		}

		switchUnderFire("client")
		playRounds(2)

		for _, c := range []*soldier{a, b} {
			wantConnected(t, c.rawClient)
			if diff := cmp.Diff([]any{"client", "shadow", "server", "client"}, c.values("judge", "judge")); diff != "" {
				t.Errorf("the judges that %s was told of: %s", c.id, diff)
			}
			var landed []int
			for _, hit := range a.all("hit") {
				wantFields(t, hit, `{"part":"torso","dmg":22}`)
				if hit["s"] == c.id {
					landed = append(landed, int(hit.number("fid")))
				}
			}
			slices.Sort(landed)
			if !slices.Equal(landed, c.claimed) {
				t.Errorf("%s aimed true with %v, and hit with %v", c.id, c.claimed, landed)
			}
			if rejected := c.all("hitReject", "peerGone"); len(rejected) > 0 || slices.Contains(c.values("fireAck", "ok"), any(false)) {
				t.Errorf("%s got %v, and acks with the reasons %q", c.id, rejected, c.values("fireAck", "reason"))
			}
			wantHealthAddsUp(t, c.rawClient, map[any]float64{"a": 100, "b": 100})
		}
	})
}

func TestAClientThatInventsClaimsIsSuspectWithin20Shots(t *testing.T) {
	if testing.Short() {
		t.Skip("shorter tests cover the same goroutines")
	}
	for evidence, unarmed := range map[string]bool{"wild": false, "baseless": true} {
		t.Run(evidence, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newTestServer(t, infantryFile)
				s.setJudge("shadow")
				honest, liar := s.joinSoldiers("Ada", "Bo")
				liar.invents = true
				liar.unarmed = unarmed
				fight(t, honest, liar, "the liar has had 20 shots", func() bool { return liar.fid == 20 })

				report := s.report()
				wantFields(t, report.find("players", "b"), `{"suspect":true,"confirmed":0}`)
				wantFields(t, report.find("players", "a"), `{"suspect":false,"missed":0,"baseless":0}`)
				if report.find("players", "b").number(evidence) < 15 || report.find("players", "a").number("confirmed") < 15 {
					t.Errorf("the report is %s", encode(report))
				}

				liar.leave()
				until(t, "the liar has gone", func() bool { return honest.last("peerGone") != nil })
				wantFields(t, s.report().find("players", "b"), `{"suspect":true,"left":true}`)
			})
		})
	}
}
