package web

import (
	"net/http"
	"slices"
	"strings"
)

// This file reads the headers that proxies add. A client can send them too, and each proxy
// appends to what it got, so only their right-hand end can be believed.

// hasProxyHeaders reports whether a request says that it came through a proxy.
func hasProxyHeaders(header http.Header) bool {
	names := []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Via"}
	return slices.ContainsFunc(names, func(name string) bool { return len(header.Values(name)) > 0 })
}

// listedValues returns the items of a comma-separated header, the last one first.
func listedValues(header http.Header, name string) []string {
	return splitFromRight(strings.Join(header.Values(name), ","), ',')
}

// forwardedValues returns one parameter of each element of the Forwarded header (RFC 7239),
// the last one first. It is empty for an element without that parameter.
func forwardedValues(header http.Header, parameter string) []string {
	var values []string
	for _, element := range listedValues(header, "Forwarded") {
		found := ""
		for _, pair := range splitFromRight(element, ';') {
			name, value, _ := strings.Cut(pair, "=")
			if strings.EqualFold(name, parameter) {
				found = strings.Trim(value, `"`)
			}
		}
		values = append(values, found)
	}
	return values
}

// splitFromRight splits text at separators that are not within quotes, and returns the
// items that are not blank, the last one first. Going from the right keeps a client's
// unclosed quote from taking in what a proxy appended.
func splitFromRight(text string, separator byte) []string {
	var items []string
	quoted := false
	end := len(text)
	for i := len(text) - 1; i >= 0; i-- {
		escaped := quoted && i > 0 && text[i-1] == '\\'
		switch {
		case text[i] == '"' && !escaped:
			quoted = !quoted
		case text[i] == separator && !quoted:
			items = append(items, strings.TrimSpace(text[i+1:end]))
			end = i
		}
	}
	items = append(items, strings.TrimSpace(text[:end]))
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// forwardedSchemes reports which schemes a request is said to have used on its way here.
func forwardedSchemes(header http.Header) (encrypted, plain bool) {
	for _, scheme := range slices.Concat(listedValues(header, "X-Forwarded-Proto"), forwardedValues(header, "proto")) {
		switch strings.ToLower(scheme) {
		case "":
		case "https", "wss":
			encrypted = true
		default:
			plain = true
		}
	}
	return encrypted, plain
}
