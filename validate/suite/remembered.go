package suite

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"litscope/corpus"
	"litscope/store"
	"litscope/store/results"
)

// setupFile, in a corpus's cache folder, has the setup of its last run. It is a gob, which keeps any bytes of a path.
const setupFile = "setup-v1.gob"

// Remember makes the plan's setup the one that later commands fall back on.
func (p *Plan) Remember() error {
	if last := Remembered(p.Corpus); last.Equal(&p.Setup) {
		return nil
	}
	folder, err := store.MakeFolder(p.Corpus.Root)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(p.Setup)
	if err != nil {
		return err
	}
	return corpus.WriteFile(filepath.Join(folder, setupFile), encoded.Bytes())
}

// Remembered returns the setup of a corpus's last run, which is empty if it has had none.
func Remembered(c *corpus.Corpus) (setup results.Setup) {
	var newest time.Time
	for _, folder := range cacheFoldersOf(c) {
		path := filepath.Join(folder, setupFile)
		info, err := os.Stat(path)
		if err != nil || info.ModTime().Before(newest) {
			continue
		}
		encoded, _ := os.ReadFile(path)
		var found results.Setup
		if gob.NewDecoder(bytes.NewReader(encoded)).Decode(&found) == nil {
			setup, newest = found, info.ModTime()
		}
	}
	return setup
}

// cacheFoldersOf lists a corpus's own. A tree that nothing marks as a root has one for each of its folders that a command has named.
func cacheFoldersOf(c *corpus.Corpus) (folders []string) {
	if _, marked := corpus.FindRoot(c.Root); marked {
		folder, _ := store.Folder(c.Root)
		return []string{folder}
	}
	all, _ := store.List() // without a cache, nothing is remembered
	for _, cached := range all {
		_, below := c.Rel(cached.Root)
		_, above := (&corpus.Corpus{Root: cached.Root}).Rel(c.Root)
		if !below && !above {
			continue
		}
		if _, marked := corpus.FindRoot(cached.Root); !marked {
			folders = append(folders, cached.Folder)
		}
	}
	return folders
}

// recallSetup gives a selection that names no tools those of the last run. One that
// goes by the last run's results, and has no setup at all, gets all of that run's.
func (p *Plan) recallSetup(last map[string]results.Summary) error {
	if len(p.Setup.Bin) > 0 || p.Setup.Build != "" {
		return nil
	}
	then := new(Remembered(p.Corpus))
	if p.Failed && !p.Changed {
		then = cmp.Or(p.setupOfFailures(last), then)
	}
	p.Recalled = results.Setup{Bin: then.Bin, Build: then.Build, Lit: then.Lit, Params: then.Params}
	if (p.Failed || p.Changed) && p.Setup.Equal(&results.Setup{}) {
		p.Setup, p.Recalled = *then, *then
	}
	p.Setup.Bin, p.Setup.Build, p.Setup.Lit, p.Setup.Params = then.Bin, then.Build, then.Lit, then.Params
	for _, folder := range append([]string{then.Build}, then.Bin...) {
		if _, err := os.Stat(folder); folder != "" && err != nil {
			return fmt.Errorf("%s, which the last run took its tools from: %s; give --bin or --build, or --bin '' for PATH alone", folder, corpus.NewProblem(folder, err).Cause)
		}
	}
	return nil
}

// setupOfFailures returns the setup under which the kept failures ran, or nil unless they share one.
func (p *Plan) setupOfFailures(last map[string]results.Summary) (shared *results.Setup) {
	db, err := results.Open(p.Corpus)
	if err != nil {
		return nil
	}
	defer db.Close()
	for path, summary := range last {
		if !summary.Status.Failed() || !p.admits(path) {
			continue
		}
		record, _ := db.Get(path)
		if record == nil || shared != nil && !shared.Equal(&record.Setup) {
			return nil
		}
		shared = &record.Setup
	}
	return shared
}
