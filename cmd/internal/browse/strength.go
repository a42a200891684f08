package browse

import (
	"litscope/validate/strength"
)

// Strength is what the last 'strength' found in a folder, for the tests that have not changed since.
type Strength struct {
	Entries, Passes []strength.Named // the weakest first; an entry's name is its path
}

// Strength sums up by the folder's entries and by pass, with at most limit of each. It starts no tool.
func (v *Visit) Strength(folder *Folder, limit int) (Strength, error) {
	tests, err := strength.KeptSums(v.Corpus, folder.Path)
	paths := map[string]string{}
	for _, entry := range folder.Entries {
		paths[childOf(folder.Path, entry.Path)] = entry.Path
	}
	byEntry, byPass := map[string]strength.Sum{}, map[string]strength.Sum{}
	for _, test := range tests {
		entry, listed := paths[childOf(folder.Path, test.Path)]
		if !listed {
			continue
		}
		strength.AddTo(byEntry, entry, test.Sum)
		for pass, sum := range test.ByPass {
			strength.AddTo(byPass, pass, sum)
		}
	}
	entries, passes := strength.WeakestSums(byEntry), strength.WeakestSums(byPass)
	return Strength{entries[:min(limit, len(entries))], passes[:min(limit, len(passes))]}, err
}
