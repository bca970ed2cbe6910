package clientgen

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// snapshotFile holds the Descriptors that a client was generated from. Check
// compares the Host's with them, and a Go client embeds them.
const snapshotFile = "wip_client.json"

type snapshot struct {
	Comment    string              `json:"comment"`
	Interfaces []snapshotInterface `json:"interfaces"`
}

type snapshotInterface struct {
	Scope      wip.Path       `json:"scope"`
	Name       string         `json:"name"`
	Descriptor jsontext.Value `json:"descriptor"`
}

func encodeSnapshot(interfaces []Interface) (string, error) {
	all := snapshot{Comment: marker}
	for _, iface := range interfaces {
		all.Interfaces = append(all.Interfaces, snapshotInterface{iface.Reference.Scope, iface.Reference.Name, iface.Descriptor.AppendJSON(nil)})
	}
	text, err := json.Marshal(all, jsontext.WithIndent("  "))
	return textview.JSON(text) + "\n", err
}

func decodeSnapshot(text string) ([]Interface, error) {
	var all snapshot
	if err := json.Unmarshal([]byte(text), &all); err != nil {
		return nil, err
	}
	var interfaces []Interface
	for _, iface := range all.Interfaces {
		descriptor, err := wip.ParseDescriptor(iface.Descriptor)
		if err != nil {
			return nil, err
		}
		interfaces = append(interfaces, Interface{wip.Reference{Scope: iface.Scope, Name: iface.Name}, descriptor})
	}
	return interfaces, nil
}
