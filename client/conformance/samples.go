package conformance

import (
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

const (
	// maxSampleValues bounds the work on one operation: named types can make its
	// smallest arguments exponentially larger than its Descriptor.
	maxSampleValues = 20000
	// maxSampleDepth keeps arguments within any Host's limit on nesting.
	maxSampleDepth = 8
)

var invalidScalars = map[wip.Kind][]invalidSample{
	wip.KindUnit:    {{"a number for unit", `0`}},
	wip.KindBoolean: {{"a string for a boolean", `"false"`}, {"a number for a boolean", `0`}},
	wip.KindInteger: {
		{"a string for an integer", `"1"`}, {"1.5 for an integer", `1.5`}, {"1.0 for an integer", `1.0`},
		{"1e0 for an integer", `1e0`}, {"-0 for an integer", `-0`}, {"2^53 for an integer", `9007199254740992`},
	},
	wip.KindNumber: {{"a string for a number", `"1"`}},
	wip.KindString: {{"a number for a string", `1`}},
	wip.KindBytes:  badBase64,
	wip.KindEntry:  badPaths,
	wip.KindEnum:   {{"an undeclared case of an enum", `"` + absent + `"`}},
	wip.KindList:   {{"an object for a list", `{}`}},
	wip.KindUnion:  {{"an undeclared case of a union", `{"$case":"` + absent + `"}`}, {"a union without $case", `{}`}},
}

// A sampleMaker makes arguments that are right but for one thing, so that nothing
// else can be the reason why they are refused.
type sampleMaker struct {
	schema *wip.Schema
	entry  wip.Path
	budget int
	made   map[string]bool
}

// invalidArguments returns one invalidSample of each sort that the parameters allow.
func invalidArguments(schema *wip.Schema, parameters []wip.Field, entry wip.Path) ([]invalidSample, bool) {
	m := sampleMaker{schema, entry, maxSampleValues, map[string]bool{}}
	samples := m.record(parameters, 0)
	if m.budget < 0 {
		return nil, false
	}
	return samples, true
}

func quote(text string) string { return string(jsonio.AppendLabel(nil, text)) }

// onlyNew returns the samples whose sort has not been made before.
func (m *sampleMaker) onlyNew(samples ...invalidSample) (kept []invalidSample) {
	for _, candidate := range samples {
		if !m.made[candidate.what] {
			m.made[candidate.what] = true
			kept = append(kept, candidate)
		}
	}
	return kept
}

func wrap(before string, samples []invalidSample, after string) []invalidSample {
	for i := range samples {
		samples[i].json = before + samples[i].json + after
	}
	return samples
}

func (m *sampleMaker) value(t *wip.Type, depth int) []invalidSample {
	m.budget--
	if m.budget < 0 || depth > maxSampleDepth {
		return nil
	}
	t = m.schema.Resolve(t)
	samples := m.onlyNew(invalidScalars[t.Kind]...)
	switch t.Kind {
	case wip.KindList:
		samples = append(samples, wrap("[", m.value(t.Items, depth+1), "]")...)
	case wip.KindRecord:
		samples = append(m.onlyNew(invalidSample{"a list for a record", "[]"}), m.record(t.Fields, depth)...)
	case wip.KindUnion:
		for _, c := range t.Cases {
			open := `{"$case":` + quote(c.Name)
			if c.Payload == nil {
				samples = append(samples, m.onlyNew(invalidSample{"a payload for a case that has none", open + `,"value":null}`})...)
				continue
			}
			samples = append(samples, m.onlyNew(invalidSample{"a case without its payload", open + "}"})...)
			samples = append(samples, wrap(open+`,"value":`, m.value(c.Payload, depth+1), "}")...)
		}
	}
	return samples
}

// record puts what is wrong first, where a Host meets it before it can find
// fault with the meaning of a made-up value.
func (m *sampleMaker) record(fields []wip.Field, depth int) []invalidSample {
	noun := "field"
	if depth == 0 {
		noun = "argument"
	}
	members := m.members(fields)
	others := func(except int) string {
		var b strings.Builder
		for i, member := range members {
			if i != except && member != "" {
				b.WriteString("," + member)
			}
		}
		return b.String() + "}"
	}
	samples := wrap("{", m.onlyNew(invalidSample{"an unknown " + noun, `"` + absent + `":1`}), others(-1))
	for i := range fields {
		f := &fields[i]
		inner := m.value(&f.Type, depth+1)
		if kind := m.schema.Resolve(&f.Type).Kind; kind != wip.KindUnit && kind != wip.KindJSON {
			need := "an optional "
			if f.Required {
				need = "a required "
			}
			inner = append(inner, m.onlyNew(invalidSample{"null for " + need + noun, "null"})...)
		}
		own := wrap(quote(f.Name)+":", inner, "")
		capitals := strings.ToUpper(f.Name)
		if what := "the name of one " + noun + " in capitals"; !m.made[what] && !slices.ContainsFunc(fields, func(f wip.Field) bool { return f.Name == capitals }) {
			own = append(own, m.onlyNew(invalidSample{what, quote(capitals) + ":" + m.sample(&f.Type)})...)
		}
		if len(own) > 0 {
			samples = append(samples, wrap("{", own, others(i))...)
		}
		if what := "a required " + noun + " left out"; f.Required && !m.made[what] {
			samples = append(samples, m.onlyNew(invalidSample{what, "{" + strings.TrimPrefix(others(i), ",")})...)
		}
	}
	return samples
}

// members returns a valid member for each required field, and "" for the others.
func (m *sampleMaker) members(fields []wip.Field) []string {
	members := make([]string, len(fields))
	for i := range fields {
		if fields[i].Required {
			members[i] = quote(fields[i].Name) + ":" + m.sample(&fields[i].Type)
		}
	}
	return members
}

// sample returns a small valid value, and one that is unlikely to name anything.
func (m *sampleMaker) sample(t *wip.Type) string {
	m.budget--
	if m.budget < 0 {
		return "null"
	}
	t = m.schema.Resolve(t)
	switch {
	case t.Kind == wip.KindBoolean:
		return "false"
	case t.Kind == wip.KindInteger || t.Kind == wip.KindNumber:
		return "1"
	case t.Kind == wip.KindString:
		return `"` + absent + `"`
	case t.Kind == wip.KindBytes:
		return `"QQ=="`
	case t.Kind == wip.KindEntry:
		return quote(string(m.entry))
	case t.Kind == wip.KindList:
		return "[]"
	case t.Kind == wip.KindRecord:
		return "{" + strings.Join(slices.DeleteFunc(m.members(t.Fields), func(member string) bool { return member == "" }), ",") + "}"
	case len(t.Cases) == 0:
		return "null"
	case t.Kind == wip.KindEnum:
		return quote(t.Cases[0].Name)
	case t.Cases[0].Payload == nil:
		return `{"$case":` + quote(t.Cases[0].Name) + "}"
	}
	return `{"$case":` + quote(t.Cases[0].Name) + `,"value":` + m.sample(t.Cases[0].Payload) + "}"
}
