package ir

import "bytes"

// mirPart is where a line stands in the YAML of a .mir file.
type mirPart uint8

const (
	mirFields mirPart = iota
	mirModule         // the LLVM IR that opens the file
	mirBody
)

// mirLine reads the last line of text, which starts at an offset.
func (l *Lexer) mirLine(text []byte, start int) {
	at := skip(text, start, blank)
	switch c := peek(text, at); {
	case c == '#' || c == ';' || at == len(text):
		l.comment = at
	case l.pattern && has(text, at, "name:"):
		l.emitFunc(mirName(text, at), false)
	case l.pattern:
		l.mirInstruction(text, at)
	case at == start && (has(text, at, "---") || has(text, at, "...")):
		l.leaveFunction(at, at)
		l.mir, l.comment = mirFields, at
		if peek(text, skip(text, at+3, blank)) == '|' {
			l.mir = mirModule
		}
	case l.mir == mirModule && at > start:
		l.llvmLine(text, at)
	case l.mir == mirBody && at > start:
		l.mirInstruction(text, at)
	case has(text, at, "body:"):
		l.mir = mirBody
	case at-start <= 2 && has(text, at, "name:"):
		l.leaveFunction(at, at)
		l.scratch = append(l.scratch[:0], Define...)
		l.emitAs(Head, Use, at, at+len("name"), l.scratch, nil)
		name := mirName(text, at)
		l.emitFunc(name, true)
		l.mark(Enter, name.next, name.next)
		l.mir, l.llvm.inFunction = mirFields, true
	}
}

// mirName reads the field that names a function.
func mirName(text []byte, at int) word { return readName(text, skip(text, at+len("name:"), blank)) }

func (l *Lexer) mirInstruction(text []byte, at int) {
	if has(text, at, "bb.") || has(text, at, "successors:") || has(text, at, "liveins:") {
		l.mark(Statement, at, at)
	}
	if has(text, at, "bb.") {
		l.mirValue(text, at, Definition)
		return
	}
	if length := bytes.Index(text[at:], []byte(" = ")); length >= 0 && !bytes.ContainsAny(text[at:at+length], `;"`) {
		l.mark(Statement, at, at+length+len(" ="))
		l.mirOperands(text[:at+length], at, Definition)
		at += length + len(" = ")
	} else if peek(text, at) == '=' {
		at++
	}
	for { // past flags such as nsw and frame-setup, to the opcode
		name := readWord(text, skip(text, at, blank), sigilName)
		if !name.known || !is(text, name.start, letter) || peek(text, name.next) == ':' {
			break
		}
		if at = name.next; isOpcode(name.in(text), l.pattern && !is(text, skip(text, at, blank), digit|mark)) {
			l.emit(Op, Use, name.start, name.end)
			break
		}
	}
	l.mirOperands(text, at, Use)
}

// isOpcode goes by capitals, which every target's opcodes have and no flag has.
// Where there may be prose, one capital that comes first is not enough.
func isOpcode(name []byte, prose bool) bool {
	for i, c := range name {
		if 'A' <= c && c <= 'Z' && (i > 0 || !prose) || i > 0 && name[0] <= 'Z' && (c == '_' || classes[c] == digit) {
			return true
		}
	}
	return false
}

func (l *Lexer) mirOperands(text []byte, at int, role Role) {
	for at < len(text) {
		switch c := text[at]; {
		case c == ';' || c == ':' && peek(text, at+1) == ':': // memory operands describe, and use nothing
			return
		case c == '%':
			if endsWith(text[:at], "-def ", "-def dead ", "-def undef ", " def ") {
				at = l.mirValue(text, at+1, Definition)
			} else {
				at = l.mirValue(text, at+1, role)
			}
		case c == '@':
			at = l.global(text, at)
		case c == '"':
			at = readString(text, at).next
		case c == '<':
			l.vector(text, at)
			at++
		case classes[c]&(bareName|hole) != 0:
			end := skip(text, at, bareName|hole)
			if closer := peek(text, end); (closer == ')' || closer == '>') && (sized(text[at:end], "s") || sized(text[at:end], "p")) {
				l.emit(Type, Use, at, end)
			}
			at = end
		default:
			at++
		}
	}
}

// mirValue reads a virtual register less its sub-register, or a block as "bb.N".
func (l *Lexer) mirValue(text []byte, at int, role Role) int {
	name := readWord(text, at, letter|digit|dash)
	if name.known && peek(text, name.end) == '.' {
		switch string(name.in(text)) {
		case "bb":
			name = readWord(text, name.end+1, digit)
		case "stack", "fixed-stack", "const", "jump-table", "ir", "ir-block", "subreg":
			name.known = false
		}
	}
	if name.known {
		l.emit(Value, role, at, name.end)
	}
	return skip(text, name.next, sigilName)
}
