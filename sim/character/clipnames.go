package character

import (
	"slices"
	"strings"
)

// ClipKeys returns the keys of [Options.Clips], besides the names of states.
func ClipKeys() []string {
	keys := make([]string, len(clipRules))
	for i, rule := range clipRules {
		keys[i] = rule.key
	}
	return keys
}

// clipRule says which names suit a key. A name must have a word from each of the needed sets, where
// an earlier word is better. Of the telling words it may have only those needed or allowed.
type clipRule struct {
	key     string
	needed  []wordSet
	allowed wordSet
}

const (
	gaitWords wordSet = "run jog walk sprint"
	// tellingWords each make a clip another motion than it would be without them.
	tellingWords wordSet = "idle stand walk run jog sprint strafe forward back left right up down crouch prone crawl sneak jump fall air " +
		"swim tread climb ladder death aim start stop end enter exit to into from turn land get " +
		"sit lie kneel sleep drive ride push pull carry hang roll dodge slide dive dance fly " +
		"attack shoot fire reload punch kick melee block hit hurt throw cast spell spellcast spellcasting talk pickup interact pose tpose"
	// plainWords say nothing about a clip.
	plainWords wordSet = "armature rig root scene action anim animation animations clip take layer base mixamo com mixamorig " +
		"unreal default loop cycle in place inplace ip neutral normal standard"
	// armedWords are what a shooter's clips are often named for.
	armedWords wordSet = "rifle gun ranged weapon pistol"
)

var clipRules = []clipRule{
	{"idle", []wordSet{"idle stand"}, ""},
	{"walk", []wordSet{"walk"}, "forward stand"},
	{"run", []wordSet{"run jog"}, "forward stand"},
	{"sprint", []wordSet{"sprint"}, "forward stand run"},
	{"back", []wordSet{"back", gaitWords}, "stand"},
	{"left", []wordSet{"left", "run jog strafe walk"}, "stand"},
	{"right", []wordSet{"right", "run jog strafe walk"}, "stand"},
	{"jump", []wordSet{"jump"}, "idle up air start forward stand"},
	{"fall", []wordSet{"fall air"}, "idle jump"},
	{"swim", []wordSet{"swim tread"}, "forward idle"},
	{"climb", []wordSet{"climb ladder"}, "up"},
	{"death", []wordSet{"death"}, "stand back forward left right from fall"},
	{"crouch", []wordSet{"crouch"}, "idle aim"},
	{"crouch_walk", []wordSet{"crouch sneak", "walk forward run jog sneak"}, ""},
	{"prone", []wordSet{"prone crawl", "idle prone"}, "aim"},
	{"crawl", []wordSet{"crawl prone", "crawl forward walk"}, ""},
	{"aim", []wordSet{"aim"}, "idle stand pose"},
}

// spellings has the other forms of each word.
var spellings = [][2]wordSet{
	{"idle", "idling"}, {"stand", "standing"}, {"walk", "walking"}, {"run", "running"}, {"jog", "jogging"},
	{"sprint", "sprinting"}, {"strafe", "strafing"}, {"forward", "fwd forwards front f"},
	{"back", "backward backwards bwd backpedal reverse"}, {"left", "l lt"}, {"right", "r rt"},
	{"crouch", "crouching crouched duck ducking"}, {"sneak", "sneaking"}, {"crawl", "crawling"},
	{"jump", "jumping"}, {"fall", "falling"}, {"air", "airborne midair"}, {"swim", "swimming"}, {"tread", "treading"},
	{"climb", "climbing"}, {"death", "die dying dead"}, {"aim", "aiming ads"}, {"land", "landing"}, {"turn", "turning"},
	{"sit", "sitting seated"}, {"lie", "lying laying lay"}, {"kneel", "kneeling"}, {"sleep", "sleeping"}, {"drive", "driving"},
	{"shoot", "shooting"}, {"fire", "firing"}, {"talk", "talking"}, {"hang", "hanging"}, {"fly", "flying"}, {"get", "getting"},
	{"dance", "dancing"}, {"slide", "sliding"}, {"roll", "rolling"}, {"reload", "reloading"}, {"block", "blocking"},
}

// clipWords returns the words of a clip's name that say something, each in one spelling.
func clipWords(name string) []string {
	var words []string
	for _, joined := range wordsOf(name) {
		parts := splitJoined(joined)
		if parts == nil {
			parts = []string{joined}
		}
		for _, word := range parts {
			if !isNumber(word) && !plainWords.has(word) {
				words = append(words, usualSpelling(word))
			}
		}
	}
	return words
}

func usualSpelling(word string) string {
	if i := slices.IndexFunc(spellings, func(s [2]wordSet) bool { return s[1].has(word) }); i >= 0 {
		return string(spellings[i][0])
	}
	return word
}

// splitJoined splits a word into known ones, as "crouchfwdloop" can be. It returns nil if some of it is unknown.
func splitJoined(joined string) []string {
	const shortest, longest = 3, 40 // letters of one word, and of all

	if len(joined) > longest {
		return nil
	}
	for end := len(joined); end >= shortest; end-- {
		first := joined[:end]
		if !tellingWords.has(usualSpelling(first)) && !plainWords.has(first) && !armedWords.has(first) {
			continue
		}
		if end == len(joined) {
			return []string{first}
		}
		if rest := splitJoined(joined[end:]); rest != nil {
			return append([]string{first}, rest...)
		}
	}
	return nil
}

// cost returns how ill a clip's name suits the rule, or false if it does not suit at all.
func (rule *clipRule) cost(c *clip) (cost int, suits bool) {
	expected := rule.allowed
	for _, set := range rule.needed {
		rank := slices.IndexFunc(strings.Fields(string(set)), func(word string) bool { return slices.Contains(c.words, word) })
		if rank < 0 {
			return 0, false
		}
		cost += 3 * rank
		expected += " " + set
	}
	for _, word := range c.words {
		switch {
		case word == "start" && expected.has(word): // a take-off, which is better than nothing
			cost += 30
		case word == "idle" && rule.key == "jump": // the loop in the air
			cost--
		case word == "forward" && expected.has(word):
		case expected.has(word):
			cost++
		case tellingWords.has(word):
			return 0, false
		case len(word) == 1: // a variant, as in Running_A
			cost++
		case armedWords.has(word):
			cost += 2 + strings.Index(string(armedWords), word)/10
		default:
			cost += 8
		}
	}
	if all := wordsOf(c.name); rule.key == "aim" && slices.Contains(all, "2") || rule.key == "jump" && slices.Contains(all, "loop") {
		cost-- // with two hands, or in the air
	}
	return cost, true
}

// best returns the clip whose name suits the rule best, or nil.
func (rule *clipRule) best(clips []*clip) (best *clip) {
	least := 0
	for _, c := range clips {
		if cost, suits := rule.cost(c); suits && (best == nil || cost < least) {
			best, least = c, cost
		}
	}
	return best
}
