package ir

import "bytes"

type llvmState struct {
	inFunction  bool
	declaration bool            // the function ends with its parameters
	parameters  int             // how many parentheses of a define's parameter list are open
	shared      int             // how many statements came before on this line
	types       map[string]bool // named types, which are spelt like values
	typeFilter  uint64          // spares most values a look in types
}

func (s *llvmState) reset() {
	clear(s.types)
	*s = llvmState{types: s.types}
}

func typeBit(name []byte) uint64 { return 1 << ((uint(name[0])*7 + uint(len(name))) % 64) }

func (s *llvmState) addType(name []byte) {
	if s.types == nil {
		s.types = map[string]bool{}
	}
	s.types[string(name)] = true
	s.typeFilter |= typeBit(name)
}

func (s *llvmState) isType(name []byte) bool {
	return s.typeFilter&typeBit(name) != 0 && s.types[string(name)] ||
		len(name) > 7 && (has(name, 0, "struct.") || has(name, 0, "class.") || has(name, 0, "union."))
}

// llvmLine reads the last line of text, which starts at an offset.
func (l *Lexer) llvmLine(text []byte, at int) {
	at = skip(text, at, blank)
	switch c := peek(text, at); {
	case c == ';' || at == len(text):
		l.comment = at
	case c == '!': // metadata names nothing of ours
		l.mark(Statement, at, at)
	case c == '}':
		l.leaveFunction(at, at+1)
	case l.llvm.parameters > 0 && !l.pattern:
		l.llvmParameters(text, at)
	case c == '%':
		l.llvmResult(text, at)
	case c == '@':
		name := readName(text, at+1)
		if assigns(text, name.next) {
			l.mark(Statement, at, name.next)
		}
		l.emitFunc(name, assigns(text, name.next))
		l.llvmOperands(text, name.next, Use)
	default:
		l.llvmStatement(text, at)
	}
}

// leaveFunction reports the end of the function, if one is open, at the text from start up to end.
func (l *Lexer) leaveFunction(start, end int) {
	if l.llvm.inFunction {
		l.llvm.inFunction = false
		l.mark(Leave, start, end)
	}
}

// llvmResult reads a line that starts with a local name.
func (l *Lexer) llvmResult(text []byte, at int) {
	name := readName(text, at+1)
	if !assigns(text, name.next) {
		l.llvmOperands(text, at, Use)
		return
	}
	rest := skip(text, skip(text, name.next, blank)+1, blank)
	l.mark(Statement, at, rest)
	if name.known && has(text, rest, "type ") {
		l.llvm.addType(name.in(text))
		l.emit(Type, Definition, name.start, name.end)
	} else if name.known {
		l.emit(Value, Definition, name.start, name.end)
	}
	l.llvmStatement(text, rest)
}

// llvmStatement reads from where a label, a keyword or an instruction may stand.
func (l *Lexer) llvmStatement(text []byte, at int) {
	first := readName(text, at)
	if l.pattern && !first.known { // a capture of the result
		start := at
		at = skip(text, first.next, blank)
		if peek(text, at) == '=' {
			l.mark(Statement, start, at+1)
			at = skip(text, at+1, blank)
		}
		first = readName(text, at)
	}
	if !first.known {
		l.llvmOperands(text, at, Use)
		return
	}
	if peek(text, first.next) == ':' {
		l.mark(Statement, at, at)
		if l.llvm.inFunction && !l.pattern {
			l.emit(Value, Definition, first.start, first.end)
			l.llvmSharedLine(text, first.next+1)
			return
		}
		l.llvmOperands(text, first.next, Use)
		return
	}
	switch name := first.in(text); string(name) {
	case "define", "declare":
		l.llvmHeader(text, first)
		return
	case "attributes":
		l.llvmAttributes(text, first.next)
		return
	case "target", "source_filename", "module", "uselistorder":
		l.mark(Statement, at, at)
	case "tail", "musttail", "notail":
		if peek(text, at-indentation(text, at)-1) != '=' {
			l.mark(Statement, at, first.next)
		}
		first = readWord(text, skip(text, first.next, blank), sigilName)
	}
	if first.known && isInstruction(first.in(text)) {
		l.emit(Op, Use, first.start, first.end)
		at = first.next
	} else if l.pattern && first.known && !isLLVMType(first.in(text)) && standsAlone(text, at, first.next) {
		l.emit(Attr, Named, first.start, first.end)
	}
	l.llvmOperands(text, at, Use)
}

// llvmSharedLine reads what follows a label or a function's '{' on its line.
func (l *Lexer) llvmSharedLine(text []byte, at int) {
	if l.llvm.shared++; l.llvm.shared <= 3 { // a header, a label and an instruction; no endless recursion
		l.llvmLine(text, at)
	} else {
		l.llvmOperands(text, at, Use)
	}
	l.llvm.shared--
}

func (l *Lexer) llvmHeader(text []byte, keyword word) {
	l.leaveFunction(keyword.start, keyword.start)
	l.emit(Head, Use, keyword.start, keyword.end)
	length := bytes.IndexByte(text[keyword.next:], '@')
	if length < 0 {
		length = len(text) - keyword.next
	}
	at := keyword.next + length
	l.llvmOperands(text[:at], keyword.next, Use)
	if at < len(text) {
		name := readName(text, at+1)
		l.emitFunc(name, true)
		at = name.next
	}
	l.mark(Enter, at, at)
	l.llvm.inFunction, l.llvm.declaration, l.llvm.parameters = true, string(keyword.in(text)) == "declare", 0
	l.llvmParameters(text, at)
}

