package gameplay

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

var (
	judges   = []message.Judge{message.ServerJudge, message.ClientJudge, message.ShadowJudge}
	poorLink = link.Conditions{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.03, Seed: 17}
)

// armoury is a yard whose players have one weapon, and that keeps its verdicts.
type armoury struct {
	*yard
	link     link.Conditions
	verdicts []*verdict.Verdict // of shots
	collect  func()             // brings those up to date
}

// newArmoury takes the keys of the weapon as a game file has them.
func newArmoury(t *testing.T, keys string) *armoury {
	t.Helper()
	path := filepath.Join(t.TempDir(), "armoury.toml")
	must(t, os.WriteFile(path, []byte("name = 'armoury'\n[[weapon]]\nname = 'it'\n"+keys), 0o600))
	cfg, err := game.Load(game.Options{Game: path})
	must(t, err)

	a := &armoury{yard: newYard(), link: link.Conditions{RTT: 100 * time.Millisecond}}
	a.Game.Weapons = cfg.Game.Weapons
	a.Game.Loadouts = cfg.Game.Loadouts
	return a
}

func (a *armoury) addPlywood(b geom.Box) {
	surface := level.Surface{Name: "plywood", Blocks: level.Everything, Penetration: 0.5}
	a.content.Groups = append(a.content.Groups, level.Group{Surface: surface, Triangles: faces(b)})
}

// playAt runs a test with a player at each of some places.
func (a *armoury) playAt(t *testing.T, places []geom.Vec3, test func(t *testing.T, s *playtest.Session, p ...*watcher)) {
	t.Helper()
	var judged []*verdict.Verdict
	a.Hooks.Judged = func(v *verdict.Verdict) {
		if v.Claim == nil {
			kept := new(verdict.Verdict)
			kept.Set(v)
			judged = append(judged, kept)
		}
	}
	playtest.Test(t, a.config(t), func(t *testing.T, s *playtest.Session) {
		s.Timeout = 20 * time.Second
		s.Link = a.link
		var players []*watcher
		for _, place := range places {
			p := newWatcher(s.Join())
			s.Do(func(r *room.Room) { r.Teleport(p.ID, place) })
			players = append(players, p)
		}
		a.collect = func() { s.Do(func(*room.Room) { a.verdicts = judged }) }
		s.Run(time.Second)
		test(t, s, players...)
	})
}

// shot returns the verdict on a shot, counted from 0.
func (a *armoury) shot(t *testing.T, number int) *verdict.Verdict {
	t.Helper()
	a.collect()
	if number >= len(a.verdicts) {
		t.Fatalf("there are only %d verdicts", len(a.verdicts))
	}
	return a.verdicts[number]
}

// watcher is a player who keeps what its frames have shown of projectiles.
type watcher struct {
	*playtest.Player
	impacts []core.Impact
	drawn   []core.Projectile
}

func newWatcher(p *playtest.Player) *watcher {
	w := &watcher{Player: p}
	p.EachFrame = func() {
		w.impacts = append(w.impacts, p.Frame.Impacts...)
		w.drawn = append(w.drawn, p.Frame.Projectiles...)
	}
	return w
}

func healthOf(players ...*watcher) string {
	var all []int
	for _, p := range players {
		all = append(all, p.Frame.Self.Health)
	}
	return fmt.Sprint(all)
}

// expectHonestClaims fails if the shadow judge has anything against anyone.
func expectHonestClaims(t *testing.T, s *playtest.Session, confirmed int) {
	t.Helper()
	s.Run(2500 * time.Millisecond)
	s.Do(func(r *room.Room) {
		total := r.Report().Tally
		if r.Judge() == message.ShadowJudge && (total.Confirmed != confirmed || total.Overclaimed+total.Unclaimed+total.Baseless > 0) {
			t.Errorf("the shadow judge reports %+v", total)
		}
	})
}
