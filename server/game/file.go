package game

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// format is the newest version of the file format.
const format = 1

const (
	maxTickRate       = 128
	maxSnapshotBudget = 10_000_000 // bytes a second
)

// file is a game file that has been read, but for its level.
type file struct {
	doc *document
	cfg room.Config

	reading func(path string) // is Options.Reading, but never nil
	known   []*level.Level    // those of Options.Previous that are yet to be taken

	legacy         *legacy.Game // read in either dialect, so that its keys are known
	unknownDialect bool         // the dialect is misspelt

	buttonsListed bool // so a state cannot name a new one
	entities      []entityTable
	script        string // the path of the rules, from the folder
	needsFlags    bool   // the mode is capture the flag

	folder          string // that it is in
	character       string // that Options gives every body that walks
	characters      []bakedCharacter
	characterModels map[string]*room.Model // by path
	jointHitboxes   []jointHitbox          // of the body being read

	markup importer.Markup
	level  *levelFile
	maps   []*levelFile // of each map of a legacy game, if the file lists them
	sides  []modes.Side // of the teams, if the file lists them; the rules share their spawns
	player uint8        // the players' kind of body; of two teams, the first's
	scales []float64    // of each kind of body's default capsule and camera
	graph  func() *nav.Graph

	rotation  []mapTable // the maps of a binary game
	mapGraphs map[*level.Level]func() *nav.Graph
}

func parse(name string, text []byte) (*file, error) { return parseWith(name, text, Options{}) }

// parseWith takes the options that bear on the text: Character, Reading, and whether there is a Setup.
func parseWith(name string, text []byte, opts Options) (*file, error) {
	doc, root, err := open(name, text)
	if err != nil {
		return nil, err
	}
	version := format
	integer(root, "format", &version)
	if version != format {
		root.fail("format", "is %d, and this version of Hindsight reads format %d", version, format)
		return nil, doc.err
	}

	opts.Previous = nil // a game keeps its file and so these options, which would chain each load to all before it
	f := &file{doc: doc, folder: filepath.Dir(name), character: opts.Character, reading: opts.reading}
	root.ownTables = opts.Setup != nil
	f.readRoot(root)
	if err := doc.finish(); err != nil {
		return nil, err
	}
	if err := f.cfg.Check(); err != nil {
		if field, ok := errors.AsType[*message.FieldError](err); ok {
			return nil, doc.errorAtField(field.Field, field.Problem)
		}
		return nil, doc.errorAtField(nil, err.Error())
	}
	return f, nil
}

// readRoot reads the tables in an order in which each comes after those that its defaults depend on.
func (f *file) readRoot(root *table) {
	g := &f.cfg.Game
	root.require("name", "weapon")
	root.name("name", &g.Name)
	f.readDialect(root)
	if f.isLegacy() {
		f.cfg.Judge = message.ClientJudge
	}
	f.onlyBinary(root, "view", "camera", "cover", "spawn", "buttons", "players", "volume", "entity", "pickup", "door", "earshot")
	f.onlyLegacy(root, "legacy")
	choice(root, "judge", &f.cfg.Judge, "server", "client", "shadow")
	choice(root, "view", &g.Physics.Perspective, "first", "third", "top-down")

	f.level = readOwnLevel(root.sub("level"))
	f.readMarkup(root)
	f.readNet(root.sub("net"))
	f.readEarshot(root.sub("earshot"))
	f.readClaims(root.sub("claims"))
	f.readLegacy(root.sub("legacy"))

	f.readButtons(root)
	tables(root, "cover", &g.Physics.Covers, readCover)
	f.readBodies(root)
	tables(root, "weapon", &g.Weapons, f.readWeapon)
	readLoadouts(root, g)
	f.readEntities(root)
	f.readRules(root.sub("rules"))
	f.readMaps(root)
	f.readCamera(root)
	f.readRoom(root.sub("room"))
}

func (f *file) readClaims(t *table) {
	c := &f.cfg.Claims
	f.onlyLegacy(t, "strict")
	t.number("tolerance", &c.Tolerance)
	t.duration("memory", &c.Memory)
	if t.has("memory") && c.Memory == 0 {
		t.fail("memory", "must be above 0")
	}
	t.flag("strict", &c.Strict)
}

