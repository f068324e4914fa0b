package transport_test

import (
	"fmt"

	"github.com/hindsight/hindsight/transport"
)

func ExamplePipe() {
	client, server := transport.Pipe()
	if err := server.Send(transport.Event, []byte("the room is full")); err != nil {
		fmt.Println(err)
	}
	server.Close()

	err := client.Poll(func(_ transport.Channel, payload []byte) {
		fmt.Println(string(payload))
	})
	fmt.Println(err)
	// Output:
	// the room is full
	// session closed
}
