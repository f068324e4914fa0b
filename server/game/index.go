package game

import (
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Decoding takes time that grows with the square of these, so they are checked
// before it. No game that fits in a welcome message comes near them.
const (
	maxKeys      = 10_000 // tables count too
	maxPathBytes = 400    // of a key with those of the tables around it
)

// indexer finds where each key of a document is.
type indexer struct {
	doc     *document
	lengths map[string]int // of the arrays of tables so far
	offset  int            // of the latest key
	err     error
}

// index fills d.offsets, up to the first mistake of syntax, which it leaves to the decoder.
func (d *document) index() error {
	d.offsets = map[string]int{"": 0}
	x := indexer{doc: d, lengths: map[string]int{}}
	var p unstable.Parser
	p.Reset(d.text)
	for path := ""; x.err == nil && p.NextExpression(); {
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			x.walk(path, node)
		} else {
			path = x.descend("", node.Key(), node.Kind == unstable.ArrayTable)
		}
	}
	return x.err
}

func (x *indexer) walk(path string, node *unstable.Node) {
	switch node.Kind {
	case unstable.KeyValue:
		x.walk(x.descend(path, node.Key(), false), node.Value())
	case unstable.InlineTable:
		x.offset = int(node.Raw.Offset)
		x.note(path)
		for children := node.Children(); x.err == nil && children.Next(); {
			x.walk(path, children.Node())
		}
	case unstable.Array:
		children := node.Children()
		for i := 0; x.err == nil && children.Next(); i++ {
			if item := children.Node(); item.Kind == unstable.InlineTable {
				x.walk(fmt.Sprintf("%s[%d]", path, i), item)
			} else {
				x.walk(path, item)
			}
		}
	default:
	}
}

// descend follows a dotted key. If it heads an array's table, it appends one.
func (x *indexer) descend(path string, keys unstable.Iterator, appends bool) string {
	for x.err == nil && keys.Next() {
		path = path + "." + string(keys.Node().Data)
		x.offset = int(keys.Node().Raw.Offset)
		x.note(path)
		if appends && keys.IsLast() {
			x.lengths[path]++
		}
		if n := x.lengths[path]; n > 0 {
			path = fmt.Sprintf("%s[%d]", path, n-1)
			x.note(path)
		}
	}
	return path
}

func (x *indexer) note(path string) {
	d := x.doc
	if _, seen := d.offsets[path]; seen || x.err != nil {
		return
	}
	d.offsets[path] = x.offset
	switch {
	case len(d.offsets) > maxKeys+1:
		x.err = fmt.Errorf("%s:%d: a game file has at most %d keys and tables", d.name, d.line(x.offset), maxKeys)
	case len(path) > maxPathBytes:
		x.err = fmt.Errorf("%s:%d: %.40s: the key is too long, or nested too deeply", d.name, d.line(x.offset), dotted(path))
	}
}
