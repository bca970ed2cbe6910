package main

import "github.com/spf13/cobra"

func newExploreCommand(_ *globals) *cobra.Command {
	return &cobra.Command{Use: "explore", Short: "Browse the Host in a web page"}
}
