package wire

import (
	"bytes"
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// The parsers here read an answer's envelope. What it holds is for the checks
// in answer_check.go to judge, which serve a Host in the same process too.

var (
	failureMembers     = jsonio.RecordOf("error")
	errorMembers       = jsonio.RecordOf("code", "message")
	observationMembers = jsonio.RecordOf("object", "children?")
	objectMembers      = jsonio.RecordOf("name", "description?", "interfaces", "ref?", "validator?")
	fetchedMembers     = jsonio.RecordOf("interface", "scope_ref?", "descriptor", "validator?")
	resultMembers      = jsonio.RecordOf("result", "validator?")
)

// parseAnswer reads all of body as a closed object.
func parseAnswer(body []byte, e *envelope, members *jsonio.Record, read func(member int) error) error {
	e.Reader = jsonio.NewReader(body, 2*maxObservationDepth+4)
	defer e.Release()
	if err := e.Object(members, read); err != nil {
		return err
	}
	return e.End()
}

// ParseFailure reads the body of a failure, whatever its code.
func ParseFailure(body []byte) (*wip.Failure, error) {
	var e envelope
	failure := new(wip.Failure)
	err := parseAnswer(body, &e, failureMembers, func(int) error {
		return e.Object(errorMembers, func(member int) error {
			if member == 0 {
				return e.text((*string)(&failure.Code))
			}
			return e.text(&failure.Message)
		})
	})
	if err != nil {
		return nil, err
	}
	return failure, nil
}

// ParseResult reads the answer to call_operation, and checks it as
// [CheckResult] does. The value points into body.
func ParseResult(body []byte, checkValue func([]byte) error) (result wip.Result, err error) {
	if guess, ok := guessResult(body); ok && CheckResult(guess, checkValue) == nil {
		return guess, nil
	}
	var e envelope
	err = parseAnswer(body, &e, resultMembers, func(member int) (err error) {
		if member == 0 {
			result.Value, err = e.Raw()
			return err
		}
		return e.optional(&result.Validator)
	})
	if err != nil {
		return result, err
	}
	return result, CheckResult(result, checkValue)
}

// guessResult cuts off the envelope as Hosts usually write it, which saves a
// pass over a large result. The guess is right if what is left is one JSON value
// and base64.
func guessResult(body []byte) (result wip.Result, ok bool) {
	value, opened := bytes.CutPrefix(body, []byte(`{"result":`))
	value, closed := bytes.CutSuffix(value, []byte("}"))
	if rest, quoted := bytes.CutSuffix(value, []byte(`"`)); quoted {
		start := bytes.LastIndexByte(rest, '"') + 1
		if before, named := bytes.CutSuffix(rest[:start], []byte(`,"validator":"`)); named {
			value, result.Validator = before, wip.Some(string(rest[start:]))
		}
	}
	result.Value = bytes.Trim(value, " \t\r\n")
	return result, opened && closed
}

// ParseInterface reads the answer to fetch_interface, and leaves its
// Descriptor raw.
func ParseInterface(body []byte) (iface wip.Interface, descriptor []byte, err error) {
	var e envelope
	err = parseAnswer(body, &e, fetchedMembers, func(member int) (err error) {
		switch member {
		case 0:
			return e.reference(&iface.Reference)
		case 1:
			return e.optional(&iface.ScopeRef)
		case 2:
			descriptor, err = e.Raw()
			return err
		}
		return e.optional(&iface.Validator)
	})
	return iface, descriptor, err
}

// ParseObservation reads the answer to observe.
func ParseObservation(body []byte) (o wip.Observation, err error) {
	var p observationParser
	err = parseAnswer(body, &p.envelope, observationMembers, func(member int) error { return p.member(&o, member) })
	return o, err
}

type observationParser struct {
	envelope
	listing    bool            // the outermost list of children has begun
	references []wip.Reference // Objects' lists are cut from this, one after another
}

func (p *observationParser) member(o *wip.Observation, member int) error {
	if member == 0 {
		return p.object(&o.Object)
	}
	o.Children = []wip.Observation{}
	unread, outermost := p.Unread(), !p.listing
	p.listing = true
	return p.List(func() error {
		n := len(o.Children)
		if n == cap(o.Children) && n >= 64 && outermost {
			// Going by the children so far, the rest of the body has room for this many.
			likely := p.Unread() / ((unread - p.Unread()) / n)
			o.Children = slices.Grow(o.Children, min(likely+n/4, 7*n))
		}
		o.Children = append(o.Children, wip.Observation{})
		return p.Object(observationMembers, func(member int) error { return p.member(&o.Children[n], member) })
	})
}

func (p *observationParser) object(o *wip.Object) error {
	return p.Object(objectMembers, func(member int) error {
		switch member {
		case 0:
			return p.text(&o.Name)
		case 1:
			return p.optional(&o.Description)
		case 2:
			return p.interfaces(o)
		case 3:
			return p.optional(&o.Ref)
		}
		return p.optional(&o.Validator)
	})
}

func (p *observationParser) interfaces(o *wip.Object) error {
	err := p.List(func() error {
		n := len(p.references)
		if n == cap(p.references) {
			const shortestReference = len(`{"name":"n","scope":"/"}`)
			p.references = slices.Grow(p.references, min(16, p.Unread()/shortestReference))
		}
		p.references = append(p.references, wip.Reference{})
		return p.reference(&p.references[n])
	})
	if n := len(p.references); n > 0 {
		o.Interfaces, p.references = p.references[:n:n], p.references[n:]
	}
	return err
}
