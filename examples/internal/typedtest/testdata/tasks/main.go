// Tasks runs one task, by its name, with a generated client of the Host at an endpoint.
package main

import (
	"context"
	"fmt"
	"os"
	"reflect"

	"github.com/wipgo/wipgo/client"
)

var tasks = map[string]func(context.Context, *client.Client){}

func main() {
	tasks[os.Args[1]](context.Background(), must(client.Open(os.Args[2])))
	fmt.Println("finished")
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func equal[T any](got, want T) {
	if !reflect.DeepEqual(got, want) {
		panic(fmt.Sprintf("got %v, want %v", got, want))
	}
}
