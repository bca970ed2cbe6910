package main

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

func newRootCommand(g *globals) *cobra.Command {
	root := &cobra.Command{
		Use:   "wip",
		Short: "Look at, call and check a WIP Host",
		Long: `Look at, call and check a WIP Host.

Environment:
  WIP_ENDPOINT   the Host's URL, unless --endpoint gives it
  WIP_TOKEN      a bearer token for every request
  WIP_SESSION    names whose looks a write is checked against; by default,
                 those of this terminal or script
  WIP_CACHE_DIR  where they are kept; by default, wip in the user's cache directory

Exit status:
  0  done
  1  failed, with no effect
  2  the command line is wrong
  3  a call was sent, and may or may not have run
  4  a call ran, and its result is another case than "ok"`,
		Example: `  wip tree
  wip inspect /visits
  wip call /visits add by=2
  wip --endpoint https://example.com/wip check
  source <(wip completion bash)`,
		// Left to itself, cobra repeats an unknown command before it has read -H,
		// and that may be the rest of a header.
		Args:                       noCommand,
		RunE:                       func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	g.addFlags(root)
	root.AddCommand(newTreeCommand(g), newInspectCommand(g), newCallCommand(g), newCheckCommand(g),
		newExploreCommand(g), newMCPCommand(g), newGenCommand(), newClientCommand(g))
	for _, cmd := range root.Commands() {
		if runE := cmd.RunE; runE != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				if err := g.checkHeaderFlags(); err != nil {
					return err
				}
				g.started = true
				return runE(cmd, args)
			}
		}
	}
	return root
}

// addBuiltins adds cobra's help and completion, which would answer a name that
// they do not know with help and status 0.
func addBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if found, _, _ := root.Find(args); found == root {
					return noCommand(root, args)
				}
				return nil
			}
		case "completion":
			cmd.Args, cmd.RunE = cobra.ArbitraryArgs, func(*cobra.Command, []string) error {
				return usagef("name a shell: bash, zsh, fish or powershell")
			}
		}
	}
}

func noCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if like := root.SuggestionsFor(args[0]); len(like) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(like, " or "))
	}
	return usagef("unknown command %q", args[0])
}

// noArguments does not repeat them: the likely one is an endpoint, which may hold a password.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usagef("%s takes no arguments; give the endpoint with -e", cmd.Name())
	}
	return nil
}

// takes checks the number of arguments; a negative most is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usagef("too few arguments for: %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return usagef("too many arguments for: %s", cmd.UseLine())
		}
		return nil
	}
}
