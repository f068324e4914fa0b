// Package batch moves the packets of one UDP socket in groups, beneath QUIC. At a game's
// packet sizes, to wake and enter the kernel costs more than to carry the bytes.
//
// It does so on Linux. Elsewhere a [Socket] only passes calls on.
//
// It makes the system calls itself, because ReadBatch and WriteBatch of golang.org/x/net/ipv4
// tell the Go scheduler that each call may block, which keeps waking its monitor thread. With
// them, a server of 100 clients on one core made 0.30 context switches a packet in place of
// 0.16, and 0.5 more allocations. Its CPU time was 2 to 14% higher, by the medians at 20, 50
// and 100 clients, though single runs on that busy machine differed by more.
package batch
