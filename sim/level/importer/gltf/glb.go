package gltf

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Magic is how a GLB file starts.
const Magic = "glTF"

// splitGLB returns the JSON chunk of a GLB file and its binary chunk, if any.
func splitGLB(data []byte) (document, bin []byte, err error) {
	const (
		fileHeader  = 12 // bytes
		chunkHeader = 8
	)
	if len(data) < fileHeader {
		return nil, nil, errors.New("the file is cut short in its GLB header")
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("GLB version %d is not supported: export as glTF 2.0", version)
	}
	size := int64(binary.LittleEndian.Uint32(data[8:]))
	if size > int64(len(data)) {
		return nil, nil, fmt.Errorf("the file is cut short: it has %d of its %d bytes", len(data), size)
	}
	for rest := data[fileHeader:max(size, fileHeader)]; len(rest) >= chunkHeader; {
		length := int64(binary.LittleEndian.Uint32(rest))
		kind := string(rest[4:chunkHeader])
		rest = rest[chunkHeader:]
		if length > int64(len(rest)) {
			return nil, nil, fmt.Errorf("the GLB chunk %q runs past the end of the file", kind)
		}
		switch {
		case kind == "JSON" && document == nil:
			document = rest[:length]
		case kind == "BIN\x00" && bin == nil:
			bin = rest[:length]
		}
		rest = rest[length:]
	}
	if document == nil {
		return nil, nil, errors.New("the GLB file has no JSON chunk")
	}
	return document, bin, nil
}
