package cli

import (
	"fmt"
	"os"
	"strconv"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/agones"
)

const agonesPort = "AGONES_SDK_HTTP_PORT"

// joinFleet makes srv a member of its Agones fleet, if it runs in one. Call leave
// after Serve has returned. advertised says that the operator gave an address.
func joinFleet(srv agones.Server, advertised bool, log zerolog.Logger) (leave func(), err error) {
	text := os.Getenv(agonesPort)
	if text == "" {
		return func() {}, nil
	}
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return nil, fmt.Errorf("%s is %q, and must be a port from 1 to 65535", agonesPort, text)
	}
	return agones.Join(srv, agones.Config{Port: uint16(port), KeepAddress: advertised, Log: log}), nil
}
