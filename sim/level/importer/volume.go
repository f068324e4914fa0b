package importer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

var errTooManyVolumes = fmt.Errorf("more than the limit of %d volumes: does a pattern match too much?", level.MaxVolumes)

// takeVolumes makes the volumes, and takes their triangles out of the level.
func (m *marking) takeVolumes() error {
	rules := listOf(m.markup.Volumes, func(r VolumeRule) Match { return r.Match })
	if len(rules) == 0 {
		return nil
	}
	for _, o := range m.objects {
		if err := m.takeVolumesAt(o, rules, nil); err != nil {
			return err
		}
	}
	return nil
}

// takeVolumesAt passes a match down only from an object that has no shape of its own, so the
// model on a jump pad's volume is no volume.
func (m *marking) takeVolumesAt(o *object, rules ruleList, inherited []hit) error {
	var passed []hit
	if !o.ignored {
		hits := rules.hits(inherited, o.labels()...)
		var err error
		switch meshes := o.meshes(len(hits) > 0); {
		case len(meshes) > 0:
			err = m.takeMeshVolumes(o, meshes, rules, hits)
		case slices.ContainsFunc(o.children, func(child *object) bool { return !child.ignored }):
			passed = hits
		case len(hits) > 0 && (len(o.points) > 1 || o.empty && o.pivot != nil):
			err = m.addVolume(o, nil, m.use(hits), o.volumeCorners())
			o.becomeVolume()
		}
		if err != nil {
			return err
		}
	}
	for _, child := range o.children {
		if err := m.takeVolumesAt(child, rules, passed); err != nil {
			return err
		}
	}
	return nil
}

// meshes returns o if it has triangles and, with whole, the children that are only pieces of it: the
// groups of an OBJ object, and the unnamed nodes to which an optimizer moves a mesh.
func (o *object) meshes(whole bool) (meshes []*object) {
	if !o.span.empty() {
		meshes = append(meshes, o)
	}
	for _, child := range o.children {
		isPiece := child.pivot == nil || (child.name == "" && len(child.properties) == 0)
		if whole && isPiece && !child.ignored && !child.span.empty() {
			meshes = append(meshes, child)
		}
	}
	return meshes
}

// volumeCorners returns the points of an OBJ object that has no faces, or the corners of a
// cube empty. Blender does not export an empty's display size, so only its scale counts.
func (o *object) volumeCorners() []geom.Vec3 {
	if o.pivot == nil {
		return o.points
	}
	corners := []geom.Vec3{o.pivot.origin}
	for _, axis := range o.pivot.axes {
		for i, p := range corners {
			corners[i] = p.Sub(axis)
			corners = append(corners, p.Add(axis))
		}
	}
	return corners
}

// becomeVolume leaves nothing of o that could be a spawn or a marker.
func (o *object) becomeVolume() {
	o.span = span{}
	o.points = nil
	o.spawn = spawnName{}
	o.empty = false
	o.ignored = true
}

// takeMeshVolumes makes volumes of the triangles of o's meshes that match, by themselves or by their material.
func (m *marking) takeMeshVolumes(o *object, meshes []*object, rules ruleList, hits []hit) error {
	type matched struct {
		rules     []int
		material  *label // of its first piece
		triangles []geom.Triangle
	}
	var all []matched // one for each rule that wins
	whole := true
	for _, mesh := range meshes {
		meshHits := rules.hits(hits, mesh.labels()...)
		for i := range mesh.pieces {
			p := &mesh.pieces[i]
			used := m.use(rules.hits(meshHits, p.material))
			if len(used) == 0 {
				whole = false
				continue
			}
			p.inVolume = true
			at := slices.IndexFunc(all, func(other matched) bool { return slices.Max(other.rules) == slices.Max(used) })
			if at < 0 {
				at = len(all)
				all = append(all, matched{rules: used, material: p.material})
			}
			for _, rule := range used {
				if !slices.Contains(all[at].rules, rule) {
					all[at].rules = append(all[at].rules, rule)
				}
			}
			all[at].triangles = append(all[at].triangles, m.within(p.span)...)
		}
	}
	for _, one := range all {
		for _, corners := range cornersByPiece(one.triangles) {
			if err := m.addVolume(o, one.material, one.rules, corners); err != nil {
				return err
			}
		}
	}
	if whole {
		o.becomeVolume()
		for _, mesh := range meshes {
			mesh.becomeVolume()
		}
	}
	return nil
}

// cornersByPiece returns the corners of each piece of a mesh that stands apart. One hull around
// two pools that were joined into a mesh would also hold the land between them.
func cornersByPiece(triangles []geom.Triangle) [][]geom.Vec3 {
	pieces := separatePieces(triangles)
	corners := make([][]geom.Vec3, max(len(pieces), 1))
	for _, t := range triangles {
		i := max(slices.IndexFunc(pieces, func(b bounds) bool { return b.Overlaps(geom.BoxAt(t.A)) }), 0)
		corners[i] = append(corners[i], t.A, t.B, t.C)
	}
	return corners
}

