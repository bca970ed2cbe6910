package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// errResultLost must not end in status 1, which promises that nothing ran.
var errResultLost = errors.New("the operation ran, but its result could not be written")

type callCommand struct {
	*globals
	argsFlags     []string
	interfaceFlag string
}

func newCallCommand(g *globals) *cobra.Command {
	c := &callCommand{globals: g}
	cmd := &cobra.Command{
		Use:   "call PATH OPERATION [name=value...]",
		Short: "Call an operation and print its result",
		Long: `Call an operation and print its result as JSON. A call is never sent twice.

Each value is read by its declared type: title=007 is a string and by=7 an
integer. A record or a union is JSON. A list is JSON, or its name repeated
for each item. Bytes are base64, or @FILE. A name=value takes the place of
that member of --args.`,
		Example: `  wip call /visits add by=2
  wip call /shop add title='Green tea' tags=drink tags=sale
  wip call /shop add --args '{"title": "Green tea"}'
  wip call /shop add --args @tea.json title='Black tea'
  wip call /shop add --args - < tea.json
  wip call /shop/tea get --interface product`,
		Args:              takes(2, -1),
		ValidArgsFunction: c.complete,
		RunE:              c.run,
	}
	cmd.Flags().StringArrayVar(&c.argsFlags, "args", nil, "the arguments as a `JSON` object, @FILE, or - for standard input")
	cmd.Flags().StringVarP(&c.interfaceFlag, "interface", "i", "", "the Interface, as `NAME` or scope::name, if several have the operation")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("interface", c.completeInterface))
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return advisedError{err, "An operation's arguments are written name=value. See 'wip call --help'."}
	})
	return cmd
}

func (c *callCommand) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	given, err := parseGiven(args[2:])
	if len(c.argsFlags) > 1 {
		err = usagef("--args is given more than once; give one, and further arguments as name=value")
	} else if err == nil && len(c.argsFlags) == 1 {
		given.members, err = readArgsFlag(ctx, c.argsFlags[0], cmd.InOrStdin())
	}
	if err != nil {
		return err
	}
	object, err := c.object(ctx, args[0])
	if err != nil {
		return err
	}
	iface, op, err := c.resolve(ctx, object, args[1])
	if err != nil {
		return err
	}
	var result jsontext.Value
	arguments, err := given.encode(iface.Schema, op)
	if err == nil {
		err = object.Call(ctx, op.Name, arguments, &result, client.Via(iface.Reference), client.Lenient())
	}
	if wip.CodeOf(err) == wip.CodeInvalidArguments {
		return advisedError{err, "\n" + textview.Operation(iface.Reference, iface.Descriptor, op.Name)}
	} else if err != nil {
		return err
	}
	return c.printResult(cmd, iface.Schema.Resolve(&op.Returns.Type), result)
}

// resolve finds an operation that is typed bare, or as interface#operation.
func (c *callCommand) resolve(ctx context.Context, object *client.Object, typed string) (*client.Interface, *wip.Operation, error) {
	via, name := c.interfaceFlag, typed
	if i := strings.LastIndexByte(typed, '#'); i > 0 && via == "" {
		via, name = typed[:i], typed[i+1:]
	}
	var opts []client.CallOption
	var iface *client.Interface
	var err error
	if via != "" {
		var ref wip.Reference
		ref, err = object.Reference(via)
		opts = append(opts, client.Via(ref))
	}
	if err == nil {
		iface, err = object.Resolve(ctx, name, opts...)
	}
	if errors.As(err, new(*client.AmbiguousError)) {
		return nil, nil, advisedError{usageError{err}, "Name one with --interface."}
	} else if err != nil {
		return nil, nil, err
	}
	return iface, iface.Descriptor.Operation(name), nil
}

func (c *callCommand) printResult(cmd *cobra.Command, t *wip.Type, result jsontext.Value) error {
	outcome := client.Union{Case: "ok"}
	var err error
	if t.Kind == wip.KindUnion && slices.ContainsFunc(t.Cases, func(c wip.Case) bool { return c.Name == "ok" }) {
		err = outcome.UnmarshalJSON(result)
	}
	if err == nil {
		err = writeResult(cmd.OutOrStdout(), result, !c.json)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", errResultLost, err)
	case outcome.Case == "ok":
		return nil
	case !c.json:
		cmd.PrintErrln("wip: the operation returned", textview.Quote(outcome.Case))
	}
	return reportedError{exitOtherCase}
}

// maxIndent is how deep a result may be and still be indented, which takes space
// for each line times its depth.
const maxIndent = 20

// writeResult changes only white space, so numbers keep their digits.
func writeResult(w io.Writer, result jsontext.Value, indent bool) (err error) {
	switch kind := result.Kind(); {
	case kind != '{' && kind != '[': // a file's text, however long, has no layout
	case indent && jsonio.Inspect(result, maxIndent) == nil:
		err = result.Indent(jsontext.WithIndent("  "))
	case bytes.IndexByte(result, '\n') >= 0: // or it is one line already
		err = result.Compact()
	}
	if err != nil {
		return err
	}
	return printRawJSON(w, result)
}
