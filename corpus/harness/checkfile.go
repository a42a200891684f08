package harness

import (
	"path"
	"slices"
	"strings"

	"litscope/corpus/lit"
)

func (f *callFinder) noteSplit(args []lit.Word) {
	names := slices.DeleteFunc(lit.Texts(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if len(names) != 2 {
		return
	}
	if f.splits == nil {
		f.splits = map[string]string{}
	}
	if file, inSource := f.sourcePath(f.resolve(names[0])); inSource {
		f.splits[f.resolve(names[1])] = file
	}
}

// checkFile says which file of the corpus, and which part of it, a call is given under a name.
func (f *callFinder) checkFile(name string) (file, part string, guessed bool) {
	if name == "%s" {
		return f.file.Path, "", false
	}
	resolved := f.resolve(name)
	if file, inSource := f.sourcePath(resolved); inSource || path.IsAbs(resolved) {
		return file, "", false
	}
	for folder := resolved; name != "" && strings.Contains(folder, "/"); {
		folder = folder[:strings.LastIndexByte(folder, '/')]
		if file, found := f.splits[folder]; found {
			return file, resolved[len(folder)+1:], false
		}
	}
	return f.file.Path, "", true
}

// resolve makes a name start with a substitution or a slash.
func (f *callFinder) resolve(name string) string {
	if !strings.HasPrefix(name, "%") && !path.IsAbs(name) {
		name = f.folder + "/" + name
	}
	if head, rest, found := strings.Cut(name, "/"); found && head != "" {
		return strings.TrimSuffix(head+"/"+path.Clean(rest), "/.")
	}
	return name
}

// sourcePath turns a name that starts at %s or %S into a path in the corpus, or "" if it leaves it.
func (f *callFinder) sourcePath(name string) (file string, inSource bool) {
	if rest, found := strings.CutPrefix(name, "%S/"); found {
		file = path.Join(path.Dir(f.file.Path), rest)
	} else if name == "%s" || strings.HasPrefix(name, "%s.") || strings.HasPrefix(name, "%s-") {
		file = f.file.Path + name[len("%s"):]
	} else {
		return "", false
	}
	if file == ".." || strings.HasPrefix(file, "../") {
		return "", true
	}
	return file, true
}
