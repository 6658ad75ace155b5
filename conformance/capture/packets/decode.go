package packets

import (
	"net/netip"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
)

const (
	udpHeaderSize = 8
	// icmp6Unused is the bytes between an ICMPv6 error's header and the packet that it quotes.
	icmp6Unused = 4
)

var (
	noPort4 = layers.CreateICMPv4TypeCode(layers.ICMPv4TypeDestinationUnreachable, layers.ICMPv4CodePort)
	noPort6 = layers.CreateICMPv6TypeCode(layers.ICMPv6TypeDestinationUnreachable, layers.ICMPv6CodePortUnreachable)
)

func firstLayer(link layers.LinkType, frame []byte) (gopacket.LayerType, bool) {
	switch link {
	case layers.LinkTypeEthernet:
		return layers.LayerTypeEthernet, true
	case layers.LinkTypeLinuxSLL:
		return layers.LayerTypeLinuxSLL, true
	case layers.LinkTypeLinuxSLL2:
		return layers.LayerTypeLinuxSLL2, true
	case layers.LinkTypeNull, layers.LinkTypeLoop:
		return layers.LayerTypeLoopback, true
	case layers.LinkTypeRaw, layers.LinkTypeIPv4, layers.LinkTypeIPv6, 12, 14: // the last two are raw IP's older numbers
		return ipVersion(frame), true
	}
	return gopacket.LayerTypeZero, false
}

func ipVersion(packet []byte) gopacket.LayerType {
	if len(packet) > 0 && packet[0]>>4 == 6 {
		return layers.LayerTypeIPv6
	}
	return layers.LayerTypeIPv4
}

// decoder takes frames apart without allocating.
type decoder struct {
	layers gopacket.DecodingLayerContainer
	ip4    layers.IPv4
	ip6    layers.IPv6
	icmp4  layers.ICMPv4
	icmp6  layers.ICMPv6
	udp    layers.UDP
}

func newDecoder() *decoder {
	d := &decoder{layers: gopacket.DecodingLayerSparse(nil)}
	for _, layer := range []gopacket.DecodingLayer{
		&layers.Ethernet{}, &layers.Dot1Q{}, &layers.LinuxSLL{}, &layers.LinuxSLL2{}, &layers.Loopback{},
		&layers.IPv6ExtensionSkipper{}, &d.ip4, &d.ip6, &d.icmp4, &d.icmp6, &d.udp,
	} {
		d.layers = d.layers.Put(layer)
	}
	return d
}

// decode goes down to the UDP header: the frame's own, or the one that an ICMP error quotes.
func (d *decoder) decode(next gopacket.LayerType, rest []byte) (p Packet, ok bool) {
	var from, to []byte
	for next != layers.LayerTypeIPv6Fragment { // no datagram of ours is too large for any IPv6 path
		layer, known := d.layers.Decoder(next)
		if !known || layer.DecodeFromBytes(rest, gopacket.NilDecodeFeedback) != nil {
			break
		}
		this := next
		next, rest = layer.NextLayerType(), layer.LayerPayload()
		switch {
		case this == layers.LayerTypeLoopback: // each system has another number for IPv6
			next = ipVersion(rest)
		case this == layers.LayerTypeIPv4:
			from, to = d.ip4.SrcIP, d.ip4.DstIP
		case this == layers.LayerTypeIPv6:
			from, to = d.ip6.SrcIP, d.ip6.DstIP
		case this == layers.LayerTypeICMPv4 && d.icmp4.TypeCode == noPort4:
			next, p.Bounced = layers.LayerTypeIPv4, true
		case this == layers.LayerTypeICMPv6 && d.icmp6.TypeCode == noPort6 && len(rest) > icmp6Unused:
			next, rest, p.Bounced = layers.LayerTypeIPv6, rest[icmp6Unused:], true
		case this == layers.LayerTypeUDP:
			p.From, p.To = endpoint(from, d.udp.SrcPort), endpoint(to, d.udp.DstPort)
			if !p.Bounced {
				p.Payload, p.Partial = rest, udpHeaderSize+len(rest) < int(d.udp.Length)
			}
			return p, p.From.IsValid() && p.To.IsValid()
		}
	}
	return Packet{}, false
}

func endpoint(ip []byte, port layers.UDPPort) netip.AddrPort {
	address, _ := netip.AddrFromSlice(ip) // invalid without an IP header
	return netip.AddrPortFrom(address.Unmap(), uint16(port))
}
