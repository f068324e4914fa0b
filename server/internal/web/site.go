package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
)

const (
	siteIndex = "index.html"
	noSite    = "Hindsight is running. Its rooms are listed at /rooms."
	emptySite = noSite + `

This binary was built without the playground. To get it, install Node 20 or later and run "make run" in the checkout.`
)

// A site is the files served beside the routes, by name.
type site map[string]siteFile

type siteFile struct {
	*hashedFile
	hash string
}

// readSite reads the files at the top of a folder, but for hidden ones.
func readSite(folder fs.FS) (site, error) {
	if folder == nil {
		return nil, nil
	}
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	files := site{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasPrefix(name, ".") {
			continue
		}
		content, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		files[name] = siteFile{newHashedFile(content, contentType(name)), fmt.Sprintf("%.16x", sha256.Sum256(content))}
	}
	return files, nil
}

// contentType does not leave the types that browsers insist on to the system's table.
func contentType(name string) string {
	switch extension := path.Ext(name); extension {
	case ".html":
		return "text/html; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".txt":
		return "text/plain; charset=utf-8"
	case ".wasm":
		return "application/wasm"
	default:
		return cmp.Or(mime.TypeByExtension(extension), "application/octet-stream")
	}
}

func (rt Routes) showSite(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	file, ok := rt.site[cmp.Or(name, siteIndex)]
	switch {
	case ok:
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Content-Security-Policy", rt.sitePolicy(r))
		w.Header().Set("Referrer-Policy", "no-referrer")
		sendHashed(w, r, file.hashedFile, file.hash)
	case name == "" && rt.site == nil:
		writeText(w, noSite)
	case name == "":
		writeText(w, emptySite)
	default:
		http.NotFound(w, r)
	}
}

// sitePolicy lets a page run its own files, and connect only to where this
// server's rooms say that they are. The textures in a model reach a page's loader as blobs.
func (rt Routes) sitePolicy(r *http.Request) string {
	source := func(u url.URL) string {
		host := u.Hostname()
		if strings.ContainsAny(host, ":;,'") {
			host = "*" // a policy has no way to write an IPv6 address
		}
		return strings.TrimSuffix(u.Scheme+"://"+host+":"+u.Port(), ":")
	}
	webTransport := url.URL{Scheme: "https", Host: rt.webTransportAt(r, rt.certificates.Hashes())}
	return strings.Join([]string{
		"default-src 'none'",
		"script-src 'self' 'wasm-unsafe-eval'",
		"style-src 'self'",
		"style-src-attr 'unsafe-inline'",
		"img-src 'self' data: blob:",
		"connect-src 'self' blob: " + source(webTransport) + " " + source(rt.webSocketAt(r)),
		"base-uri 'none'",
		"form-action 'none'",
		"frame-ancestors 'none'",
	}, "; ")
}
