package execute

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// errDifferent ends diff, which has already said how.
var errDifferent = errors.New("the files differ")

type differ struct {
	*stage
	noSpace, anySpace, noReturn, recursive bool
	context                                int
	ignored                                *regexp.Regexp
}

// diff has the flags of lit's own. It always prints the unified format.
func diff(s *stage, args []string) (err error) {
	d := differ{stage: s}
	flags := newFlags()
	flags.BoolVarP(&d.noSpace, "ignore-all-space", "w", false, "")
	flags.BoolVarP(&d.anySpace, "ignore-space-change", "b", false, "")
	flags.BoolVar(&d.noReturn, "strip-trailing-cr", false, "")
	flags.BoolVarP(&d.recursive, "recursive", "r", false, "")
	flags.IntVarP(&d.context, "unified", "U", 3, "")
	flags.BoolP("u", "u", false, "")
	ignored := flags.StringP("ignore-matching-lines", "I", "", "")
	if err := flags.Parse(args); err != nil {
		return err
	} else if flags.NArg() != 2 || d.context < 0 {
		return errors.New("needs two files, and no negative -U")
	}
	if *ignored != "" {
		if d.ignored, err = regexp.Compile("^(?:" + *ignored + ")"); err != nil {
			return err
		}
	}
	return d.compare(flags.Arg(0), flags.Arg(1))
}

func (d *differ) compare(left, right string) error {
	if d.recursive {
		leftEntries, leftErr := d.readFolder(d.abs(left))
		rightEntries, rightErr := d.readFolder(d.abs(right))
		if leftErr == nil && rightErr == nil {
			return d.compareFolders(left, right, slices.Concat(leftEntries, rightEntries))
		}
	}
	before, err := d.read(left)
	if err != nil {
		return err
	}
	after, err := d.read(right)
	if err != nil {
		return err
	}
	if before, after = d.normalize(before), d.normalize(after); bytes.Equal(before, after) {
		return nil
	}
	text, err := udiff.ToUnified(left, right, string(before), udiff.Lines(string(before), string(after)), d.context)
	if err != nil {
		return err
	}
	_, _ = io.WriteString(d.stdout, text) // it fails either way
	return errDifferent
}

func (d *differ) compareFolders(left, right string, entries []os.DirEntry) (err error) {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		one, other := filepath.Join(left, name), filepath.Join(right, name)
		if !d.exists(d.abs(other)) {
			fmt.Fprintf(d.stdout, "Only in %s: %s\n", left, name)
			err = errors.Join(err, errDifferent)
		} else if !d.exists(d.abs(one)) {
			fmt.Fprintf(d.stdout, "Only in %s: %s\n", right, name)
			err = errors.Join(err, errDifferent)
		} else {
			err = errors.Join(err, d.compare(one, other))
		}
	}
	return err
}

func (d *differ) normalize(text []byte) (out []byte) {
	if d.noReturn {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	if !d.noSpace && !d.anySpace && d.ignored == nil {
		return text
	}
	for line := range bytes.Lines(text) {
		switch {
		case d.ignored != nil && d.ignored.Match(line):
		case d.noSpace:
			out = append(append(out, bytes.Join(bytes.Fields(line), nil)...), '\n')
		case d.anySpace:
			out = append(append(out, bytes.Join(bytes.Fields(line), []byte(" "))...), '\n')
		default:
			out = append(out, line...)
		}
	}
	return out
}
