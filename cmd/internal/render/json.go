package render

import (
	"bytes"
	"encoding/json"
)

// AppendJSON adds a value that can be marshalled to out, as one line.
func (s Style) AppendJSON(out []byte, value any) []byte {
	start, buffer := len(out), bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only a programming error gets here
	}
	if out = buffer.Bytes(); s.Safe { // JSON leaves some control characters as they are
		out = append(s.Append(out[:start], bytes.Clone(out[start:len(out)-1])), '\n')
	}
	return out
}
