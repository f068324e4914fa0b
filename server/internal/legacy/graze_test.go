package legacy_test

import (
	"fmt"
	"testing"
	"time"
)

// crossing has b cross in front of a at 120 m/s, and a fire once from x metres further along than it draws b.
// a sends the claims after a delay. The result is whom the server then hurts.
func crossing(t *testing.T, x float64, fields string, delay time.Duration, claims ...string) (hits objects) {
	t.Helper()
	s, a, b := inPlay(t, "air", byServer)
	a.at(108+x, 100, 10)
	a.sees("a", `{"al":true}`)
	a.fire(1, 108+x, 102, 10, `"dm":7`)
	a.claim(1, "b", "机身") // so it is a client that claims
	for i := range 60 {
		b.at(6*float64(i), 100, 0)
		a.sees("b", `{"al":true}`)
		if i == 20 {
			a.fire(2, 108+x, 98.5, 10, fmt.Sprintf(`"dm":7,"view":%d%s`, s.Now()-6, fields))
		}
		if time.Duration(i-20)*50*time.Millisecond == delay {
			for _, claim := range claims {
				a.sendEvent(`{"t":"hitRep","fid":2,"part":"机身","p":[0,0,0],%s}`, claim)
			}
		}
	}
	s.like(a.events.of("fireAck"), `{"ok":true}`, `{"ok":true}`)
	return a.events.of("hit")
}

func TestAGrazeIsAHitOnlyIfItIsClaimed(t *testing.T) {
	// The line passes through 1.32 m of the fuselage on either side of its centre. That is 2 m on
	// when the bullet gets there, and is widened by 2 m more.
	const (
		middle, early, late, outside = 2.8, 1.0, 4.5, 5.6
		soon, tooLate                = 200 * time.Millisecond, 350 * time.Millisecond // after a shot with a rewind of 100 ms
	)
	direct := []string{`"id":"b"`}
	for name, c := range map[string]struct {
		x      float64
		fields string
		delay  time.Duration
		claims []string
		hits   int
	}{
		"a certain hit needs no claim":            {middle, "", 0, nil, 1},
		"and is not repeated by one":              {middle, "", soon, direct, 1},
		"an early graze":                          {early, "", 0, nil, 0},
		"a late graze":                            {late, "", 0, nil, 0},
		"an early graze, claimed":                 {early, "", soon, direct, 1},
		"a late graze, claimed twice":             {late, "", soon, append(direct, direct...), 1},
		"claimed after max_rewind":                {late, "", tooLate, direct, 0},
		"claimed as a blast":                      {late, "", soon, []string{`"id":"b","splash":1,"dmg":300`}, 0},
		"a claim outside the widened body":        {outside, "", soon, direct, 0},
		"frames that make an early graze certain": {early, `,"frameMs":16.67`, 0, nil, 1},
		"frames that make a late graze certain":   {late, `,"frameMs":16.67`, 0, nil, 1},
		"shorter frames, which do not":            {late, `,"frameMs":4`, 0, nil, 0},
		"long frames that reach outside":          {outside + 2, `,"frameMs":60`, soon, direct, 0},
		"frames that cannot be, are ignored":      {middle, `,"frameMs":1e-9`, 0, nil, 1},
		"frames that are no number":               {middle, `,"frameMs":"x"`, 0, nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			if hits := crossing(t, c.x, c.fields, c.delay, c.claims...); len(hits) != c.hits {
				t.Errorf("want %d hits, got %v", c.hits, hits)
			}
		})
	}
}
