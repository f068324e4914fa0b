package room

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
)

// Replace makes the room play another game, or a new version of its own, from the next tick on. The owner calls
// it between ticks. After an error nothing has changed. Only the dialect cannot differ.
//
// A new match starts, with new rules, on the map of the same name if cfg has one. Connections and seats stay, and
// so do teams if the Mode is the same. Each player joins that match once its client has the level.
// The room keeps its own Name, Options, Secret and Hooks, its ticks go on, and a judge that was switched stays unless cfg has a new one.
func (r *Room) Replace(cfg Config) error {
	if r.busy() {
		return errors.New("a room's game is replaced between ticks, and not by its rules or hooks")
	}
	if err := r.CanReplace(&cfg); err != nil {
		return err
	}
	name := r.LevelName()
	if on, err := cfg.OnMap(name); err == nil && name != cfg.Map {
		cfg = on
	}
	return r.succeed(cfg, name)
}

// CanReplace returns why [Room.Replace] would refuse cfg.
func (r *Room) CanReplace(cfg *Config) error {
	if (cfg.Legacy != nil) != r.Legacy() {
		return errors.New("the dialect of a running room cannot change, since its clients speak only one: restart the server")
	}
	return cfg.checkAll()
}

// ChangeLevel starts a new match on one of [Room.LevelNames], which may be the one being played. Rules that
// call it finish their tick, and then make way for new ones. Players keep their seats and teams.
func (r *Room) ChangeLevel(name string) error {
	if !slices.Contains(r.LevelNames(), name) {
		return r.cfg.noSuchMap(name)
	}
	r.nextLevel = name
	if r.busy() {
		return nil
	}
	return r.changeLevel()
}

// NextLevel is [Room.ChangeLevel] to the next map of the rotation, unless a change is due already. It does
// nothing in a game that has no rotation, and reports whether the level will change.
func (r *Room) NextLevel() bool {
	if maps := r.cfg.Maps; len(maps) > 1 && r.nextLevel == "" {
		current := slices.Index(r.LevelNames(), r.LevelName())
		r.nextLevel = maps[(current+1)%len(maps)].Name
	}
	return r.nextLevel != ""
}

// LevelName returns the name of the map that is played, or nothing in a game that lists none.
func (r *Room) LevelName() string { return r.mapName() }

// LevelNames returns the names of the game's maps, in the order of its rotation.
func (r *Room) LevelNames() []string { return r.cfg.mapNames() }

// Loading returns the players and spectators who have kept their seats through a change of game or level, and
// whose clients do not have the new one yet. They are among [Room.Everyone], and not yet among [Room.Players].
func (r *Room) Loading() sim.BodySet { return r.match.Loading() }

// Config returns what the room plays now, without its Secret and Hooks.
func (r *Room) Config() Config {
	cfg := *r.cfg
	clear(cfg.Secret[:])
	cfg.Hooks = Hooks{}
	return cfg
}

// busy reports whether a tick, the rules or a hook are running.
func (r *Room) busy() bool { return r.depth > 0 || r.match.Ticking() }

// changeLevel carries out the change that is due.
func (r *Room) changeLevel() error {
	name := r.nextLevel
	r.nextLevel = ""
	if r.Legacy() {
		return r.succeed(*r.cfg, name)
	}
	on, err := r.cfg.OnMap(name)
	if err != nil {
		return err
	}
	return r.succeed(on, name)
}

// succeed ends the match, and starts one of a Config that has been checked. Only the legacy dialect needs the map's name.
func (r *Room) succeed(cfg Config, mapName string) error {
	last := r.cfg
	cfg.Game.Entities = cfg.Entities.KindsFor(&cfg.Game)
	cfg.Name = last.Name
	cfg.Applied = last.Applied
	cfg.Secret = last.Secret
	cfg.Hooks = last.Hooks
	cfg.Start = r.Now()
	played := r.matchConfig(&cfg)
	if cfg.Judge == last.Judge {
		played.Judge = r.Judge()
	}
	next, err := match.New(played)
	if err != nil {
		return err
	}
	rules := cfg.Rules()

	r.match.Finish()
	next.WantVerdicts = r.match.WantVerdicts
	next.Succeed(r.match, cfg.Mode == last.Mode)
	r.earlierSight = r.SightStats()
	r.cfg = &cfg
	r.match = next
	r.rules = rules
	r.spawnsByTeam = cfg.spawnsByTeam()
	r.nextLevel = ""
	r.matchEnded = false
	r.seats.Succeed(next, r.seatsConfig())
	if cfg.Mode != last.Mode && (policy{r}).Teams().Count == 0 {
		r.seats.ForgetHeldTeams()
	}
	r.succeedDialect(mapName)
	if hook := cfg.Hooks.Replaced; hook != nil {
		hook()
	}
	r.bringClients()
	return nil
}
