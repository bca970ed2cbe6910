package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
)

// Serve offers host to the one MCP client that writes to in and reads from out,
// such as standard input and output. A line that is not JSON-RPC, or has over
// 16 MiB, is answered with an error. Serve returns nil when ctx ends, or when in
// has ended and every call has been answered.
func Serve(ctx context.Context, host wip.Host, in io.Reader, out io.Writer, options ...Option) error {
	host = client.Checked(host)
	c, caller, only := newConfig(options), client.New(host), newConversation()
	server := c.newServer(func(ctx context.Context, _ *sdk.CallToolRequest) (*toolCall, error) {
		return c.newToolCall(ctx, host, caller, only), nil
	})
	err := server.Run(ctx, &stream{
		in: in, out: out, pending: map[jsonrpc.ID]*exchange{},
		messages: make(chan jsonrpc.Message), answered: make(chan struct{}, 1), closed: make(chan struct{}),
	})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

const maxLineBytes = 16 << 20

// A stream is MCP's stdio transport. The SDK's own ends the session at the first
// bad line, and at the end of input drops the answers to calls that have run.
type stream struct {
	in       io.Reader
	messages chan jsonrpc.Message // closed when the input is done with
	readErr  error                // set before that
	answered chan struct{}        // signals that pending has shrunk

	mu      sync.Mutex
	out     io.Writer
	pending map[jsonrpc.ID]*exchange

	closed    chan struct{}
	closeOnce sync.Once
}

// An exchange is one line of input, and the answers that make its line of output.
type exchange struct {
	batch   bool // MCP 2025-03-26 allows a list of messages
	waiting int
	answers []jsontext.Value
}

func (s *stream) Connect(context.Context) (sdk.Connection, error) {
	go s.readLines()
	return s, nil
}

func (*stream) SessionID() string { return "" }

func (s *stream) Close() error {
	s.closeOnce.Do(func() { close(s.closed) })
	return nil
}

func (s *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, more := <-s.messages:
		if !more {
			return nil, s.readErr
		}
		return message, nil
	case <-s.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *stream) readLines() {
	defer close(s.messages)
	lines := bufio.NewReader(s.in)
	for s.readErr == nil {
		var line []byte
		line, s.readErr = readLine(lines)
		messages, err := s.accept(line)
		if err != nil {
			s.readErr = err
			return
		}
		for _, message := range messages {
			select {
			case s.messages <- message:
			case <-s.closed:
				s.readErr = io.EOF
			}
		}
	}
	// The SDK cancels what is under way once it learns that the input has ended.
	for s.unanswered() > 0 {
		select {
		case <-s.answered:
		case <-s.closed:
			return
		}
	}
}

// readLine reads a whole line, and keeps no more of it than shows that it is too long.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for {
		piece, err := r.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (s *stream) unanswered() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.pending)
}

// accept returns the messages of a line, and answers what is wrong with it.
func (s *stream) accept(line []byte) ([]jsonrpc.Message, error) {
	tooLong := len(line) > maxLineBytes
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	x := new(exchange)
	var texts []jsontext.Value
	switch {
	case tooLong:
		x.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("the line is longer than the limit of %d MiB", maxLineBytes>>20))
	case len(line) == 0:
	case !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)): // a tool names those faults
		x.refuse(jsonrpc.CodeParseError, "the line is not JSON; send one JSON-RPC message a line")
	case line[0] == '[' && jsontext.Value(line).IsValid() && len(browse.Parts(line)) > 0:
		x.batch, texts = true, browse.Parts(line)
	default:
		texts = append(texts, line)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	var messages []jsonrpc.Message
	for _, text := range texts {
		message, err := jsonrpc.DecodeMessage(text)
		request, isRequest := message.(*jsonrpc.Request)
		switch {
		case err != nil:
			x.refuse(jsonrpc.CodeInvalidRequest, "this is not a JSON-RPC 2.0 message")
			continue
		case !isRequest || !request.IsCall():
		case s.pending[request.ID] != nil:
			x.refuse(jsonrpc.CodeInvalidRequest, "a request with this id is still under way")
			continue
		default:
			s.pending[request.ID] = x
			x.waiting++
		}
		messages = append(messages, message)
	}
	return messages, s.flush(x)
}

// refuse adds an error with a null id, as JSON-RPC has it where none can be used.
func (x *exchange) refuse(code int, problem string) {
	x.answers = append(x.answers, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, problem))
}

func (s *stream) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	x := new(exchange)
	if response, ok := message.(*jsonrpc.Response); ok && s.pending[response.ID] != nil {
		x = s.pending[response.ID]
		x.waiting--
		delete(s.pending, response.ID)
		select {
		case s.answered <- struct{}{}: // the reader then waits for mu, and so for this write
		default:
		}
	}
	x.answers = append(x.answers, text)
	return s.flush(x)
}

// flush writes an exchange's line once it is complete. mu is held.
func (s *stream) flush(x *exchange) error {
	if x.waiting > 0 || len(x.answers) == 0 {
		return nil
	}
	line := x.answers[0]
	if x.batch {
		line = browse.List(x.answers)
	}
	_, err := s.out.Write(append(line, '\n'))
	return err
}
