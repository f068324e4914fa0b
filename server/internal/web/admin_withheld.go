package web

import (
	"net/http"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/sim"
)

// withheldRow is a body as it is now, in metres and radians.
type withheldRow struct {
	Body     sim.BodyID `json:"body"`
	Kind     uint8      `json:"kind"`
	Alive    bool       `json:"alive"`
	Position [3]float64 `json:"position"`
	Yaw      float64    `json:"yaw"`
	Crouch   float64    `json:"crouch"`
	Prone    float64    `json:"prone"`
}

// getWithheld says where the bodies are that one client is not sent. In a player's hands that would be a wallhack.
func getWithheld(c host.Control, request *http.Request, _ noBody) (any, error) {
	viewer, err := playerInPath(c, request)
	if err != nil {
		return nil, err
	}
	r := c.Room()
	rows := []withheldRow{}
	for id := range r.Withheld(viewer).All() {
		body := r.Body(id)
		pose := body.Pose()
		rows = append(rows, withheldRow{
			Body:     id,
			Kind:     r.Looks(id).Kind,
			Alive:    r.Alive().Has(id),
			Position: [3]float64{pose.Pos.X, pose.Pos.Y, pose.Pos.Z},
			Yaw:      pose.Aim.Yaw.Radians(),
			Crouch:   pose.Crouch,
			Prone:    pose.Prone,
		})
	}
	return map[string]any{"withheld": rows}, nil
}
