package wip_test

import (
	"fmt"
	"log"

	"github.com/wipgo/wipgo/wip"
)

func ExampleSchema() {
	d, err := wip.ParseDescriptor([]byte(`{"format": "wip-interface/1", "types": [], "operations": [{
		"name": "move",
		"parameters": [
			{"name": "to", "required": true, "type": {"kind": "entry"}},
			{"name": "position", "required": false, "type": {"kind": "integer"}}
		],
		"returns": {"type": {"kind": "unit"}}
	}]}`))
	if err != nil {
		log.Fatal(err)
	}
	schema := wip.NewSchema(d)
	typed := []byte(`{"to": "/done", "position": "2"}`)

	_, err = schema.Arguments("move", typed, wip.Walk{})
	fmt.Println(err)

	sent, err := schema.Arguments("move", typed, wip.Walk{
		Lenient: true,
		Entry:   func(p wip.Path) (wip.Path, error) { return "/todos" + p, nil },
	})
	fmt.Println(string(sent), err)
	// Output:
	// position: want an integer, got a string
	// {"to":"/todos/done","position":2} <nil>
}
