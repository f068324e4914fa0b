package importer

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// takeSpawns gives the level its spawns and their teams, and returns the marker of each.
func (m *marking) takeSpawns() []marker {
	rules := listOf(m.markup.Spawns, func(r SpawnRule) Match { return r.Match })
	for _, o := range m.objects {
		m.assignTeams(o, rules, teamScope{})
	}
	markers := m.findMarkers()
	for _, found := range markers {
		m.content.Spawns = append(m.content.Spawns, level.Spawn{Pos: found.feet, Yaw: geom.AimAlong(found.forward).Yaw})
		m.content.SpawnTeams = append(m.content.SpawnTeams, found.team)
	}

	// A lone "spawn_red_room" says nothing of teams. Unless the game asks, there must be both sides.
	teams := m.content.SpawnTeams
	if len(rules) == 0 && (!slices.Contains(teams, 1) || !slices.Contains(teams, 2)) {
		m.content.SpawnTeams = nil
	}
	return markers
}

// teamScope is what an object inherits about spawns.
type teamScope struct {
	team    uint8
	stated  bool // by a property or a rule, which a name below does not override
	inSpawn bool
}

// assignTeams makes spawns of the objects at and below o that rules match, and gives each its team.
func (m *marking) assignTeams(o *object, rules ruleList, scope teamScope) {
	var used []int
	if o.hasShape() || o.empty || len(o.children) > 0 {
		used = m.use(rules.hitsOnWhole(nil, o))
	}
	if len(used) > 0 && !o.spawn.isCandidate() {
		o.spawn = spawnName{kind: nameMarker, plural: o.isFolder()}
	}
	scope.inSpawn = scope.inSpawn || o.spawn.isCandidate()

	if scope.inSpawn && !scope.stated {
		if team := TeamInName(o.name); team != 0 {
			scope.team = team
		}
	}
	for _, rule := range used {
		if team := m.markup.Spawns[rule].Team; team != nil {
			scope.team = *team
			scope.stated = true
		}
	}
	if text, has := o.ownProperty("team"); has {
		team, ok := ParseTeam(text)
		switch {
		case ok:
			scope.team = team
			scope.stated = true
		case o.spawn.isCandidate() && !scope.stated:
			m.warn(`the spawn %.80q has the property "team" = %.40q, which is not a number, red, blue, green or yellow: `+
				`give its team in a [[spawn]] with match = %.50q`, o.shownName(), text, "team="+text)
		}
	}
	o.team = scope.team
	for _, child := range o.children {
		m.assignTeams(child, rules, scope)
	}
}

// ownProperty returns a property of o or of its mesh.
func (o *object) ownProperty(name string) (string, bool) {
	for _, l := range o.labels() {
		if text, has := l.properties.Text(name); has {
			return text, true
		}
	}
	return "", false
}

// teamColours are the names of teams 1 to 4.
const teamColours = "red blue green yellow"

// ParseTeam reads a number from 0 to 255, or red, blue, green or yellow for 1 to 4. It takes
// "any" and "none" for 0.
func ParseTeam(text string) (uint8, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" || text == "any" || text == "none" {
		return 0, true
	}
	if i := slices.Index(strings.Fields(teamColours), text); i >= 0 {
		return uint8(i + 1), true
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(n >= 0 && n <= math.MaxUint8) || n != math.Trunc(n) {
		return 0, false
	}
	return uint8(n), true
}

var numberedTeam = regexp.MustCompile(`(?i)team[ _-]?(\d+)`)

// TeamInName returns the team that a spawn's name gives, as "spawn_red" and "Team2Spawn" do, or 0.
func TeamInName(name string) uint8 {
	if found := numberedTeam.FindStringSubmatch(name); found != nil {
		team, _ := ParseTeam(found[1])
		return team
	}
	for _, word := range splitWords(name) {
		if i := slices.Index(strings.Fields(teamColours), word); i >= 0 {
			return uint8(i + 1)
		}
	}
	return 0
}
