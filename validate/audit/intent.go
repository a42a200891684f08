package audit

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode"

	"litscope/corpus"
	"litscope/internal/source"
)

// disabled reports whether a word was spoilt on purpose, as XCHECK, C_HECK and FIXME-CHECK are.
func disabled(word, stem string, prefixes []string) bool {
	upper := strings.ToUpper(word)
	for mark := range strings.FieldsSeq("FIXME TODO DISABLE XFAIL BROKEN SKIP IGNORE DONT XXX WANT SHOULD WOULD COULD COMMENTED FUTURE PENDING EXPECTED KCEHC") {
		if strings.Contains(upper, mark) {
			return true
		}
	}
	for piece := range strings.SplitSeq(fold(word), "-") {
		if piece == "COM" || piece == "RUN" || piece == "NOTE" && word != "CHECK-NOTE" {
			return true
		}
	}
	if before, _, found := strings.Cut(upper, "CHECK"); found && slices.Contains([]string{"NO", "NOT", "UN", "X", "OFF"}, strings.Trim(before, "-_")) {
		return true
	}
	if trimmed := strings.TrimRight(word, "xX-_"); trimmed != word && strings.ContainsAny(word[len(trimmed):], "xX") {
		if _, suffix := cutSuffix(trimmed); suffix != "" {
			return true // CHECK-NEXTx
		}
	}
	first, _, _ := strings.Cut(stem, "-")
	return defaced(first, "CHECK") || slices.ContainsFunc(prefixes, func(prefix string) bool { return defaced(stem, prefix) })
}

// defaced reports whether a stem is a prefix with an x or an underscore put in, or CHECK with a letter crossed out.
func defaced(stem, prefix string) bool {
	extra := len(stem) - len(prefix)
	if extra == 0 && prefix == "CHECK" {
		return slipBetween(stem, prefix) == other && strings.ContainsAny(stem, "xX_")
	}
	for at := 0; at <= len(prefix) && (extra == 1 || extra == 2); at++ {
		mark := stem[at : at+extra]
		if stem[:at] == prefix[:at] && stem[at+extra:] == prefix[at:] && (strings.Trim(mark, "xX_") == "" || at == 0 && strings.Trim(mark, "xX-") == "") {
			return true
		}
	}
	return false
}

// hasBlock reports whether text holds FileCheck's own syntax.
func hasBlock(text []byte) bool {
	return bytes.Contains(text, []byte("{{")) || bytes.Contains(text, []byte("[["))
}

// readsAsProse reports whether text is more like a sentence than like a tool's output.
// Less is needed for that where no directive is near.
func readsAsProse(text []byte, alone bool) bool {
	if hasBlock(text) {
		return false
	}
	words, plain, glue := bytes.Fields(text), 0, 0
	for _, word := range words {
		word = bytes.ToLower(bytes.Trim(word, ".,()'"))
		if len(word) > 0 && !slices.ContainsFunc(word, func(c byte) bool { return !isLetter(c) && c != '\'' && c != '-' }) {
			plain++
		}
		if len(words) > 1 && strings.Contains(glueWords, " "+string(word)+" ") {
			glue++
		}
	}
	return 2*plain > len(words) && (glue > 0 || alone && plain > 2) || plain == len(words) && plain > 3
}

// glueWords are common in English and rare in IR.
const glueWords = " the that this these those we it its is are was were be been has have does doesn't don't should must can can't cannot will would" +
	" how whether when which because but only also of on an there here lines line above below "

// findMeant judges the lookalikes. One that is surely a directive speaks for
// its neighbours as a live one does, which it will be once it is fixed.
func (p *pass) findMeant() {
	all := p.dead
	for i := range all {
		l := &all[i]
		l.meant = l.mayBeDirective() && p.meansDirective(l, p.besideDirective(l.head))
	}
	spread := func(from, to *lookalike, step int) {
		speaks := from.meant && from.sure && !to.meant && !p.mayBeProse(from)
		if speaks && to.mayBeDirective() && p.lineOf(to.head.Start) == p.lineOf(from.head.Start)+step {
			to.meant = p.meansDirective(to, true)
		}
	}
	for i := 1; i < len(all); i++ {
		spread(&all[i-1], &all[i], 1)
	}
	for i := len(all) - 1; i > 0; i-- {
		spread(&all[i], &all[i-1], -1)
	}
	p.spareSplitWords()
}

