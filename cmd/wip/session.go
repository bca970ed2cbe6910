package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// session returns the Host, and a Session that remembers what this terminal or
// script has seen of it as this caller.
func (g *globals) session(cmd *cobra.Command) (wip.Host, *browse.Session, error) {
	to, err := g.destination()
	if err != nil {
		return nil, nil, err
	}
	host, err := connect(to)
	if err != nil {
		return nil, nil, err
	}
	owner := []string{g.getenv("WIP_SESSION"), to.URL}
	if owner[0] == "" {
		owner[0] = callingShell()
	}
	for _, name := range slices.Sorted(maps.Keys(to.Header)) {
		owner = append(owner, name, strings.Join(to.Header[name], "\n"))
	}
	root := ""
	if cache := g.getenv("WIP_CACHE_DIR"); cache != "" {
		root = filepath.Join(cache, "seen")
	}
	memory := browse.NewDiskMemory(root, owner, func(err error) {
		g.warn(cmd, fmt.Sprintf("a later write will not be checked against what you saw: %v; WIP_CACHE_DIR names another place", err))
	})
	return host, &browse.Session{Client: client.New(host), Memory: memory, EveryReadRenews: true}, nil
}

func (g *globals) warn(cmd *cobra.Command, message string) {
	if g.json {
		_ = printJSON(cmd.ErrOrStderr(), map[string]string{"warning": message}) // there is nowhere else to say it
		return
	}
	cmd.PrintErrln("wip:", textview.Escape(message))
}
