package corpus

import "bytes"

// expectsDiagnostic reports whether a comment is like "expected-error @+1 {{text}}".
// Under Clang's -verify=PREFIX any word can stand for "expected".
func expectsDiagnostic(comment []byte) bool {
	head, _, braces := bytes.Cut(comment, []byte("{{"))
	if !braces {
		return bytes.HasSuffix(bytes.TrimRight(comment, " \t*/"), []byte("-no-diagnostics"))
	}
	for _, severity := range [...]string{"-error", "-warning", "-note", "-remark"} {
		at := bytes.LastIndex(head, []byte(severity))
		if at < 1 || !isLetterOrDigit(head[at-1]) {
			continue
		}
		rest := bytes.TrimPrefix(head[at+len(severity):], []byte("-re"))
		rest = bytes.TrimLeft(rest, " \t0123456789+-") // a count
		if len(rest) == 0 || rest[0] == '@' {
			return true
		}
	}
	return false
}

func isLetterOrDigit(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
