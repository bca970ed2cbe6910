package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// completionTimeout keeps a Host that hangs from hanging the shell. Completion
// offers nothing on any error, and never calls an operation.
const completionTimeout = 3 * time.Second

// offers collects the words that start with what was typed.
type offers struct {
	typed string
	words []cobra.Completion
}

// add leaves out a word that could drive the terminal, or that a shell's
// completion script might expand; escaped, it would name something else.
func (o *offers) add(word, description string) bool {
	if !strings.HasPrefix(word, o.typed) || textview.Escape(word) != word || strings.ContainsAny(word, shellExpands) {
		return false
	}
	description, _, _ = strings.Cut(description, "\n")
	description = strings.Map(func(c rune) rune {
		if strings.ContainsRune(shellExpands, c) {
			return -1
		}
		return c
	}, description)
	if description != "" {
		word = cobra.CompletionWithDesc(word, textview.Escape(description))
	}
	o.words = append(o.words, word)
	return true
}

const shellExpands = "$`"

func summaryOf(doc *wip.Doc) string {
	if doc == nil {
		return ""
	}
	return doc.Summary
}

func (g *globals) completeOnlyPath(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return g.completePath(cmd, args, typed)
}

func (g *globals) completePath(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	directory := typed[:strings.LastIndexByte(typed, '/')+1]
	if typed == "" {
		directory = "/"
	}
	parent, err := browse.ParsePath(directory + "/")
	host, unusable := g.host()
	if err != nil || unusable != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	listing, _ := host.Observe(ctx, parent, 1)
	o := offers{typed: typed}
	var last string
	for _, child := range listing.Children {
		if o.add(directory+child.Object.Name, child.Object.Description.Value) {
			last = child.Object.Name
		}
	}
	// A second word keeps the shell from ending a path that can go on.
	if len(o.words) == 1 {
		if below, err := host.Observe(ctx, parent.Child(last), 1); err != nil || len(below.Children) > 0 {
			o.add(directory+last+"/", "")
		}
	}
	return o.words, cobra.ShellCompDirectiveNoFileComp
}

func (c *callCommand) complete(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return c.completePath(cmd, args, typed)
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	o, directive := offers{typed: typed}, cobra.ShellCompDirectiveNoFileComp
	object, err := c.object(ctx, args[0])
	if err != nil {
		return nil, directive
	}
	if len(args) == 1 {
		chosen, unchosen := object.Reference(c.interfaceFlag)
		interfaces, _ := fetchInterfaces(ctx, object)
		offered := map[string]bool{}
		for _, iface := range interfaces {
			for _, op := range iface.Descriptor.Operations {
				if !offered[op.Name] && (unchosen != nil || iface.Reference == chosen) {
					offered[op.Name] = o.add(op.Name, summaryOf(op.Documentation))
				}
			}
		}
		return o.words, directive
	}
	iface, op, err := (&browse.Request{Interface: c.interfaceFlag, Operation: args[1]}).Resolve(ctx, object)
	if err != nil {
		return nil, directive
	}
	name, value, named := strings.Cut(typed, "=")
	for _, p := range op.Parameters {
		t := iface.Schema.Resolve(&p.Type)
		if !named {
			if t.Kind == wip.KindList || !slices.ContainsFunc(args[2:], func(arg string) bool { return strings.HasPrefix(arg, p.Name+"=") }) {
				o.add(p.Name+"=", strings.TrimSpace("("+string(t.Kind)+") "+summaryOf(p.Documentation)))
			}
			directive |= cobra.ShellCompDirectiveNoSpace
			continue
		}
		if t.Kind == wip.KindList {
			t = iface.Schema.Resolve(t.Items)
		}
		if p.Name == name {
			o.words = c.completeValue(cmd, t, value)
			for i := range o.words {
				o.words[i] = name + "=" + o.words[i]
			}
		}
	}
	return o.words, directive
}

func (c *callCommand) completeValue(cmd *cobra.Command, t *wip.Type, typed string) []cobra.Completion {
	o := offers{typed: typed}
	switch t.Kind {
	case wip.KindEntry:
		o.words, _ = c.completePath(cmd, nil, typed)
	case wip.KindBoolean:
		o.add("true", "")
		o.add("false", "")
	}
	for _, choice := range t.Cases {
		if choice.Payload == nil {
			o.add(choice.Name, summaryOf(choice.Documentation))
		}
	}
	return o.words
}

func (c *callCommand) completeInterface(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	o := offers{typed: typed}
	if object, err := c.object(ctx, append(args, "")[0]); err == nil {
		for _, ref := range object.Seen().Interfaces {
			if _, ambiguous := object.Reference(ref.Name); ambiguous != nil {
				o.add(textview.Reference(ref), "")
			} else {
				o.add(ref.Name, textview.Reference(ref))
			}
		}
	}
	return o.words, cobra.ShellCompDirectiveNoFileComp
}
