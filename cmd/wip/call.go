package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// errResultLost must not end in status 1, which promises that nothing ran.
var errResultLost = errors.New("the operation ran, but its result could not be written")

type callCommand struct {
	*globals
	argsFlags     []string
	fileFlags     []string
	interfaceFlag string
	then          string
	output        string
	all, force    bool
}

func newCallCommand(g *globals) *cobra.Command {
	c := &callCommand{globals: g}
	cmd := &cobra.Command{
		Use:   "call PATH OPERATION [name=value...]",
		Short: "Call an operation and print its result",
		Long: `Call an operation and print its result as JSON. A call that may have run is
never sent again.

Each value is read by its declared type: title=007 is a string and by=7 an
integer. A record or a union is JSON. A list is JSON, or its name repeated
for each item. Bytes are base64, or @FILE. --file gives any value from a file.
A name=value takes the place of that member of --args.

A write is refused if the Object has changed since this terminal or script
last inspected or read it. Look again, or pass --force.`,
		Example: `  wip call /visits add by=2
  wip call /shop add title='Green tea' tags=drink tags=sale
  wip call /shop add --args @tea.json title='Black tea'
  wip call /shop add title=Sencha --file story=story.md
  wip call /shop list --all --then get
  wip call /files/photo.jpg read --output photo.jpg
  wip call /shop/tea get --interface product`,
		Args:              takes(2, -1),
		ValidArgsFunction: c.complete,
		RunE:              c.run,
	}
	cmd.Flags().StringArrayVar(&c.argsFlags, "args", nil, "the arguments as a `JSON` object, @FILE, or - for standard input")
	cmd.Flags().StringVarP(&c.interfaceFlag, "interface", "i", "", "the Interface, as `NAME` or scope::name, if several have the operation")
	cmd.Flags().StringArrayVar(&c.fileFlags, "file", nil, "take an argument from a file, as `NAME=FILE`; - is standard input")
	cmd.Flags().StringVar(&c.then, "then", "", "run a read-only `OPERATION` on each entry of the result, and print a table")
	cmd.Flags().BoolVar(&c.all, "all", false, "follow next_X to the last page, and print the pages as one")
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "save the result's bytes or text, whole, to `FILE`; - is standard output")
	cmd.Flags().BoolVar(&c.force, "force", false, "call even if the Object has changed since you looked at it")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("then", cobra.NoFileCompletions))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("interface", c.completeInterface))
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return advisedError{err, "An operation's arguments are written name=value. See 'wip call --help'."}
	})
	return cmd
}

func (c *callCommand) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	path, err := pathArgument(args[0])
	if err != nil {
		return err
	}
	if err := c.checkFlags(cmd); err != nil {
		return err
	}
	given, err := readArguments(ctx, args[2:], c.argsFlags, c.fileFlags, cmd.InOrStdin())
	if err != nil {
		return err
	}
	host, session, err := c.session(cmd)
	if err != nil {
		return err
	}
	session.Force = c.force
	var file *outputFile
	if c.output != "" { // before the call, so that a wrong name loses no result
		if file, err = createOutput(c.output, cmd.OutOrStdout()); err != nil {
			return usagef("--output: %w", err)
		}
		defer file.discard()
	}

	result, err := session.Call(ctx, browse.Request{
		Path: path, Interface: c.interfaceFlag, Operation: args[1], ReadOnly: c.all || c.then != "",
		Arguments: func(schema *wip.Schema, op *wip.Operation) ([]byte, error) {
			if _, err := browse.ContentField(schema, op); err != nil && file != nil {
				return nil, usagef("--output: %w; for its JSON, use > FILE", err)
			}
			return given.encode(ctx, schema, op)
		},
	})
	switch {
	case err != nil && result.Object == nil:
		return adviseOnAbsence(ctx, host, path, err)
	case err != nil:
		return adviseOnCall(result, err)
	}
	err = c.deliver(cmd, session, result, file)
	if err != nil && !result.Operation.ReadOnly() && !errors.As(err, new(reportedError)) {
		return fmt.Errorf("%w: %w", errResultLost, err)
	}
	return err
}

func (c *callCommand) checkFlags(cmd *cobra.Command) error {
	for _, name := range []string{"then", "output"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty", name)
		}
	}
	if c.then != "" && c.output != "" {
		return usagef("--output saves bytes or text, not the table of --then; for that, use > FILE")
	}
	return nil
}

func adviseOnCall(result *browse.Result, err error) error {
	switch {
	case errors.As(err, new(*client.AmbiguousError)):
		return advisedError{usageError{err}, "Name one with --interface."}
	case errors.Is(err, client.ErrNotReadOnly):
		return advisedError{usageError{err}, "--all and --then work only with read-only operations. Nothing ran."}
	case wip.CodeOf(err) == wip.CodeInvalidArguments && result.Operation != nil:
		return advisedError{err, "\n" + textview.Operation(result.Interface.Reference, result.Interface.Descriptor, result.Operation.Name)}
	}
	return err
}

// deliver does with a call's result what the flags ask for.
func (c *callCommand) deliver(cmd *cobra.Command, session *browse.Session, result *browse.Result, file *outputFile) (err error) {
	switch {
	case file != nil:
		result, err = c.save(cmd, result, file)
	case c.all:
		result, err = c.joinPages(cmd, result)
	}
	if err != nil {
		return err
	}
	session.Shown(result)
	switch {
	case result.Case != "ok":
		return c.printOtherCase(cmd, result)
	case file != nil:
		return nil
	case c.then != "":
		return c.printTable(cmd, session, result)
	}
	return writeResult(cmd.OutOrStdout(), result.Value, !c.json)
}

func (c *callCommand) printOtherCase(cmd *cobra.Command, result *browse.Result) error {
	out := cmd.OutOrStdout()
	if c.output == "-" { // it must not pass for the content
		out = cmd.ErrOrStderr()
	}
	if err := writeResult(out, result.Value, !c.json); err != nil {
		return err
	}
	if !c.json {
		cmd.PrintErrln("wip: the operation returned", textview.Quote(result.Case))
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
