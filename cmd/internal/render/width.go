package render

import "github.com/rivo/uniseg"

// Width returns how many columns of a terminal a text fills once it is printed in this style.
func (s Style) Width(text string) int { return uniseg.StringWidth(s.Text(text)) }
