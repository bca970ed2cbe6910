package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client/mcp"
)

func newMCPCommand(g *globals) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the Host to an AI agent over MCP",
		Long: `Speaks the Model Context Protocol on standard input and output, with three
tools: tree, inspect and invoke. An MCP client starts this command; the agent
then acts with the credentials that it was given.`,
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
			log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{ReplaceAttr: g.redactErrors}))
			return mcp.Serve(cmd.Context(), discreetHost{host, g}, cmd.InOrStdin(), cmd.OutOrStdout(), mcp.MaxOutputBytes(limit), mcp.Logger(log))
		},
	}
	cmd.Flags().IntVar(&limit, "max-output", 32<<10, "cut the Host's text in a tool's result to this many `bytes`")
	return cmd
}
