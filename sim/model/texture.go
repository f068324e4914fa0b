package model

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

const extensionWebP = "EXT_texture_webp"

// addTexture returns the index in the model of one of the file's textures, or none.
func (w *Writer) addTexture(index int) int {
	if index == none {
		return none
	}
	if known, ok := w.textures[index]; ok {
		return known
	}
	w.textures[index] = none
	source := w.looks.Textures[index]
	image := w.addImage(w.imageOf(source))
	if image == none {
		return none
	}

	texture := object{"source": image}
	if w.document.Images[image]["mimeType"] == typeWebP {
		texture = object{"extensions": object{extensionWebP: texture}}
		w.useExtension(extensionWebP)
		w.document.ExtensionsRequired = []string{extensionWebP}
	}
	if sampler := indexIn(w.looks.Samplers, source["sampler"]); sampler != none {
		texture["sampler"] = add(&w.document.Samplers, numbersOf(w.looks.Samplers[sampler], "magFilter", "minFilter", "wrapS", "wrapT"))
	}
	w.textures[index] = add(&w.document.Textures, texture)
	return w.textures[index]
}

// imageOf prefers a texture's plain image, and then its WebP one. Any other is good only for a warning.
func (w *Writer) imageOf(texture object) int {
	holders := []object{texture, below(texture, "extensions", extensionWebP)}
	for _, name := range sortedKeys(below(texture, "extensions")) {
		holders = append(holders, below(texture, "extensions", name))
	}
	for _, holder := range holders {
		if image := indexIn(w.looks.Images, holder["source"]); image != none {
			return image
		}
	}
	return none
}

// addImage returns the index in the model of one of the file's images, or warns and returns none.
func (w *Writer) addImage(index int) int {
	if index == none {
		return none
	}
	if known, ok := w.images[index]; ok {
		return known
	}
	mediaType, data, err := w.readImage(w.looks.Images[index])
	if err != nil {
		w.warn("the texture %s is left out: %v", w.describeImage(index), err)
		w.images[index] = none
		return none
	}
	w.images[index] = add(&w.document.Images, object{"bufferView": w.addView(data), "mimeType": mediaType})
	return w.images[index]
}

func (w *Writer) describeImage(index int) string {
	uri, _ := w.looks.Images[index]["uri"].(string)
	name, _ := w.looks.Images[index]["name"].(string)
	if strings.HasPrefix(uri, "data:") {
		uri = ""
	}
	if known := cmp.Or(uri, name); known != "" {
		return fmt.Sprintf("%.120q", known)
	}
	return fmt.Sprint("in image ", index)
}

func (w *Writer) readImage(image object) (mediaType string, data []byte, err error) {
	uri, hasURI := image["uri"].(string)
	view, hasView := image["bufferView"].(float64)
	switch {
	case hasView && view >= 0 && view < float64(len(w.file.BufferViews)):
		data, err = w.file.View(gltf.Natural(view))
	case hasURI:
		data, err = gltf.Resolve(uri, w.source.openImage)
	default:
		err = errors.New("it has neither a URI nor a buffer view")
	}
	if err != nil {
		return "", nil, err
	}
	if !w.hasRoomFor(int64(len(data))) {
		return "", nil, fmt.Errorf("with it the model would pass the limit of %d MiB", MaxBytes>>20)
	}
	return withoutMetadata(data)
}

func refuseFiles(string) ([]byte, error) {
	return nil, errors.New("a model in memory cannot refer to a file: export it as .glb")
}

// openImage reads only within the source's folders, links resolved. Models are served to anybody, so a
// downloaded one could otherwise publish any picture on this machine.
func (s Source) openImage(name string) ([]byte, error) {
	if s.Data != nil {
		return refuseFiles(name)
	}
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(s.Path), path)
	}
	if s.Reading != nil {
		s.Reading(path)
	}
	target, err := realPath(path)
	if err != nil {
		return nil, errors.New("there is no such file, or it cannot be read")
	}
	if !isWithin(target, filepath.Dir(s.Path)) && !isWithin(target, s.Folder) {
		return nil, errors.New("it is outside the folders of the model and the game file, so it could be private: copy it into one")
	}
	return gltf.ReadFile(target, gltf.MaxBytes)
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func isWithin(target, folder string) bool {
	if folder == "" {
		return false
	}
	folder, err := realPath(folder)
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(folder, target)
	return err == nil && filepath.IsLocal(relative)
}
