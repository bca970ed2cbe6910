package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/internal/clientgen"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

func newClientCommand(g *globals) *cobra.Command {
	var lang, out string
	var check bool
	cmd := &cobra.Command{
		Use:   "client --lang go|ts --out DIR PATH|SCOPE::NAME...",
		Short: "Write a typed client in Go or TypeScript",
		Long: `Write a typed client in Go or TypeScript, from the Host's Descriptors.

A PATH stands for all the Interfaces of the Object there, but not its children's.
The client has the operations that the Host shows to your token.

--check writes nothing. It fails if the files in DIR are stale, and says whether
the Host's change breaks them.`,
		Example: `  wip client --lang go --out todoapi /todos /todos::todo.read /todos::todo.write
  wip client --lang ts --out src/api /visits
  wip client --lang ts --out src/api /visits --check`,
		Args: takes(1, -1),
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return g.completeOnlyPath(cmd, nil, typed)
		},
		RunE: func(cmd *cobra.Command, targets []string) error {
			generate, err := clientGenerator(lang, out)
			if err != nil {
				return err
			}
			interfaces, err := g.namedInterfaces(cmd.Context(), targets)
			if err != nil {
				return err
			}
			generated, err := generate(interfaces)
			if err != nil {
				return err
			}
			if check {
				return checkClient(generated, out)
			}
			return generated.Write(out)
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "", "the language: `go|ts`")
	cmd.Flags().StringVar(&out, "out", "", "the `DIR` to write to")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if the files are stale")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions([]string{"go", "ts"}, cobra.ShellCompDirectiveNoFileComp)))
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	return cmd
}

func clientGenerator(lang, out string) (func([]clientgen.Interface) (*clientgen.Client, error), error) {
	if out == "" {
		return nil, usagef("name the client's directory with --out")
	}
	switch strings.ToLower(lang) {
	case "ts", "typescript":
		return clientgen.TypeScript, nil
	case "go", "golang":
		pkg, err := clientgen.GoPackage(out)
		return func(interfaces []clientgen.Interface) (*clientgen.Client, error) {
			return clientgen.Go(pkg, interfaces)
		}, err
	}
	return nil, usagef("--lang must be go or ts")
}

// namedInterfaces fetches the Interfaces that typed paths and references stand for.
func (g *globals) namedInterfaces(ctx context.Context, targets []string) ([]clientgen.Interface, error) {
	var all []clientgen.Interface
	for _, typed := range targets {
		fetched, err := g.interfacesOf(ctx, typed)
		if err != nil {
			return nil, err
		}
		for _, iface := range fetched {
			all = append(all, clientgen.Interface{Reference: iface.Reference, Descriptor: iface.Descriptor})
		}
	}
	return all, nil
}

// interfacesOf tries a path first, since an Object's name may have "::" in it.
func (g *globals) interfacesOf(ctx context.Context, typed string) ([]*client.Interface, error) {
	object, err := g.object(ctx, typed)
	ref, operation, isReference := browse.ParseReference(typed)
	switch {
	case err == nil && len(object.Seen().Interfaces) == 0:
		return nil, advisedError{fmt.Errorf("%s has no Interface", textview.Path(object.Path())), "Name the Objects that you want to call; 'wip tree' shows them."}
	case err == nil:
		return fetchInterfaces(ctx, object)
	case !isReference || wip.CodeOf(err) != wip.CodeNotFound:
		return nil, err
	case operation != "":
		return nil, usagef("a client has all of an Interface's operations; name %s alone", textview.Reference(ref))
	}
	host, err := g.host()
	if err != nil {
		return nil, err
	}
	iface, err := client.New(host).FetchInterface(ctx, ref)
	if wip.CodeOf(err) == wip.CodeInterfaceNotFound {
		err = advisedError{fmt.Errorf("%s: %w", textview.Reference(ref), err), "'wip inspect PATH' shows an Object's Interfaces."}
	}
	return []*client.Interface{iface}, err
}

func checkClient(generated *clientgen.Client, dir string) error {
	report, err := generated.Check(dir)
	if err == nil && len(report.Stale) == 0 {
		return nil
	}
	switch stale := strings.Join(report.Stale, ", "); {
	case err != nil:
	case len(report.Broken) > 0:
		err = fmt.Errorf("stale, and the Host's change breaks the client: %s\n  %s", stale, strings.Join(report.Broken, "\n  "))
	default:
		err = fmt.Errorf("stale, but the Host's change does not break the client: %s", stale)
	}
	return advisedError{err, "Run the same command without --check."}
}
