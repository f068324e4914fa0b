package history

import "time"

// StartingBuffer is how early a client that has not measured its link yet aims to
// have its inputs arrive.
const StartingBuffer = 65 * time.Millisecond
