package update

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"litscope/internal/diff"
	"litscope/validate/align"
)

// A checkLine is a directive or an expectation, as far as a title needs it.
type checkLine struct {
	keyword, pattern string
	words, spaced    []string // of the pattern, with each capture and regex as "_"; the latter with the blanks before them
}

var (
	keywordForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(expected-\w+(?:-re)?) *(?:@\S+?)? *\{\{(.*)\}\}|([\w-]+(?:\{LITERAL\})?): *(.*)`)
	})
	patternWordForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\s*)(?:([%#^!]?\[\[[$\w#@].*?\]\]+|%?\{\{.*?\}\}|%[\w.$-]+)|([\w.#!@-]*\w|\S))`)
	})
)

func readCheck(line string) checkLine {
	c := checkLine{pattern: line}
	parts := keywordForm().FindStringSubmatch(line)
	if parts != nil {
		c.keyword, c.pattern = parts[1]+parts[3], parts[2]+parts[4]
	}
	for _, found := range patternWordForm().FindAllStringSubmatch(c.pattern, -1) {
		word := found[3]
		if found[2] != "" {
			word = "_"
		}
		c.words, c.spaced = append(c.words, word), append(c.spaced, found[1][:min(len(found[1]), 1)]+word)
	}
	return c
}

// subject names a line by the op that it checks, or else by its first word.
func (c checkLine) subject() string {
	if strings.HasPrefix(c.keyword, "expected-") {
		return "an " + c.keyword
	}
	for _, word := range c.words {
		if len(word) > 1 {
			return "a check of " + word
		}
	}
	return "a check of " + strings.Join(c.words, "")
}

// resemblance is the share of their words that two lines have in common.
func resemblance(old, now string) float64 {
	left := map[string]int{}
	before, after := strings.Fields(old), strings.Fields(now)
	for _, word := range before {
		left[word]++
	}
	shared := 0
	for _, word := range after {
		if left[word] > 0 {
			left[word]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(before)+len(after), 1))
}

// nextChange spells the first hunk. If that opens a bracket which the next closes, it spells both, with "…" for the words between.
func nextChange(before, after checkLine, hunks []diff.Hunk) (from, to string, rest []diff.Hunk) {
	var olds, news []string
	for i, h := range hunks[:min(len(hunks), 2)] {
		olds = append(olds, strings.TrimSpace(strings.Join(before.spaced[h.Old.Start:h.Old.End], "")))
		news = append(news, strings.TrimSpace(strings.Join(after.spaced[h.New.Start:h.New.End], "")))
		from, to = strings.Join(olds, "…"), strings.Join(news, "…")
		if openBrackets([]byte(from)) > 0 || openBrackets([]byte(to)) > 0 {
			continue
		}
		return from, to, hunks[i+1:]
	}
	return olds[0], news[0], hunks[1:]
}

func openBrackets(text []byte) (open int) {
	for at := range text {
		open += align.Nesting(text, at)
	}
	return open
}

// titlesOf says what changed from one line to another, with no names of values in it.
// A line that is gone, or has little left of what it was, is unusual however many share its title.
func titlesOf(old, now string) (titles []string, unusual bool) {
	const most = 3 // changes in one line
	before, after := readCheck(old), readCheck(now)
	switch {
	case old == "":
		return []string{"added " + after.subject()}, false
	case now == "":
		return []string{"removed " + before.subject()}, true
	}
	for hunks := diff.Hunks(before.words, after.words); len(hunks) > 0; {
		var from, to string
		from, to, hunks = nextChange(before, after, hunks)
		switch {
		case from == "":
			titles = append(titles, "added "+to)
		case to == "":
			titles = append(titles, "removed "+from)
		default:
			titles = append(titles, from+" → "+to)
		}
	}
	slices.Sort(titles)
	titles = slices.Compact(titles)
	if len(titles) > most || len(titles) > 1 && strings.HasPrefix(after.keyword, "expected-") {
		titles, unusual = []string{"rewrote " + after.subject()}, true
	}
	if before.keyword != after.keyword {
		titles = append(titles, before.keyword+" → "+after.keyword)
	}
	if len(titles) == 0 {
		return []string{"changed the values or place of " + after.subject()}, false
	}
	return titles, unusual
}
