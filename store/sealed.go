package store

import (
	"cmp"
	"os"
	"path/filepath"
)

// ReadSealed returns what WriteSealed put in a corpus's cache folder, or nil if that is missing or damaged.
func ReadSealed(root, name string) []byte {
	folder, _ := Folder(root)
	sealed, _ := os.ReadFile(filepath.Join(folder, name))
	content, _ := unseal(sealed, 0)
	return content
}

// WriteSealed replaces a file in a corpus's cache folder, which must exist. Writers
// that meet may spoil each other's copy, which its checksum then shows.
func WriteSealed(root, name string, content []byte) error {
	folder, err := Folder(root)
	if err != nil {
		return err
	}
	path := filepath.Join(folder, name)
	return cmp.Or(os.WriteFile(path+".tmp", seal(content, 0), 0o600), os.Rename(path+".tmp", path))
}
