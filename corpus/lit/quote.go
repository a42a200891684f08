package lit

import "strings"

// quoted spells a command for a POSIX shell, which must take the blanks and quotes in its paths as text.
func quoted(command traced) string {
	text, literal := command.text, literalBytes(command)
	if literal == nil {
		return text
	}
	var out strings.Builder
	var quote byte // that which is open
	for at, end := 0, 0; at < len(text); at = end {
		c := text[at]
		end = at + 1
		switch {
		case literal[at]:
			for end < len(text) && literal[end] {
				end++
			}
			out.WriteString(quotePath(text[at:end], quote))
			continue
		case c == '\\' && quote != '\'' && end < len(text) && !literal[end]:
			end++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
		out.WriteString(text[at:end])
	}
	return out.String()
}

func quotePath(path string, open byte) string {
	if open == '"' {
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(path)
	}
	if path = strings.ReplaceAll(path, "'", `'\''`); open == 0 {
		return "'" + path + "'"
	}
	return path
}
