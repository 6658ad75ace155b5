package capturetest

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"slices"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

// Packet is a UDP packet in a capture.
type Packet struct {
	At       time.Duration
	From, To netip.AddrPort
	Payload  []byte
	Bounced  bool // the frame is the ICMP error that quotes it
}

// Format is how a file is written.
type Format struct {
	Link   layers.LinkType
	PcapNG bool
	VLAN   bool // for Ethernet
	IPv6   bool // moves each IPv4 address into 2001:db8::/96
	Snap   int  // the most bytes kept of a frame; 0 for all
}

// Ethernet is the commonest format.
var Ethernet = Format{Link: layers.LinkTypeEthernet}

// Epoch is the time 0 of every file.
var Epoch = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

// File returns a whole capture.
func (f Format) File(packets []Packet) []byte {
	var file bytes.Buffer
	write, flush := (func(gopacket.CaptureInfo, []byte) error)(nil), func() error { return nil }
	if f.PcapNG {
		w := must(pcapgo.NewNgWriter(&file, f.Link))
		write, flush = w.WritePacket, w.Flush
	} else {
		w := pcapgo.NewWriter(&file)
		must(0, w.WriteFileHeader(1<<16, f.Link))
		write = w.WritePacket
	}
	for _, p := range packets {
		must(0, write(f.Frame(p)))
	}
	must(0, flush())
	return file.Bytes()
}

// Address returns an address as the file has it.
func (f Format) Address(a netip.AddrPort) netip.AddrPort {
	if !f.IPv6 {
		return a
	}
	ip := [16]byte{0x20, 0x01, 0x0d, 0xb8}
	copy(ip[12:], a.Addr().AsSlice())
	return netip.AddrPortFrom(netip.AddrFrom16(ip), a.Port())
}

// Frame returns a packet with all its headers.
func (f Format) Frame(p Packet) (gopacket.CaptureInfo, []byte) {
	be := binary.BigEndian
	from, to := f.Address(p.From), f.Address(p.To)
	udp := be.AppendUint16(be.AppendUint16(be.AppendUint16(nil, from.Port()), to.Port()), uint16(8+len(p.Payload)))
	packet := f.overIP(from, to, layers.IPProtocolUDP, slices.Concat(udp, []byte{0, 0}, p.Payload))
	switch {
	case p.Bounced && f.IPv6:
		packet = f.overIP(to, from, layers.IPProtocolICMPv6, slices.Concat([]byte{1, 4, 0, 0, 0, 0, 0, 0}, packet))
	case p.Bounced:
		packet = f.overIP(to, from, layers.IPProtocolICMPv4, slices.Concat([]byte{3, 3, 0, 0, 0, 0, 0, 0}, packet[:28]))
	}
	frame := append(f.linkHeader(), packet...)
	info := gopacket.CaptureInfo{Timestamp: Epoch.Add(p.At), CaptureLength: len(frame), Length: len(frame)}
	if f.Snap > 0 {
		info.CaptureLength = min(f.Snap, len(frame))
	}
	return info, frame[:info.CaptureLength]
}

func (f Format) overIP(from, to netip.AddrPort, protocol layers.IPProtocol, payload []byte) []byte {
	var ip gopacket.SerializableLayer = &layers.IPv4{Version: 4, TTL: 64, Protocol: protocol, SrcIP: from.Addr().AsSlice(), DstIP: to.Addr().AsSlice()}
	if f.IPv6 {
		ip = &layers.IPv6{Version: 6, HopLimit: 64, NextHeader: protocol, SrcIP: from.Addr().AsSlice(), DstIP: to.Addr().AsSlice()}
	}
	packet := gopacket.NewSerializeBuffer()
	must(0, gopacket.SerializeLayers(packet, gopacket.SerializeOptions{FixLengths: true}, ip, gopacket.Payload(payload)))
	return packet.Bytes()
}

func (f Format) linkHeader() []byte {
	etherType, windowsFamily := []byte{0x08, 0x00}, byte(2)
	if f.IPv6 {
		etherType, windowsFamily = []byte{0x86, 0xdd}, 24
	}
	switch {
	case f.VLAN:
		return slices.Concat(make([]byte, 12), []byte{0x88, 0xa8, 0, 5, 0x81, 0x00, 0, 7}, etherType)
	case f.Link == layers.LinkTypeEthernet:
		return slices.Concat(make([]byte, 12), etherType)
	case f.Link == layers.LinkTypeLinuxSLL:
		return slices.Concat([]byte{0, 0, 0, 1, 0, 6}, make([]byte, 8), etherType)
	case f.Link == layers.LinkTypeLinuxSLL2:
		return slices.Concat(etherType, []byte{0, 0, 0, 0, 0, 1, 0, 1, 0, 6}, make([]byte, 8))
	case f.Link == layers.LinkTypeNull:
		return []byte{windowsFamily, 0, 0, 0}
	}
	return nil
}

// Formats returns every format that conform reads, by a name.
func Formats() map[string]Format {
	all := map[string]Format{}
	for name, f := range map[string]Format{
		"Ethernet": Ethernet, "VLAN": {Link: layers.LinkTypeEthernet, VLAN: true}, "cooked": {Link: layers.LinkTypeLinuxSLL},
		"cooked 2": {Link: layers.LinkTypeLinuxSLL2}, "loopback": {Link: layers.LinkTypeNull}, "raw": {Link: layers.LinkTypeRaw},
	} {
		for _, version := range []string{"IPv4", "IPv6"} {
			for _, container := range []string{"pcap", "pcapng"} {
				f.IPv6, f.PcapNG = version == "IPv6", container == "pcapng"
				all[name+" "+version+" "+container] = f
			}
		}
	}
	return all
}
