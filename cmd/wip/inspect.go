package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

func newInspectCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "inspect PATH",
		Short: "Print the signatures of an Object and its Interfaces",
		Long: `Print the signatures of an Object and its Interfaces.

SCOPE::NAME or SCOPE::NAME#OPERATION in place of a path prints only that.
Signatures show the summaries of the documentation; --json has the details too.`,
		Example: `  wip inspect /visits
  wip inspect /visits --json | jq -r '.interfaces[].descriptor.operations[].name'`,
		Args:              takes(1, 1),
		ValidArgsFunction: g.completeOnlyPath,
		RunE:              g.inspect,
	}
}

func (g *globals) inspect(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	path, err := pathArgument(args[0])
	if err != nil {
		return err
	}
	host, session, err := g.session(cmd)
	if err != nil {
		return err
	}
	object, err := session.Client.Observe(ctx, path, 0)
	if ref, operation, ok := browse.ParseReference(args[0]); ok && wip.CodeOf(err) == wip.CodeNotFound {
		iface, err := session.Client.FetchInterface(ctx, ref)
		if err != nil {
			return err
		}
		return g.printInterface(cmd.OutOrStdout(), iface.Interface, operation)
	}
	if err != nil {
		return adviseOnAbsence(ctx, host, path, err)
	}
	// One Interface that cannot be read does not hide the others.
	interfaces, unread := fetchInterfaces(ctx, object)
	session.Inspected(object, interfaces)
	return cmp.Or(g.printInspection(cmd.OutOrStdout(), object, interfaces), unread)
}

// printInterface prints an Interface, cut down to one operation unless that is "".
func (g *globals) printInterface(w io.Writer, iface wip.Interface, operation string) error {
	if whole := iface.Descriptor; operation != "" {
		if whole.Operation(operation) == nil {
			return &wip.Failure{Code: wip.CodeOperationNotFound, Message: textview.Reference(iface.Reference) + " has no operation " + textview.Quote(operation)}
		}
		iface.Descriptor = whole.Select(func(i int) bool { return whole.Operations[i].Name == operation })
	}
	if g.json {
		return printJSON(w, toInterfaceJSON(&iface))
	}
	_, err := io.WriteString(w, textview.Interface(iface.Reference, iface.Descriptor))
	return err
}

// fetchInterfaces returns those of the Object's Interfaces that can be had, in
// its order, and the error of one that cannot.
func fetchInterfaces(ctx context.Context, object *client.Object) ([]*client.Interface, error) {
	refs := object.Seen().Interfaces
	all := make([]*client.Interface, len(refs))
	var group errgroup.Group
	group.SetLimit(8)
	for i, ref := range refs {
		group.Go(func() (err error) {
			if all[i], err = object.Interface(ctx, ref); err != nil {
				return fmt.Errorf("%s: %w", textview.Reference(ref), err)
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(all, func(iface *client.Interface) bool { return iface == nil }), err
}

func (g *globals) printInspection(w io.Writer, object *client.Object, interfaces []*client.Interface) error {
	seen := object.Seen()
	if g.json {
		out := struct {
			Object     objectJSON      `json:"object"`
			Interfaces []interfaceJSON `json:"interfaces"`
		}{Object: toObjectJSON(&seen)}
		for _, iface := range interfaces {
			out.Interfaces = append(out.Interfaces, toInterfaceJSON(&iface.Interface))
		}
		return printJSON(w, out)
	}
	blocks := []string{textview.Object(seen)}
	for _, iface := range interfaces {
		blocks = append(blocks, textview.Interface(iface.Reference, iface.Descriptor))
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}
