package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
)

// A poster sends one request to a handler again and again, in process. It
// reuses all its own memory, so what is measured is the handler's.
type poster struct {
	handler http.Handler
	request *http.Request
	body    []byte
	reader  bytes.Reader
	closer  io.ReadCloser // of reader

	// The poster is also the handler's ResponseWriter.
	header http.Header
	status int
	answer bytes.Buffer
}

func newPoster(handler http.Handler, path string, body []byte) *poster {
	p := &poster{handler: handler, body: body, header: http.Header{}}
	p.request = httptest.NewRequest(http.MethodPost, "http://127.0.0.1"+path, bytes.NewReader(body))
	p.request.Header.Set("Content-Type", "application/json")
	p.request.Header.Set("Accept", "application/json")
	p.closer = io.NopCloser(&p.reader)
	return p
}

func (p *poster) Header() http.Header         { return p.header }
func (p *poster) WriteHeader(status int)      { p.status = status }
func (p *poster) Write(b []byte) (int, error) { return p.answer.Write(b) }
func (p *poster) Flush()                      {}

func (p *poster) post() error {
	p.reader.Reset(p.body)
	p.request.Body = p.closer
	p.status = http.StatusOK
	clear(p.header)
	p.answer.Reset()
	p.handler.ServeHTTP(p, p.request)
	return statusError(p.status, p.answer.Bytes())
}

func statusError(status int, answer []byte) error {
	switch status {
	case http.StatusOK:
		return nil
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return fmt.Errorf("%w: %.300s", errRefused, answer)
	default:
		return fmt.Errorf("status %d: %.300s", status, answer)
	}
}

// posting makes a task of p, whose answer must equal want once it is decoded.
func posting[Out any](p *poster, want Out, decode func(answer []byte, into any) error) task {
	return task{run: p.post, check: func() error {
		var got Out
		if err := decode(p.answer.Bytes(), &got); err != nil {
			return fmt.Errorf("%w in %.300s", err, &p.answer)
		}
		return sameAnswer(got, want)
	}}
}

// withJSON enters a handler that takes and returns the workload's values as plain JSON.
func withJSON[In, Out any](name string, w workload[In, Out], handler http.Handler, path string) contestant {
	return w.contestant(name, func(input In) task {
		return posting(newPoster(handler, path, must(json.Marshal(input))), w.serve(input), json.Unmarshal)
	})
}
