package socket

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/coopspec/reference/node"
)

// batched reads with recvmmsg and writes with sendmmsg. The calls never wait, so they are made raw: telling Go's
// scheduler of each would keep its monitor thread awake, which costs as much as the forwarding.
type batched struct {
	raw    syscall.RawConn
	ipv6   bool
	gather time.Duration

	in      [readBatch]mmsghdr
	inParts [readBatch]parts
	slots   [readBatch][slotSize]byte
	arrived [readBatch]arrival
	traffic meter

	out             [outboxSize]mmsghdr
	outParts        [outboxSize]parts
	unsent          []mmsghdr
	refused         int
	sendUnsentValue func(fd uintptr) // a method value would allocate for each write
}

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	size uint32
}

// parts is what an mmsghdr points at.
type parts struct {
	bytes  unix.Iovec
	remote sockaddr
	local  localNote
}

func (s *Socket) fastestPath(options Options) path {
	b := &batched{raw: s.raw, ipv6: s.Address().Addr().Is6(), gather: options.Gather}
	b.sendUnsentValue = b.sendUnsent
	for i := range b.in {
		b.awaitIn(i)
	}
	return b
}

func (m *mmsghdr) point(p *parts, datagram []byte, remoteSize uint32, note []byte) {
	p.bytes.Base = unsafe.SliceData(datagram)
	p.bytes.SetLen(len(datagram))
	m.Name, m.Namelen, m.Iov, m.Iovlen = (*byte)(unsafe.Pointer(&p.remote)), remoteSize, &p.bytes, 1
	m.Control = unsafe.SliceData(note)
	m.SetControllen(len(note))
}

func (b *batched) awaitIn(i int) {
	b.in[i].point(&b.inParts[i], b.slots[i][:], unix.SizeofSockaddrInet6, b.inParts[i].local.space())
}

func call(trap, fd uintptr, messages []mmsghdr) (int, syscall.Errno) {
	count, _, errno := unix.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(&messages[0])), uintptr(len(messages)), unix.MSG_DONTWAIT, 0, 0)
	return int(count), errno
}

// read stays inside one RawConn.Read, because each new one forgets that the queue was empty and has to ask again.
func (b *batched) read(handle func([]arrival)) error {
	var failure error
	err := b.raw.Read(func(fd uintptr) (done bool) {
		for range batchesInARow {
			count, errno := call(unix.SYS_RECVMMSG, fd, b.in[:])
			if errno == unix.EAGAIN {
				return false
			}
			if errno != 0 {
				failure = os.NewSyscallError("recvmmsg", errno)
				return true
			}
			handle(b.take(count))
			if b.traffic.add(count, time.Now); count < readBatch { // the queue is empty, and the next datagram ends the wait
				if b.traffic.worthPausing(b.gather) {
					pause(b.gather)
				}
				return false
			}
		}
		return true
	})
	if err != nil {
		return err
	}
	return failure
}

// batchesInARow bounds how long a flood keeps a read from noticing that the socket was closed.
const batchesInARow = 64

func (b *batched) take(count int) []arrival {
	for i := range count {
		m, p := &b.in[i], &b.inParts[i]
		b.arrived[i] = arrival{node.Endpoint{Remote: p.remote.parse(), Local: p.local.parse(int(m.Controllen))}, b.slots[i][:m.size]}
		b.awaitIn(i)
	}
	return b.arrived[:count]
}

// pause is raw too: time.Sleep would take a millisecond or more.
func pause(d time.Duration) {
	length := unix.NsecToTimespec(int64(d))
	_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&length)), 0, 0)
}

func (b *batched) write(parcels []parcel) (refused, noRoom int) {
	for i := range parcels {
		parcel, p := &parcels[i], &b.outParts[i]
		b.out[i].point(p, parcel.datagram, p.remote.set(parcel.to.Remote, b.ipv6), p.local.set(parcel.to.Local))
	}
	b.unsent, b.refused = b.out[:len(parcels)], 0
	if b.raw.Control(b.sendUnsentValue) != nil {
		return len(parcels), 0
	}
	return b.refused, len(b.unsent)
}

// sendUnsent goes on past a message that fails. sendmmsg stops there, and gives the error if it was the first.
func (b *batched) sendUnsent(fd uintptr) {
	for len(b.unsent) > 0 {
		count, errno := call(unix.SYS_SENDMMSG, fd, b.unsent)
		if errno == unix.EAGAIN {
			return
		}
		if errno != 0 {
			count = 1
			b.refused++
		}
		b.unsent = b.unsent[count:]
	}
}