// spareSplitWords takes C-HECK and its like for lines that are off on purpose. They stay
// findings only where they turn off a whole function, -LABEL and all, with no reason given.
func (p *pass) spareSplitWords() {
	split := p.flawed(badPrefix, func(l *lookalike) bool {
		stem, _ := cutSuffix(l.word)
		return l.meant && strings.Count(stem, "-") > strings.Count(l.prefix, "-") && strings.Contains(strings.ReplaceAll(stem, "-", ""), "CHECK")
	})
	unexplained := slices.ContainsFunc(split, func(l *lookalike) bool { return l.suffix == "-LABEL" && !p.hasRemarkAbove(l.head) })
	for _, l := range split {
		l.meant = unexplained
	}
}

// hasRemarkAbove reports whether the line above a span is a comment in words, or its section has a TODO or a FIXME.
func (p *pass) hasRemarkAbove(span source.Span) bool {
	const reach = 2000
	start := p.lineAt(span.Start).Start
	above := p.Text[max(start-reach, p.Sections[p.SectionAt(start)].Start):start]
	if len(above) == 0 {
		return false
	}
	line := p.lineAt(start - 1)
	inWords := p.PlaceOfLine(line) == corpus.InComment && bytes.ContainsFunc(line.In(p.Text), unicode.IsLetter)
	return inWords || bytes.Contains(above, []byte("TODO")) || bytes.Contains(above, []byte("FIXME"))
}

// besideDirective reports whether the line above or below a span holds a live directive.
func (p *pass) besideDirective(span source.Span) bool {
	line := p.lineOf(span.Start)
	next := sort.Search(len(p.Directives), func(i int) bool { return p.Directives[i].Line >= line-1 })
	return next < len(p.Directives) && p.Directives[next].Line <= line+1
}

// mayBeDirective rules out a lookalike with a prefix of its own, and a spoilt word that lacks its colon too, as words in prose do.
func (l *lookalike) mayBeDirective() bool {
	switch l.flaw {
	case badCase:
		return l.end != noColon || l.suffix != "" || l.prefix == "CHECK"
	case badSuffix:
		return l.end != noColon || l.sure
	case badPrefix:
		return l.end != noColon || l.sure && l.prefix == "CHECK"
	}
	return l.flaw == wellSpelt
}

