//go:build !linux

package transport

import "net"

func bufferSizes(net.PacketConn) (sizes SocketBuffers, known bool) { return SocketBuffers{}, false }

func forceBuffers(net.PacketConn) {}
