package corpus

import (
	"bytes"
	"strings"

	"litscope/filecheck/syntax"
)

// isDead reports whether a comment is shaped like a directive, and sure not to be read.
func (t *Test) isDead(comment []byte) bool {
	word, hasColon := directiveShape(bytes.TrimPrefix(comment, []byte(t.Marker)))
	if word == nil {
		return false
	}
	doubtful := hasColon && len(t.unseen) > 0 && t.MayRead(string(word))
	t.hasDoubtfulLine = t.hasDoubtfulLine || doubtful
	return !doubtful
}

// directiveShape returns the word that opens a comment, if it is in capitals and has
// a colon and is none of those that prose uses, or if it starts with CHECK or ends in a suffix.
func directiveShape(comment []byte) (word []byte, hasColon bool) {
	start := 0
	for start < len(comment) && comment[start] < 'A' && (comment[start] < '0' || comment[start] > '9') {
		start++
	}
	comment = comment[start:]
	isCheck := bytes.HasPrefix(comment, []byte("CHECK-"))
	end := 0
	for end < len(comment) && (isPrefixByte(comment[end]) || isCheck && isPrefixByte(comment[end]&^0x20)) {
		end++
	}
	word, rest := comment[:end], comment[end:]
	if len(word) < 2 || word[0] < 'A' || word[0] > 'Z' {
		return nil, false
	}
	hasColon = bytes.HasPrefix(rest, []byte(":")) && !bytes.HasPrefix(rest, []byte("::")) || bytes.HasPrefix(rest, []byte("{LITERAL}"))
	if isCheck || string(word) == "CHECK" || hasSuffix(word) || hasColon && !IsProseTag(string(word)) {
		return word, hasColon
	}
	return nil, false
}

func hasSuffix(word []byte) bool {
	dash := bytes.LastIndexByte(word, '-')
	for kind := syntax.Next; dash > 0 && kind < syntax.Count; kind++ {
		if string(word[dash+1:]) == kind.Suffix() {
			return true
		}
	}
	return false
}

// IsProseTag reports whether a word in capitals is one that opens remarks, as TODO and PR123 do.
func IsProseTag(word string) bool {
	switch strings.TrimRight(word, "0123456789") {
	case "COM", "NOTE", "NB", "TODO", "FIXME", "XXX", "HACK", "BUG", "WARNING", "IMPORTANT", "PR", "GH", "SPDX", "UTC":
		return true
	}
	return false
}

func isPrefixByte(c byte) bool {
	return 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '_'
}
