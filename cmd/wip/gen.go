package main

import "github.com/spf13/cobra"

func newGenCommand(_ *globals) *cobra.Command {
	return &cobra.Command{Use: "gen", Short: "Give reflection the comments and names of a Go package"}
}
