package browse

import (
	"cmp"
	"slices"

	"litscope/validate/strength"
)

// Strength is what the last 'strength' found in a folder, for the tests that have not changed since.
type Strength struct {
	Layout
	Entries, Passes []strength.Named // the weakest first; an entry's name is its path
}

// Strength sums up by the folder's parts and by pass, with at most limit of each. It starts no tool.
func (v *Visit) Strength(folder *Folder, limit int) (Strength, error) {
	tests, err := strength.KeptSums(v.Corpus, folder.Path)
	listed := map[string]bool{}
	for _, file := range folder.notable {
		listed[file.Path] = true
	}
	var paths []string
	for _, test := range tests {
		if listed[test.Path] {
			paths = append(paths, test.Path)
		}
	}
	layout := layoutOf(folder.Path, paths)
	byEntry, byPass := map[string]strength.Sum{}, map[string]strength.Sum{}
	for _, test := range tests {
		if !listed[test.Path] {
			continue
		}
		strength.AddTo(byEntry, layout.partOf(test.Path), test.Sum)
		for pass, sum := range test.ByPass {
			strength.AddTo(byPass, pass, sum)
		}
	}
	entries, passes := strength.WeakestSums(byEntry), strength.WeakestSums(byPass)
	return Strength{layout, inOrderOfShare(entries, limit), inOrderOfShare(passes, limit)}, err
}

// inOrderOfShare sorts the first few by what their bars show.
func inOrderOfShare(sums []strength.Named, limit int) []strength.Named {
	sums = sums[:min(limit, len(sums))]
	slices.SortStableFunc(sums, func(a, b strength.Named) int { return cmp.Compare(a.Percent(), b.Percent()) })
	return sums
}
