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

// report tells the host of an event, with the bytes that go with it.
func report(kind string, fields object, data []byte) {
	state.text = appendJSON(state.text[:0], append(object{"type", kind}, fields...))
	hostReport(address(state.text), uint32(len(state.text)), address(data), uint32(len(data)))
	runtime.KeepAlive(data)
}

// answer hands the host the result of the call that is running.
func answer(n numbers) {
	state.numbers = n[:0]
	hostAnswer(address(n), uint32(len(n)))
}

// reportFailure reports an error, if there is one, as the reason why a call did nothing.
func reportFailure(err error) {
	if err != nil {
		report("failure", object{"message", err.Error()}, nil)
	}
}
