// Package python parses the Python of lit's configuration files. Parsing never fails:
// a statement that it can't read becomes an Unreadable node, and the rest is read as usual.
package python

// Kind says what a Node is, and what its fields hold.
type Kind uint8

// The kinds of expression. A part that is left out is nil.
const (
	Name          Kind = iota // Text
	Number                    // Text
	String                    // Text, with its escapes resolved
	Placeholder               // Text: a @NAME@ that CMake fills in
	Joined                    // Parts: the pieces of an f-string, or adjacent strings
	List                      // Parts
	Tuple                     // Parts
	Set                       // Parts
	Dict                      // Parts: each a Tuple of key and value, or Starred
	Comprehension             // Text: its bracket, or "{:" for a dict; Parts: the item, then For and If clauses
	Starred                   // Text: * or **; Parts: the operand
	Attribute                 // Parts[0].Text
	Index                     // Parts[0][Parts[1]]
	Slice                     // Parts: start, end and step
	Call                      // Parts: the function, then the arguments
	Keyword                   // Text=Parts[0], as an argument or a parameter
	Unary                     // Text Parts[0]
	Binary                    // Parts[0] Text Parts[1]
	Conditional               // Parts[1] if Parts[0] else Parts[2]
	Named                     // Text := Parts[0]
	Function                  // a lambda or def. Parts: the parameters; Body
	Opaque                    // one with no plain value, such as a class or a yield; Text names it
)

// The kinds of statement. An expression is a statement too.
const (
	Assign     Kind = iota + Opaque + 1 // Parts: the value, then the targets
	Update                              // Parts[0] Text= Parts[1]
	Delete                              // Parts
	Import                              // Text: a dotted name, which is the value of the Assign around it
	Global                              // Parts: names
	If                                  // Parts[0]; Body; Else
	While                               // Parts[0]; Body
	For                                 // Parts[0] in Parts[1]; Body; Else
	Try                                 // Body; Parts: the handlers, each a Block; Else
	Block                               // Body
	Return                              // Parts[0]
	Raise                               // Parts[0]
	Break                               //
	Continue                            //
	Unreadable                          //
)

// A Node is an expression or a statement.
type Node struct {
	Kind       Kind
	Line       int
	Text       string
	Parts      []*Node
	Body, Else []*Node
}