// meansDirective reports whether a lookalike is a directive, rather than prose, a heading or a tool's input.
func (p *pass) meansDirective(l *lookalike, beside bool) bool {
	rest := l.rest.In(p.Text)
	shouted := strings.Contains(l.word, "HEC") || strings.Contains(l.word, "CHE")
	switch {
	case l.flaw != wellSpelt && p.commentedOut(l):
		return false
	case l.suffix == "-EMPTY":
		return len(rest) == 0
	case len(rest) == 0:
		return false
	case l.end == noColon && l.wordEnd == l.rest.Start && !hasBlock(rest[:min(2, len(rest))]) && l.suffix == "" && (!beside || !shouted || bytes.ContainsAny(rest[:1], "(/'")):
		return false // CHECK(x), ARM/Thumb
	case l.end == noColon && rest[0] == '=' && p.PlaceAt(l.head.Start) == corpus.InInput:
		return false // code: CHECK_DAG = 2
	case l.flaw == wellSpelt && l.end == noColon && p.isSurelyDirective(l, beside):
		return true
	case l.strayMark && l.suffix == "" && !hasBlock(rest) && (readsAsProse(rest, !beside) || !shouted && !beside):
		return false // CHECKS the order; ARM, Thumb
	case l.flaw == badPrefix && isSuffix("-"+strings.TrimPrefix(l.word, "-")):
		return beside && !readsAsProse(rest, true) || l.end == colon && p.readsAsOutput(rest) // NEXT: ret
	case l.end == noColon && l.suffix == "" && (l.flaw == badCase || l.flaw == badPrefix):
		if l.flaw == badPrefix && inCapitals(l.word) && !l.isVerb(p.Text) && p.readsAsOutput(rest) {
			return true // CHEKC arith.addi
		}
		return beside && hasValue(rest) && !readsAsProse(rest, true) && (shouted || hasBlock(rest) || l.flaw == badPrefix || rest[0] == '%')
	case l.end == noColon && !beside && isAside(rest):
		return false // a heading: CHECK-DAG (in any order)
	case l.suffix != "":
		return l.end != noColon || beside || !readsAsProse(rest, false)
	case l.end == noColon && !beside && !hasBlock(rest) && bytes.HasPrefix(rest, []byte("= ")):
		return false // a legend: FAST = -O2
	case l.flaw == badCase && !shouted && !beside && p.PlaceAt(l.head.Start) == corpus.InInput:
		return false // YAML's "Size: [[SIZE]]"
	case l.flaw == badPrefix || l.flaw == badSuffix || hasBlock(rest):
		return true
	}
	// A bare prefix such as ARM also opens headings, and Check opens sentences.
	switch {
	case l.end != noColon && (shouted || inCapitals(l.word) && l.word[0] > '9'), quotesDiagnostic(rest):
		return true
	case l.flaw == wellSpelt && len(p.Directives) == 0 && p.isRead():
		return true // or else FileCheck would find nothing to check
	case readsAsProse(rest, !beside):
		return false
	case l.end != noColon && (beside || l.prefix == "CHECK") && (p.readsAsOutput(rest) || isTerse(rest)):
		return true
	case l.end != noColon && p.PlaceAt(l.head.Start) != corpus.InInput && p.readsAsOutput(rest):
		return !p.commandsHave(l.word + ":") // sed may turn such a line into input
	case l.flaw == wellSpelt && inCapitals(l.word) && !inCapitals(string(rest)) && (p.readsAsOutput(rest) || beside && isTerse(rest)):
		return true
	case l.flaw == badCase && !shouted:
		return beside && (looksLikeCode(rest) || l.word == "check") && !p.opensParagraph(l.head) || l.prefix == "CHECK" && (hasValue(rest) || isIdentifier(rest))
	}
	return shouted || l.end != noColon && beside || looksLikeCode(rest) && (beside || len(l.word) > len("ARM"))
}

// isSurelyDirective reports whether a line that lacks only its colon is a directive even if it reads as prose, as messages do.
func (p *pass) isSurelyDirective(l *lookalike, beside bool) bool {
	rest := l.rest.In(p.Text)
	switch {
	case p.Text[l.head.End-1] == ';' && inCapitals(l.word), quotesDiagnostic(rest):
		return true
	case l.isVerb(p.Text) || bytes.HasPrefix(rest, []byte("CHECK")) || !beside && rest[0] == '(':
		return false
	}
	onlyWords := !slices.ContainsFunc(rest, func(c byte) bool { return c != ' ' && !isLetter(c) })
	return l.prefix == "CHECK" || rest[0] != '=' && !onlyWords && p.missesDirectives(l.prefix)
}

// missesDirectives reports whether FileCheck would reject the test for having no directive with a prefix, or for "" with any one.
func (p *pass) missesDirectives(prefix string) bool {
	if p.missed == nil {
		p.missed = map[string]bool{}
		for i := range p.Calls {
			call := &p.Calls[i]
			for _, name := range call.Options.PrefixNames() {
				if p.meantToPass(call) && !call.Options.AllowUnusedPrefixes && len(call.Options.ImplicitNots) == 0 && !isUnknownPrefix(name) && !p.Generated && !p.hasDirective(name) {
					p.missed[name], p.missed[""] = true, true
				}
			}
		}
	}
	return p.missed[prefix]
}

// isVerb reports whether a line goes on as a sentence would that opens with its word: "CHECK that", "CHECK lines are".
func (l *lookalike) isVerb(text []byte) bool {
	const openers = " that the this these those if whether for how we at in on to a an all it its is are was has have does doesn't should must can would will" +
		" and or with of each every both only also which when what why there line lines directive directives statement statements prefix prefixes below above here not no "
	first, _, _ := bytes.Cut(l.rest.In(text), []byte(" "))
	opens := strings.Contains(openers, " "+strings.ToLower(strings.TrimRight(string(first), ".,:"))+" ")
	if l.strayMark && !bytes.ContainsAny(text[l.head.End-1:l.head.End], ",.") {
		return text[l.head.End-1]|0x20 == 's'
	}
	return opens && readsAsProse(l.rest.In(text), true)
}

