package execute

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"litscope/corpus/lit"
	"litscope/validate/observe"
)

// A madePart remembers where a file came from, so that a check in it can be shown in the test.
type madePart struct {
	file, name   string
	leadingLines bool
	content      []byte
}

func splitFile(s *stage, args []string) error {
	var names []string
	leadingLines := false
	for _, arg := range args {
		if flag := strings.TrimLeft(arg, "-"); flag == arg || flag == "" {
			names = append(names, arg)
		} else if leadingLines = flag == "leading-lines"; !leadingLines && flag != "no-leading-lines" {
			return fmt.Errorf("unknown flag %s", arg)
		}
	}
	if len(names) != 2 || names[1] == "" {
		return errors.New("needs a file and a folder")
	}
	text, err := s.read(names[0])
	if err != nil {
		return err
	}
	folder := s.abs(names[1])
	if info, err := os.Stat(folder); err == nil && info.Mode().IsRegular() {
		_ = os.Remove(folder) // making the folder reports a failure
	}
	file := ""
	if names[0] != "-" {
		file = s.corpusPath(s.abs(names[0]))
	}
	s.made = map[string]madePart{}
	lines, counted := 0, 0
	for _, part := range lit.Parts(text) {
		lines += bytes.Count(text[counted:part.Body.Start], []byte{'\n'})
		counted = part.Body.Start
		path := filepath.Join(folder, part.Name)
		if _, repeated := s.made[path]; repeated || part.Name == "" || part.Name != strings.TrimSpace(part.Name) {
			return fmt.Errorf("%s:%d: the part name %q is empty, used before, or has blanks around it", names[0], lines, part.Name)
		}
		content := part.Body.In(text)
		if leadingLines {
			content = append(bytes.Repeat([]byte{'\n'}, lines), content...)
		}
		if len(content) > 0 && content[len(content)-1] != '\n' {
			content = append(bytes.Clone(content), '\n')
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		s.recorder.note(observe.Overwrite, path)
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
		s.made[path] = madePart{file, part.Name, leadingLines, content}
	}
	return nil
}
