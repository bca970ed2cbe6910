// Package address reads the examples' -addr flag, and listens there.
package address

import (
	"fmt"
	"net"
	"net/url"
)

// Default is where an example listens unless it is told otherwise.
const Default = "127.0.0.1:8080"

// Usage describes the flag.
const Usage = "listen on `HOST:PORT`; port 0 picks a free one"

// Resolve is apart from Listen, so that the address that is checked is the one that is bound.
func Resolve(typed string) (*net.TCPAddr, error) {
	addr, err := net.ResolveTCPAddr("tcp", typed)
	if err != nil {
		return nil, fmt.Errorf("-addr must be HOST:PORT, such as %s: %w", Default, err)
	}
	return addr, nil
}

// Listen binds addr.
func Listen(addr *net.TCPAddr) (net.Listener, error) {
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another with -addr (port 0 picks a free one)", err)
	}
	return listener, nil
}

// Endpoint returns the URL at which this machine reaches a Host at /wip.
func Endpoint(bound net.TCPAddr) string {
	if bound.IP.IsUnspecified() { // one can listen there, but not connect
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	return (&url.URL{Scheme: "http", Host: bound.String(), Path: "/wip"}).String()
}
