package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client/conformance"
)

func newCheckCommand(g *globals) *cobra.Command {
	var options conformance.Options
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check that a Host keeps the protocol",
		Long: `Check that a Host keeps the protocol: the HTTP binding, envelopes, observations,
Descriptors, refs and validators. The crawl starts at each PATH, or at the root.
A breach gives exit status 1.

Nothing goes to call_operation without --calls, which checks the order of
failures and the strictness about arguments. A sound Host refuses all of those
calls, but a lax one runs some of them: use data that can be lost.`,
		Example: `  wip check
  wip check --calls
  wip check / /articles/42 --max-objects 5000`,
		ValidArgsFunction: g.completePath,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, typed := range args {
				if strings.Contains(typed, "://") {
					return usagef("a Host's URL goes after --endpoint")
				}
				path, err := pathArgument(typed)
				if err != nil {
					return err
				}
				options.Paths = append(options.Paths, path)
			}
			if options.MaxObjects < 1 {
				return usagef("--max-objects must be at least 1")
			}
			endpoint, err := g.destination()
			if err != nil {
				return err
			}
			report, err := conformance.Check(cmd.Context(), endpoint, options)
			if err != nil && len(report.Breaches) == 0 {
				return err
			}
			if err = cmp.Or(err, g.printReport(cmd.OutOrStdout(), report)); err == nil && len(report.Breaches) > 0 {
				return reportedError{exitFailed}
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&options.Calls, "calls", false, "also send calls, which the Host must all refuse")
	cmd.Flags().IntVar(&options.MaxObjects, "max-objects", conformance.DefaultMaxObjects, "crawl at most `N` Objects")
	return cmd
}

func (g *globals) printReport(w io.Writer, report conformance.Report) error {
	for _, findings := range [][]conformance.Finding{report.Breaches, report.Unchecked} {
		for i := range findings {
			findings[i].Text = g.redact(findings[i].Text)
		}
	}
	if g.json {
		return printJSON(w, struct {
			Breaches   []conformance.Finding `json:"breaches"`
			Unchecked  []conformance.Finding `json:"unchecked"`
			Objects    int                   `json:"objects"`
			Interfaces int                   `json:"interfaces"`
			Requests   int                   `json:"requests"`
			Calls      int                   `json:"calls"`
		}{report.Breaches, report.Unchecked, report.Objects, len(report.Interfaces), report.Requests, report.Calls})
	}
	var b strings.Builder
	listFindings(&b, "BREACH", report.Breaches)
	listFindings(&b, "not checked", report.Unchecked)
	verdict, calls := "ok", "no calls (see --calls)"
	if n := len(report.Breaches); n > 0 {
		verdict = countOf(n, "breach", "breaches")
	}
	if report.Calls > 0 {
		calls = countOf(report.Calls, "call", "calls")
	}
	fmt.Fprintf(&b, "%s: %s, %s, %s, %s\n", verdict, countOf(report.Objects, "Object", "Objects"),
		countOf(len(report.Interfaces), "Interface", "Interfaces"), countOf(report.Requests, "request", "requests"), calls)
	_, err := io.WriteString(w, b.String())
	return err
}

// listFindings keeps the many findings of one rule from burying those of the next.
func listFindings(b *strings.Builder, label string, findings []conformance.Finding) {
	const perRule = 20
	n := 0
	for i, f := range findings {
		n++
		if n <= perRule {
			fmt.Fprintf(b, "%s %v\n", label, f)
		}
		if i+1 == len(findings) || findings[i+1].Rule != f.Rule {
			if n > perRule {
				fmt.Fprintf(b, "%s %s: %d more, which --json lists\n", label, f.Rule, n-perRule)
			}
			n = 0
		}
	}
}

func countOf(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
