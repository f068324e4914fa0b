package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// markupReport is what `level check` says of a level's markup. No list is null in JSON.
type markupReport struct {
	Blocking map[string]int  `json:"blocking"`
	Surfaces []surfaceReport `json:"surfaces"`
	Volumes  []volumeReport  `json:"volumes"`
	Markers  []markerReport  `json:"markers"`
	Parts    []partReport    `json:"parts"`
}

type surfaceReport struct {
	Name        string   `json:"name"`
	Blocks      []string `json:"blocks"`
	Triangles   int      `json:"triangles"`
	Penetration float32  `json:"penetration,omitempty"`
}

type volumeReport struct {
	objectReport
	Min    [3]float64  `json:"bounds_min"`
	Max    [3]float64  `json:"bounds_max"`
	Launch *[3]float64 `json:"launch,omitempty"`
	Climb  float64     `json:"climb,omitempty"`
	Swim   float64     `json:"swim,omitempty"`
	Damage any         `json:"damage,omitempty"` // a number, or "fatal"
}

type markerReport struct {
	objectReport
	Pos [3]float64 `json:"pos"`
	Yaw float64    `json:"yaw"`
}

type partReport struct {
	objectReport
	Origin    [3]float64 `json:"origin"`
	Triangles int        `json:"triangles"`
}

type objectReport struct {
	Name       string            `json:"name"`
	Properties map[string]string `json:"properties"`
}

func reportMarkup(l *level.Level) markupReport {
	r := markupReport{
		Blocking: map[string]int{"bodies": l.Len(), "shots": l.For(level.Shots).Len(), "sight": l.For(level.Sight).Len()},
		Surfaces: []surfaceReport{},
		Volumes:  []volumeReport{},
		Markers:  []markerReport{},
		Parts:    []partReport{},
	}
	for _, s := range l.Surfaces()[1:] {
		r.Surfaces = append(r.Surfaces, surfaceReport{Name: s.Name, Blocks: s.Blocks.Names(), Penetration: float32(s.Penetration)})
	}
	for _, surface := range l.AllTriangles() {
		if surface > 0 {
			r.Surfaces[surface-1].Triangles++
		}
	}
	for _, v := range l.Volumes() {
		r.Volumes = append(r.Volumes, reportVolume(&v))
	}
	for _, m := range l.Markers() {
		r.Markers = append(r.Markers, markerReport{reportObject(m.Name, m.Properties), millimetres(m.Pos), m.Yaw.Radians()})
	}
	for _, p := range l.Parts() {
		part := partReport{objectReport: reportObject(p.Name, p.Properties), Origin: millimetres(p.Origin)}
		for range p.Mesh.AllTriangles() {
			part.Triangles++
		}
		r.Parts = append(r.Parts, part)
	}
	return r
}

func reportVolume(v *level.Volume) volumeReport {
	speeds := millimetres(geom.Vec3{X: v.Climb, Y: v.Swim})
	r := volumeReport{
		objectReport: reportObject(v.Name, v.Properties),
		Min:          millimetres(v.Bounds().Min),
		Max:          millimetres(v.Bounds().Max),
		Climb:        speeds[0],
		Swim:         speeds[1],
	}
	if v.Launch != (geom.Vec3{}) {
		r.Launch = new(millimetres(v.Launch))
	}
	switch {
	case v.Damage == level.Fatal:
		r.Damage = "fatal"
	case v.Damage > 0:
		r.Damage = v.Damage
	}
	return r
}

func reportObject(name string, properties level.Properties) objectReport {
	r := objectReport{Name: name, Properties: map[string]string{}}
	for _, p := range properties {
		r.Properties[p.Name] = p.Value
	}
	return r
}

func (r *markupReport) rows() (rows []row) {
	if len(r.Surfaces) > 0 {
		n := r.Blocking
		rows = append(rows, line("blocking", "%d triangles block bodies, %d shots, %d sight", n["bodies"], n["shots"], n["sight"]))
	}
	for _, s := range r.Surfaces {
		blocks := cmp.Or(strings.Join(s.Blocks, ", "), "nothing")
		if s.Penetration > 0 {
			blocks += fmt.Sprintf("; bullets go through up to %v m of it", s.Penetration)
		}
		rows = append(rows, line("surface", "%q: %d triangles block %s", s.Name, s.Triangles, blocks))
	}
	for _, v := range r.Volumes {
		rows = append(rows, line("volume", "%q: %s, in %.2f to %.2f%s", v.Name, v.effects(), v.Min, v.Max, v.propertyList()))
	}
	for _, m := range r.Markers {
		rows = append(rows, line("marker", "%q at %.2f%s", m.Name, m.Pos, m.propertyList()))
	}
	for _, p := range r.Parts {
		rows = append(rows, line("part", "%q: %d triangles at %.2f%s", p.Name, p.Triangles, p.Origin, p.propertyList()))
	}
	return rows
}

func (v *volumeReport) effects() string {
	var effects []string
	if v.Launch != nil {
		effects = append(effects, fmt.Sprintf("launch %v m/s", *v.Launch))
	}
	if v.Climb > 0 {
		effects = append(effects, fmt.Sprintf("climb %v m/s", v.Climb))
	}
	if v.Swim > 0 {
		effects = append(effects, fmt.Sprintf("swim %v m/s", v.Swim))
	}
	if v.Damage != nil {
		effects = append(effects, fmt.Sprintf("damage %v", v.Damage))
	}
	return cmp.Or(strings.Join(effects, ", "), "only tells the rules")
}

// propertyList returns the end of a line.
func (o *objectReport) propertyList() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(o.Properties)) {
		fmt.Fprintf(&text, ", %.80q", name+"="+o.Properties[name])
	}
	return text.String()
}
