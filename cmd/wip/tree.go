package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

func newTreeCommand(g *globals) *cobra.Command {
	var depth uint32
	cmd := &cobra.Command{
		Use:   "tree [PATH]",
		Short: "Draw the Objects at and below a path",
		Long: `Draw the Objects at and below a path, with their Interfaces and descriptions.

A name that ends in /… has children that were not observed, if it has any.
Objects that are not indexable are never listed, yet answer at their paths.
Without --depth, a tree that is too large for the Host is drawn less deep.`,
		Example: `  wip tree
  wip tree /todos --depth 1
  wip tree --json | jq -r '.children[].object.name'`,
		Args:              takes(0, 1),
		ValidArgsFunction: g.completeOnlyPath,
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := pathArgument(append(args, "/")[0])
			if err != nil {
				return err
			}
			host, err := g.host()
			if err != nil {
				return err
			}
			o, err := host.Observe(cmd.Context(), path, depth)
			for wip.CodeOf(err) == wip.CodeResourceLimitExceeded && depth > 1 && !cmd.Flags().Changed("depth") {
				depth--
				o, err = host.Observe(cmd.Context(), path, depth)
			}
			switch {
			case wip.CodeOf(err) == wip.CodeResourceLimitExceeded:
				return advisedError{err, "Try a smaller --depth or a deeper path; 'wip inspect' may show an operation that lists in pages."}
			case err != nil:
				return adviseOnAbsence(cmd.Context(), host, path, err)
			case g.json:
				return printJSON(cmd.OutOrStdout(), toObservationJSON(&o))
			}
			_, err = io.WriteString(cmd.OutOrStdout(), textview.Tree(path, o))
			return err
		},
	}
	cmd.Flags().Uint32VarP(&depth, "depth", "d", 2, "observe `N` levels of children")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("depth", cobra.NoFileCompletions))
	return cmd
}
