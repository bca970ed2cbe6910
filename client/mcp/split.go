package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// A split shows a large result in parts that are each valid JSON. A part is the
// result with only some units of its largest list or string: items, or bytes.
// Where that cannot fit, a part is a string with a piece of the result's JSON.
type split struct {
	payload jsontext.Value
	next    string // the payload's next_X, which only the last part has, or following it would skip the others
	wrap    func(payload jsontext.Value) jsontext.Value
	place   []string // the members that lead from the payload to what is split
	asText  bool

	items []jsontext.Value // nil if text is split
	text  string
	room  int // for the units of one part
}

func newSplit(result *browse.Result, limit int) *split {
	unwrapped := func(value jsontext.Value) jsontext.Value { return value }
	s := &split{payload: browse.Compact(result.Value), wrap: unwrapped}
	whole := s.payload
	if result.Payload != nil {
		s.payload, s.wrap = browse.Compact(result.Payload), result.Wrap
	}
	if cursor, next := result.Next(); next != nil {
		s.next = wip.NextPrefix + cursor
	}
	var largest jsontext.Value
	s.place, largest = largestIn(s.payload)
	s.room = limit - len(render(s.wrap(replace(s.payload, s.place, jsontext.Value("[]")))))
	tooLarge := func(item jsontext.Value) bool { return len(render(item)) >= s.room }
	switch {
	case s.room < limit/2:
	case largest.Kind() == '"':
		text, _ := jsontext.AppendUnquote(nil, largest) // it is valid
		s.text = string(text)
		return s
	case largest.Kind() == '[':
		s.items = browse.Parts(largest)
		if !slices.ContainsFunc(s.items, tooLarge) {
			return s
		}
	}
	return &split{wrap: unwrapped, asText: true, text: string(whole), room: limit}
}

// largestIn goes down through the largest members of objects. It stops after a
// few, since each step reads all that lies below it.
func largestIn(value jsontext.Value) (place []string, largest jsontext.Value) {
	for value.Kind() == '{' && len(value) > len("{}") && len(place) < 4 {
		member := slices.MaxFunc(browse.Members(value), func(a, b browse.Member) int { return cmp.Compare(len(a.Value), len(b.Value)) })
		place, value = append(place, member.Name), member.Value
	}
	return place, value
}

// replace returns value with another at place.
func replace(value jsontext.Value, place []string, with jsontext.Value) jsontext.Value {
	if len(place) == 0 {
		return with
	}
	members := browse.Members(value)
	for i, member := range members {
		if member.Name == place[0] {
			members[i].Value = replace(member.Value, place[1:], with)
		}
	}
	return browse.Object(members)
}

func (s *split) units() int { return len(s.items) + len(s.text) }

// prefix returns the first units.
func (s *split) prefix(units int) []byte {
	if s.items != nil {
		return browse.List(s.items[:units])
	}
	return []byte(s.text[:units])
}

// end returns where the part that starts at from ends.
func (s *split) end(from int) int {
	if s.items != nil {
		to := from
		for used := 0; to < len(s.items); to++ {
			used += len(render(s.items[to])) + len(",")
			if used > s.room {
				break
			}
		}
		return to
	}
	// boundary keeps characters whole, and base64's groups of four.
	boundary := func(length int) int {
		if from+length >= len(s.text) {
			return len(s.text)
		}
		to := from + length&^3
		for to > from && !utf8.RuneStart(s.text[to]) {
			to--
		}
		return to
	}
	tooLong := sort.Search(s.room, func(length int) bool {
		return len(render(jsonio.AppendLabel(nil, s.text[from:boundary(length)]))) > s.room
	})
	return boundary(tooLong - 1)
}

func (s *split) part(from, to int) jsontext.Value {
	var units jsontext.Value
	if s.items != nil {
		units = browse.List(s.items[from:to])
	} else {
		units = jsonio.AppendLabel(nil, s.text[from:to])
	}
	payload := replace(s.payload, s.place, units)
	if s.next != "" && to < s.units() {
		payload = browse.Object(browse.Without(browse.Members(payload), s.next))
	}
	return s.wrap(payload)
}

// describe says which part this is. It names no field, which would be the Host's text.
func (s *split) describe(from, to int) string {
	unit, of := "bytes", "its largest string"
	switch {
	case s.asText:
		of = "the result's JSON, as a string"
	case s.items != nil:
		unit, of = "items", "its largest list"
	}
	return fmt.Sprintf("this has %s %d to %d of the %d in %s", unit, from+1, to, s.units(), of)
}
