// Package packets reads the UDP packets of a pcap or pcapng file, in constant memory.
package packets

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

// What can be wrong with a file.
var (
	ErrNoCapture = errors.New("not a pcap or pcapng file")
	ErrCutOff    = errors.New("the file is cut off")
	ErrDamaged   = errors.New("the file is damaged")
)

const (
	bufferSize = 1 << 18
	// maxStride bounds what is read for one frame, since a damaged length would pull the whole file into memory.
	maxStride = 16 << 20
)

var (
	gzipMagic   = []byte{0x1f, 0x8b}
	pcapngMagic = []byte{0x0a, 0x0d, 0x0d, 0x0a}
)

// Frame is a frame's number, from 1, as Wireshark shows it.
type Frame uint32

// Packet is one UDP packet.
type Packet struct {
	Frame    Frame
	At       time.Duration // since the file's first frame; it never goes back
	From, To netip.AddrPort
	Payload  []byte // good until the next packet is read
	Partial  bool   // the capture kept only its start
	// Bounced says that the frame is an ICMP error about this packet: nothing listens at To. It has no payload.
	Bounced bool
}

// Reader reads one file.
type Reader struct {
	// Frames counts those read so far, of any protocol.
	Frames Frame
	// Began is the time of the first frame, and Elapsed the time from there to the latest.
	Began   time.Time
	Elapsed time.Duration
	// Unreadable counts the frames of each link type that this package cannot read.
	Unreadable map[layers.LinkType]int

	stride  io.LimitedReader
	source  gopacket.ZeroCopyPacketDataSource
	link    layers.LinkType // of a pcap file; in pcapng each frame has its own
	decoder *decoder
}

// NewReader reads the head of a file, which may be compressed with gzip.
func NewReader(file io.Reader) (*Reader, error) {
	r := &Reader{Unreadable: map[layers.LinkType]int{}, decoder: newDecoder()}
	switch err := r.open(file); {
	case err == nil:
		return r, nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%w: it ends before a header is complete", ErrNoCapture)
	default:
		return nil, fmt.Errorf("%w: %w", ErrNoCapture, err)
	}
}

func (r *Reader) open(file io.Reader) (err error) {
	buffered := bufio.NewReaderSize(file, bufferSize)
	if startsWith(buffered, gzipMagic) {
		plain, err := gzip.NewReader(buffered)
		if err != nil {
			return err
		}
		buffered = bufio.NewReaderSize(plain, bufferSize)
	}
	r.stride = io.LimitedReader{R: buffered, N: maxStride}
	if startsWith(buffered, pcapngMagic) {
		r.source, err = pcapgo.NewNgReader(&r.stride, pcapgo.NgReaderOptions{WantMixedLinkType: true})
		return err
	}
	classic, err := pcapgo.NewReader(&r.stride)
	if err == nil {
		r.source, r.link = classic, classic.LinkType()
	}
	return err
}

func startsWith(r *bufio.Reader, magic []byte) bool {
	head, _ := r.Peek(len(magic)) // the next read meets the same end
	return bytes.Equal(head, magic)
}

// Next reads a frame, and reports whether it is a UDP packet. The error is io.EOF at the end of a whole file, and
// otherwise wraps [ErrCutOff] or [ErrDamaged].
func (r *Reader) Next() (Packet, bool, error) {
	r.stride.N = maxStride
	data, info, err := r.source.ZeroCopyReadPacketData()
	if err != nil {
		return Packet{}, false, r.explain(err, info)
	}
	if r.Frames++; r.Frames == 1 {
		r.Began = info.Timestamp
	}
	r.Elapsed = max(r.Elapsed, info.Timestamp.Sub(r.Began))
	link := r.link
	if len(info.AncillaryData) > 0 {
		link = info.AncillaryData[0].(layers.LinkType)
	}
	first, known := firstLayer(link, data)
	if !known {
		r.Unreadable[link]++
		return Packet{}, false, nil
	}
	p, ok := r.decoder.decode(first, data)
	p.Frame, p.At = r.Frames, r.Elapsed
	return p, ok, nil
}

func (r *Reader) explain(err error, info gopacket.CaptureInfo) error {
	switch {
	case r.stride.N == 0:
		return fmt.Errorf("%w after frame %d: the next takes over %d MiB", ErrDamaged, r.Frames, maxStride>>20)
	case errors.Is(err, io.EOF) && info.CaptureLength == 0: // with a length, the file ends right after a frame's head
		return io.EOF
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w after frame %d", ErrCutOff, r.Frames)
	}
	return fmt.Errorf("%w after frame %d: %w", ErrDamaged, r.Frames, err)
}
