package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/client/conformance"
	"github.com/wipgo/wipgo/wip"
)

// globals holds the flags of every command. They are set once RunE is called.
type globals struct {
	getenv  func(string) string
	changed func(flag string) bool
	started bool // the command line was accepted

	endpointFlag string
	headerFlags  []string
	cacertFlag   string
	json         bool
	timeout      time.Duration // for one request; 0 is no limit
}

func (g *globals) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	g.changed = flags.Changed
	flags.StringVarP(&g.endpointFlag, "endpoint", "e", "", "the Host's `URL` (default $WIP_ENDPOINT, or "+defaultEndpoint+")")
	flags.StringArrayVarP(&g.headerFlags, "header", "H", nil, "add a header to every request, as `'Name: value'`")
	flags.StringVar(&g.cacertFlag, "cacert", "", "also trust the certificate authorities in a PEM `FILE`")
	flags.BoolVar(&g.json, "json", false, "print JSON alone")
	flags.DurationVar(&g.timeout, "timeout", time.Minute, "how long to wait for each answer; 0 is no limit")
	for _, name := range []string{"endpoint", "header", "timeout"} {
		cobra.CheckErr(root.RegisterFlagCompletionFunc(name, cobra.NoFileCompletions))
	}
}

// destination returns all that the command line says of the way to the Host.
func (g *globals) destination() (to conformance.Endpoint, err error) {
	if g.timeout < 0 {
		return to, usagef("--timeout cannot be negative")
	}
	to.Client = &http.Client{Timeout: g.timeout}
	if to.Client.Transport, err = g.transport(); err != nil {
		return to, err
	}
	if to.URL, err = g.endpoint(); err != nil {
		return to, err
	}
	to.Header, err = g.header()
	return to, err
}

// transport keeps a connection for each of the reads that --then makes at once.
func (g *globals) transport() (http.RoundTripper, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	if !g.changed("cacert") {
		return transport, nil
	}
	pem, err := os.ReadFile(g.cacertFlag)
	if err != nil {
		return nil, usagef("--cacert: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(bytes.TrimPrefix(pem, []byte("\uFEFF"))) {
		return nil, usagef("--cacert: %s has no certificate in PEM form, which starts with -----BEGIN CERTIFICATE-----", g.cacertFlag)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}

// host returns the Host at the endpoint, which keeps no state.
func (g *globals) host() (wip.Host, error) {
	to, err := g.destination()
	if err != nil {
		return nil, err
	}
	return connect(to)
}

func connect(to conformance.Endpoint) (wip.Host, error) {
	opts := []client.HTTPOption{client.HTTPClient(to.Client)}
	for name, values := range to.Header {
		for _, value := range values {
			opts = append(opts, client.Header(name, value))
		}
	}
	return client.HTTP(to.URL, opts...)
}
