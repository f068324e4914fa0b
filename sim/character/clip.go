package character

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// The limits of the clips.
const (
	maxClips     = 4096
	maxClipFiles = 64
	maxKeys      = 2_000_000 // that are read, in all clips together
	maxSeconds   = 600
)

// clipLibrary is the clips of a model's file and of its clip files.
type clipLibrary struct {
	clips []*clip
	files []*gltf.File // the clip files
	keys  int          // read so far
}

// clip is an animation of a file. Its keys are read only if it is used.
type clip struct {
	name  string // as reports and options have it
	words []string
	// source is its name in the model's own file, as three.js has it. It is empty in a clip file.
	source string

	file   *gltf.File
	json   *animationJSON
	nodeOf []int // the model's node for each of a clip file's

	channels   []channel
	start, end float64 // seconds
	loaded     bool
}

type animationJSON struct {
	Name     json.RawMessage
	Channels []struct {
		Sampler gltf.Natural
		Target  struct {
			Node *gltf.Natural
			Path string
		}
	}
	Samplers []struct {
		Input, Output gltf.Natural
		Interpolation string
	}
}

func readClips(file *gltf.File, path string, m *model, clipFiles []string, files gltf.Reader) (*clipLibrary, error) {
	l := &clipLibrary{}
	if err := l.add(file, path, nil); err != nil {
		return nil, err
	}
	if len(clipFiles) > maxClipFiles {
		return nil, &OptionError{Option: "clip_files", Problem: fmt.Sprintf("there are %d, and the most is %d", len(clipFiles), maxClipFiles)}
	}
	for i, path := range clipFiles {
		if err := l.addClipFile(path, m, files); err != nil {
			l.close()
			return nil, &OptionError{Option: "clip_files", Index: i, Problem: fmt.Sprintf("%q: %v", path, err)}
		}
	}
	return l, nil
}

func (l *clipLibrary) close() {
	for _, file := range l.files {
		file.Close()
	}
}

// addClipFile matches the file's nodes to the model's by name, whatever their prefixes.
func (l *clipLibrary) addClipFile(path string, m *model, files gltf.Reader) error {
	data, err := files.ReadFile(path, gltf.MaxBytes)
	if err != nil {
		return err
	}
	file, err := openGLTF(path, data, files.OpenerBeside(path))
	if err != nil {
		return err
	}
	l.files = append(l.files, file)

	byName := map[string]int{}
	for i, n := range m.nodes {
		name := withoutNamespace(n.name)
		if other, seen := byName[name]; name != "" && (!seen || n.areaBelow > m.nodes[other].areaBelow) {
			byName[name] = i
		}
	}
	nodeOf := make([]int, len(file.Nodes))
	moved := 0.0 // the share of the skin
	for i := range file.Nodes {
		nodeOf[i] = none
		if n, found := byName[withoutNamespace(file.Nodes[i].Name)]; found {
			nodeOf[i] = n
			moved += m.nodes[n].area
		}
	}
	if moved < 0.5 {
		return errors.New("its joints are not named as the character's are: it must be made for the same skeleton")
	}
	before := len(l.clips)
	if err := l.add(file, path, nodeOf); err != nil {
		return err
	}
	if len(l.clips) == before {
		return errors.New("it has no clips")
	}
	return nil
}

