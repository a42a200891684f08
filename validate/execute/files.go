package execute

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/store/results"
	"litscope/validate/observe"
)

func noScratch(err error) error {
	return fmt.Errorf("can't make a temporary folder (%w); set TMPDIR", err)
}

// makeScratch makes a temporary folder that does not outlive this process.
func makeScratch() (folder string, remove func(), err error) {
	folder, err = os.MkdirTemp(realPath(os.TempDir()), "litscope-")
	if err != nil {
		return "", nil, noScratch(err)
	}
	guard(leftover{leftFolder, folder}, true)
	return folder, func() {
		_ = removeAll(folder) // what can't be removed changes no verdict
		guard(leftover{leftFolder, folder}, false)
	}, nil
}

// paths lays the temporary files out as lit does, below the test's last three folders, since tests match those names.
func (r *runner) paths() *lit.Paths {
	steps := strings.Split(strings.TrimPrefix(r.source, filepath.VolumeName(r.source)), string(filepath.Separator))
	folder, name := filepath.Split(filepath.Join(r.scratch, filepath.Join(steps[max(len(steps)-4, 0):]...)))
	if r.copied {
		r.source = folder + name
	}
	return &lit.Paths{Source: r.source, Folder: r.folder, Temp: filepath.Join(folder, "Output", name+".tmp"), Real: realPath}
}

// makeWorkingFolder spares the many tests that name no temporary file the making of those folders.
func (r *runner) makeWorkingFolder(paths *lit.Paths, commands []lit.Command, raw []byte) (folder string, err error) {
	if !slices.ContainsFunc(commands, func(c lit.Command) bool { return strings.Contains(c.Text, filepath.Base(r.scratch)) }) {
		return r.scratch, nil
	}
	output := filepath.Dir(paths.Temp)
	if err = os.MkdirAll(output, 0o777); err == nil && r.copied {
		err = os.WriteFile(r.source, raw, 0o666)
	}
	return filepath.Dir(output), err
}

// realPath resolves the links in a path, whose end need not exist yet.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	} else if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// corpusPath returns the path in the corpus of a file that a command names, or "".
func (r *runner) corpusPath(abs string) string {
	if abs == r.source {
		return r.Path
	} else if r.isTemporary(abs) {
		return ""
	}
	path, _ := r.Corpus.Rel(abs)
	return path
}

func (r *runner) isTemporary(abs string) bool {
	return r.scratch != "" && corpus.Within(filepath.ToSlash(abs), filepath.ToSlash(r.scratch))
}

// readFile reads a file for the script or for a built-in program.
func (r *runner) readFile(abs string) ([]byte, error) {
	r.recorder.note(observe.Read, abs)
	if text, replaced := r.Replaced[r.corpusPath(abs)]; replaced {
		return text, nil
	}
	file, err := r.openFile(r.substituteFor(abs), os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readBounded(file)
}

var errExpired = errors.New("nothing opened its other end in time")

// openFile gives up on a FIFO when the attempt ends, whether it still waits for the other end or is reading by then.
func (r *runner) openFile(path string, mode int) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return os.OpenFile(path, mode, 0o666)
	}
	var file *os.File
	opened, expired := make(chan struct{}), r.expired
	go func() {
		file, err = os.OpenFile(path, mode, 0o666)
		close(opened)
		if expired != nil {
			<-expired
			file.Close()
		}
	}()
	select {
	case <-opened:
		return file, err
	case <-expired:
		otherEnd, _ := os.OpenFile(path, os.O_RDWR, 0) // this never waits, and lets the first go on
		otherEnd.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: errExpired}
	}
}

// readFolder lists a folder for a glob or a built-in program.
func (r *runner) readFolder(abs string) ([]os.DirEntry, error) {
	if !r.isFolder(abs) {
		return nil, &fs.PathError{Op: "list", Path: abs, Err: syscall.ENOTDIR}
	}
	r.recorder.note(observe.Read, abs)
	return os.ReadDir(abs)
}

func (r *runner) isFolder(abs string) bool {
	r.recorder.note(observe.Stat, abs)
	info, err := os.Stat(abs)
	return err == nil && info.IsDir()
}

var errFlood = errors.New("its input is over the limit of 128 MB")

func readBounded(r io.Reader) ([]byte, error) {
	if r == nil {
		return nil, nil
	}
	text, err := io.ReadAll(io.LimitReader(r, results.MaxInput+1))
	if len(text) > results.MaxInput {
		return nil, errFlood
	}
	return text, err
}

// read returns the content of the file with a name, where "-" is standard input.
func (s *stage) read(name string) ([]byte, error) {
	if name != "-" && name != "/dev/stdin" {
		s.see(s.abs(name))
	}
	return s.load(name)
}

// load is read for FileCheck's check file, whose text reaches no output.
func (s *stage) load(name string) (text []byte, err error) {
	if name == "-" || name == "/dev/stdin" { // not this process's own
		text, err = readBounded(s.stdin)
	} else {
		text, err = s.readFile(s.abs(name))
	}
	if errors.Is(err, errFlood) {
		s.fatal = err
	}
	return text, err
}

func (r *runner) exists(path string) bool {
	r.recorder.note(observe.StatLink, path)
	_, err := os.Lstat(path)
	return err == nil
}
