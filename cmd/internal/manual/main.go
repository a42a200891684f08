//go:build release

// Command manual writes the manual pages and shell completions into a folder,
// from the commands' own definitions. Its tag keeps it out of "go install ./cmd/...".
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"litscope/cmd/internal/cli"
	"litscope/cmd/internal/lookup"
	"litscope/filecheck"
)

func main() {
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(share string) error {
	var failures []error
	in := func(folder, name string) string {
		folder = filepath.Join(share, folder)
		failures = append(failures, os.MkdirAll(folder, 0o755))
		return filepath.Join(folder, name)
	}
	var help bytes.Buffer
	(&filecheck.Command{Name: "filecheck", Args: []string{"--help"}, Getenv: os.Getenv, Stdout: &help}).Run(context.Background())
	dropIn := &cobra.Command{Use: "filecheck", Short: "A faster drop-in for LLVM's FileCheck", Long: help.String()}
	for _, root := range []*cobra.Command{cli.Root(), lookup.Refs(), dropIn} {
		name := root.Name()
		if root != dropIn {
			failures = append(failures,
				root.GenBashCompletionFileV2(in("bash-completion/completions", name), true),
				root.GenZshCompletionFile(in("zsh/vendor-completions", "_"+name)),
				root.GenFishCompletionFile(in("fish/vendor_completions.d", name+".fish"), true))
		}
		keepLayout(root)
		failures = append(failures, doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "litscope", Manual: "litscope manual"}, in("man/man1", "")))
	}
	return errors.Join(failures...)
}

// keepLayout stops the help, which is laid out for a terminal, from being read as Markdown.
func keepLayout(command *cobra.Command) {
	if command.DisableAutoGenTag = true; command.Long != "" {
		command.Long = fmt.Sprintf("```\n%s\n```", strings.TrimSpace(command.Long))
	}
	for _, inner := range command.Commands() {
		keepLayout(inner)
	}
}
