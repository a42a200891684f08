package strength

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// A Sum counts the blocks of a file, a folder or a pass.
type Sum struct {
	Blocks int
	Blind  int // less those that are meant to be
	Meant  int
	Faults int
	Caught int
}

// Add takes in another sum.
func (s *Sum) Add(other Sum) {
	s.Blocks += other.Blocks
	s.Blind += other.Blind
	s.Meant += other.Meant
	s.Faults += other.Faults
	s.Caught += other.Caught
}

// Strength is the share of the faults that were caught, in percent. With no fault to miss it is 100.
func (s Sum) Strength() float64 {
	if s.Faults == 0 {
		return 100
	}
	return 100 * float64(s.Caught) / float64(s.Faults)
}

// Percent rounds the strength down, so that 100 means no miss.
func (s Sum) Percent() int { return int(s.Strength()) }

// Missed is the number of faults that were not caught.
func (s Sum) Missed() int { return s.Faults - s.Caught }

// Sum counts one block.
func (b *Block) Sum() Sum {
	sum := Sum{Blocks: 1, Faults: b.Faults, Caught: b.Caught}
	if b.Meant {
		sum.Meant = 1
	} else if b.Blind {
		sum.Blind = 1
	}
	return sum
}

// Totals are the sums of some blocks. One that several passes come before counts for each.
type Totals struct {
	All                      Sum
	ByFile, ByFolder, ByPass map[string]Sum
}

// Total sums up blocks.
func Total(blocks []Block) Totals {
	t := Totals{ByFile: map[string]Sum{}, ByFolder: map[string]Sum{}, ByPass: map[string]Sum{}}
	for i := range blocks {
		b := &blocks[i]
		t.All.Add(b.Sum())
		AddTo(t.ByFile, b.Path, b.Sum())
		AddTo(t.ByFolder, path.Dir(b.Path), b.Sum())
		for _, pass := range b.Passes {
			AddTo(t.ByPass, pass, b.Sum())
		}
	}
	return t
}

// AddTo adds a sum to the one of a name.
func AddTo(sums map[string]Sum, name string, more Sum) {
	sum := sums[name]
	sum.Add(more)
	sums[name] = sum
}

// A Named is the sum of one file, folder or pass.
type Named struct {
	Name string
	Sum
}

// WeakestSums orders sums by how surely they are weak, and leaves out those with no fault.
func WeakestSums(sums map[string]Sum) (named []Named) {
	for name, sum := range sums {
		if sum.Faults > 0 {
			named = append(named, Named{name, sum})
		}
	}
	slices.SortFunc(named, func(a, b Named) int {
		return cmp.Or(cmp.Compare(leastShare(1-b.Strength()/100, b.Faults), leastShare(1-a.Strength()/100, a.Faults)), strings.Compare(a.Name, b.Name))
	})
	return named
}

// leastShare is the low end of Wilson's 95% interval for a share of all, by which 9 of 10 is more than 1 of 1.
func leastShare(p float64, all int) float64 {
	if all == 0 {
		return 0
	}
	const z = 1.96
	n := float64(all)
	return (p + z*z/(2*n) - z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))) / (1 + z*z/n)
}

// PassNames names a block's passes for a sentence.
func (b *Block) PassNames() string {
	const most = 3
	if len(b.Passes) == 0 || len(b.Passes) > most {
		return "the passes"
	}
	return strings.Join(b.Passes, ", ")
}

// Describe says what a kind of fault does, to follow "it passes if".
func (k Kind) Describe() string {
	return map[Kind]string{
		Swap: "two operands are swapped", Operand: "an operand is another value", Constant: "a constant is wrong",
		Predicate: "a predicate is wrong", Flag: "a flag is wrong", Attribute: "an attribute is wrong", Map: "a map is wrong",
		Type: "a type is wrong", Sibling: "an op is another", Drop: "an op is dropped", Repeat: "an op runs twice",
		Restore: "a removed op is back",
	}[k]
}
