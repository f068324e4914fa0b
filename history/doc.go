// Package history is the lag compensation: it keeps the recent past of a room as it was
// published, and rebuilds what a client saw at a moment of it.
//
// A [Buffer] holds the last [Frame] values. A [View] names a moment between two of them, and
// [Buffer.Rewind] returns the bodies at it. A client draws with [Blend] and the server rewinds
// with it, from the same rounded values, so the two get the same poses to the bit.
//
// [ViewBounds] limits the views that one client may claim for its shots. [SmoothedPoses] takes
// the place of rewinding for a legacy client, which does not interpolate. [Ring] stores any value by tick.
package history
