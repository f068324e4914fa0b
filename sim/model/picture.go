package model

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// The formats of image that every browser decodes.
const (
	typePNG  = "image/png"
	typeJPEG = "image/jpeg"
	typeWebP = "image/webp"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

var errDamagedImage = errors.New("it is damaged or cut short")

// withoutMetadata returns an image's type, which its first bytes tell, and a copy that has only what shapes
// its pixels. Editors and cameras write paths, names and places into the rest.
func withoutMetadata(image []byte) (mediaType string, clean []byte, err error) {
	switch {
	case bytes.HasPrefix(image, []byte(pngMagic)):
		clean, err = cleanPNG(image)
		return typePNG, clean, err
	case bytes.HasPrefix(image, []byte("\xff\xd8\xff")):
		clean, err = cleanJPEG(image)
		return typeJPEG, clean, err
	case len(image) >= 12 && string(image[:4]) == "RIFF" && string(image[8:12]) == "WEBP":
		clean, err = cleanWebP(image)
		return typeWebP, clean, err
	case bytes.HasPrefix(image, []byte("version https://git-lfs.")):
		return "", nil, errors.New("it is a Git LFS pointer: run `git lfs pull` to get the file itself")
	}
	return "", nil, errors.New("it is not a PNG, JPEG or WebP image: export it as one of those")
}

// cleanPNG drops colour profiles too, which glTF says to ignore.
func cleanPNG(image []byte) ([]byte, error) {
	const framing = 12 // a chunk's length, type and checksum

	clean := []byte(pngMagic)
	for rest := image[len(pngMagic):]; len(rest) >= framing; {
		size := int64(binary.BigEndian.Uint32(rest)) + framing
		if size > int64(len(rest)) {
			break
		}
		kind := string(rest[4:8])
		if slices.Contains([]string{"IHDR", "PLTE", "tRNS", "IDAT", "IEND"}, kind) {
			clean = append(clean, rest[:size]...)
		}
		if kind == "IEND" {
			return clean, nil
		}
		rest = rest[size:]
	}
	return nil, errDamagedImage
}

func cleanJPEG(image []byte) ([]byte, error) {
	const (
		endOfImage  = 0xd9
		startOfScan = 0xda
		jfif        = 0xe0 // the first of the applications' segments
		adobe       = 0xee // says how the colours are coded
	)
	clean := slices.Clone(image[:2])
	for rest := image[2:]; len(rest) >= 2 && rest[0] == 0xff; {
		marker := rest[1]
		switch {
		case marker == 0xff: // padding
			rest = rest[1:]
			continue
		case marker == endOfImage:
			return append(clean, rest[:2]...), nil
		case len(rest) < 4:
			return nil, errDamagedImage
		}
		size := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if size > len(rest) {
			break
		}
		if marker == startOfScan {
			size += scanLength(rest[size:])
		}
		if marker <= jfif || marker == adobe {
			clean = append(clean, rest[:size]...)
		}
		rest = rest[size:]
	}
	return nil, errDamagedImage
}

// scanLength returns how many bytes of coded pixels come before the next marker.
func scanLength(data []byte) int {
	for i := range len(data) - 1 {
		next := data[i+1]
		isRestart := next >= 0xd0 && next <= 0xd7
		if data[i] == 0xff && next != 0 && !isRestart {
			return i
		}
	}
	return len(data)
}

func cleanWebP(image []byte) ([]byte, error) {
	const (
		fileHeader  = 12
		chunkHeader = 8
		alphaFlag   = 0x10 // the other flags announce chunks that are dropped
	)
	end := int64(binary.LittleEndian.Uint32(image[4:])) + chunkHeader
	if end < fileHeader || end > int64(len(image)) {
		return nil, errDamagedImage
	}
	clean := slices.Clone(image[:fileHeader])
	hasPixels := false
	for rest := image[fileHeader:end]; len(rest) > chunkHeader; {
		size := int64(binary.LittleEndian.Uint32(rest[4:])) + chunkHeader
		if size > int64(len(rest)) {
			return nil, errDamagedImage
		}
		size = min(size+size%2, int64(len(rest)))
		switch string(rest[:4]) {
		case "VP8X":
			flags := len(clean) + chunkHeader
			clean = append(clean, rest[:max(size, chunkHeader+1)]...)
			clean[flags] &= alphaFlag
		case "VP8 ", "VP8L":
			hasPixels = true
			clean = append(clean, rest[:size]...)
		case "ALPH":
			clean = append(clean, rest[:size]...)
		}
		rest = rest[size:]
	}
	if !hasPixels {
		return nil, errors.New("it is animated or damaged")
	}
	binary.LittleEndian.PutUint32(clean[4:], uint32(len(clean)-chunkHeader))
	return clean, nil
}
