package browse

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query"
)

// quickToParse is how much text is parsed in about half a second.
const quickToParse = 96 << 20

// A Count is how much of a search's result one facet holds.
type Count struct {
	Name         string
	Label        string // for a folder, what its name adds to that of the others
	Direct       bool   // for a folder, it counts only the files that lie in the folder itself
	Files, Lines int
}

// Counts are the exact size of a whole result, and of its parts.
type Counts struct {
	Count
	Folders       []Count
	Places, Kinds []Count
	// Described is false where Places and Kinds were left out, as they would take long.
	Described bool
}

// A tally counts in some files. Its last kind is that of plain words.
type tally struct {
	folders     map[string]Count
	places      [corpus.PlaceCount]Count
	kinds       [symbol.KindCount + 1]Count
	undescribed bool
}

// Counts reads all that a search matches. To tell where a plain word stands its file
// must be parsed, which for a large result is done only if thorough is set.
func (v *Visit) Counts(ctx context.Context, search Search, thorough bool) (*Counts, error) {
	plan, err := v.plan(ctx, search, func(request *query.Request) { request.Describe = true })
	if err != nil {
		return nil, err
	}
	size := int64(0)
	plan.Keep(func(_ *indexer.Target, file corpus.File) bool {
		size += file.Size
		return true
	})
	plan.Describe = thorough || search.sifts() || size <= quickToParse
	all := tally{folders: map[string]Count{}}
	count := func(file *query.File) (*tally, bool) {
		if !search.sift(file) {
			return nil, false
		}
		t := new(tally)
		t.add(file, plan.Describe)
		return t, true
	}
	for t, err := range query.Collect(ctx, plan, count) {
		if err != nil {
			return nil, err
		}
		all.absorb(t)
	}
	counts := &Counts{Folders: groupFolders(all.folders), Described: !all.undescribed}
	for _, count := range all.folders {
		counts.add(count)
	}
	if counts.Described {
		counts.Places = named(all.places[:], query.PlaceNames())
		counts.Kinds = named(all.kinds[:], KindNames())
	}
	return counts, nil
}

// KindNames lists what Search.Kind can be.
func KindNames() []string { return append(symbol.KindNames(), new(query.Hit).KindName()) }

func (c *Count) add(other Count) { c.Files, c.Lines = c.Files+other.Files, c.Lines+other.Lines }

func addTo(counts map[string]Count, name string, count Count) {
	count.add(counts[name])
	counts[name] = count
}

func (t *tally) add(file *query.File, described bool) {
	if t.folders == nil {
		t.folders = map[string]Count{}
	}
	addTo(t.folders, corpus.Parent(file.Path), Count{Files: 1, Lines: len(file.Lines)})
	var filePlaces, fileKinds uint
	for i := 0; i < len(file.Lines) && !t.undescribed; i++ {
		var places, kinds uint
		for _, hit := range file.Lines[i].Hits {
			if !hit.IsSymbol {
				hit.Kind, t.undescribed = symbol.KindCount, !described
			}
			places, kinds = places|1<<hit.Place, kinds|1<<hit.Kind
		}
		countLine(t.places[:], places, &filePlaces)
		countLine(t.kinds[:], kinds, &fileKinds)
	}
}

// countLine adds a line to the counts whose bits it has, and its file too where that is new to them.
func countLine(counts []Count, bits uint, ofFile *uint) {
	for i := range counts {
		counts[i].add(Count{Files: int((bits &^ *ofFile) >> i & 1), Lines: int(bits >> i & 1)})
	}
	*ofFile |= bits
}

// absorb empties another tally into this one.
func (t *tally) absorb(other *tally) {
	for folder, count := range other.folders {
		addTo(t.folders, folder, count)
	}
	for i := range t.places {
		t.places[i].add(other.places[i])
	}
	for i := range t.kinds {
		t.kinds[i].add(other.kinds[i])
	}
	t.undescribed = t.undescribed || other.undescribed
	*other = tally{}
}

// groupFolders sums the folders at the first level where they part ways, and names each sum as deeply as it can.
func groupFolders(folders map[string]Count) (groups []Count) {
	var top string
	for top = range folders {
		break
	}
	for folder := range folders {
		top = commonFolder(top, folder)
	}
	byChild := map[string]Count{}
	for folder, count := range folders {
		if folder == top && len(folders) > 1 {
			count.Name, count.Direct = top, true
			groups = append(groups, count)
			continue
		}
		child := childOf(top, folder)
		count.Name = commonFolder(cmp.Or(byChild[child].Name, folder), folder)
		addTo(byChild, child, count)
	}
	for _, group := range byChild {
		group.Label = cmp.Or(below(top, group.Name), group.Name)
		if group.Name != "" {
			groups = append(groups, group)
		}
	}
	return largestFirst(groups)
}

func named(counts []Count, names []string) (used []Count) {
	for i, count := range counts {
		if count.Name, count.Label = names[i], names[i]; count.Files > 0 {
			used = append(used, count)
		}
	}
	return largestFirst(used)
}

func largestFirst(counts []Count) []Count {
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Lines-a.Lines, b.Files-a.Files, strings.Compare(a.Name, b.Name)) })
	return counts
}
