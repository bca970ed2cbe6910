package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

const maxArgsBytes = 64 << 20

// givenArguments are those of a call, before their types are known.
type givenArguments struct {
	members map[string]jsontext.Value // of --args
	names   []string                  // of each name=value, once and in order
	values  map[string][]string
}

func parseGiven(pairs []string) (givenArguments, error) {
	given := givenArguments{members: map[string]jsontext.Value{}, values: map[string][]string{}}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		switch {
		case strings.HasPrefix(pair, "{"):
			return given, usagef("arguments in JSON go after --args")
		case !ok || name == "":
			return given, usagef("%s is not name=value; a value with spaces needs quotes", textview.Quote(pair))
		case !utf8.ValidString(name):
			return given, usagef("the name %s is not UTF-8", textview.Quote(name))
		case given.values[name] == nil:
			given.names = append(given.names, name)
		}
		given.values[name] = append(given.values[name], value)
	}
	return given, nil
}

func readArgsFlag(ctx context.Context, flag string, stdin io.Reader) (map[string]jsontext.Value, error) {
	source, name := io.Reader(strings.NewReader(flag)), "--args"
	if flag == "-" || flag == "@-" {
		source, name = stdin, "standard input"
	} else if path, ok := strings.CutPrefix(flag, "@"); ok {
		file, err := os.Open(path)
		if err != nil {
			return nil, usagef("--args: %w", err)
		}
		defer file.Close()
		source, name = file, path
	}
	text, err := readText(ctx, source)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, usagef("%s: %w", name, err)
	case len(text) > maxArgsBytes:
		return nil, errTooLarge(name)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, usagef("%s is empty; for no arguments write {}", name)
	case jsontext.Value(text).Kind() != '{':
		return nil, usagef(`%s must be a JSON object, such as {"name": "value"}; a file is given as --args @FILE`, name)
	}
	var members map[string]jsontext.Value
	err = json.Unmarshal(text, &members)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.ByteOffset), len(text))], []byte("\n"))
		return nil, usagef("%s is not valid JSON: line %d: %w", name, line, syntax.Err)
	}
	return members, err
}

// readText heeds a byte order mark, and an interrupt while a terminal or a pipe
// keeps it waiting.
func readText(ctx context.Context, source io.Reader) ([]byte, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), maxArgsBytes+1))
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// encode leaves unknown and missing names for the call's own check to report.
func (given givenArguments) encode(schema *wip.Schema, op *wip.Operation) ([]byte, error) {
	for _, name := range given.names {
		t := &wip.Type{Kind: wip.KindString}
		if i := slices.IndexFunc(op.Parameters, func(p wip.Field) bool { return p.Name == name }); i >= 0 {
			t = schema.Resolve(&op.Parameters[i].Type)
		}
		value, err := readValues(schema, t, given.values[name])
		if err != nil {
			return nil, &wip.Failure{Code: wip.CodeInvalidArguments, Message: fmt.Sprintf("%s: %v", name, err)}
		}
		given.members[name] = value
	}
	return json.Marshal(given.members, json.Deterministic(true), jsontext.PreserveRawStrings(true))
}

func readValues(schema *wip.Schema, t *wip.Type, texts []string) ([]byte, error) {
	if len(texts) == 1 && (t.Kind != wip.KindList || strings.HasPrefix(strings.TrimSpace(texts[0]), "[")) {
		return readValue(schema, t, texts[0])
	}
	if t.Kind != wip.KindList {
		return nil, fmt.Errorf("it is given %d times, and is not a list", len(texts))
	}
	items := make([][]byte, len(texts))
	for i, text := range texts {
		var err error
		if items[i], err = readValue(schema, schema.Resolve(t.Items), text); err != nil {
			return nil, err
		}
	}
	return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]")), nil
}

func readBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxArgsBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxArgsBytes {
		return nil, errTooLarge(path)
	}
	return json.Marshal(data)
}

func errTooLarge(name string) error {
	return usagef("%s is larger than the limit of %d MiB", name, maxArgsBytes>>20)
}

func readValue(schema *wip.Schema, t *wip.Type, text string) ([]byte, error) {
	if path, ok := strings.CutPrefix(text, "@"); ok && t.Kind == wip.KindBytes { // base64 has no @
		return readBytes(path)
	}
	if t.Kind == wip.KindEntry {
		path, err := parsePath(text)
		if err != nil {
			return nil, err
		}
		text = string(path)
	}
	return schema.Text(t, text)
}
