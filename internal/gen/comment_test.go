package gen

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommentsReadWellWithoutTheirGoName(t *testing.T) {
	for _, tt := range []struct{ name, comment, want string }{
		{"Add", "Add adds one.", "Adds one."},
		{"Add", "Add atomically adds\none.", "Atomically adds one."},
		{"Add", "Add a todo.", "Add a todo."},
		{"Add", "Add items to the cart.", "Add items to the cart."},
		{"Drop", "Drop empties the cart.", "Empties the cart."},
		{"ClearDone", "ClearDone forgets old todos.", "Forgets old todos."},
		{"Page", "Page numbers start at 1.", "Page numbers start at 1."},
		{"Add", "Address is taken.", "Address is taken."},
		{"Add", "Add", ""},
		{"Add", "Add: one more", "One more"},
		{"Add", "Add は足します。", "Add は足します。"},
		{"Task", "A Task is a thing to do.", "A thing to do."},
		{"Task", "Task status, as text.", "Task status, as text."},
		{"Tags", "Tags are its labels.", "Its labels."},
		{"Name", "Name of the task.", "Name of the task."},
		{"Name", "Name as it was typed.", "Name as it was typed."},
		{"Name", "Name has no spaces.", "Has no spaces."},
		{"Name", "Name must be short.", "Must be short."},
		{"OS", "OS is iOS or Android.", "iOS or Android."},
		{"Size", "in bytes", "In bytes"},
		{"Size", "in bytes //nolint:mnd", "In bytes"},
		{"Size", "Size is big.\nnolint: revive\n+kubebuilder:validation:Minimum=1", "Big."},
		{"Get", "Get returns a [Task] at a [wip.Path], or items[0].", "Returns a Task at a wip.Path, or items[0]."},
		{"Get", "Get reads.\n\nIt is slow.\n\nDeprecated: use read.", "Reads. Deprecated: use read.\n\nIt is slow."},
		{"BankServer", "BankServer is the server API for Bank service.\nAll implementations must embed UnimplementedBankServer\nfor forward compatibility.\n\nKeeps money.", "Keeps money."},
		{"Get", "Deprecated: use read.", "Deprecated: use read."},
		{"Get", "Get reads.\n\nEither:\n  - this\n  - that", "Reads.\n\nEither:\n  - this\n  - that"},
	} {
		assert.Equal(t, tt.want, prose(tt.comment+"\n", tt.name), tt.comment)
	}
}
