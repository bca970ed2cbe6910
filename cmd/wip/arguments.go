package main

import (
	"bytes"
	"context"
	"encoding/base64"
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

	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

const maxArgsBytes = 64 << 20

// givenArguments are those of a call, before their types are known.
type givenArguments struct {
	members map[string]jsontext.Value // of --args
	names   []string                  // of each name=value and --file, once and in order
	values  map[string][]givenValue
	stdin   io.Reader
	// files holds what has been read, since a call may be prepared again and a
	// pipe can be read only once.
	files map[string][]byte
}

// A givenValue is text from the command line, or the name of a file that holds it.
type givenValue struct {
	text   string
	isFile bool
}

func readArguments(ctx context.Context, pairs, argsFlags, fileFlags []string, stdin io.Reader) (*givenArguments, error) {
	given := &givenArguments{
		members: map[string]jsontext.Value{}, values: map[string][]givenValue{}, stdin: stdin, files: map[string][]byte{},
	}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		switch {
		case strings.HasPrefix(pair, "{"):
			return nil, usagef("arguments in JSON go after --args")
		case !ok || name == "":
			return nil, usagef("%s is not name=value; a value with spaces needs quotes", textview.Quote(pair))
		}
		given.add(name, givenValue{text: value})
	}
	for _, flag := range fileFlags {
		name, file, _ := strings.Cut(flag, "=")
		if name == "" || file == "" {
			return nil, usagef("--file takes NAME=FILE, or NAME=- for standard input")
		}
		given.add(name, givenValue{text: file, isFile: true})
	}
	if i := slices.IndexFunc(given.names, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return nil, usagef("the name %s is not UTF-8", textview.Quote(given.names[i]))
	}

	stdinUses := 0
	for _, flag := range slices.Concat(argsFlags, fileFlags) {
		if flag == "-" || flag == "@-" || strings.HasSuffix(flag, "=-") {
			stdinUses++
		}
	}
	var err error
	switch {
	case len(argsFlags) > 1:
		err = usagef("--args is given more than once; give one, and further arguments as name=value")
	case stdinUses > 1:
		err = usagef("standard input can give only one of --args and --file")
	case len(argsFlags) == 1:
		given.members, err = given.readArgsFlag(ctx, argsFlags[0])
	}
	return given, err
}

func (given *givenArguments) add(name string, value givenValue) {
	if given.values[name] == nil {
		given.names = append(given.names, name)
	}
	given.values[name] = append(given.values[name], value)
}

func (given *givenArguments) readArgsFlag(ctx context.Context, flag string) (map[string]jsontext.Value, error) {
	text, name := []byte(flag), "--args"
	var err error
	if file, isFile := strings.CutPrefix(flag, "@"); isFile || flag == "-" {
		text, err = given.readFile(ctx, file)
		name = sourceName(file)
	}
	if err == nil {
		text, err = decodeText(text, name)
	}
	switch {
	case err != nil:
		return nil, err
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

func sourceName(file string) string {
	if file == "-" {
		return "standard input"
	}
	return file
}

// readFile heeds an interrupt while a terminal or a pipe keeps it waiting.
func (given *givenArguments) readFile(ctx context.Context, name string) ([]byte, error) {
	if data, read := given.files[name]; read {
		return data, nil
	}
	source := given.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, usageError{err}
		}
		defer file.Close()
		source = file
	}
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(source, maxArgsBytes+1))
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return nil, usageError{err}
		}
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if len(data) > maxArgsBytes {
		return nil, usagef("%s is larger than the limit of %d MiB", sourceName(name), maxArgsBytes>>20)
	}
	given.files[name] = data
	return data, nil
}

// decodeText heeds a byte order mark, and drops it.
func decodeText(data []byte, source string) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) {
		return nil, usagef("%s is not UTF-8, nor UTF-16 with a byte order mark", source)
	}
	return text, nil
}

// encode leaves unknown and missing names for the call's own check to report.
func (given *givenArguments) encode(ctx context.Context, schema *wip.Schema, op *wip.Operation) ([]byte, error) {
	for _, name := range given.names {
		parameter := &wip.Field{Type: wip.Type{Kind: wip.KindString}}
		if i := slices.IndexFunc(op.Parameters, func(p wip.Field) bool { return p.Name == name }); i >= 0 {
			parameter = &op.Parameters[i]
		}
		value, err := given.encodeValues(ctx, schema, parameter, given.values[name])
		if errors.As(err, new(usageError)) {
			return nil, fmt.Errorf("%s: %w", name, err)
		} else if err != nil {
			return nil, &wip.Failure{Code: wip.CodeInvalidArguments, Message: fmt.Sprintf("%s: %v", name, err)}
		}
		given.members[name] = value
	}
	return json.Marshal(given.members, json.Deterministic(true), jsontext.PreserveRawStrings(true))
}

// encodeValues returns the JSON of all that was given for one parameter.
func (given *givenArguments) encodeValues(ctx context.Context, schema *wip.Schema, parameter *wip.Field, values []givenValue) ([]byte, error) {
	t := schema.Resolve(&parameter.Type)
	isList, itemType := t.Kind == wip.KindList, t
	if isList {
		itemType = schema.Resolve(t.Items)
	} else if len(values) > 1 {
		return nil, fmt.Errorf("it is given %d times, and is not a list", len(values))
	}
	items := make([]jsontext.Value, len(values))
	for i, value := range values {
		text, err := given.text(ctx, itemType, value)
		if err != nil {
			return nil, err
		}
		alone := len(values) == 1
		if isList && alone && strings.HasPrefix(strings.TrimSpace(text), "[") {
			return schema.Text(t, text)
		}
		items[i], err = encodeText(schema, itemType, text)
		// What is no item may stand for the whole: an object for a map, or nothing for
		// what is optional. The call's own lenient walk then converts it or says why not.
		isMap := isList && strings.HasPrefix(strings.TrimSpace(text), "{")
		isNothing := text == "" || text == "null"
		standsForWhole := alone && (isMap || isNothing)
		if err != nil && standsForWhole && itemType.Kind != wip.KindEntry {
			return json.Marshal(text)
		} else if err != nil {
			return nil, err
		}
	}
	if isList {
		return browse.List(items), nil
	}
	return items[0], nil
}

// text returns a value as it would be typed.
func (given *givenArguments) text(ctx context.Context, t *wip.Type, value givenValue) (string, error) {
	if file, ok := strings.CutPrefix(value.text, "@"); ok && !value.isFile && t.Kind == wip.KindBytes { // base64 has no @
		value = givenValue{text: file, isFile: true}
	}
	if !value.isFile {
		return value.text, nil
	}
	data, err := given.readFile(ctx, value.text)
	switch {
	case err != nil:
		return "", err
	case t.Kind == wip.KindBytes:
		return base64.StdEncoding.EncodeToString(data), nil
	}
	text, err := decodeText(data, sourceName(value.text))
	if t.Kind != wip.KindString { // only a string keeps the line break that ends a file
		text = bytes.TrimRight(text, "\r\n")
		if err == nil && len(text) == 0 { // as from a command that failed, so it must not mean "left out"
			err = usagef("%s is empty", sourceName(value.text))
		}
	}
	return string(text), err
}

func encodeText(schema *wip.Schema, t *wip.Type, text string) ([]byte, error) {
	if t.Kind == wip.KindEntry {
		path, err := browse.ParsePath(text)
		if err != nil {
			return nil, err
		}
		text = string(path)
	}
	return schema.Text(t, text)
}
