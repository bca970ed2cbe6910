package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/internal/gen"
	"github.com/wipgo/wipgo/wip/textview"
)

func newGenCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "gen [packages]",
		Short: "Give reflection the comments and names of a Go package",
		Long: `Gen writes wip_gen.go in each package, by default the one in the current
directory. The file declares WIPOptions, which holds the package's comments, the
names of parameters and results, and the constants of enums. Pass it to the Host:

	host := wiphost.New(wiphost.Declare(WIPOptions))

A pattern with "..." stands for the packages that already use wip gen.`,
		Example: `  //go:generate go run github.com/wipgo/wipgo/cmd/wip gen
  wip gen --check ./...`,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			return reportLines(cmd, generate(cmd, patterns, check))
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if a file is stale or missing")
	return cmd
}

func generate(cmd *cobra.Command, patterns []string, check bool) error {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	files, err := gen.Generate(cmd.Context(), "", patterns...)
	for _, file := range files {
		if check {
			err = errors.Join(err, file.Check())
			continue
		}
		for _, note := range file.Notes {
			cmd.PrintErrln("wip:", note)
		}
		err = errors.Join(err, file.Write())
	}
	return err
}

// reportLines gives each of several mistakes a line of its own. It prints all
// but the last, which it returns.
func reportLines(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for _, line := range lines[:len(lines)-1] {
		cmd.PrintErrln("wip:", textview.Escape(line))
	}
	return errors.New(lines[len(lines)-1])
}
