package syntax

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"litscope/internal/testenv"
)

// BenchmarkIndexing reads a sample of LLVM's largest suite as the indexer does, with all of a file's prefixes at once.
func BenchmarkIndexing(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Data(b, "llvm-19"), "*/test/*/*/*.*"))
	flag := regexp.MustCompile(`check-prefix(?:es)?[= ]([\w,-]+)`)
	texts, size := map[*Finder][]byte{}, 0
	for i := 0; i < len(paths); i += 10 {
		text, _ := os.ReadFile(paths[i]) // a few are folders
		prefixes := []string{"CHECK"}
		for _, match := range flag.FindAllSubmatch(text, -1) {
			prefixes = append(prefixes, strings.Split(string(match[1]), ",")...)
		}
		texts[NewFinder(prefixes, []string{"COM", "RUN"})], size = text, size+len(text)
	}
	for name, split := range map[string]bool{"find": false, "find and split": true} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			var pattern Pattern
			for b.Loop() {
				for finder, text := range texts {
					for d := range finder.All(text) {
						if split {
							pattern.Parse(text, &d)
						}
					}
				}
			}
		})
	}
}
