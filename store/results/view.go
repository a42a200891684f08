package results

// Sight is how much of a file can reach the output of a test's tools.
type Sight uint8

// The sights, from the least to the most.
const (
	SeesNothing Sight = iota // only lit and FileCheck read the file
	SeesInput                // its readers skip comments, and print no places
	SeesLines                // they skip comments, but line numbers may show
	SeesUnknown              // nothing tells that comments matter, or that they do not
	SeesAll                  // its text shows, comments and all
)

// A View is what one run's tools could see of the test, or of one of its check files.
type View struct {
	File   string // absolute
	Sight  Sight
	Seen   uint64 // a digest of all that is in sight
	Likely uint64 `json:",omitempty"` // of the input, for a preview
	// ScriptLines number the lines that lit read, which an edit to the checks may move.
	ScriptLines []int `json:",omitempty"`
}

// View returns what the run saw of a file, or nil if that is neither the test nor one of its check files.
func (r *Result) View(abs string) *View {
	for i := range r.Views {
		if r.Views[i].File == abs {
			return &r.Views[i]
		}
	}
	return nil
}
