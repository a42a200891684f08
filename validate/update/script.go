package update

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/validate/execute"
	"litscope/validate/trial"
)

// regenerate gives each failing test that a script wrote to that script, and returns its path.
func (d *draft) regenerate(ctx context.Context) (script string, refusal *Refusal) {
	for _, run := range d.runs {
		test := d.files[run.Job.Path]
		if test == nil || test.Generator() == "" || !failed(run) && d.Line == 0 {
			continue
		}
		failure := blocker(run.Result)
		if failure != nil {
			return "", d.toolFailed(run, failure)
		}
		script = findScript(d.Corpus, test)
		if script == "" {
			message := fmt.Sprintf("%s wrote its checks, and is not in this tree; name its folder as update-scripts in %s", test.Generator(), corpus.SettingsFile)
			return "", d.refuse(NoScript, test.Path, 0, message)
		}
		text, err := runScript(ctx, script, test, run)
		if err != nil {
			return "", d.refuse(ScriptFailed, test.Path, 0, fmt.Sprintf("%s failed: %v", test.Generator(), err))
		}
		if failed(run) && bytes.Equal(text, test.Text) {
			return "", d.refuse(ScriptFailed, test.Path, 0, test.Generator()+" changes nothing, though the test fails")
		}
		d.set(test.Path, text)
	}
	return script, nil
}

// findScript looks in the folders of the setting, and then in utils and llvm/utils of each folder above the test.
func findScript(c *corpus.Corpus, test *corpus.Test) string {
	var folders []string
	for _, folder := range c.Settings.UpdateScripts {
		if !filepath.IsAbs(folder) {
			folder = c.Abs(folder)
		}
		folders = append(folders, folder)
	}
	for _, above := range corpus.Ancestors(filepath.Dir(c.Abs(test.Path))) {
		_, inCorpus := c.Rel(above)
		if !inCorpus && anyoneWrites(above) {
			break
		}
		folders = append(folders, filepath.Join(above, "utils"), filepath.Join(above, "llvm", "utils"))
		if exists(filepath.Join(above, ".git")) {
			break
		}
	}
	for _, folder := range folders {
		if exists(filepath.Join(folder, test.Generator())) {
			return filepath.Join(folder, test.Generator())
		}
	}
	return ""
}

// anyoneWrites knows folders like /tmp, where a script may be a stranger's.
func anyoneWrites(folder string) bool {
	info, err := os.Stat(folder)
	return err != nil || runtime.GOOS != "windows" && info.Mode()&0o002 != 0
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// runScript runs a script on a copy of a test, in the environment of the test's own commands, and returns the new text.
func runScript(ctx context.Context, script string, test *corpus.Test, run trial.Run) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "litscope-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	copied, err := layOutCopy(scratch, run.Job.Corpus, test)
	if err != nil {
		return nil, err
	}
	config := *run.Job.Config
	config.ExternalShell, config.Retries = false, 0
	job := execute.Job{Corpus: run.Job.Corpus, Path: test.Path, Config: &config, Timeout: run.Job.Timeout}
	job.Rewrite = func([]lit.Command) []lit.Command {
		stage := lit.Stage{Args: []lit.Word{{Text: python()}, {Text: "-B"}, {Text: script}, {Text: copied}}}
		return []lit.Command{{Pipelines: []lit.Pipeline{{Stages: []lit.Stage{stage}}}}}
	}
	result, err := execute.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	if result.Failure != nil {
		said := strings.TrimSpace(result.Failure.Output)
		return nil, fmt.Errorf("%s", strings.TrimSuffix(result.Failure.Message+": "+said[strings.LastIndexByte(said, '\n')+1:], ": "))
	}
	text, err := os.ReadFile(copied)
	if bytes.Contains(test.Text, []byte("\r\n")) && !bytes.Contains(text, []byte("\r\n")) { // the scripts write "\n"
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, err
}

func python() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

// layOutCopy writes a test's text below scratch. The scripts take %S from the path that they
// are given, so for a test that names other files, links to the rest of the corpus surround it.
func layOutCopy(scratch string, c *corpus.Corpus, test *corpus.Test) (string, error) {
	copied := filepath.Join(scratch, filepath.FromSlash(test.Path))
	err := os.MkdirAll(filepath.Dir(copied), 0o700)
	if err != nil {
		return "", err
	}
	err = os.WriteFile(copied, test.Text, 0o600)
	if err != nil || !corpus.MayNameAFile(test.Text) {
		return copied, err
	}
	for _, folder := range slices.Backward(corpus.FoldersBetween(corpus.Parent(test.Path), "")) {
		entries, _ := os.ReadDir(c.Abs(folder)) // the script says what it misses
		for _, entry := range entries {
			_ = os.Symlink(filepath.Join(c.Abs(folder), entry.Name()), filepath.Join(scratch, folder, entry.Name())) // it fails on the way to the copy
		}
	}
	return copied, nil
}
