package symbol

import (
	"fmt"
	"slices"
	"strings"
)

// Kind says what a symbol names. The index stores these numbers.
type Kind uint8

// The kinds. docs/symbols.md says how each is named.
const (
	Op Kind = iota // these six are ir's kinds, in its order
	Attr
	Map
	Value
	Func
	IRType
	Capture
	Tool
	Pass
	Flag
	Prefix
	Requires

	KindCount // one more than the last kind
)

var kindNames = [KindCount]string{"op", "attr", "map", "value", "func", "irtype", "capture", "tool", "pass", "flag", "prefix", "requires"}

// String is the kind's name in queries and output.
func (k Kind) String() string { return kindNames[k] }

// KindNames lists the name of every kind.
func KindNames() []string { return slices.Clone(kindNames[:]) }

// ParseKind returns the kind with a name.
func ParseKind(name string) (Kind, error) {
	if i := slices.Index(kindNames[:], name); i >= 0 {
		return Kind(i), nil
	}
	return 0, fmt.Errorf("%q is no kind of symbol: use one of %s", name, strings.Join(kindNames[:], ", "))
}

// Role says whether a symbol introduces its name or mentions it.
type Role uint8

// The roles.
const (
	Use Role = iota
	Definition
	Named // it is only named: in a string, an option or a diagnostic, or by a bare word of a pattern

	RoleCount // one more than the last role
)

// String is the role's name in output.
func (r Role) String() string { return [...]string{"use", "definition", "named"}[r] }
