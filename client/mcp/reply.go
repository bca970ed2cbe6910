package mcp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/redact"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// A reply is a tool's result: the bridge's own words, around the Host's data.
type reply struct {
	text   string
	failed bool
}

func failure(format string, args ...any) reply {
	return reply{failed: true}.say(format, args...)
}

func (r reply) say(format string, args ...any) reply {
	if r.text != "" {
		r.text += "\n"
	}
	r.text += fmt.Sprintf(format, args...)
	return r
}

const dataTag = "host-data"

var tagInData = regexp.MustCompile(`(?i)<(\s*/?\s*` + dataTag + `)`)

// quote adds the Host's text. A "<" can only be in one of its strings, where an
// escape means the same, so the text cannot close the tag.
func (r reply) quote(text string) reply { return r.enclose(escapeTags(text)) }

func (r reply) enclose(escaped string) reply {
	return r.say("<%s>\n%s\n</%[1]s>", dataTag, strings.TrimSuffix(escaped, "\n"))
}

func escapeTags(text string) string { return tagInData.ReplaceAllString(text, `\u003c$1`) }

// render returns valid JSON as it goes between the tags.
func render(value []byte) string { return escapeTags(textview.JSON(value)) }

// show is quote within the limit, for text that is not JSON. Less says how to ask for less.
func (t *toolCall) show(r reply, text, less string) reply {
	text = escapeTags(text)
	if len(text) <= t.limit {
		return r.enclose(text)
	}
	return r.enclose(jsonio.Clip(text, t.limit)).say("Cut to the limit of %d bytes, from %d. %s", t.limit, len(text), less)
}

const outcomeUnknown = "Outcome unknown: the operation may or may not have run. Do not repeat it yet. " +
	"First inspect the Object and read its state, to see whether it took effect."

// explain puts an error into words for the model. The Host's own are passed on
// only where they can help; the others speak of what the model never sees.
// Tokens are those that a call sent, and nil for any other request.
func (t *toolCall) explain(path wip.Path, err error, tokens ...wip.Optional) reply {
	if changed, ok := errors.AsType[*browse.ChangedError](err); ok {
		return failure("%v. Nothing ran. %s", changed, adviceOnChange[changed.Change])
	}
	f, refused := errors.AsType[*wip.Failure](err)
	if !refused {
		t.logUnusable(err)
	}
	transport, _ := errors.AsType[*client.TransportError](err)
	switch {
	case errors.Is(err, client.ErrOutcomeUnknown):
		return failure(outcomeUnknown)
	case errors.Is(err, client.ErrResponseTooLarge):
		return failure("The Host's answer is too large. Ask for less.")
	case errors.Is(err, wip.ErrUnsupportedFormat):
		return failure("An Interface of this Object is in a format that this server cannot read. Name another as interface.")
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return failure("The Host did not answer in time. Nothing ran.")
	case transport != nil && transport.Status != 0:
		return failure("The request was turned away with HTTP status %d. Nothing ran. The user may need to check the endpoint or the credentials.", transport.Status)
	case transport != nil:
		return failure("The Host cannot be reached. Nothing ran.")
	case !refused, f.Code == wip.CodeInvalidRequest:
		return failure("The Host does not follow the protocol. Nothing ran.")
	case f.Code == wip.CodeNotFound && tokens == nil:
		return t.explainAbsence(path)
	case outOfDate(err):
		return failure("%s changed while it was being used. Nothing ran. Inspect it, then try again.", jsonio.Show(path))
	}
	return failure("Refused with %s. Nothing was changed.", f.Code).quote(t.line(hide(f.Message, tokens)))
}

var adviceOnChange = map[browse.Change]string{
	browse.ObjectChanged:    "Read its get or inspect it, and check that the call is still right.",
	browse.SignatureChanged: "Inspect it again, and check that the call is still right.",
	browse.PagesChanged:     "Start again from the first page or piece.",
	browse.SnapshotLost:     "This session has seen more than can be remembered. Read its get or inspect it, then invoke again.",
}

func (t *toolCall) explainAbsence(path wip.Path) reply {
	r := failure("There is no Object at %s. Nothing was changed.", jsonio.Show(path))
	if near, found := browse.NearPath(t.ctx, t.host, path); found {
		return r.say("This path differs only in how its accents or spaces are encoded. Give it with its escapes:").quote(near)
	}
	return r.say("Use tree to see what exists.")
}

func (t *toolCall) logUnusable(err error) {
	t.log().WarnContext(t.ctx, "wip: no usable answer from the Host", "error", redact.Text(err.Error(), t.secrets))
}

// hide takes refs and validators out of a Host's message.
func hide(message string, tokens []wip.Optional) string {
	for _, token := range tokens {
		if len(token.Value) >= 8 { // a shorter one cannot be told from other text
			message = strings.ReplaceAll(message, token.Value, "…")
		}
	}
	return message
}

// line returns a message, without credentials, as one line that leaves room for more.
func (t *toolCall) line(message string) string {
	return jsonio.Clip(textview.Escape(redact.Text(message, t.secrets)), t.limit/4)
}

// outOfDate reports whether a request was refused for what had been observed before it.
func outOfDate(err error) bool {
	code := wip.CodeOf(err)
	return code == wip.CodeValidatorMismatch || code == wip.CodeValidatorRequired || code == wip.CodeInterfaceNotFound || browse.InterfaceOutdated(err)
}
