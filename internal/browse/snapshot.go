package browse

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"unique"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/compat"
	"github.com/wipgo/wipgo/wip"
)

// A digest stands for a Host's text, so that a memory's size does not depend on
// that text. It is the same in every process.
type digest uint64

func digestOf(parts ...string) digest {
	var joined []byte
	for _, part := range parts {
		joined = append(binary.AppendUvarint(joined, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(joined)
	return digest(binary.BigEndian.Uint64(sum[:]))
}

// optionalDigest is zero only for text that is absent.
func optionalDigest(text wip.Optional) digest {
	if !text.Present {
		return 0
	}
	return digestOf(text.Value) | 1
}

// stateDigest covers all that a Host publishes of an Object.
func stateDigest(o *wip.Object) digest {
	parts := []string{o.Name}
	for _, text := range []wip.Optional{o.Description, o.Ref, o.Validator} {
		if text.Present {
			parts = append(parts, "+", text.Value)
		} else {
			parts = append(parts, "-")
		}
	}
	for _, ref := range o.Interfaces {
		parts = append(parts, string(ref.Scope), ref.Name)
	}
	return digestOf(parts...)
}

// A snapshot is an Object as the user saw it, or as their own writes have left it.
// Its slices are shared between copies, and are never changed in place.
type snapshot struct {
	Ref   digest
	State digest
	// Validator is the one that the user's last write answered with, and then
	// stands in for State. Only the Host can judge it, since observations may
	// spell the same validator another way.
	Validator wip.Optional
	// Outdated lasts until the next look, even if the Object goes back to what it was.
	Outdated   bool
	Interfaces []seenInterface
	Pages      []seenPage
}

// renewed returns the snapshot of an Object that the user has just been shown. What
// else they knew of the same Object stays.
func (s snapshot) renewed(o *wip.Object) snapshot {
	now := snapshot{Ref: optionalDigest(o.Ref), State: stateDigest(o), Pages: s.Pages}
	if s.Ref == now.Ref {
		now.Interfaces = s.Interfaces
	}
	return now
}

// mayStillBe reports whether o can be as the user saw it. Where the snapshot has a
// Validator, the Host has the last word.
func (s snapshot) mayStillBe(o *wip.Object) bool {
	if s.Outdated || s.Ref != optionalDigest(o.Ref) {
		return false
	}
	return s.Validator.Present || s.State == stateDigest(o)
}

// A seenInterface is one whose signatures the user has read.
type seenInterface struct {
	Reference  digest
	ScopeRef   digest
	Descriptor sharedText
}

// sharedText is held once in the process, however many snapshots have it.
type sharedText struct{ handle unique.Handle[string] }

func (t sharedText) MarshalText() ([]byte, error) { return []byte(t.handle.Value()), nil }

func (t *sharedText) UnmarshalText(text []byte) error {
	t.handle = unique.Make(string(text))
	return nil
}

func newSeenInterface(iface *client.Interface) seenInterface {
	return seenInterface{
		Reference:  digestOf(string(iface.Reference.Scope), iface.Reference.Name),
		ScopeRef:   optionalDigest(iface.ScopeRef),
		Descriptor: sharedText{unique.Make(string(iface.Descriptor.AppendJSON(nil)))},
	}
}

// signatureChanged reports whether the user has read a signature of the
// operation that no longer holds.
func (s snapshot) signatureChanged(iface *client.Interface, operation string) bool {
	if len(s.Interfaces) == 0 {
		return false
	}
	now := newSeenInterface(iface)
	i := slices.IndexFunc(s.Interfaces, func(seen seenInterface) bool { return seen.Reference == now.Reference })
	if i < 0 || s.Interfaces[i] == now {
		return false
	}
	seen := s.Interfaces[i]
	if seen.ScopeRef != now.ScopeRef || seen.Descriptor == (sharedText{}) {
		return true
	}
	was, err := wip.ParseDescriptor([]byte(seen.Descriptor.handle.Value()))
	return err != nil || was.Operation(operation) != nil && !compat.Operation(was, iface.Descriptor, operation)
}

// A seenPage is a next_X value that the user was given, and the state of the
// Object that it came from.
type seenPage struct{ Next, State digest }

// maxPages is how many next_X values one snapshot keeps.
const maxPages = 8

func (s snapshot) withPage(page seenPage) snapshot {
	others := slices.DeleteFunc(slices.Clone(s.Pages), func(p seenPage) bool { return p.Next == page.Next })
	s.Pages = append(others[max(0, len(others)+1-maxPages):], page)
	return s
}

// wouldMixVersions reports whether page is one that the user was led to from another state.
func (s snapshot) wouldMixVersions(page seenPage) bool {
	return slices.ContainsFunc(s.Pages, func(p seenPage) bool { return p.Next == page.Next && p.State != page.State })
}

// A write is the user's own call that ran.
type write struct {
	path        wip.Path
	ref, state  digest       // as observed just before it
	sent, after wip.Optional // validators
	lost        bool         // the Object is gone, or its answer does not vouch for what is there now
}

// maxValidatorBytes keeps a Host from filling the memory with its validators.
const maxValidatorBytes = 1024

// followed returns the snapshot after w, if it was of the Object that w changed.
func (s snapshot) followed(w write) snapshot {
	current := s.State == w.state
	if s.Validator.Present {
		current = s.Validator == w.sent
	}
	switch {
	case s.Ref != w.ref || !current:
	case w.lost || len(w.after.Value) > maxValidatorBytes:
		s.Outdated = true
	case w.after != w.sent:
		s.Validator = w.after
	}
	return s
}
