package client_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim/geom"
)

// This client stands still and shoots at the first body in its frame.
func Example() {
	ctx := context.Background()
	room, err := client.Find(ctx, "http://127.0.0.1:4433/rooms/main")
	if err != nil {
		log.Fatal(err)
	}
	c, err := room.Join(ctx, core.Config{Name: "sentry"}, client.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()

	var controls core.Controls
	for range time.Tick(time.Second / 60) {
		frame, err := c.Step(controls)
		if err != nil {
			log.Print(err)
			return
		}
		controls.Trigger = len(frame.Others) > 0
		if controls.Trigger {
			controls.Aim = geom.AimAlong(frame.Others[0].Pose.Pos.Up(1.2).Sub(frame.Eye))
		}
		for _, shot := range frame.Settled {
			fmt.Println("predicted", shot.Predicted.Result, "and got", shot.Ack.Result)
		}
	}
}