// llvmParameters reads a parameter list, which may go on in the next line.
func (l *Lexer) llvmParameters(text []byte, at int) {
	end := at
	for ; end < len(text) && text[end] != ';'; end++ {
		if text[end] == '(' {
			l.llvm.parameters++
		} else if text[end] == ')' {
			if l.llvm.parameters--; l.llvm.parameters <= 0 {
				break
			}
		}
	}
	l.llvmOperands(text[:end], at, Definition)
	if l.llvm.declaration && l.llvm.parameters <= 0 {
		l.leaveFunction(end, end)
	}
	if body := bytes.IndexByte(text[end:], '{'); body >= 0 && peek(text, end) == ')' {
		l.llvmOperands(text[:end+body], end, Use)
		l.llvmSharedLine(text, end+body+1)
		return
	}
	l.llvmOperands(text, end, Use)
}

// llvmOperands reads the names and types in the rest of a line. Values get role.
func (l *Lexer) llvmOperands(text []byte, at int, role Role) {
	for uint(at) < uint(len(text)) {
		c := text[at]
		if classes[c]&(letter|digit|hole|mark) == 0 && c != '#' {
			at++
			continue
		}
		switch c {
		case ';':
			l.comment = at
			return
		case '#':
			end := skip(text, at+1, digit)
			l.emit(Group, Use, at+1, end)
			at = end
		case '%':
			name := readName(text, at+1)
			if name.known && l.llvm.isType(name.in(text)) {
				l.emit(Type, Use, name.start, name.end)
			} else if name.known {
				l.emit(Value, role, name.start, name.end)
			}
			at = name.next
		case '@':
			at = l.global(text, at)
		case '<':
			l.vector(text, at)
			at++
		case '"':
			if key := readString(text, at); peek(text, key.next) == '=' {
				at = l.llvmAttribute(text, key)
			} else {
				at = key.next
			}
		default:
			end := skip(text, at+1, bareName|hole)
			if isLLVMType(text[at:end]) {
				l.emit(Type, Use, at, end)
			}
			at = end
		}
	}
}

// global reads a use of an @name, which for an intrinsic is an op as well.
func (l *Lexer) global(text []byte, at int) int {
	name := readName(text, at+1)
	if name.known && has(text, name.start, "llvm.") {
		intrinsic := Intrinsic(name.in(text))
		l.emit(Op, Use, name.start, name.start+len(intrinsic))
	}
	l.emitFunc(name, false)
	return name.next
}

func (l *Lexer) vector(text []byte, at int) {
	var length int
	if l.scratch, length = AppendVector(l.scratch[:0], text[at:]); length > 0 {
		l.emitAs(Type, Use, at, at+length, l.scratch, nil)
	}
}

// llvmAttributes reads a group, from after the word "attributes".
func (l *Lexer) llvmAttributes(text []byte, at int) {
	open := bytes.IndexByte(text[at:], '{')
	if open < 0 {
		return
	}
	number := readWord(text, skip(text, at, blank)+1, digit)
	if number.known {
		l.emit(Group, Definition, number.start, number.end)
	} else if number.next > number.start {
		l.mark(Statement, number.start-1, number.next)
	}
	for at += open; at < len(text) && text[at] != '}' && text[at] != ';'; {
		if text[at] == '"' || is(text, at, letter|hole) {
			at = l.llvmAttribute(text, readName(text, at))
		} else {
			at++
		}
	}
}

// llvmAttribute reads key, key=value or key(value).
func (l *Lexer) llvmAttribute(text []byte, key word) int {
	at, length := key.next, 0
	l.scratch = l.scratch[:0]
	if c := peek(text, at); c == '=' || c == '(' {
		if c == '=' {
			at++
		}
		if l.scratch, length = AppendValue(l.scratch, text[at:]); length == 0 && peek(text, at) == '"' {
			length = readString(text, at).next - at
		}
	}
	if key.known {
		l.emitAs(Attr, Use, key.start, key.end, key.in(text), Unwrap(l.scratch))
	}
	return at + length
}

func isLLVMType(name []byte) bool {
	if name[0] == 'i' {
		return len(name) > 1 && skip(name, 1, digit) == len(name)
	}
	switch string(name) {
	case "ptr", "void", "half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "token":
		return true
	}
	return false
}

// isInstruction lists LLVM's instructions. Unlike ops and opcodes they are a
// closed set, and nothing else tells them from the prose in a pattern.
func isInstruction(name []byte) bool {
	switch string(name) {
	case "ret", "br", "switch", "indirectbr", "invoke", "callbr", "resume", "unreachable",
		"catchswitch", "catchret", "cleanupret", "catchpad", "cleanuppad", "landingpad",
		"fneg", "add", "fadd", "sub", "fsub", "mul", "fmul", "udiv", "sdiv", "fdiv", "urem", "srem", "frem",
		"shl", "lshr", "ashr", "and", "or", "xor", "icmp", "fcmp", "phi", "select", "freeze", "call", "va_arg",
		"extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue",
		"alloca", "load", "store", "fence", "cmpxchg", "atomicrmw", "getelementptr",
		"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp",
		"ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast":
		return true
	}
	return false
}
