package wire

import (
	"mime"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// ContentType is the media type of every request and response.
const ContentType = "application/json; charset=utf-8"

// Routes lists the three interactions.
var Routes = [...]wip.Route{wip.RouteObserve, wip.RouteFetchInterface, wip.RouteCallOperation}

// Suffix returns what follows the endpoint in a route's URL.
func Suffix(route wip.Route) string { return "/v1/" + string(route) }

// Status returns the HTTP status of a failure code.
func Status(code wip.Code) int {
	switch code {
	case wip.CodeInvalidRequest:
		return http.StatusBadRequest
	case wip.CodeNotFound, wip.CodeInterfaceNotFound, wip.CodeOperationNotFound:
		return http.StatusNotFound
	case wip.CodeValidatorMismatch, wip.CodeInterfaceValidatorMismatch:
		return http.StatusPreconditionFailed
	case wip.CodeInterfaceMismatch:
		return http.StatusConflict
	case wip.CodeValidatorRequired, wip.CodeInterfaceValidatorRequired:
		return http.StatusPreconditionRequired
	case wip.CodeInvalidArguments, wip.CodeResourceLimitExceeded:
		return http.StatusUnprocessableEntity
	case wip.CodePermissionDenied:
		return http.StatusForbidden
	}
	return http.StatusInternalServerError
}

// Screen returns the status and the reason with which a request to one of the
// routes is turned away before its body is read, or 0.
func Screen(r *http.Request) (status int, reason string) {
	types := r.Header["Content-Type"]
	switch {
	case r.URL.RawQuery != "" || r.URL.ForceQuery:
		return http.StatusNotFound, "a WIP route takes no query string"
	case r.Method != http.MethodPost:
		return http.StatusMethodNotAllowed, "a WIP route takes only POST"
	case len(types) != 1 || !IsJSON(types[0]):
		return http.StatusUnsupportedMediaType, "send Content-Type: application/json"
	case !identity(r.Header["Content-Encoding"]):
		return http.StatusUnsupportedMediaType, "send the body without a Content-Encoding"
	case !acceptsJSON(r.Header["Accept"]):
		return http.StatusNotAcceptable, "Accept must allow application/json"
	}
	return 0, ""
}

// IsJSON reports whether a Content-Type is application/json with at most a
// charset of utf-8.
func IsJSON(contentType string) bool {
	if contentType == ContentType || contentType == "application/json" {
		return true
	}
	media, params, err := mime.ParseMediaType(contentType)
	return err == nil && media == "application/json" &&
		(len(params) == 0 || len(params) == 1 && strings.EqualFold(params["charset"], "utf-8"))
}

func identity(encodings []string) bool {
	for _, encoding := range encodings {
		if !strings.EqualFold(encoding, "identity") {
			return false
		}
	}
	return true
}

// acceptsJSON lets the most specific range that matches JSON decide.
func acceptsJSON(accept []string) bool {
	if len(accept) == 0 || len(accept) == 1 && (accept[0] == "application/json" || accept[0] == "*/*") {
		return true
	}
	best, allowed := 0, false
	for item := range strings.SplitSeq(strings.Join(accept, ","), ",") {
		media, params, err := mime.ParseMediaType(item)
		rank := specificity[media]
		if err != nil || rank == 0 {
			continue
		}
		if charset, ok := params["charset"]; ok {
			if !strings.EqualFold(charset, "utf-8") {
				continue
			}
			rank++
		}
		quality := 1.0
		if q, ok := params["q"]; ok {
			quality, _ = strconv.ParseFloat(q, 64) // 0 if it is no number
		}
		if rank > best || rank == best && quality > 0 {
			best, allowed = rank, quality > 0
		}
	}
	return allowed
}

var specificity = map[string]int{"*/*": 1, "application/*": 3, "application/json": 5}

// Rebound reports whether r may come from a web page that has pointed its own
// name at this machine: it has an Origin, and reached a loopback socket under
// a Host that is not loopback.
func Rebound(r *http.Request) bool {
	if len(r.Header["Origin"]) == 0 {
		return false
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && local.IP.IsLoopback() && !Loopback(Hostname(r.Host))
}

// Hostname returns a Host header's name in lower case, without port or brackets.
func Hostname(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.ToLower(strings.Trim(host, "[]"))
}

// Loopback reports whether a host name can only mean this machine.
func Loopback(name string) bool {
	addr, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && addr.IsLoopback()
}
