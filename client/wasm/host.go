package wasm

import (
	"runtime"
	"unsafe"
)

// This file is what the module imports. The host must not call back from any of it.

//go:wasmimport hindsight send
func hostSend(channel uint32, payload unsafe.Pointer, size uint32) (sent uint32)

//go:wasmimport hindsight report
func hostReport(text unsafe.Pointer, textSize uint32, data unsafe.Pointer, dataSize uint32)

//go:wasmimport hindsight answer
func hostAnswer(numbers unsafe.Pointer, count uint32)

const (
	datagramChannel = iota
	eventChannel
)

func address[T any](items []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(items)) }

// hostConn sends to the server through the host.
type hostConn struct{}

func (hostConn) SendDatagram(payload []byte) bool { return send(datagramChannel, payload) }

func (hostConn) SendEvent(payload []byte) { send(eventChannel, payload) }

func send(channel uint32, payload []byte) bool {
	defer runtime.KeepAlive(payload)
	return hostSend(channel, address(payload), uint32(len(payload))) != 0
}

// deliverEvent hands the host the event that has just been written.
func deliverEvent() {
	hostReport(address(event.Encoded), uint32(len(event.Encoded)), address(event.Data), uint32(len(event.Data)))
	event.Reset()
}

// deliverAnswer hands the host the result of the call that is running.
func deliverAnswer() {
	hostAnswer(address(answer.Values), uint32(len(answer.Values)))
	answer.Reset()
}
