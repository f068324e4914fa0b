package scripttest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// The bounds on what is kept of one test. Beyond them lines are only counted, errors dropped and texts cut.
const (
	maxLogLines = 200
	maxErrors   = 1000
	maxText     = 8 << 10
)

// transcript is what one test, its rules and its server have said. Any goroutine may add to it.
type transcript struct {
	printing func(line string) // may be nil

	mu       sync.Mutex
	log      []string
	dropped  int
	errors   []string // of the rules
	failures []string // of the test
}

func (t *transcript) print(line string) {
	if t.printing != nil {
		t.printing(line)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.log) == maxLogLines {
		t.dropped++
		return
	}
	t.log = append(t.log, cut(line))
}

func (t *transcript) fail(why string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failures = append(t.failures, cut(why))
}

// rulesFailed is the room's hook Failed.
func (t *transcript) rulesFailed(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.errors) < maxErrors {
		t.errors = append(t.errors, cut(describe(err)))
	}
}

func (t *transcript) rulesErrors() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.errors)
}

// Write takes a line of the server's log, and keeps one that says why the room has crashed.
func (t *transcript) Write(line []byte) (int, error) {
	var logged struct{ Message, Panic string }
	if err := json.Unmarshal(line, &logged); err != nil {
		return 0, err
	}
	if logged.Panic != "" {
		t.rulesFailed(fmt.Errorf("%s: %s", logged.Message, logged.Panic))
	}
	return len(line), nil
}

// addTo puts the transcript in a result. Of the rules' errors, which often come in every tick, it gives each once.
func (t *transcript) addTo(result *Result, allowErrors bool) {
	const mostShown = 5

	t.mu.Lock()
	defer t.mu.Unlock()
	result.Log = slices.Clone(t.log)
	if t.dropped > 0 {
		result.Log = append(result.Log, fmt.Sprintf("and %d more lines", t.dropped))
	}
	for _, text := range t.errors {
		failure := "the rules failed: " + text
		if !allowErrors && len(result.Failures) < mostShown && !slices.Contains(result.Failures, failure) {
			result.Failures = append(result.Failures, failure)
		}
	}
	result.Failures = append(result.Failures, t.failures...)
}

func cut(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}
