package corpus

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"
)

// CacheHome returns the folder that holds the cache folders of all corpora.
func CacheHome() (string, error) {
	if home := os.Getenv("LITSCOPE_CACHE"); home != "" {
		return filepath.Abs(home)
	}
	home, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder (%w); set LITSCOPE_CACHE", err)
	}
	return filepath.Join(home, "litscope"), nil
}

// CacheFolder returns that of the corpus at root, whether or not it exists.
func CacheFolder(root string) (string, error) {
	home, err := CacheHome()
	return filepath.Join(home, fmt.Sprintf("%016x", xxhash.Sum64String(root))), err
}
