package add

import (
	"cmp"
	"slices"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/diff"
	"litscope/internal/source"
	"litscope/validate/compose"
)

// A prefix is one with the calls that read it.
type prefix struct {
	name    string
	readers []int
}

// merge makes one list of each call's pieces. What calls agree on is written once, under a prefix that they share.
func merge(readings []*reading, pieces [][]piece) []piece {
	var keys []pieceKey
	variants := map[pieceKey][][]compose.Check{} // by call
	for call, own := range pieces {
		at := 0
		for _, p := range own {
			if variants[p.key] == nil {
				variants[p.key], keys = make([][]compose.Check, len(pieces)), slices.Insert(keys, at, p.key)
			}
			variants[p.key][call] = p.checks
			at += slices.Index(keys[at:], p.key) + 1
		}
	}
	slices.SortStableFunc(keys, func(a, b pieceKey) int { return a.offset - b.offset })
	prefixes := prefixesOf(readings)
	merged := make([]piece, len(keys))
	for i, key := range keys {
		merged[i] = piece{key, assign(variants[key], prefixes)}
	}
	for _, r := range readings {
		for _, name := range r.unused {
			giveWorkTo(name, merged, variants, prefixes)
		}
	}
	for i := 1; i < len(merged); i++ {
		if merged[i-1].key.offset == merged[i].key.offset {
			joinLabels(&merged[i-1], &merged[i])
		}
	}
	return merged
}

// joinLabels moves each label down to the checks that have its prefix, so that it is not parted from them by another's.
func joinLabels(labels, body *piece) {
	labels.checks = slices.DeleteFunc(labels.checks, func(label compose.Check) bool {
		at := slices.IndexFunc(body.checks, func(c compose.Check) bool { return c.Prefix == label.Prefix })
		moves := at >= 0 && labels.key.part == functionLabel && body.key.part == functionBody
		if moves {
			body.checks = slices.Insert(body.checks, at, label)
		}
		return moves
	})
}

// giveWorkTo writes the last piece that it can under a prefix that has none, since FileCheck rejects an unused one.
func giveWorkTo(name string, merged []piece, variants map[pieceKey][][]compose.Check, prefixes []prefix) {
	uses := func(p piece) bool {
		return slices.ContainsFunc(p.checks, func(c compose.Check) bool { return c.Prefix == name })
	}
	if slices.ContainsFunc(merged, uses) {
		return
	}
	at := slices.IndexFunc(prefixes, func(p prefix) bool { return p.name == name })
	preferred := slices.Concat(prefixes[at:at+1], prefixes)
	for i := len(merged) - 1; i >= 0; i-- {
		other := piece{merged[i].key, assign(variants[merged[i].key], preferred)}
		if uses(other) {
			merged[i] = other
			return
		}
	}
}

// prefixesOf lists those with the most readers first.
func prefixesOf(readings []*reading) (prefixes []prefix) {
	for call, r := range readings {
		for _, name := range r.options.PrefixNames() {
			at := slices.IndexFunc(prefixes, func(p prefix) bool { return p.name == name })
			if at < 0 {
				at, prefixes = len(prefixes), append(prefixes, prefix{name: name})
			}
			prefixes[at].readers = append(prefixes[at].readers, call)
		}
	}
	slices.SortStableFunc(prefixes, func(a, b prefix) int { return len(b.readers) - len(a.readers) })
	return prefixes
}

// assign gives each call its variant of a piece once. Calls that differ, and that no prefix tells apart, get what they have in common.
func assign(variants [][]compose.Check, prefixes []prefix) (checks []compose.Check) {
	served := make([]bool, len(variants))
	for _, mustAgree := range []bool{true, false} {
		for _, p := range prefixes {
			shared := variants[p.readers[0]]
			differs := func(call int) bool { return !slices.Equal(variants[call], shared) }
			if slices.ContainsFunc(p.readers, func(call int) bool { return served[call] || mustAgree && differs(call) }) {
				continue
			}
			for _, call := range p.readers {
				if differs(call) {
					shared = common(shared, variants[call])
				}
				served[call] = true
			}
			for _, check := range shared {
				check.Prefix = p.name
				checks = append(checks, check)
			}
		}
	}
	return checks
}

// common returns the checks that two lists share. A value whose definition is left out, or that they name differently, becomes a regex.
func common(first, second []compose.Check) (shared []compose.Check) {
	shapes := func(checks []compose.Check) (list []string) {
		for _, check := range checks {
			list = append(list, rewriteCaptures(check.Pattern, func(string, bool) bool { return false }))
		}
		return list
	}
	sameName := map[string]string{}
	hunks := append(diff.Hunks(shapes(first), shapes(second)), diff.Hunk{Old: source.Span{Start: len(first)}})
	i, j := 0, 0
	for n, h := range hunks {
		for afterGap := n > 0; i < h.Old.Start; i, j, afterGap = i+1, j+1, false {
			check, others := first[i], namesIn(second[j].Pattern)
			if afterGap || check.Kind != second[j].Kind {
				check.Kind = syntax.Plain
			}
			check.Pattern = rewriteCaptures(check.Pattern, func(name string, defines bool) bool {
				other := ""
				if len(others) > 0 {
					other, others = others[0], others[1:]
				}
				if defines {
					sameName[name] = other
				}
				return sameName[name] == other && other != ""
			})
			shared = append(shared, check)
		}
		i, j = h.Old.End, h.New.End
	}
	return shared
}

func namesIn(pattern string) (names []string) {
	rewriteCaptures(pattern, func(name string, _ bool) bool {
		names = append(names, name)
		return true
	})
	return names
}

// rewriteCaptures puts a regex for each definition and use that is not to be kept.
func rewriteCaptures(pattern string, keep func(name string, defines bool) bool) string {
	var parsed syntax.Pattern
	parsed.Parse([]byte(pattern), &syntax.Directive{Pattern: source.Span{End: len(pattern)}})
	pieces := make([]string, len(parsed.Parts))
	for i, part := range parsed.Parts {
		pieces[i] = pattern[part.Span.Start:part.Span.End]
		isCapture := part.Kind == syntax.Definition || part.Kind == syntax.Use
		if isCapture && !keep(pattern[part.Name.Start:part.Name.End], part.Defines()) {
			pieces[i] = "{{.*}}"
		}
	}
	return compose.Join(pieces...)
}

// render makes one edit of the pieces at each offset. They take the indentation of the function beside them.
func render(style *compose.Style, text []byte, pieces []piece) (edits []source.Edit) {
	for len(pieces) > 0 {
		offset := pieces[0].key.offset
		var checks []compose.Check
		for len(pieces) > 0 && pieces[0].key.offset == offset {
			checks, pieces = append(checks, pieces[0].checks...), pieces[1:]
		}
		if len(checks) == 0 {
			continue
		}
		next := string(text[offset:lineEnd(text, offset)])
		previous := strings.TrimSpace(string(text[lineStart(text, max(offset-1, 0)):offset]))
		margin := next[:len(next)-len(strings.TrimLeft(next, " \t"))]
		if strings.HasSuffix(previous, "{") && style.Marker == ";" || strings.TrimSpace(next) == "" {
			margin = ""
		}
		lines := style.Block(margin, checks...)
		if previous != "" && !strings.HasSuffix(previous, "{") && cmp.Or(strings.TrimSpace(next), "}") == "}" {
			lines = style.LineEnd + lines // it stands below the input
		}
		edits = append(edits, style.Insert(offset, lines))
	}
	return edits
}
