package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// parsePath reads a path as people type it: with any slashes at its ends, or in
// the quotes that the command prints it in.
func parsePath(typed string) (wip.Path, error) {
	if typed == "" { // more likely an unset variable than the root
		return "", errors.New("the path is empty; the root is /")
	}
	if strings.HasPrefix(typed, `"/`) {
		if unquoted, err := jsontext.AppendUnquote(nil, typed); err == nil {
			typed = string(unquoted)
		}
	}
	path := wip.Path("/" + strings.Trim(strings.TrimPrefix(typed+"/", "./"), "/"))
	return path, path.Check()
}

func pathArgument(typed string) (wip.Path, error) {
	path, err := parsePath(typed)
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
	c, err := g.client()
	if err != nil {
		return nil, err
	}
	object, err := c.Observe(ctx, path, 0)
	return object, adviseOnAbsence(path, err)
}

func adviseOnAbsence(path wip.Path, err error) error {
	if wip.CodeOf(err) != wip.CodeNotFound {
		return err
	}
	if !strings.Contains(err.Error(), string(path)) {
		err = fmt.Errorf("%s: %w", textview.Path(path), err)
	}
	return advisedError{err, "'wip tree' shows what there is."}
}
