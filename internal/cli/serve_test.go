package cli

import (
	"net"
	"strings"
	"testing"
)

func TestTheTokenIsInALinkOnlyOnLoopback(t *testing.T) {
	for _, c := range []struct {
		ip   string
		made bool
		want string
	}{
		{"127.0.0.1", true, "#token=T\n"},
		{"127.0.0.1", false, "\n"},
		{"192.0.2.1", true, "\nadmin token: T\n"},
		{"192.0.2.1", false, "\n"},
	} {
		var out strings.Builder
		new(serveCmd).printLinks(&out, &net.TCPAddr{IP: net.ParseIP(c.ip), Port: 4433}, "T", c.made)
		if base := "http://" + c.ip + ":4433/"; out.String() != base+"rooms/main\n"+base+c.want {
			t.Errorf("%+v printed %q", c, &out)
		}
	}
}

func TestAServerBehindAProxyKeepsItsTokenOutOfTheLink(t *testing.T) {
	var out strings.Builder
	serve := serveCmd{addressFlags: addressFlags{Advertise: "eu1.example", TLSCert: "cert.pem"}}
	serve.printLinks(&out, &net.TCPAddr{IP: net.IPv6loopback, Port: 4433}, "T", true)
	if want := "https://[::1]:4433/rooms/main\nhttps://[::1]:4433/\nadmin token: T\nadvertised as: eu1.example\n"; out.String() != want {
		t.Errorf("got %q", &out)
	}
}
