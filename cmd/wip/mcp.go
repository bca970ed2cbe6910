package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client/mcp"
)

func newMCPCommand(g *globals) *cobra.Command {
	var limit int
	var readOnly bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the Host to an AI agent over MCP",
		Long: `Speaks the Model Context Protocol on standard input and output, with four
tools: tree, inspect, read and invoke. An MCP client starts this command; the
agent then acts with the credentials that it was given.`,
		Example: `  wip mcp --endpoint http://127.0.0.1:8080/wip

  # In an MCP client's configuration:
  {"mcpServers": {"todo": {"command": "wip", "args": ["mcp", "--endpoint", "http://127.0.0.1:8080/wip"]}}}`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if limit < 1024 {
				return usagef("--max-output must be at least 1024")
			}
			host, err := g.host()
			if err != nil {
				return err
			}
			options := []mcp.Option{
				mcp.MaxOutputBytes(limit), mcp.Redact(g.secrets()...), mcp.Logger(slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))),
			}
			if readOnly {
				options = append(options, mcp.ReadOnly())
			}
			return mcp.Serve(cmd.Context(), host, cmd.InOrStdin(), cmd.OutOrStdout(), options...)
		},
	}
	cmd.Flags().IntVar(&limit, "max-output", 32<<10, "cut the Host's text in a tool's result to this many `bytes`")
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "offer no invoke, so that only read-only operations can run")
	return cmd
}
