package script

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// otherEngines has the hooks that are meant by names which other engines use.
var otherEngines = map[string]string{
	"update": "tick", "onUpdate": "tick", "onMessage": "event", "onDeath": "kill", "onPlayerJoin": "join", "onPlayerLeave": "leave",
}

var eventHandler = regexp.MustCompile(`^on[A-Z]`)

// checkSpelling refuses a member that nothing uses, if it looks like a hook that the class lacks, or like a setting of its mode.
func (s *hooks) checkSpelling() {
	builtin := s.rt.prototypeOf(s.modeClass)
	for object := s.object; object != nil && object != builtin; object = object.Prototype() {
		for _, name := range object.GetOwnPropertyNames() {
			if builtin.Get(name) == nil && s.wrong == nil {
				s.wrong = s.checkMember(name, object == s.object)
			}
		}
	}
}

// checkMember takes a name that the mode's class lacks. A field is the object's own, and a method is not.
func (s *hooks) checkMember(name string, isField bool) *Error {
	if meant := nearest(name, s.settings); isField && meant != "" && s.program.mentions(name) == 1 {
		return s.program.errorIn(s.class, fmt.Sprintf("%s is no setting of the mode, and nothing reads it. Did you mean %s?", name, meant))
	}
	var lacking []string
	for h := range hookDecide + 1 {
		if s.functions[h].call == nil {
			lacking = append(lacking, h.String())
		}
	}
	advice := ""
	switch meant := cmp.Or(otherEngines[name], nearest(name, lacking)); {
	case name == "decide":
		advice = "Only Elimination has that one"
	case slices.Contains(lacking, meant):
		advice = "Did you mean " + meant + "?"
	case eventHandler.MatchString(name):
		advice = "The hooks are " + strings.Join(hookNames[:], ", ")
	}
	if advice == "" || s.program.uses(name) {
		return nil
	}
	member := s.object.Get(name)
	if _, isFunction := goja.AssertFunction(member); !isFunction {
		return nil
	}
	return s.program.errorIn(member, name+" is no hook, and nothing calls it. "+advice)
}

// uses reports whether the code reads a property by its name, other than from super.
func (p *Program) uses(property string) bool {
	return p.count(`\.%[1]s\b|"%[1]s"`, property) > p.count(`\bsuper\.%s\b`, property)
}

// mentions counts how often a word is in the code.
func (p *Program) mentions(word string) int { return p.count(`\b%s\b`, word) }

func (p *Program) count(pattern, name string) int {
	return len(regexp.MustCompile(fmt.Sprintf(pattern, regexp.QuoteMeta(strings.ToValidUTF8(name, "")))).FindAllStringIndex(p.code, -1))
}
