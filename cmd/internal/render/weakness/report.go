// Package weakness prints what `strength` finds: the weakest blocks, and the sums.
package weakness

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"litscope/cmd/internal/render"
	"litscope/validate/strength"
)

// A Printer writes one report. It stops at its first error.
type Printer struct {
	Out   io.Writer
	Style render.Style
	Show  func(path string) string
	Top   int  // the most blocks to list, and twice the most rows of a table; 0 for all
	Meant bool // list the blocks that are blind on purpose too
	Err   error
}

func (p *Printer) line(format string, args ...any) {
	if p.Err == nil {
		_, p.Err = fmt.Fprintf(p.Out, format+"\n", args...)
	}
}

// JSON prints an object for each block.
func (p *Printer) JSON(blocks []strength.Block) {
	var out []byte
	for _, block := range blocks {
		block.Path = p.Show(block.Path)
		out = p.Style.AppendJSON(out[:0], block)
		if p.Err == nil {
			_, p.Err = p.Out.Write(out)
		}
	}
}

// Blocks lists the weak ones among ranked blocks. One that several RUN lines read is listed for the weakest.
func (p *Printer) Blocks(ranked []strength.Block) {
	type place struct {
		path string
		line int
	}
	seen, weak := map[place]bool{}, 0
	for i := range ranked {
		b := &ranked[i]
		if seen[place{b.Path, b.Line}] || !b.Weak() && !(b.Meant && p.Meant) {
			continue
		}
		seen[place{b.Path, b.Line}] = true
		if !b.Meant {
			weak++
		}
		if b.Meant || p.Top == 0 || weak <= p.Top {
			p.block(b)
		}
	}
	if p.Top > 0 && weak > p.Top {
		p.line("%s\n", p.Style.Paint(render.Faint, fmt.Sprintf("%d more would miss a fault; --top 0 lists them all", weak-p.Top)))
	}
}

func (p *Printer) block(b *strength.Block) {
	verdict := p.Style.Paint(render.Yellow, "weak")
	if b.Meant {
		verdict = p.Style.Paint(render.Faint, "blind on purpose")
	} else if b.Blind {
		verdict = p.Style.Paint(render.Red, "blind")
	}
	place := p.Style.Paint(render.Bold, fmt.Sprintf("%s:%d:", p.Show(b.Path), b.Line))
	p.line("%s %s: %s", place, verdict, p.Style.Text(strings.TrimSpace(b.Label+"  "+tally(b))))
	if b.Blind && !b.Meant {
		p.line("  it also holds without %s", p.Style.Text(b.PassNames()))
	}
	if b.Hint != "" {
		p.line("  %s", b.Hint)
	}
	if len(b.Missed) > 0 && !b.Meant {
		fault := b.Missed[0]
		p.line("  it passes if %s, at line %d of the output of RUN line %d:", fault.Kind.Describe(), fault.Line, b.RunLine)
		p.diff(fault)
	}
	p.line("")
}

func tally(b *strength.Block) string {
	if b.Faults == 0 {
		return ""
	}
	return fmt.Sprintf("(catches %d of %s)", b.Caught, render.Count(b.Faults, "fault"))
}

// diff shows the same stretch of a long line before and after. Of the lines that a fault adds, it shows the last.
func (p *Printer) diff(fault strength.Fault) {
	after := strings.Split(fault.After, "\n")
	last := after[len(after)-1]
	from := max(fault.Words.Start-lineWidth/2, 0)
	if len(strings.TrimSpace(fault.Before)) <= lineWidth {
		from = 0
	}
	if len(after) > 1 {
		p.line("  %s", p.Style.Paint(render.Green, "+ "+excerpt(after[len(after)-2], 0)))
	}
	if last == fault.Before {
		p.line("  %s", p.Style.Text("  "+excerpt(last, 0)))
		return
	}
	p.line("  %s", p.Style.Paint(render.Red, "- "+excerpt(fault.Before, from)))
	if last != "" {
		p.line("  %s", p.Style.Paint(render.Green, "+ "+excerpt(last, from)))
	}
}

const lineWidth = 120

func excerpt(line string, from int) string {
	text := strings.TrimSpace(line[min(from, len(line)):])
	if from > 0 {
		text = "…" + text
	}
	if len(text) > lineWidth {
		text = text[:lineWidth] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// Sums prints the weakest files, folders and passes. A table of one file or folder would repeat the total.
func (p *Printer) Sums(totals strength.Totals) {
	folder := func(path string) string { return p.Show(strings.TrimSuffix(path, ".")) }
	p.table("file", totals.ByFile, p.Show, 2)
	p.table("folder", totals.ByFolder, folder, 2)
	p.table("pass", totals.ByPass, func(name string) string { return name }, 1)
}

func (p *Printer) table(title string, sums map[string]strength.Sum, show func(string) string, fewest int) {
	rows := strength.WeakestSums(sums)
	if len(rows) < fewest {
		return
	}
	if p.Top > 0 {
		rows = rows[:min(len(rows), (p.Top+1)/2)]
	}
	p.line("%s", p.Style.Paint(render.Bold, "strength  missed  blind  blocks  "+title))
	for _, row := range rows {
		p.line("%7d%%  %6d  %5d  %6d  %s", row.Percent(), row.Missed(), row.Blind, row.Blocks, p.Style.Text(show(row.Name)))
	}
	p.line("")
}

// Summary is the last line of a report.
func Summary(sum strength.Sum, tests int) string {
	text := fmt.Sprintf("%s in %s: strength %d%%, %d of %s caught, %d blind",
		render.Count(sum.Blocks, "block"), render.Count(tests, "test"), sum.Percent(), sum.Caught, render.Count(sum.Faults, "fault"), sum.Blind)
	if sum.Meant > 0 {
		text += fmt.Sprintf(", and %d on purpose", sum.Meant)
	}
	return text
}

// Reasons gathers the tests that something was not done for, by the reason.
type Reasons map[string][]string

// Lines tells each reason once, the commonest first, with some of its tests.
func (r Reasons) Lines(what string) (lines []string) {
	const mostNamed, mostReasons = 3, 10
	reasons := slices.Sorted(maps.Keys(r))
	slices.SortStableFunc(reasons, func(a, b string) int { return len(r[b]) - len(r[a]) })
	others := 0
	for i, reason := range reasons {
		paths := slices.Sorted(slices.Values(r[reason]))
		if i >= mostReasons {
			others += len(paths)
			continue
		}
		named := strings.Join(paths[:min(len(paths), mostNamed)], ", ")
		if len(paths) > mostNamed {
			named += fmt.Sprintf(" and %d more", len(paths)-mostNamed)
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s", what, named, reason))
	}
	if others > 0 {
		lines = append(lines, fmt.Sprintf("%s %s for other reasons", what, render.Count(others, "more test")))
	}
	return lines
}
