// Package batch moves the packets of one UDP socket in groups, beneath QUIC. At a game's
// packet sizes, to wake and enter the kernel costs more than to carry the bytes.
//
// It does so on Linux. Elsewhere a [Socket] only passes calls on.
package batch
