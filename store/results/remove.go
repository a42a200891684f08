package results

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"litscope/corpus"
)

// Remove drops the results of a corpus, and gives their space back.
func Remove(c *corpus.Corpus) error {
	return errors.Join(remove(c, fileName), remove(c, untouchedName))
}

func remove(c *corpus.Corpus, name string) error {
	d, err := open(c, name)
	if err != nil || d.db == nil {
		return err
	}
	defer d.Close()
	if err := d.Forget(""); err != nil {
		return err
	}
	_, err = d.db.ExecContext(context.Background(), `VACUUM`)
	return d.explain(err)
}

// RemoveAll drops the results of all corpora, as kept by any release.
func RemoveAll() error {
	home, err := corpus.CacheHome()
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), "-journal"); err == nil && strings.HasPrefix(name, "results-v") && filepath.Ext(name) == ".db" {
			err = os.Remove(filepath.Join(home, entry.Name()))
		}
	}
	return err
}