func (m *marking) addVolume(o *object, material *label, rules []int, corners []geom.Vec3) error {
	if len(m.content.Volumes) == level.MaxVolumes {
		return errTooManyVolumes
	}
	rule := m.markup.Volumes[slices.Max(rules)]
	name := o.shownName()
	if material != nil && (name == "" || !o.allInVolumes()) {
		name = material.name
	}
	properties := o.allProperties(material, rule.Properties)
	if err := rule.override(properties); err != nil {
		return fmt.Errorf("the volume %.80q: %w", name, err)
	}
	hull, err := level.NewHull(corners)
	if err != nil {
		return fmt.Errorf("the volume %.80q: %w", name, err)
	}

	up := geom.Vec3{Z: 1}
	if o.pivot != nil {
		up = o.pivot.up.Unit()
	}
	const shallowest = 0.15 // metres
	if depth := hull.Bounds().Max.Z - hull.Bounds().Min.Z; rule.Swim > 0 && depth < shallowest {
		m.warn("the volume %.80q is flat, so bodies swim only where they touch it: make it as deep as the water", name)
	}
	for _, index := range rules {
		m.result.VolumesOf[index] = append(m.result.VolumesOf[index], len(m.content.Volumes))
	}
	m.content.Volumes = append(m.content.Volumes, level.Volume{
		Name:       bakedName(name),
		Properties: m.withinLimits(o, properties),
		Launch:     rule.Launch.World.AddScaled(up, rule.Launch.Up),
		Climb:      rule.Climb,
		Swim:       rule.Swim,
		Damage:     rule.Damage,
		Hull:       hull,
	})
	return nil
}

func (o *object) allInVolumes() bool {
	return !slices.ContainsFunc(o.pieces, func(p piece) bool { return !p.inVolume })
}

// override replaces the effects of r with those that an object's properties give.
func (r *VolumeRule) override(p level.Properties) error {
	return cmp.Or(
		overrideLaunch(&r.Launch, p),
		overrideSpeed(&r.Climb, p, "climb", DefaultClimb),
		overrideSpeed(&r.Swim, p, "swim", DefaultSwim),
		overrideDamage(&r.Damage, p),
	)
}

func badProperty(p level.Properties, name, want string) error {
	text, _ := p.Text(name)
	return fmt.Errorf("its property %q is %.40q, and must be %s", name, text, want)
}

func overrideLaunch(launch *Launch, p level.Properties) error {
	_, has := p.Text("launch")
	on, isFlag := p.Flag("launch")
	speed, isNumber := p.Number("launch")
	velocity, isVector := p.Vector("launch")
	switch {
	case !has, isFlag && on && *launch != (Launch{}):
	case isFlag && !on:
		*launch = Launch{}
	case isNumber && speed >= 0 && speed <= level.MaxVolumeSpeed:
		*launch = Launch{Up: speed}
	case isVector && velocity.Len() <= level.MaxVolumeSpeed:
		*launch = Launch{World: velocity}
	default:
		return badProperty(p, "launch", fmt.Sprintf("a speed or three numbers, of at most %d m/s", level.MaxVolumeSpeed))
	}
	return nil
}

// overrideSpeed takes 1 for true, which is how Blender has long exported a flag.
func overrideSpeed(speed *float64, p level.Properties, name string, standard float64) error {
	_, has := p.Text(name)
	on, isFlag := p.Flag(name)
	number, isNumber := p.Number(name)
	switch {
	case !has:
	case isFlag && on:
		*speed = cmp.Or(*speed, standard)
	case isFlag:
		*speed = 0
	case isNumber && number >= 0 && number <= level.MaxVolumeSpeed:
		*speed = number
	default:
		return badProperty(p, name, fmt.Sprintf("true, false or a speed from 0 to %d m/s", level.MaxVolumeSpeed))
	}
	return nil
}

func overrideDamage(damage *int, p level.Properties) error {
	text, has := p.Text("damage")
	on, isFlag := p.Flag("damage")
	number, isNumber := p.Number("damage")
	switch {
	case !has:
	case strings.EqualFold(strings.TrimSpace(text), "fatal"):
		*damage = level.Fatal
	case isNumber && number > 0 && number <= MaxDamage:
		*damage = max(int(math.Round(number)), 1)
	case isFlag && !on:
		*damage = 0
	case isFlag && *damage > 0:
	default:
		return badProperty(p, "damage", fmt.Sprintf(`"fatal" or a number from 0 to %d`, MaxDamage))
	}
	return nil
}
