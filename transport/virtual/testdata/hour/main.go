// Hour keeps a WebTransport session open for an hour of virtual time, in a
// program that is not a test.
package main

import (
	"context"
	"crypto/tls"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/virtual"
)

func main() {
	virtual.Run(play)
	flags := 0
	flag.VisitAll(func(*flag.Flag) { flags++ })
	fmt.Println("returned with", flags, "flags")

	defer func() { fmt.Println("recovered", recover()) }()
	virtual.Run(func() { panic("broken") })
}

func play() {
	network := new(transport.Network)
	socket := network.Listen()
	cert, err := transport.DevCertificate(time.Now())
	check(err)
	listener, err := transport.Listen(socket, transport.ListenConfig{
		Certificate: func() *tls.Certificate { return &cert },
		Route: func(string) (func(transport.Session), bool) {
			return func(s transport.Session) { check(s.Send(transport.Event, []byte("welcome"))) }, true
		},
	})
	check(err)
	client, err := transport.Dial(context.Background(), "https://"+socket.LocalAddr().String(), transport.DialConfig{
		CertHashes: []string{transport.CertHash(cert)},
		Conn:       network.Listen(),
		Link:       link.Conditions{RTT: 150 * time.Millisecond},
	})
	check(err)

	start := time.Now()
	time.Sleep(time.Hour)
	check(client.Poll(func(_ transport.Channel, event []byte) {
		fmt.Println(string(event), time.Since(start), client.Stats().RTT.Round(10*time.Millisecond))
	}))
	client.Close()
	<-client.Done()
	check(listener.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
