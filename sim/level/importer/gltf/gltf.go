// Package gltf reads glTF 2.0 and GLB files: their nodes, accessors and meshes, compressed or not.
// Levels and characters are made from what it reads. It never touches the network.
package gltf

import (
	"bytes"

	"github.com/hindsight/hindsight/sim/level/importer/internal/decoder"
)

// File is a document being read. Buffers are opened when they are first needed.
type File struct {
	*Document
	JSON []byte // the document's text
	// ForDrawing has Draco data give normals, texture coordinates and colours too. Set it before a mesh is read.
	ForDrawing bool

	bin     []byte // the binary chunk of a GLB file
	open    Opener
	decoder *decoder.Decoder

	// What has been read or worked out so far, by index.
	buffers map[Natural][]byte
	views   map[Natural][]byte
	arrays  map[Natural]*Array
	meshes  map[Natural]*Mesh
	skins   map[Natural][]Affine
	parents map[Natural]Natural
	worlds  map[Natural]Affine

	// What has been counted toward a limit so far.
	triangles      Natural
	deformations   Natural
	sparseElements Natural
}

// Open reads a document, as JSON or as GLB. The caller closes the file.
func Open(data []byte, open Opener) (_ *File, err error) {
	f := &File{
		JSON:    data,
		open:    open,
		buffers: map[Natural][]byte{},
		views:   map[Natural][]byte{},
		arrays:  map[Natural]*Array{},
		meshes:  map[Natural]*Mesh{},
		skins:   map[Natural][]Affine{},
		parents: map[Natural]Natural{},
		worlds:  map[Natural]Affine{},
	}
	if bytes.HasPrefix(data, []byte(Magic)) {
		f.JSON, f.bin, err = splitGLB(data)
		if err != nil {
			return nil, err
		}
	}
	f.Document, err = parseDocument(f.JSON)
	if err != nil {
		return nil, err
	}
	f.findParents()
	f.decoder = decoder.New()
	return f, nil
}

// Close frees the decoders of compressed geometry.
func (f *File) Close() { f.decoder.Close() }

// Triangles returns how many have been counted toward the limit.
func (f *File) Triangles() Natural { return f.triangles }
