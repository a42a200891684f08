package litconfig

import (
	"os"
	"path/filepath"
	"strings"
)

func (m *machine) callOnPaths(f *frame, name string, args arguments) (v value, known bool) {
	path := str(args.at(0))
	switch name {
	case "os.path.join", "pathlib.Path", "pathlib.PurePath":
		return joinPath(args.positional...), true
	case "os.path.dirname":
		return dirname(path), true
	case "os.path.realpath":
		return realpath(path), true
	case "os.path.abspath", "os.path.normpath", "os.path.normcase", "os.fspath", "lit_config.substitute":
		if path.Known() && filepath.IsAbs(string(path)) {
			return Text(filepath.Clean(string(path))), true
		}
		return args.at(0), true
	case "path": // the header of a site configuration defines it
		return args.at(0), f.template
	case "os.path.basename":
		if path.Known() {
			return path[strings.LastIndexAny(string(path), separators)+1:], true
		}
	case "os.path.exists", "os.path.isfile", "os.path.isdir":
		return m.exists(name, path), true
	case "lit.util.which", "shutil.which":
		return m.tree.host.which(path, args.or(1, "paths", args.or(2, "path", nil))), true
	}
	return nil, false
}

const separators = "/" + string(os.PathSeparator)

func joinPath(parts ...value) (joined Text) {
	for _, part := range parts {
		next := str(part)
		switch {
		case joined == "" || filepath.IsAbs(string(next)):
			joined = next
		case strings.HasSuffix(string(joined), "/"):
			joined += next
		default:
			joined += "/" + next
		}
	}
	return limited(joined)
}

func dirname(path Text) Text {
	known, _ := path.split()
	last := known[len(known)-1]
	at := strings.LastIndexAny(last, separators)
	switch {
	case at < 0 && !path.Known():
		return hole("the folder of " + path.Needs())
	case at < 0:
		return ""
	}
	return path[:max(1, len(path)-len(last)+at)]
}

func realpath(path Text) Text {
	if !path.Known() || !filepath.IsAbs(string(path)) {
		return path
	}
	real, err := filepath.EvalSymlinks(string(path))
	if err != nil {
		return path
	}
	return Text(real)
}

// exists is known only for a run: the index must not depend on files that it does not watch.
func (m *machine) exists(function string, path Text) value {
	path = m.tree.host.Locate(path)
	if m.tree.host == nil || !path.Known() {
		return unknownFrom("whether "+path.String()+" exists", path)
	}
	info, err := os.Stat(string(path))
	return err == nil && (function == "os.path.exists" || info.IsDir() == (function == "os.path.isdir"))
}