func (l *clipLibrary) add(file *gltf.File, path string, nodeOf []int) error {
	var animations []animationJSON
	if file.Animations != nil {
		if err := json.Unmarshal(file.Animations, &animations); err != nil {
			return fmt.Errorf("its animations are not valid glTF: %w", err)
		}
	}
	if len(l.clips)+len(animations) > maxClips {
		return fmt.Errorf("there are more than the limit of %d clips", maxClips)
	}
	taken := map[string]int{}
	for _, c := range l.clips {
		taken[c.name]++
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	for i := range animations {
		if len(animations[i].Channels) == 0 { // as Mixamo's "Take 001"
			continue
		}
		c := &clip{file: file, json: &animations[i], nodeOf: nodeOf}
		c.name = cmp.Or(textOf(c.json.Name), fmt.Sprintf("animation_%d", i))
		c.words = clipWords(c.name)
		if nodeOf == nil {
			c.source = c.name
		}
		if len(c.words) == 0 && nodeOf != nil {
			c.name = stem
			c.words = clipWords(stem)
		}
		taken[c.name]++
		if count := taken[c.name]; count > 1 {
			c.name = fmt.Sprintf("%s#%d", c.name, count)
			c.source = ""
		}
		l.clips = append(l.clips, c)
	}
	return nil
}

func (l *clipLibrary) names() []string {
	names := []string{}
	for _, c := range l.clips {
		names = append(names, c.name)
	}
	return names
}

// find returns the clip that a user means: by its name, or by that without a prefix such as "Armature|".
func (l *clipLibrary) find(name string) (*clip, error) {
	for _, shorten := range []func(string) string{strings.Clone, withoutNamespace} {
		for _, c := range l.clips {
			if shorten(c.name) == name {
				return c, nil
			}
		}
	}
	if len(l.clips) == 0 {
		return nil, fmt.Errorf("no clip is named %.80q: the file has no clips", name)
	}
	return nil, fmt.Errorf("no clip is named %.80q%s", name, nearestNames(name, l.names()))
}

// load reads the channels of a clip that move some nodes. Its length is that of all its channels.
func (l *clipLibrary) load(c *clip, wanted []bool) error {
	if c.loaded {
		return nil
	}
	c.loaded = true
	c.start = math.Inf(1)
	for i := range c.json.Channels {
		if err := l.loadChannel(c, i, wanted); err != nil {
			return fmt.Errorf("clip %.80q: %w", c.name, err)
		}
	}
	c.start = min(c.start, c.end)
	if c.end > maxSeconds {
		return fmt.Errorf("clip %.80q lasts %.4g s, and the limit is %d", c.name, c.end, maxSeconds)
	}
	return nil
}

func (l *clipLibrary) loadChannel(c *clip, index int, wanted []bool) error {
	source := &c.json.Channels[index]
	if int(source.Sampler) >= len(c.json.Samplers) {
		return fmt.Errorf("sampler %d does not exist", source.Sampler)
	}
	sampler := &c.json.Samplers[source.Sampler]
	times, err := c.file.Array(sampler.Input, "SCALAR")
	if err != nil || times.Count == 0 {
		return err
	}
	first, last := times.Number(0, 0), times.Number(times.Count-1, 0)
	if !(first <= last) || math.IsInf(first, 0) {
		return errKeyOrder
	}
	c.end = max(c.end, last)
	if times.Count > 1 {
		c.start = min(c.start, first)
	}

	property, moves := properties[source.Target.Path]
	if !moves || source.Target.Node == nil {
		return nil
	}
	if _, err := c.file.Node(*source.Target.Node); err != nil {
		return err
	}
	n := int(*source.Target.Node)
	if c.nodeOf != nil {
		n = c.nodeOf[n]
	}
	if n == none || !wanted[n] {
		return nil
	}
	l.keys += int(times.Count)
	if l.keys > maxKeys {
		return fmt.Errorf("the clips have more than the limit of %d keys", maxKeys)
	}
	ch := channel{node: n, property: property}
	if err := ch.read(c.file, times, sampler.Output, sampler.Interpolation); err != nil {
		return err
	}
	c.channels = append(c.channels, ch)
	return nil
}

// intervals returns into how many even steps a loaded clip must be cut to show its detail. That
// is the frames that it was made with, also after an optimizer has dropped some of their keys.
func (c *clip) intervals() int {
	const mostPerSecond = 60

	intervals := 1
	for i := range c.channels {
		ch := &c.channels[i]
		shortest := c.end - c.start
		for k := 1; k < len(ch.times); k++ {
			shortest = min(shortest, ch.times[k]-ch.times[k-1])
		}
		frames := int(math.Round((c.end - c.start) / max(shortest, 1.0/mostPerSecond)))
		own := max(frames, len(ch.times)-1)
		if ch.interpolation == cubicSpline {
			own *= 2
		}
		intervals = max(intervals, own)
	}
	return intervals
}

// textOf reads a name leniently.
func textOf(raw json.RawMessage) string {
	var text string
	_ = json.Unmarshal(raw, &text) // what is not text is no name
	return text
}