// hasDirective reports whether a call reads some directive with a prefix.
func (p *pass) hasDirective(prefix string) bool {
	if p.used == nil {
		p.used = map[string]bool{}
		for i := range p.Directives {
			if name := p.Directives[i].Prefix.In(p.Text); !p.used[string(name)] {
				p.used[string(name)] = true
			}
		}
	}
	return p.used[prefix]
}

// mayBeProse reports whether a line that is taken for a directive could yet be a sentence or a legend.
func (p *pass) mayBeProse(l *lookalike) bool {
	rest := l.rest.In(p.Text)
	return l.end == noColon && l.suffix == "" && (bytes.HasPrefix(rest, []byte("= ")) || !quotesDiagnostic(rest) && readsAsProse(rest, false))
}

// isAside reports whether text is words in brackets.
func isAside(text []byte) bool {
	return len(text) > 2 && text[0] == '(' && isLetter(text[1]) && text[len(text)-1] == ')' && !hasBlock(text) && !bytes.ContainsAny(text, "%$@")
}

func quotesDiagnostic(text []byte) bool {
	for _, kind := range [...]string{"error: ", "warning: ", "note: ", "remark: "} {
		before, _, found := bytes.Cut(text, []byte(kind))
		if found && (len(before) == 0 || len(before) > 2 && isDigit(before[len(before)-3]) && bytes.HasSuffix(before, []byte(": "))) {
			return true
		}
	}
	return false
}

// commentedOut reports whether a line has a second comment marker, as in "; // CHE-CK:" and ";; check:".
func (p *pass) commentedOut(l *lookalike) bool {
	before := bytes.TrimSpace(p.Text[p.lineAt(l.head.Start).Start:l.head.Start])
	if len(before) < 2 || string(before) == p.Marker || slices.ContainsFunc(before, func(c byte) bool { return !isCommentMark(c) }) {
		return false
	}
	onlyRepeated := before[0] == '/' || len(bytes.Trim(before, p.Marker)) == 0 && l.sure && inCapitals(l.word)
	return !onlyRepeated || bytes.ContainsAny(before, " \t")
}

// excused reports whether the few lines above a span, back to a blank one or a directive, say that something is off for now.
func (p *pass) excused(span source.Span) bool {
	start := p.lineAt(span.Start).Start
	for lines := 0; lines < 3 && start > 0; lines++ {
		above := p.lineAt(start - 1)
		text := bytes.ToUpper(bytes.Trim(above.In(p.Text)[:min(above.Len(), longestInstruction)], commentMarks))
		if place := p.PlaceOfLine(above); len(text) == 0 || place == corpus.InRun || place == corpus.InCheck || bytes.HasPrefix(text, []byte("CHECK-")) {
			break
		}
		if bytes.Contains(text, []byte("FIXME")) || bytes.Contains(text, []byte("TODO")) || bytes.Contains(text, []byte("DISABLED")) {
			return true
		}
		start = above.Start
	}
	return false
}

func (p *pass) opensParagraph(span source.Span) bool {
	start := p.lineAt(span.Start).Start
	return start == 0 || len(bytes.TrimSpace(p.lineAt(start-1).In(p.Text))) == 0
}

// hasValue reports whether text names an IR value or symbol, or has FileCheck's own syntax.
func hasValue(text []byte) bool { return bytes.ContainsAny(text, "%@") || hasBlock(text) }

func isIdentifier(text []byte) bool {
	return wordEnd(text, 0) == len(text) && bytes.IndexByte(text, '_') >= 0
}

func looksLikeCode(text []byte) bool {
	return bytes.ContainsAny(text, `%@$#=[]{}<>"`) || bytes.Contains(text, []byte(", "))
}

// directiveAfter returns the index of the first directive that starts at or after an offset.
func (p *pass) directiveAfter(offset int) int {
	return sort.Search(len(p.Directives), func(i int) bool { return p.Directives[i].Prefix.Start >= offset })
}
