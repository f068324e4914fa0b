package server_test

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"
)

// This file is a client of the legacy dialect. It imports nothing of Hindsight's,
// so a mistake in the server's codec or framing cannot cancel itself out.

// object is any JSON object.
type object map[string]any

func (o object) number(key string) float64 {
	n, _ := o[key].(float64)
	return n
}

func (o object) objects(key string) (list []object) {
	items, _ := o[key].([]any)
	for _, item := range items {
		list = append(list, item.(map[string]any))
	}
	return list
}

// find returns the object with an id in a list, or nil.
func (o object) find(key, id string) object {
	for _, item := range o.objects(key) {
		if item["id"] == id {
			return item
		}
	}
	return nil
}

// vec is a place or a direction, with y up and -z ahead.
type vec [3]float64

func (o object) vec(key string) (v vec) {
	for i, n := range o[key].([]any) {
		v[i] = n.(float64)
	}
	return v
}

// plus returns v + k×u.
func (v vec) plus(k float64, u vec) vec { return vec{v[0] + k*u[0], v[1] + k*u[1], v[2] + k*u[2]} }

// wantFields fails unless an object has the fields of a JSON text, among others.
func wantFields(t *testing.T, got object, fields string) {
	t.Helper()
	var want object
	check(t, json.Unmarshal([]byte(fields), &want))
	some := object{}
	for key := range want {
		some[key] = got[key]
	}
	if string(encode(some)) != string(encode(want)) {
		t.Errorf("got %s, want %s in it", encode(got), fields)
	}
}

func encode(o object) []byte {
	text, err := json.Marshal(o)
	if err != nil {
		panic(err)
	}
	return text
}

// A rawClient answers pings, and keeps all that it receives.
type rawClient struct {
	t       *testing.T
	id      string
	session *webtransport.Session
	stream  *webtransport.Stream
	leave   func()

	mu            sync.Mutex
	events, syncs []object
	ended         error
}

// dialRaw connects to the room of a descriptor, over a socket that it then owns.
func dialRaw(t *testing.T, socket net.PacketConn, descriptor object) *rawClient {
	t.Helper()
	address, err := url.Parse(descriptor["url"].(string))
	check(t, err)
	addr, err := net.ResolveUDPAddr("udp", address.Host)
	check(t, err)
	endpoint := &quic.Transport{Conn: socket}
	conn, err := endpoint.Dial(t.Context(), addr, pinnedTLS(descriptor["certHashes"].([]any)),
		&quic.Config{EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true})
	check(t, err)
	var readers sync.WaitGroup
	c := &rawClient{t: t, leave: sync.OnceFunc(func() {
		check(t, errors.Join(conn.CloseWithError(0, ""), endpoint.Close(), socket.Close()))
		readers.Wait()
	})}
	t.Cleanup(c.leave)

	client, err := new(webtransport.Transport).NewClientConn(conn)
	check(t, err)
	_, c.session, err = client.Dial(t.Context(), address.String(), nil) //nolint:bodyclose // the body is the session
	check(t, err)
	c.stream, err = c.session.OpenStream()
	check(t, err)
	readers.Go(c.readDatagrams)
	readers.Go(func() {
		err := c.readEvents()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.ended = err
	})
	return c
}

func pinnedTLS(hashes []any) *tls.Config {
	return &tls.Config{NextProtos: []string{"h3"}, InsecureSkipVerify: true, VerifyConnection: func(state tls.ConnectionState) error {
		if sum := sha256.Sum256(state.PeerCertificates[0].Raw); !slices.Contains(hashes, any(hex.EncodeToString(sum[:]))) {
			return errors.New("the certificate is not the descriptor's")
		}
		return nil
	}}
}

func (c *rawClient) readEvents() error {
	for {
		var length [2]byte
		if _, err := io.ReadFull(c.stream, length[:]); err != nil {
			return err
		}
		text := make([]byte, int(length[0])<<8|int(length[1]))
		if _, err := io.ReadFull(c.stream, text); err != nil {
			return err
		}
		if m := c.keep(&c.events, text); m["t"] == "ping" {
			if err := c.write(object{"t": "pong", "ts": m["ts"]}); err != nil {
				return err
			}
		}
	}
}

func (c *rawClient) readDatagrams() {
	for {
		text, err := c.session.ReceiveDatagram(c.session.Context())
		if err != nil {
			return
		}
		c.keep(&c.syncs, text)
	}
}

func (c *rawClient) keep(list *[]object, text []byte) (m object) {
	if err := json.Unmarshal(text, &m); err != nil || m["sender"] != "host" {
		c.t.Errorf("received %s: %v", text, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	*list = append(*list, m)
	return m
}

func (c *rawClient) write(m object) error {
	text := encode(m)
	_, err := c.stream.Write(append([]byte{byte(len(text) >> 8), byte(len(text))}, text...))
	return err
}

func (c *rawClient) event(m object)    { check(c.t, c.write(m)) }
func (c *rawClient) datagram(m object) { check(c.t, c.session.SendDatagram(encode(m))) }

func (c *rawClient) hello(id, name string, gm any) {
	c.id = id
	c.event(object{"t": "hello", "id": id, "name": name, "gm": gm})
}

// received returns the events and the syncs so far, and why the connection ended if it has.
func (c *rawClient) received() (events, syncs []object, ended error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.events, c.syncs, c.ended
}

// all returns the events of some types, in order.
func (c *rawClient) all(types ...string) (found []object) {
	events, _, _ := c.received()
	for _, m := range events {
		if slices.Contains(types, m["t"].(string)) {
			found = append(found, m)
		}
	}
	return found
}

// last returns the newest event of some types, or nil.
func (c *rawClient) last(types ...string) object {
	if found := c.all(types...); len(found) > 0 {
		return found[len(found)-1]
	}
	return nil
}

// values returns one field of each event of a type.
func (c *rawClient) values(kind, key string) (values []any) {
	for _, m := range c.all(kind) {
		values = append(values, m[key])
	}
	return values
}
