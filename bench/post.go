package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
)

// A poster sends one request to a handler again and again, in process. It
// reuses all its own memory, so what is measured is the handler's.
type poster struct {
	handler http.Handler
	request *http.Request
	body    []byte
	reader  bytes.Reader
	closer  io.ReadCloser

	header   http.Header
	status   int
	answer   bytes.Buffer
	failures int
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

func (p *poster) post() {
	p.reader.Reset(p.body)
	p.request.Body, p.status = p.closer, http.StatusOK
	clear(p.header)
	p.answer.Reset()
	if p.handler.ServeHTTP(p, p.request); p.status != http.StatusOK {
		p.failures++
	}
}

func (p *poster) succeeded() error {
	if p.failures > 0 {
		return fmt.Errorf("%d requests failed; the last answer was %d %.300s", p.failures, p.status, &p.answer)
	}
	return nil
}

// entering makes p a contestant whose answer, as read, must equal want.
func entering[Out any](name string, p *poster, want Out, read func(answer []byte, into *Out) error) contestant {
	return contestant{name: name, run: p.post, check: func() error {
		if err := p.succeeded(); err != nil {
			return err
		}
		var got Out
		if err := read(p.answer.Bytes(), &got); err != nil {
			return fmt.Errorf("%w in %.300s", err, &p.answer)
		}
		if !reflect.DeepEqual(got, want) {
			return fmt.Errorf("wrong answer: %.300s", &p.answer)
		}
		return nil
	}}
}

// must serves set-up, which has no way to go on after an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
