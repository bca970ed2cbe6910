// Borrow is the tutorial's typed client. Its test generates shedapi beside it.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"example.com/hello/shedapi"
	"github.com/wipgo/wipgo/client"
)

func main() {
	ctx, endpoint := context.Background(), os.Args[1]
	c, err := client.Open(endpoint, client.Header("Authorization", "Bearer member"))
	if err != nil {
		log.Fatal(err)
	}
	err = c.Retry(ctx, "/tools/1", func(tool *client.Object) error {
		return shedapi.NewToolClient(tool).Borrow(ctx)
	})
	if errors.Is(err, shedapi.ErrLent) {
		fmt.Println("someone has it")
	} else if err != nil {
		log.Fatal(err)
	}
}
