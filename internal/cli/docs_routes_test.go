package cli

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/docs/doctest"
)

const methods = `(GET|PUT|POST|PATCH|DELETE)`

var (
	// The docs name a route in these ways. The groups are the method and the path.
	routeForms = []*regexp.Regexp{
		regexp.MustCompile(`(?:-X ` + methods + `.*)?\b(?:https?|wss?)://[^/\s]+:443[34](/[\w/{}.-]*)`), // on the server's usual ports
		regexp.MustCompile(`(?:-X ` + methods + `.*)?\b(?:https?|wss?)://[^/\s]+(/(?:rooms|play|admin)/[\w/{}.-]*)`),
		regexp.MustCompile(`(?:-X ` + methods + `.*)? \$[A-Z]+(/[\w/{}.-]+)`), // beneath an address in a variable
		regexp.MustCompile(`(?:^|^\w+ )` + methods + ` +'?(/?[a-z][\w/{}.-]*|/)`),
		regexp.MustCompile(`^()(/[\w/{}.-]*)$`),
	}
	pathParameter = regexp.MustCompile(`\{\w+\}`)
)

// A mention is a route as a page names it.
type mention struct {
	place  string
	method string // empty for any
	path   string
}

func mentions(page doctest.Page) (found []mention) {
	for _, snippet := range page.Snippets {
		lines := strings.Split(strings.ReplaceAll(snippet.Text, "\\\n", " "), "\n")
		for _, line := range lines {
			for _, form := range routeForms {
				for _, match := range form.FindAllStringSubmatch(line, -1) {
					found = append(found, mention{snippet.Place(), match[1], "/" + strings.Trim(match[2], "/")})
				}
			}
		}
	}
	return found
}

// routeProbe asks a running server which routes it has.
type routeProbe struct {
	t             *testing.T
	origin, token string
}

func (p routeProbe) request(method, path string) (status int, allowed string) {
	request, err := http.NewRequestWithContext(p.t.Context(), method, p.origin+pathParameter.ReplaceAllString(path, "x"), nil)
	if err != nil {
		p.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+p.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		p.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	return response.StatusCode, response.Header.Get("Allow")
}

// has runs no route that changes anything: to a method that no route has, the server lists those of the path.
func (p routeProbe) has(method, path string) bool {
	status, allowed := p.request(http.MethodTrace, path)
	if status != http.StatusMethodNotAllowed || !strings.Contains(allowed, method) {
		return false
	}
	if strings.Count(path, "/") == 1 && cmp.Or(method, http.MethodGet) == http.MethodGet {
		status, _ = p.request(http.MethodGet, path) // the route of the playground's files matches any such path
	}
	return status != http.StatusNotFound
}

// A page may name a prefix such as /admin, and then routes beneath it such as GET /status.
func TestTheRoutesInTheDocsExist(t *testing.T) {
	probe := routeProbe{t: t, token: "the-token-of-this-test"}
	t.Setenv(adminTokenVariable, probe.token)
	probe.origin = strings.TrimSuffix(startServer(t), "/rooms/main")

	checked := 0
	for _, page := range doctest.Pages(t, checkout) {
		var prefixes []string
		var missing []mention
		usedAsPrefix := map[string]bool{}
		for _, route := range mentions(page) {
			checked++
			if !probe.has(route.method, route.path) {
				i := slices.IndexFunc(prefixes, func(prefix string) bool { return probe.has(route.method, prefix+route.path) })
				if i >= 0 {
					usedAsPrefix[prefixes[i]] = true
					continue
				}
				missing = append(missing, route)
			}
			if route.method == "" && route.path != "/" {
				prefixes = append(prefixes, route.path)
			}
		}
		for _, route := range missing {
			if route.method != "" || !usedAsPrefix[route.path] {
				t.Errorf("%s: the server has no route %s", route.place, strings.TrimSpace(route.method+" "+route.path))
			}
		}
	}
	if checked == 0 {
		t.Error("found no routes")
	}
}
