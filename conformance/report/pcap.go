package report

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/conformance/run"
	"example.com/coopspec/conformance/trace"
	"example.com/coopspec/reference/wire"
)

// capture is where a scenario's datagrams were saved. The secret has a file of its own, so that no report holds it.
type capture struct{ path, secretPath string }

func (c capture) String() string {
	if c.secretPath == "" {
		return c.path
	}
	return fmt.Sprintf("%s (its secret is in %s)", c.path, filepath.Base(c.secretPath))
}

// SaveCaptures writes a pcapng file for each scenario that was tried and did not pass. Reports that are written
// afterwards name those files.
func (r *Report) SaveCaptures(folder string) error {
	r.captures = map[*catalog.Scenario]capture{}
	for _, result := range r.Results {
		if !troubled(result) || len(result.Frames) == 0 {
			continue
		}
		stem := filepath.Join(folder, strings.ReplaceAll(result.Scenario.ID, "/", "--"))
		saved := capture{path: stem + ".pcapng"}
		var content bytes.Buffer
		err := r.writeCapture(&content, result)
		if err == nil {
			err = os.WriteFile(saved.path, content.Bytes(), 0o666)
		}
		if err == nil && !result.Secret.IsZero() {
			saved.secretPath = stem + ".secret"
			err = os.WriteFile(saved.secretPath, []byte(result.Secret.RevealGrouped()+"\n"), 0o600)
		}
		if err != nil {
			return fmt.Errorf("could not save the datagrams of %s: %w", result.Scenario.ID, err)
		}
		r.captures[result.Scenario] = saved
	}
	return nil
}

func (r *Report) writeCapture(out io.Writer, result run.Result) error {
	comment := fmt.Sprintf("%s %s: %s\nThe addresses are made up, one for each name in the comments.", result.Verdict, result.Scenario.ID, safe(result.Reason))
	file, err := pcapgo.NewNgWriterInterface(out, pcapgo.NgInterface{LinkType: layers.LinkTypeRaw},
		pcapgo.NgWriterOptions{SectionInfo: pcapgo.NgSectionInfo{Application: "conform", Comment: comment}})
	if err != nil {
		return err
	}
	var (
		hosts  = hosts{trace.Relay}
		packet = gopacket.NewSerializeBuffer()
	)
	for _, frame := range result.Frames {
		line := frame.Line()
		if err := wrapInUDP(packet, hosts.address(line.From), hosts.address(line.To), frame.Bytes); err != nil {
			return err
		}
		size := len(packet.Bytes())
		info := gopacket.CaptureInfo{Timestamp: r.Began.Add(frame.At), CaptureLength: size, Length: size}
		words := pcapgo.NgPacketOptions{Comments: []string{safe(line.From + " > " + line.To + ": " + line.Datagram)}}
		if err := file.WritePacketWithOptions(info, packet.Bytes(), words); err != nil {
			return err
		}
	}
	return file.Flush()
}

// hosts hands out loopback addresses by name. The first is the relay's, at the default port.
type hosts []string

func (h *hosts) address(name string) net.UDPAddr {
	const playerPort = 50000
	if !slices.Contains(*h, name) {
		*h = append(*h, name)
	}
	number := slices.Index(*h, name) + 1
	address := net.UDPAddr{IP: net.IPv4(127, 0, byte(number>>8), byte(number)), Port: playerPort}
	if number == 1 {
		address.Port = wire.DefaultPort
	}
	return address
}

func wrapInUDP(packet gopacket.SerializeBuffer, from, to net.UDPAddr, datagram []byte) error {
	ip := &layers.IPv4{Version: 4, TTL: 64, Protocol: layers.IPProtocolUDP, SrcIP: from.IP, DstIP: to.IP}
	udp := &layers.UDP{SrcPort: layers.UDPPort(from.Port), DstPort: layers.UDPPort(to.Port)}
	if err := udp.SetNetworkLayerForChecksum(ip); err != nil {
		return err
	}
	return gopacket.SerializeLayers(packet, gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true}, ip, udp, gopacket.Payload(datagram))
}
