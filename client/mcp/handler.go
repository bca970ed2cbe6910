package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

const (
	maxSessions = 1000
	sessionIdle = 24 * time.Hour

	// The SDK gives a tool its request's header, and the context of the session's
	// first request. This header leads from the former to the request itself.
	ticketHeader = "Wip-Ticket"
)

// Handler serves MCP's streamable HTTP transport. It acts as whoever calls it:
// hostFor returns the Host as the sender of a request sees it, and is asked anew
// for each request, so a session holds no authority of its own. If hostFor fails,
// the answer is 403 for the refusal [wip.PermissionDenied], and otherwise 500.
//
// Authentication is the service's own, as middleware around the handler. A web
// page of another origin gets 403, unless [AllowOrigins] names it.
func Handler(hostFor func(*http.Request) (wip.Host, error), options ...Option) http.Handler {
	h := &handler{config: newConfig(options), hostFor: hostFor, sessions: map[*sdk.ServerSession]*session{}}
	server := h.newServer(h.begin)
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if s, ok := request.GetSession().(*sdk.ServerSession); ok && method == "initialize" {
				h.conversationOf(s) // it counts against the limit from now on
			}
			return next(ctx, method, request)
		}
	})
	h.transport = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		JSONResponse: true, SessionTimeout: sessionIdle,
		DisableLocalhostProtection: true, // the SDK's would refuse every request from a reverse proxy
	})
	return h
}

type handler struct {
	*config
	hostFor   func(*http.Request) (wip.Host, error)
	transport http.Handler
	requests  sync.Map // ticket to *request, while it is being served

	mu       sync.Mutex
	sessions map[*sdk.ServerSession]*session
	clock    uint64
}

type request struct {
	ctx  context.Context
	host wip.Host
}

type session struct {
	conversation *conversation
	used         uint64
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !h.allowsOrigin(r) {
		http.Error(w, "this server does not answer web pages of that origin; mcp.AllowOrigins can add it", http.StatusForbidden)
		return
	}
	if r.Method == http.MethodGet { // there is nothing to push, and an idle stream would hold up Shutdown
		w.Header().Set("Allow", "POST, DELETE")
		http.Error(w, "this is an MCP endpoint; send POST", http.StatusMethodNotAllowed)
		return
	}
	host, err := h.hostFor(r)
	if refusal, ok := errors.AsType[*wip.Refusal](err); ok && refusal.Code == wip.CodePermissionDenied {
		http.Error(w, refusal.Message, http.StatusForbidden)
		return
	} else if err != nil || host == nil {
		h.log().ErrorContext(r.Context(), "wip: no Host for an MCP request", "error", err)
		http.Error(w, "the server failed", http.StatusInternalServerError)
		return
	}
	ticket := rand.Text()
	h.requests.Store(ticket, &request{r.Context(), client.Checked(host)})
	defer func() {
		if r.Context().Err() == nil {
			h.requests.Delete(ticket)
		} else { // the tool may not have begun yet
			time.AfterFunc(time.Minute, func() { h.requests.Delete(ticket) })
		}
	}()
	r = r.Clone(r.Context())
	r.Header.Set(ticketHeader, ticket)
	h.transport.ServeHTTP(w, r)
}

// allowsOrigin reports whether a request comes from no web page, from an allowed
// one, or from the server's own. A page whose name has been pointed at this machine
// (DNS rebinding) would pass for the last, so a local server must have a local name.
func (h *handler) allowsOrigin(r *http.Request) bool {
	origin := strings.ToLower(r.Header.Get("Origin"))
	if origin == "" || slices.Contains(h.origins, origin) {
		return true
	}
	_, name, _ := strings.Cut(origin, "://")
	return strings.EqualFold(name, r.Host) && !wire.Rebound(r)
}

// begin gives each tool call a Client of its own, since callers must not share a cache.
func (h *handler) begin(ctx context.Context, call *sdk.CallToolRequest) (*toolCall, error) {
	found, ok := h.requests.Load(call.Extra.Header.Get(ticketHeader))
	if !ok {
		return nil, errors.New("the request ended before its tool began")
	}
	r := found.(*request)
	// MCP asks that a dropped connection not cancel a call; notifications/cancelled does that.
	own, cancel := context.WithCancel(context.WithoutCancel(r.ctx))
	context.AfterFunc(ctx, cancel) // the client has canceled, or the tool has returned
	t := h.newToolCall(own, r.host, client.New(r.host), h.conversationOf(call.Session))
	t.dropped = r.ctx.Done()
	return t, nil
}

// conversationOf returns a session's conversation. Past the limit, a new session ends the one
// that has been idle longest, whose client is then told to start another.
func (h *handler) conversationOf(s *sdk.ServerSession) *conversation {
	h.mu.Lock()
	defer h.mu.Unlock()
	known := h.sessions[s]
	if known == nil {
		if len(h.sessions) == maxSessions {
			h.evict()
		}
		known = &session{conversation: newConversation()}
		h.sessions[s] = known
		go func() {
			_ = s.Wait() // however it ends
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.sessions, s)
		}()
	}
	h.clock++
	known.used = h.clock
	return known.conversation
}

func (h *handler) evict() {
	var oldest *sdk.ServerSession
	for s, known := range h.sessions {
		if oldest == nil || known.used < h.sessions[oldest].used {
			oldest = s
		}
	}
	delete(h.sessions, oldest)
	go func() { _ = oldest.Close() }() // it waits for the session's calls
}
