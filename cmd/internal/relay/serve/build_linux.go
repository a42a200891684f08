package serve

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"golang.org/x/sys/unix"
)

// An executable is one state of a program's file.
type executable struct {
	device, inode      uint64
	written, installed time.Time
}

func executableOf(info *unix.Stat_t) executable {
	return executable{uint64(info.Dev), info.Ino, time.Unix(info.Mtim.Unix()), time.Unix(info.Ctim.Unix())}
}

// isOwnBuild reports whether a caller would answer as this process does. Each executable is read once.
func (s *server) isOwnBuild(pid int, caller process) bool {
	if !shipTogether(caller.program, s.self.program) || caller.executable.installed.After(s.started) {
		return false
	}
	if caller.executable == s.self.executable {
		return true
	}
	verdict, known := s.builds.Load(caller.executable)
	if known {
		return verdict.(bool)
	}
	own, err := buildinfo.ReadFile(procFolder(os.Getpid()) + "exe")
	if err != nil {
		return false
	}
	other, err := buildinfo.ReadFile(procFolder(pid) + "exe")
	if err != nil {
		return false // it may just have left
	}
	same := sourceOf(own).matches(sourceOf(other), caller.executable.written.Sub(s.self.executable.written))
	s.builds.Store(caller.executable, same)
	return same
}

// shipTogether is false of a copy under another name, such as litscope.old.
func shipTogether(caller, watcher string) bool {
	folder, name := filepath.Split(watcher)
	return filepath.Dir(caller) == filepath.Clean(folder) && (name == "litscope" || name == "refs")
}

// A source is what Go recorded of the code that a program was built from.
type source struct {
	compiler, version, sum, commit string
	edited                         bool
}

func sourceOf(info *debug.BuildInfo) source {
	s := source{compiler: info.GoVersion, version: info.Main.Version, sum: info.Main.Sum}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			s.commit = setting.Value
		case "vcs.modified":
			s.edited = setting.Value == "true"
		}
	}
	return s
}

// oneBuild is how long one go command may take from the first program to the last.
const oneBuild = 5 * time.Minute

// matches goes by how far apart two programs were written only where no commit or checksum names their code.
func (s source) matches(other source, apart time.Duration) bool {
	isNamed := s.sum != "" || s.commit != "" && !s.edited
	return s == other && (isNamed || apart.Abs() < oneBuild)
}
