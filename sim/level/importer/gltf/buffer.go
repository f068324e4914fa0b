package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// view returns the bytes of a buffer view, decoded if need be, and their stride.
func (f *File) view(n Natural) (data []byte, stride Natural, err error) {
	v, err := pick(f.BufferViews, n, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	if data, ok := f.views[n]; ok {
		return data, v.ByteStride, nil
	}
	// A compressed view's own buffer is an uncompressed fallback, which may be absent.
	data, err = f.bufferRange(v.Buffer, v.ByteOffset, v.ByteLength)
	switch {
	case err == nil:
	case v.Extensions.Meshopt != nil:
		data, err = f.decodeMeshopt(v.Extensions.Meshopt, extensionMeshopt)
	case v.Extensions.KhronosMeshopt != nil:
		data, err = f.decodeMeshopt(v.Extensions.KhronosMeshopt, extensionKhronosMeshopt)
	}
	if err != nil {
		return nil, 0, err
	}
	f.views[n] = data
	return data, v.ByteStride, nil
}

func (f *File) bufferRange(n, offset, length Natural) ([]byte, error) {
	data, err := f.buffer(n)
	if err != nil {
		return nil, err
	}
	end := offset + length
	if end > Natural(len(data)) {
		return nil, fmt.Errorf("buffer %d is cut short: it has %d bytes, and a view needs %d", n, len(data), end)
	}
	return data[offset:end], nil
}

// buffer loads a buffer when geometry first needs it, so that one which holds
// only images or animations may be missing.
func (f *File) buffer(n Natural) ([]byte, error) {
	if data, ok := f.buffers[n]; ok {
		return data, nil
	}
	b, err := pick(f.Buffers, n, "buffer")
	if err != nil {
		return nil, err
	}
	if b.URI == "" {
		placeholder := b.Extensions.Meshopt.Fallback || b.Extensions.KhronosMeshopt.Fallback
		if n > 0 || f.bin == nil || placeholder {
			return nil, fmt.Errorf("buffer %d has neither a URI nor a GLB chunk", n)
		}
		return f.bin, nil
	}
	data, err := Resolve(b.URI, f.open)
	if err != nil {
		return nil, fmt.Errorf("buffer %.120q: %w", b.URI, err)
	}
	f.buffers[n] = data
	return data, nil
}

// Resolve returns the bytes that a URI of a document stands for: its own data, or a file.
func Resolve(uri string, open Opener) ([]byte, error) {
	// Some exporters write a file's name as it is, with a bare % or backslashes.
	if unescaped, err := url.PathUnescape(uri); err == nil {
		uri = unescaped
	}
	scheme, rest, _ := strings.Cut(uri, ":")
	switch {
	case strings.EqualFold(scheme, "data"):
		kind, payload, _ := strings.Cut(rest, ",")
		if !strings.HasSuffix(kind, ";base64") {
			return []byte(payload), nil
		}
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(uri, "//"), strings.HasPrefix(uri, `\\`):
		return nil, errors.New("URLs are never fetched: put the file beside the .gltf, or export as .glb")
	}
	return open(strings.ReplaceAll(uri, `\`, "/"))
}
