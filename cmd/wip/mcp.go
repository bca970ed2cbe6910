package main

import "github.com/spf13/cobra"

func newMCPCommand(_ *globals) *cobra.Command {
	return &cobra.Command{Use: "mcp", Short: "Offer the Host to an AI agent over MCP"}
}
