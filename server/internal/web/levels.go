package web

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/sim/level"
)

// hashedFile is a level, a model or a file of the site, in the encodings that clients can fetch.
type hashedFile struct {
	content   func() []byte // made once, when it is first asked for: most clients take the gzipped form
	mediaType string
	gzipped   func() []byte // compressed once, when it is first asked for
}

// AddLevel offers a level under its hash. It takes the place of an equal one, which a reload can then let go.
func (s *Service) AddLevel(l *level.Level) {
	hash := l.Hash().String()
	s.offered.mu.Lock()
	defer s.offered.mu.Unlock()
	s.offered.levels[hash] = newLazyFile(l.Bake, "application/octet-stream")
}

func newHashedFile(content []byte, mediaType string) *hashedFile {
	return newLazyFile(func() []byte { return content }, mediaType)
}

func newLazyFile(content func() []byte, mediaType string) *hashedFile {
	return &hashedFile{content: sync.OnceValue(content), mediaType: mediaType, gzipped: sync.OnceValue(func() []byte {
		// Nothing fails in writing to a buffer.
		var compressed bytes.Buffer
		w := gzip.NewWriter(&compressed)
		_, _ = w.Write(content())
		_ = w.Close()
		return compressed.Bytes()
	})}
}

func (rt Routes) showLevel(w http.ResponseWriter, r *http.Request) {
	rt.showHashed(w, r, rt.offered.levels, "no such level")
}

func (s *Service) showHashed(w http.ResponseWriter, r *http.Request, files map[string]*hashedFile, notFound string) {
	hash := r.PathValue("hash")
	served := s.offered.find(files, hash)
	if served == nil {
		http.Error(w, notFound, http.StatusNotFound)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	sendHashed(w, r, served, hash)
}

// sendHashed answers with a file, gzipped if the client prefers that.
func sendHashed(w http.ResponseWriter, r *http.Request, served *hashedFile, hash string) {
	header := w.Header()
	header.Set("Content-Type", served.mediaType)
	header.Set("Vary", strings.Join(append(header.Values("Vary"), "Accept-Encoding"), ", "))

	// A client that resumes a download counts the bytes that it has decoded, and a part of a
	// gzip stream cannot be decoded alone. So ranges are of the file itself.
	resumes := r.Header.Get("Range") != "" || r.Header.Get("If-Match") != ""
	if resumes || !prefersGzip(r.Header) {
		header.Set("ETag", `"`+hash+`"`)
		download(w, r, served.content())
		return
	}
	gzipped := served.gzipped()
	header.Set("ETag", `"`+hash+`-gzip"`)
	header.Set("Content-Encoding", "gzip")
	header.Set("Content-Length", strconv.Itoa(len(gzipped))) // which net/http leaves out for encoded content
	download(w, r, gzipped)
}

// prefersGzip reads Accept-Encoding (RFC 9110, 12.5.3). A request without one gets no
// encoding, since plain curl would not undo it.
func prefersGzip(request http.Header) bool {
	weights := map[string]float64{}
	for item := range strings.SplitSeq(strings.ToLower(strings.Join(request.Values("Accept-Encoding"), ",")), ",") {
		coding, parameter, weighted := strings.Cut(item, ";")
		weight := 1.0
		if weighted {
			weight, _ = strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(parameter), "q="), 64) // 0 if it is malformed
		}
		weights[strings.TrimSpace(coding)] = weight
	}
	weight, named := weights["gzip"]
	if !named {
		weight = weights["*"]
	}
	return weight > 0 && weight >= weights["identity"]
}
