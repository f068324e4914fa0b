// Package digest holds only a test. It plays seeded runs of a room, with faults and
// forged input, and compares a hash of everything that comes out with testdata/digests.txt.
// A change that is meant to alter no behaviour must leave that file as it is.
//
// To find a difference, write the streams out before and after the change, and compare them:
//
//	go test ./server/scenario/digest -dump "$PWD/bin/streams-old"
//	go test ./server/scenario/digest -dump "$PWD/bin/streams-new"
//	diff -r bin/streams-old bin/streams-new
//
// After a change that is meant to alter behaviour, run the test with -update.
//
// The test shares no helper with the scenarios, so that changing those moves no digest.
package digest
