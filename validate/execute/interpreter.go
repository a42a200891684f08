package execute

import (
	"bytes"
	"debug/elf"
	"io"
	"strings"

	"litscope/corpus"
)

// interpreter returns the file that the kernel opens by itself to run a program: the one
// after a script's "#!", or the dynamic loader. It returns "" if there is none.
func (s *Stamper) interpreter(program string) string {
	stamp := corpus.StampOf(program)
	if stamp == corpus.Unsettled {
		return readInterpreter(program)
	}
	return s.interpreters.get(version{program, stamp}, func() string { return readInterpreter(program) })
}

func readInterpreter(program string) string {
	file, err := openWithoutWaiting(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	var start [256]byte // as much as the kernel reads
	length, _ := file.ReadAt(start[:], 0)
	if script, found := bytes.CutPrefix(start[:length], []byte("#!")); found {
		name := strings.TrimLeft(string(script), " \t")
		return name[:strings.IndexAny(name+"\n", " \t\n\x00")]
	}
	binary, err := elf.NewFile(file)
	if err != nil {
		return ""
	}
	for _, segment := range binary.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(io.LimitReader(segment.Open(), 4096))
			return strings.TrimRight(string(name), "\x00")
		}
	}
	return ""
}
