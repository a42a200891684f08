package browse

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"litscope/validate/explain"
)

// fromRoot returns an account that names the files under a root from there, since a page's
// reader has no use for the server's folders. The account may be nil.
func fromRoot(account *explain.Account, root string) *explain.Account {
	if account == nil {
		return nil
	}
	shown, stop := *account, *account.Stop
	shown.Stop = &stop
	for _, text := range []*string{&stop.Message, &stop.Command, &stop.Output, &shown.Cause.Error} {
		*text = cutRoot(*text, root)
	}
	return &shown
}

// cutRoot takes a root off the paths in a text, and spells the root itself as ".".
func cutRoot(text, root string) string {
	if filepath.Dir(root) == root || !strings.Contains(text, root) {
		return text
	}
	// A path starts a word, or follows a flag such as -I.
	const breaks = `\s"'=:,;()<>\[\]` + "`"
	paths := regexp.MustCompile(`(?:^|[` + breaks + `])(?:-\w+)?` + regexp.QuoteMeta(root) + `[^` + breaks + `]*`)
	return paths.ReplaceAllStringFunc(text, func(word string) string {
		lead, rest, _ := strings.Cut(word, root)
		if rest != "" && !os.IsPathSeparator(rest[0]) {
			return word // a folder beside the root, with a longer name
		}
		return lead + cmp.Or(strings.TrimLeft(rest, `/\`), ".")
	})
}
