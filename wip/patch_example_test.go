package wip_test

import (
	"fmt"

	"github.com/wipgo/wipgo/wip"
)

type Profile struct {
	Bio string
	Age *int
}

type EditArgs struct {
	Bio wip.Patch[string] `validate:"max=200"`
	Age wip.Patch[int]
}

func (p *Profile) Edit(args EditArgs) {
	args.Bio.Apply(&p.Bio)        // clearing stores ""
	args.Age.ApplyPointer(&p.Age) // clearing stores nil
}

func ExamplePatch() {
	profile := Profile{Bio: "Hello", Age: new(30)}
	profile.Edit(EditArgs{Age: wip.Clear[int]()})
	fmt.Println(profile)
	profile.Edit(EditArgs{Bio: wip.Set("Hi")})
	fmt.Println(profile)
	// Output:
	// {Hello <nil>}
	// {Hi <nil>}
}
