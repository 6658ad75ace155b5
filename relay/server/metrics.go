package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	stdlog "log"
	"net/http"
	"strings"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"golang.org/x/net/netutil"

	"example.com/coopspec/reference/node"
	"example.com/coopspec/reference/wire"
	"example.com/coopspec/relay"
)

// ErrMetrics marks a failure to listen on the address of the metrics.
var ErrMetrics = errors.New("cannot serve the metrics")

// Whoever reaches the metrics must not be able to use up the relay's memory or files.
const (
	maxScrapers   = 16
	scrapeTimeout = 5 * time.Second
	maxHeader     = 8 << 10
)

// healthTimeout is how long the relay may take to give the health check its turn.
const healthTimeout = 2 * time.Second

func (s *Server) serveMetrics(ctx context.Context) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		s.writeMetrics(w)
	})
	mux.Handle("GET /healthz", http.TimeoutHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		s.stats()
		fmt.Fprintln(w, "ok")
	}), healthTimeout, "the relay is stuck\n"))
	server := &http.Server{
		Handler: mux, ReadTimeout: scrapeTimeout, WriteTimeout: scrapeTimeout, MaxHeaderBytes: maxHeader,
		ErrorLog: stdlog.New(io.Discard, "", 0), // its lines hold addresses
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(netutil.LimitListener(s.metrics, maxScrapers)); ctx.Err() == nil {
		s.log.print(fmt.Sprintf("%v: %v", ErrMetrics, err))
	}
}

func (s *Server) stats() (stats relay.Stats) {
	s.loop.Do(func(node.Time, node.Sender) { stats = s.relay.Stats() })
	return stats
}

// writeMetrics reads the relay's own counts, so that forwarding pays nothing for the metrics.
func (s *Server) writeMetrics(w io.Writer) {
	metrics.ExposeMetadata(true)
	stats, loop, set := s.stats(), s.loop.Stats(), metrics.NewSet()
	gauge := func(name string, value int) { set.NewGauge("coop_relay_"+name, nil).Set(float64(value)) }
	counter := func(name string, value uint64) { set.NewCounter("coop_relay_" + name).Set(value) }
	byReason := func(name, reason string, value uint64) {
		counter(fmt.Sprintf("%s{reason=%q}", name, strings.ReplaceAll(reason, " ", "_")), value)
	}

	gauge(fmt.Sprintf("build_info{version=%q}", s.config.Version), 1)
	gauge("rooms", stats.Rooms)
	gauge("max_rooms", s.config.MaxRooms)
	gauge("members", stats.Members)
	counter("received_datagrams_total", stats.Received)
	counter("sent_datagrams_total", loop.Sent)
	counter("forwarded_copies_total", stats.Copies)
	counter("forwarded_bytes_total", stats.CopiedBytes)
	counter("admissions_total", stats.Admitted)
	counter("timeouts_total", stats.TimedOut)
	counter("read_errors_total", loop.ReadErrors)
	for reason := wire.NoSuchRoom; int(reason) < len(stats.Refused); reason++ {
		byReason("refusals_total", reason.String(), stats.Refused[reason])
	}
	const dropped = "dropped_datagrams_total"
	for reason, count := range stats.Dropped {
		byReason(dropped, relay.Drop(reason).String(), count)
	}
	byReason(dropped, "send_refused", loop.Refused)
	byReason(dropped, "send_buffer_full", loop.NoRoom)
	if queue, known := s.socket.Queue(); known {
		byReason(dropped, "receive_buffer_full", queue.Dropped)
		gauge("receive_buffer_bytes", queue.Size)
	}
	if s.ws != nil {
		connections := s.ws.Stats()
		gauge("websocket_connections", connections.Connections)
		counter("websocket_refused_total", connections.Refused)
		byReason(dropped, "websocket_behind", connections.Dropped)
	}
	set.WritePrometheus(w)
	metrics.WriteProcMetrics(w)
}
