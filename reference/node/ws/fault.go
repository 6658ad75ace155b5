package ws

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
)

// Fault is why a connection failed, and what to do. Its words hold no address and no text from outside.
type Fault struct{ Cause, Next string }

func (f Fault) Error() string { return f.Cause + ". " + f.Next }

const askOperator = "Ask whoever runs the relay whether it and its proxy or tunnel are started."

// The faults of a connection.
var (
	ErrName        = Fault{"The name lookup failed", "Check the spelling, and that you are online."}
	ErrUnreachable = Fault{"Nothing takes a connection there", "Check the host and port. " + askOperator}
	ErrTimeout     = Fault{"No answer came in time", "Check the host and port. A firewall must let that port in for TCP."}
	ErrCertificate = Fault{
		"The certificate is not trusted, has expired or is for another name",
		"Check the name and this machine's date. For a private certificate, name its file in SSL_CERT_FILE, or add it to the system's.",
	}
	ErrNoTLS        = Fault{"That port does not speak TLS", "Check the port, or write ws:// in place of wss://."}
	ErrRedirect     = Fault{"The web server points to another address", "Ask for the relay's final URL. It may start with wss://."}
	ErrNotWebSocket = Fault{"Something answers, but not with WebSocket", "Check the URL's path, and ws:// or wss://. A proxy must pass the Upgrade header on."}
	ErrForbidden    = Fault{"The web server does not let you in", "Ask whoever runs it for the whole URL, and to take away any login page."}
	ErrNoRelay      = Fault{"The proxy or tunnel answers, but cannot reach the relay", "Ask whoever runs the relay whether it is started, with WebSocket turned on."}
	ErrFull         = Fault{"The relay or its proxy takes no more connections", "Try later, or use another relay."}
	ErrNetworkFull  = Fault{"Your network has as many connections as the relay allows", "Close other games. If there are none, the relay may lack --trusted-proxy."}
	ErrBroken       = Fault{"The connection broke off", askOperator}
)

// faultOf words a failed handshake. The library's own errors hold the URL.
func faultOf(response *http.Response, err error) Fault {
	if response != nil {
		return faultOfStatus(response.StatusCode)
	}
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case is[*net.DNSError](err):
		return ErrName
	case is[*tls.CertificateVerificationError](err):
		return ErrCertificate
	case is[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		return ErrNoTLS
	case errors.Is(err, context.DeadlineExceeded):
		return ErrTimeout
	case operation != nil && operation.Op == "dial":
		return ErrUnreachable
	}
	return ErrBroken
}

func faultOfStatus(status int) Fault {
	switch {
	case status == http.StatusTooManyRequests:
		return ErrNetworkFull
	case status == http.StatusServiceUnavailable:
		return ErrFull
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return ErrForbidden
	case status >= http.StatusInternalServerError:
		return ErrNoRelay
	case status/100 == 3:
		return ErrRedirect
	}
	return ErrNotWebSocket
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
