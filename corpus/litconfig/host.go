package litconfig

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A Host is the machine and the tools that tests are about to run with. A nil Host knows nothing.
type Host struct {
	Environment map[string]string // litscope's own
	Inherited   map[string]string // the part of it that lit hands to tests
	Params      map[string]string // lit's parameters
	Bin         []string          // the folders of the tools
	// Site holds what a site configuration would set, by attribute, where the tools tell: strings, bools and ints.
	Site map[string]any
	// Answers are those of llvm-config, by flag.
	Answers map[string]string
	// Which finds a program in a list of folders, as in PATH.
	Which func(name, folders string) string
	// ResourceFolder asks a clang for the folder of its own headers.
	ResourceFolder func(clang string) string
}

// toolsFolder stands for the folder that holds a tool, whichever that is.
const toolsFolder = "the tools' folder"

// siteValue returns what a site configuration would give an attribute, or else the fallback.
func (h *Host) siteValue(name string, fallback value) value {
	if strings.HasSuffix(name, "_tools_dir") && name != "lit_tools_dir" {
		return hole(toolsFolder)
	}
	if h == nil {
		return fallback
	}
	switch v := h.Site[name].(type) {
	case nil:
		return fallback
	case string:
		return Text(v)
	default:
		return v
	}
}

// Locate fills in the folder of each tool that a text names.
func (h *Host) Locate(text Text) Text {
	if h == nil || text.Known() {
		return text
	}
	parts := strings.Split(string(text), string(hole(toolsFolder)))
	located := parts[0]
	for _, part := range parts[1:] {
		name, isTool := strings.CutPrefix(part, "/")
		name = name[:strings.IndexAny(name+" ", ` '"`)]
		path := h.find(name, h.Environment["PATH"])
		switch {
		case isTool && path != "":
			located += path + part[1+len(name):]
		case len(h.Bin) > 0:
			located += h.Bin[0] + part
		case isTool:
			located += part[1:]
		default:
			located += string(hole(toolsFolder)) + part
		}
	}
	return Text(located)
}

func (h *Host) find(name, folders string) string {
	return h.Which(name, strings.Join(append(slices.Clone(h.Bin), folders), string(os.PathListSeparator)))
}

// which is lit.util.which, except that the tools' folders come first.
func (h *Host) which(name Text, folders value) value {
	if h == nil || !name.Known() {
		return unknownFrom("whether "+name.String()+" is installed", name)
	}
	list := Text(h.Environment["PATH"])
	if folders != nil && len(h.Bin) == 0 {
		list = Text(strings.ReplaceAll(string(str(folders)), string(hole(toolsFolder)), string(list)))
	} else if folders != nil {
		list = h.Locate(str(folders))
	}
	known := slices.DeleteFunc(filepath.SplitList(string(list)), func(folder string) bool { return !Text(folder).Known() })
	if path := h.find(string(name), strings.Join(known, string(os.PathListSeparator))); path != "" {
		return Text(path)
	}
	if !list.Known() {
		return unknown{needs: list.Needs()}
	}
	return nil
}

// constant returns a name of Python's library that describes the machine. That of a function ends in "()".
func (h *Host) constant(name string) (v value, known bool) {
	if h == nil {
		return nil, false
	}
	switch name {
	case "platform.system()":
		return Text(System()), true
	case "platform.machine()":
		return Text(Machine()), true
	case "sys.platform":
		return Text(strings.Replace(runtime.GOOS, "windows", "win32", 1)), true
	case "os.name":
		if runtime.GOOS == "windows" {
			return Text("nt"), true
		}
		return Text("posix"), true
	case "sys.byteorder":
		if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
			return Text("little"), true
		}
		return Text("big"), true
	case "sys.executable":
		return h.siteValue("python_executable", external(name)), true
	case "os.getuid()":
		return os.Getuid(), true
	case "lit_config.isWindows":
		return runtime.GOOS == "windows", true
	case "lit_config.useValgrind", "lit_config.debug", "lit_config.noExecute":
		return false, true
	}
	return nil, false
}

// System names this machine's system as Python does.
func System() string {
	return strings.Replace(strings.ToUpper(runtime.GOOS[:1])+runtime.GOOS[1:], "bsd", "BSD", 1)
}

// Machine names this machine's processor as Python does.
func Machine() string {
	switch runtime.GOOS + "/" + runtime.GOARCH {
	case "windows/amd64", "windows/arm64":
		return strings.ToUpper(runtime.GOARCH)
	case "darwin/arm64":
		return "arm64"
	}
	return strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64", "386", "i686", "loong64", "loongarch64").Replace(runtime.GOARCH)
}
