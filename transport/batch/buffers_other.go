//go:build !linux

package batch

import "net"

func bufferSizes(net.PacketConn) (sizes Buffers, known bool) { return Buffers{}, false }

func forceBuffers(*net.UDPConn) {}
