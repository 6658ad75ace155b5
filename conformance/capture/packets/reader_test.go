package packets_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"net/netip"
	"slices"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"
	"github.com/gopacket/gopacket/layers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/capture/capturetest"
	"example.com/coopspec/conformance/capture/packets"
)

func drawPackets(seed int64, count int) (all []capturetest.Packet) {
	f := fuzz.NewWithSeed(seed).NilChance(0).NumElements(1, 1300)
	address := func() netip.AddrPort {
		var a struct {
			IP   [4]byte
			Port uint16
		}
		f.Fuzz(&a)
		return netip.AddrPortFrom(netip.AddrFrom4(a.IP), a.Port)
	}
	for i := range count {
		p := capturetest.Packet{At: time.Duration(i) * time.Millisecond, From: address(), To: address(), Bounced: i%5 == 4}
		f.Fuzz(&p.Payload)
		all = append(all, p)
	}
	return all
}

func readAll(file []byte) (all []packets.Packet, end error) {
	r, err := packets.NewReader(bytes.NewReader(file))
	for err == nil {
		var p packets.Packet
		var isUDP bool
		if p, isUDP, err = r.Next(); isUDP {
			p.Payload = bytes.Clone(p.Payload)
			all = append(all, p)
		}
	}
	return all, err
}

func TestEveryFormatGivesBackWhatWasWritten(t *testing.T) {
	written := drawPackets(1, 50)
	for name, format := range capturetest.Formats() {
		read, end := readAll(format.File(written))
		require.ErrorIs(t, end, io.EOF, name)
		require.Len(t, read, len(written), name)
		for i, w := range written {
			want := packets.Packet{Frame: packets.Frame(i + 1), At: w.At, From: format.Address(w.From), To: format.Address(w.To), Bounced: w.Bounced}
			if !w.Bounced {
				want.Payload = w.Payload
			}
			require.Equal(t, want, read[i], name)
		}
	}
}

func TestAFileCutAnywhereGivesItsWholeFramesAndSaysSo(t *testing.T) {
	written := drawPackets(2, 4)
	for _, format := range []capturetest.Format{capturetest.Ethernet, {Link: layers.LinkTypeRaw, PcapNG: true}} {
		var ends []int
		for n := range len(written) + 1 {
			ends = append(ends, len(format.File(written[:n])))
		}
		file := format.File(written)
		for size := ends[0]; size < len(file); size++ {
			read, end := readAll(file[:size])
			whole, atEnd := slices.BinarySearch(ends, size)
			if atEnd {
				require.ErrorIs(t, end, io.EOF)
			} else {
				whole--
				require.ErrorIs(t, end, packets.ErrCutOff, "at %d bytes", size)
			}
			require.Len(t, read, whole)
		}
	}
}

func TestCompressedFilesAndJoinedSectionsAreRead(t *testing.T) {
	written := drawPackets(3, 3)
	joined := slices.Concat(capturetest.Format{Link: layers.LinkTypeRaw, PcapNG: true}.File(written),
		capturetest.Format{Link: layers.LinkTypeLinuxSLL, PcapNG: true}.File(written))
	var file bytes.Buffer
	compressor := gzip.NewWriter(&file)
	_, err := compressor.Write(joined)
	require.NoError(t, err)
	require.NoError(t, compressor.Close())

	read, end := readAll(file.Bytes())
	require.ErrorIs(t, end, io.EOF)
	require.Len(t, read, 6)
	assert.Equal(t, written[2].At, read[3].At, "time never goes back")
}

func TestASnapLengthMarksThePacket(t *testing.T) {
	read, _ := readAll(capturetest.Format{Link: layers.LinkTypeEthernet, Snap: 50}.File([]capturetest.Packet{
		{From: capturetest.Relay, To: capturetest.Relay, Payload: make([]byte, 8)}, {From: capturetest.Relay, To: capturetest.Relay, Payload: make([]byte, 9)},
	}))
	require.Len(t, read, 2)
	assert.Equal(t, []bool{false, true}, []bool{read[0].Partial, read[1].Partial})
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, file := range []string{"", "x", "\x1f\x8b", "a log that someone took for a capture\n"} {
		_, err := readAll([]byte(file))
		assert.ErrorIs(t, err, packets.ErrNoCapture)
	}
}

type zeros struct{ served int }

func (z *zeros) Read(b []byte) (int, error) {
	clear(b)
	z.served += len(b)
	return len(b), nil
}

func TestADamagedLengthDoesNotPullInTheFile(t *testing.T) {
	format := capturetest.Format{Link: layers.LinkTypeRaw, PcapNG: true}
	file := format.File(drawPackets(4, 1))
	const capturedLengthOffset = 20
	binary.LittleEndian.PutUint32(file[len(format.File(nil))+capturedLengthOffset:], 1<<30)
	rest := &zeros{}
	r, err := packets.NewReader(io.MultiReader(bytes.NewReader(file), rest))
	require.NoError(t, err)
	_, _, err = r.Next()
	require.ErrorIs(t, err, packets.ErrDamaged)
	assert.Less(t, rest.served, 20<<20)
}

func FuzzReader(f *testing.F) {
	written := drawPackets(5, 5)
	for i := range written {
		written[i].Payload = written[i].Payload[:1]
	}
	for _, format := range capturetest.Formats() {
		f.Add(format.File(written))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		read, _ := readAll(file)
		var last packets.Packet
		for _, p := range read {
			require.Greater(t, p.Frame, last.Frame)
			require.GreaterOrEqual(t, p.At, last.At)
			require.True(t, p.From.IsValid() && p.To.IsValid())
			last = p
		}
	})
}
