package results

import (
	"bytes"
	"encoding/json"
)

// Setup is how the user asked for tests to be run. Its paths are absolute.
type Setup struct {
	Bin           []string          `json:",omitempty"` // folders of tools, searched before PATH
	Features      []string          `json:",omitempty"`
	Substitutions map[string]string `json:",omitempty"`
	Real          []string          `json:",omitempty"` // programs to start in place of the built-in ones
	Build         string            `json:",omitempty"` // a build tree, whose lit configuration is executed
	Lit           string            `json:",omitempty"` // the lit that loads it; empty to look for one
	Params        []string          `json:",omitempty"` // for that configuration, as NAME=VALUE
}

// Equal reports whether two setups ask for the same.
func (s *Setup) Equal(other *Setup) bool {
	mine, _ := json.Marshal(s) // it holds nothing that JSON can't
	theirs, _ := json.Marshal(other)
	return bytes.Equal(mine, theirs)
}