func (f *file) readNet(t *table) {
	cfg := &f.cfg
	g := &cfg.Game
	g.TickRate = 64
	g.PublishEvery = 1
	g.Precision = sim.Precision{PosSteps: 256, AimBits: 12, FacingBits: 8}
	g.InputTimeout = 250 * time.Millisecond
	g.MaxRewind = 400 * time.Millisecond
	f.onlyBinary(t, "input_timeout", "snapshot_budget", "thresholds", "send", "sight")
	if f.isLegacy() {
		g.TickRate = 60
		g.Precision = sim.Precision{PosSteps: 1000, AimBits: 16, FacingBits: 20}
	}

	f.readRates(t)
	t.duration("max_rewind", &g.MaxRewind)
	t.duration("history", &cfg.History)
	t.duration("input_timeout", &g.InputTimeout)
	t.duration("max_ping", &cfg.MaxPing)
	read(t, "sight", &cfg.Sight, `true, false, "on" or "off"`, toSight)
	integer(t, "snapshot_budget", &cfg.SnapshotBudget)
	if t.has("snapshot_budget") {
		within(t, "snapshot_budget", cfg.SnapshotBudget, room.MinSnapshotBudget, maxSnapshotBudget)
	}
	f.readSpectators(t)
	integer(t, "position_steps", &g.Precision.PosSteps)
	integer(t, "aim_bits", &g.Precision.AimBits)
	integer(t, "facing_bits", &g.Precision.FacingBits)

	thresholds := t.sub("thresholds")
	thresholds.between("distance", &cfg.Thresholds.Distance, 0, 100)
	thresholds.angle("angle", &cfg.Thresholds.Angle)
	if cfg.Thresholds.Angle < 0 {
		thresholds.fail("angle", "must not be negative")
	}
	thresholds.duration("max_interval", &cfg.Thresholds.MaxInterval)
	thresholds.requireEffect(cfg.Thresholds.MaxInterval > 0, "with a max_interval", "distance", "angle")

	send := t.sub("send")
	send.angle("aim_threshold", &g.Send.AimThreshold)
	send.duration("min_interval", &g.Send.MinInterval)
	send.duration("max_silence", &g.Send.MaxSilence)
	send.requireEffect(g.Send.MaxSilence > 0, "with a max_silence", "aim_threshold", "min_interval")
}

func toSight(value any) (room.Sight, bool) {
	switch value {
	case true, "on":
		return room.SightOn, true
	case false, "off":
		return room.SightOff, true
	}
	return room.SightAuto, false
}

func (f *file) readRates(t *table) {
	g := &f.cfg.Game
	integerBetween(t, "tick_rate", &g.TickRate, 20, maxTickRate)
	var rates []sim.Rate
	for rate := sim.Rate(10); rate <= maxTickRate; rate++ {
		if rate <= g.TickRate && g.TickRate%rate == 0 {
			rates = append(rates, rate)
		}
	}
	rate := g.TickRate
	if f.isLegacy() {
		rate = 20
	}
	integer(t, "publish_rate", &rate)
	if slices.Contains(rates, rate) {
		g.PublishEvery = sim.Tick(g.TickRate / rate)
	} else {
		t.fail("publish_rate", "is %d, and must be at least 10 and divide the tick rate of %d: one of %v", rate, g.TickRate, rates)
	}
}

// readCamera comes after the rules, which say what body the players have.
func (f *file) readCamera(root *table) {
	g := &f.cfg.Game
	third := g.Physics.Perspective == sim.ThirdPerson
	root.requireEffect(third, `with view = "third"`, "camera")
	if third {
		const maxScale = 250 // which takes max_back to its bound
		scale := 1.0
		if !root.has("camera") {
			scale = min(f.scales[f.player], maxScale)
		}
		g.Camera = weapons.Camera{Boom: geom.Vec3{X: -3, Y: -0.7, Z: 0.3}.Scale(scale), MaxBack: 4 * scale, MaxSide: scale}
	}
	t := root.sub("camera")
	t.vector("boom", &g.Camera.Boom)
	t.number("max_back", &g.Camera.MaxBack)
	t.number("max_side", &g.Camera.MaxSide)
}

func readCover(t *table, c *sim.Cover) {
	t.require("min", "max", "travel", "move")
	t.name("name", &c.Name)
	t.vector("min", &c.Box.Min)
	t.vector("max", &c.Box.Max)
	t.vector("travel", &c.Travel)
	t.duration("move", &c.Move)
	t.duration("wait", &c.Wait)
	t.duration("delay", &c.Delay)
}
