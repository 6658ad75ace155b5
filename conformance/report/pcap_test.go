package report_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/coopspec/conformance/catalog"
	"example.com/coopspec/reference/secret"
)

func TestACaptureHasEveryFrameAndOnlyTheFileBesideItHasTheSecret(t *testing.T) {
	folder, r := t.TempDir(), runOf(t, "join.*", "Eve", catalog.Fail, catalog.Skipped)
	require.NoError(t, r.SaveCaptures(folder))
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	require.Len(t, files, 2)
	content, err := os.ReadFile(files[0])
	require.NoError(t, err)
	capture, err := pcapgo.NewNgReader(bytes.NewReader(content), pcapgo.DefaultNgReaderOptions)
	require.NoError(t, err)

	failure := r.Results[0]
	var ways []string
	for _, frame := range failure.Frames {
		data, info, err := capture.ReadPacketData()
		require.NoError(t, err)
		packet := gopacket.NewPacket(data, capture.LinkType(), gopacket.Default)
		assert.Equal(t, frame.Bytes, packet.Layer(layers.LayerTypeUDP).LayerPayload())
		assert.Equal(t, frame.At, info.Timestamp.Sub(r.Began))
		ways = append(ways, fmt.Sprint(packet.NetworkLayer().NetworkFlow(), " ", packet.TransportLayer().TransportFlow()))
	}
	assert.Equal(t, []string{"127.0.0.2->127.0.0.1 50000->24680", "127.0.0.1->127.0.0.2 24680->50000"}, ways[:2])
	assert.Equal(t, "127.0.0.3->127.0.0.1 50000->24680", ways[5])

	line, err := os.ReadFile(files[1])
	require.NoError(t, err)
	opens, err := secret.Parse(strings.TrimSpace(string(line)))
	require.NoError(t, err)
	assert.Equal(t, failure.Secret, opens)

	var text strings.Builder
	r.WriteText(&text)
	for _, output := range []string{text.String(), written(t, r.WriteJSON), written(t, r.WriteJUnit), written(t, pageOf(r))} {
		assert.Contains(t, output, filepath.Base(files[0]))
		assert.Contains(t, output, filepath.Base(files[1]))
		assert.NotContains(t, strings.ReplaceAll(output+string(content), "-", ""), opens.Reveal())
	}
}

func TestEveryScenarioCanNameAFile(t *testing.T) {
	for _, s := range suite(t).Scenarios() {
		assert.Less(t, len(s.ID+"-.pcapng"), 256)
	}
}
