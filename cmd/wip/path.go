package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

func pathArgument(typed string) (wip.Path, error) {
	path, err := browse.ParsePath(typed)
	if err != nil {
		return "", usageError{err}
	}
	return path, nil
}

// object observes the Object at a typed path.
func (g *globals) object(ctx context.Context, typed string) (*client.Object, error) {
	path, err := pathArgument(typed)
	if err != nil {
		return nil, err
	}
	host, err := g.host()
	if err != nil {
		return nil, err
	}
	object, err := client.New(host).Observe(ctx, path, 0)
	return object, adviseOnAbsence(ctx, host, path, err)
}

func adviseOnAbsence(ctx context.Context, host wip.Host, path wip.Path, err error) error {
	if wip.CodeOf(err) != wip.CodeNotFound {
		return err
	}
	if !strings.Contains(err.Error(), string(path)) {
		err = fmt.Errorf("%s: %w", textview.Path(path), err)
	}
	if near, found := browse.NearPath(ctx, host, path); found {
		return advisedError{err, fmt.Sprintf("Did you mean '%s'? It differs only in how its accents or spaces are encoded.", near)}
	}
	return advisedError{err, "'wip tree' shows what there is."}
}
