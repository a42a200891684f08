package execute

import (
	"bufio"
	"debug/elf"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// withLibraries lists a tool and the shared libraries that it finds by its own
// run path, which is how a build tree's are found. Most of a compiler may be in them.
func withLibraries(tool string) []string {
	if tool == "" {
		return nil
	}
	paths := []string{realPath(tool)}
	for i := 0; i < len(paths); i++ {
		file, err := elf.Open(paths[i])
		if err != nil {
			continue
		}
		needed, runPath := dynamicStrings(file, elf.DT_NEEDED), append(dynamicStrings(file, elf.DT_RUNPATH), dynamicStrings(file, elf.DT_RPATH)...)
		file.Close()
		folders := strings.ReplaceAll(strings.Join(runPath, ":"), "$ORIGIN", filepath.Dir(paths[i]))
		for _, name := range needed {
			for _, folder := range filepath.SplitList(folders) {
				path := filepath.Join(folder, name)
				if slices.Contains(paths, path) {
					break
				} else if _, err := os.Stat(path); err == nil {
					paths = append(paths, path)
					break
				}
			}
		}
	}
	return paths
}

// dynamicStrings stands in for File.DynString, which reads the whole string table: 8 MB in MLIR's library.
func dynamicStrings(file *elf.File, tag elf.DynTag) (texts []string) {
	table := file.Section(".dynstr")
	if table == nil || table.ReaderAt == nil {
		return nil
	}
	offsets, _ := file.DynValue(tag)
	for _, offset := range offsets {
		if text, err := bufio.NewReader(io.NewSectionReader(table, int64(offset), int64(table.Size))).ReadString(0); err == nil {
			texts = append(texts, text[:len(text)-1])
		}
	}
	return texts
}
