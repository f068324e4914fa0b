package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/level"
)

func TestALevelIsCompressedForThoseWhoCanUndoIt(t *testing.T) {
	service := newService(t)
	service.AddLevel(level.Arena())
	server := httptest.NewUnstartedServer(nil)
	routes := service.On(server.Listener.Addr(), server.Listener.Addr(), nil)
	server.Config.Handler = routes.publicHandler(http.NotFoundHandler())
	server.Start()
	defer server.Close()
	baked := level.Arena().Bake()
	hash := level.Arena().Hash().String()
	plainTag := `"` + hash + `"`
	gzipTag := `"` + hash + `-gzip"`
	client := &http.Client{Transport: &http.Transport{DisableCompression: true, DisableKeepAlives: true}}

	for _, test := range []struct {
		headers string
		status  int
		tag     string
		want    []byte // once it is decoded
	}{
		{"", 200, plainTag, baked},
		{"Accept-Encoding: gzip", 200, gzipTag, baked},
		{"Accept-Encoding: gzip, deflate, br, zstd", 200, gzipTag, baked},
		{"Accept-Encoding: br\nAccept-Encoding: GZip ; Q=0.5", 200, gzipTag, baked},
		{"Accept-Encoding: *", 200, gzipTag, baked},
		{"Accept-Encoding: br", 200, plainTag, baked},
		{"Accept-Encoding: *, gzip;q=0", 200, plainTag, baked},
		{"Accept-Encoding: gzip;q=0.2, identity", 200, plainTag, baked},
		{"Accept-Encoding: gzip;q=much", 200, plainTag, baked},
		{"Accept-Encoding: gzip\nIf-None-Match: " + gzipTag, 304, gzipTag, nil},
		{"If-None-Match: " + plainTag, 304, plainTag, nil},
		{"If-None-Match: " + gzipTag, 200, plainTag, baked},
		{"Accept-Encoding: gzip\nRange: bytes=100-", 206, plainTag, baked[100:]},
		{"Range: bytes=100-\nIf-Range: " + plainTag, 206, plainTag, baked[100:]},
		{"Accept-Encoding: gzip\nRange: bytes=100-\nIf-Range: " + gzipTag, 200, plainTag, baked},
		{"Accept-Encoding: gzip\nIf-Match: \"other\"", 412, plainTag, nil},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/levels/"+hash, nil)
		check(t, err)
		for line := range strings.Lines(test.headers) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			request.Header.Add(name, value)
		}
		response, err := client.Do(request)
		check(t, err)
		body, err := io.ReadAll(response.Body)
		check(t, err)
		check(t, response.Body.Close())

		header := response.Header
		if response.StatusCode != test.status || header.Get("ETag") != test.tag || header.Get("Vary") != "Origin, Accept-Encoding" || response.ContentLength != int64(len(body)) {
			t.Errorf("%q: got %d with %v", test.headers, response.StatusCode, header)
		}
		if test.tag == gzipTag && test.status == 200 {
			if header.Get("Content-Encoding") != "gzip" || len(body) > len(baked)/2 {
				t.Errorf("%q: got %d bytes for %d, with %v", test.headers, len(body), len(baked), header)
			}
			inflater, err := gzip.NewReader(bytes.NewReader(body))
			check(t, err)
			body, err = io.ReadAll(inflater)
			check(t, err)
		}
		if !bytes.Equal(body, test.want) {
			t.Errorf("%q: got %d bytes that are not the level's %d", test.headers, len(body), len(test.want))
		}
	}
}
