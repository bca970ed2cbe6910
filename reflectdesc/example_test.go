package reflectdesc_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wipgo/wipgo/reflectdesc"
)

type Timer interface {
	Start(args StartArgs) (time.Time, error)
}

type StartArgs struct {
	Label  *string       `doc:"Shown when it rings."`
	Length time.Duration `default:"5m" validate:"max=1h"`
}

func ExampleDescribe() {
	descriptor, err := reflectdesc.Describe[Timer]()
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range descriptor.Operation("start").Parameters {
		fmt.Printf("%s (%s): %s\n", p.Name, p.Type.Kind, p.Documentation.Summary)
	}
	// Output:
	// label (string): Shown when it rings.
	// length (string): A duration, such as 1h30m or 250ms. Must be at most 1h. Default: "5m".
}

func ExampleMarshal() {
	data, err := reflectdesc.Marshal(map[string]StartArgs{"tea": {Length: 3 * time.Minute}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(data))
	// Output: [{"key":"tea","value":{"length":"3m"}}]
}

func ExampleUnmarshal() {
	var args StartArgs
	if err := reflectdesc.Unmarshal([]byte(`{"label":"eggs","length":"7m30s"}`), &args); err != nil {
		log.Fatal(err)
	}
	fmt.Println(*args.Label, args.Length.Seconds())
	// Output: eggs 450
}
