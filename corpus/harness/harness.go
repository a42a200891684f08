// Package harness says how a file reaches FileCheck: by lit's RUN lines, by
// rustc's compiletest, or as strings in a C++ or Python test. It reads one text,
// opens no file and runs nothing. What it cannot know it returns as a Doubt.
package harness

import "litscope/corpus/lit"

// A Harness is one way of running tests.
type Harness interface {
	// Name is how people call it.
	Name() string
	// Read returns what the harness does with a file, and whether the file is one of its tests.
	Read(file *File) (reading Reading, taken bool)
}

// The names of the harnesses.
const (
	Lit         = "lit"
	Compiletest = "compiletest"
	Literals    = "string literals"
)

// A File is what a harness goes by.
type File struct {
	Path     string
	Text     []byte
	Language string
	Commands []lit.Command // its RUN lines, read statically
	Scripted bool          // somebody wrote a RUN line in it
	Options  string        // FILECHECK_OPTS
	Prefixes []string      // those that the settings say a harness checks
}

// A Reading is what a harness does with a file.
type Reading struct {
	Harness string // its name, or "" if none takes the file
	Calls   []Call
	Parts   []lit.Part // in order; a string is a part with no marker
	Doubts  []Doubt
}

// Read gives a file to the first harness that takes it. Prefixes in the settings
// describe a harness of the user's own, so that none but lit is looked for.
func Read(file *File) Reading {
	harnesses := []Harness{compiletest{}, literals{}, runLines{}}
	if file.Scripted || len(file.Prefixes) > 0 {
		harnesses = []Harness{runLines{}}
	}
	var reading Reading
	for _, harness := range harnesses {
		found, taken := harness.Read(file)
		if taken {
			reading = found
			reading.Harness = harness.Name()
			break
		}
	}
	for i := range reading.Calls {
		reading.Calls[i].Harness = reading.Harness
	}
	if len(file.Prefixes) > 0 {
		reading.Calls = append(reading.Calls, describedCall(file))
	}
	return reading
}
