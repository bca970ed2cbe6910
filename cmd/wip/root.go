package main

import "github.com/spf13/cobra"

func newRootCommand(g *globals) *cobra.Command {
	root := &cobra.Command{
		Use:           "wip",
		Short:         "Look at, call and check a WIP Host",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	g.addFlags(root)
	root.AddCommand(newExploreCommand(g), newMCPCommand(g), newGenCommand(g))
	for _, cmd := range root.Commands() {
		if runE := cmd.RunE; runE != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				g.started = true
				return runE(cmd, args)
			}
		}
	}
	return root
}
