package cli

import (
	"os"
	"path/filepath"
	"testing"

	"litscope/cmd/internal/lookup"
)

func TestCheckPassesOnFileChecksFlagsAndStatus(t *testing.T) {
	file := filepath.Join(t.TempDir(), "self.txt")
	if err := os.WriteFile(file, []byte("GOOD: {{G.OD}}\nBAD: {{^none}}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for prefix, want := range map[string]error{"GOOD": nil, "BAD": lookup.No, "UNUSED": lookup.Failed} {
		root := Root()
		root.SilenceErrors, root.SilenceUsage = true, true
		root.SetArgs([]string{"check", "-check-prefix", prefix, file, "-input-file=" + file, "-dump-input=never"})
		if err := root.Execute(); err != want {
			t.Errorf("with the prefix %s: got %v, want %v", prefix, err, want)
		}
	}
}
