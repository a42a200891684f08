package symbol

import (
	"bytes"

	"litscope/corpus/ir"
)

// votes count what some patterns show of their language.
type votes struct {
	mlir, llvm, mir int
	other           int // for what only looks like IR: C, Verilog, PTX or SIL
	seen            int
}

// A few patterns settle a call's language, or show that nothing will.
const (
	enoughVotes = 3
	mostSampled = 24
)

// weighPatterns lets the patterns of each call overrule what its tools suggest that it reads.
func (s *Scanner) weighPatterns() {
	t := s.test
	s.votes = append(s.votes[:0], make([]votes, len(t.Calls))...)
	open := len(t.Calls)
	// The update scripts write only what the tool printed, and the first of their lines show that.
	directives := t.Directives
	if t.Generated {
		directives = directives[:min(len(directives), 16*mostSampled)]
	}
	for i := 0; i < len(directives) && open > 0; i++ {
		v := &s.votes[t.Readers(&directives[i])[0]]
		if v.settled() {
			continue
		}
		v.weigh(directives[i].Pattern.In(t.Text), t.Language == "python")
		if v.settled() {
			open--
		}
	}
	for call, v := range s.votes {
		s.outputs[call] = v.verdict(s.outputs[call])
	}
}

func (v *votes) settled() bool {
	return v.seen >= mostSampled || max(v.mlir, v.llvm, v.mir) >= enoughVotes
}

// verdict keeps the guess unless the patterns speak against it.
func (v *votes) verdict(guess ir.Language) ir.Language {
	most := max(v.mlir, v.llvm, v.mir)
	switch {
	case v.other > most:
		return ir.None
	case most == 0, guess == ir.MIR && v.mlir == 0: // MIR's output opens with its LLVM IR
		return guess
	case v.mlir == most:
		return ir.MLIR
	case v.mir > 0:
		return ir.MIR
	}
	return ir.LLVM
}

// weigh counts a pattern that only one language would have. A script in Python may name a bare op.
func (v *votes) weigh(pattern []byte, python bool) {
	const reach = 120
	v.seen++
	if bytes.HasSuffix(pattern, []byte(";")) || bytes.Contains(pattern, []byte(" : $")) {
		v.other++
		return
	}
	pattern = pattern[:min(len(pattern), reach)]
	results, rest, assigns := bytes.Cut(pattern, []byte(" = "))
	assigns = assigns && len(results) > 0 && bytes.IndexByte([]byte("%[{$"), results[0]) >= 0
	if !assigns {
		rest = pattern
	}
	word, operands, _ := bytes.Cut(bytes.TrimLeft(rest, " "), []byte(" "))
	switch {
	case isOpName(word):
		hasType := bytes.Contains(operands, []byte(" : "))
		if assigns || python || word[0] == '"' && bytes.Contains(word, []byte(`"(`)) || hasType || bytes.HasPrefix(operands, []byte("@")) && bytes.IndexByte(word, '.') > 1 {
			v.mlir++
		}
	case assigns && (bytes.HasPrefix(word, []byte("G_")) || string(word) == "COPY"):
		v.mir++
	case isInstruction(word, operands, assigns):
		v.llvm++
	}
}

// isOpName reports whether a word starts like "dialect.op", in quotes or not.
func isOpName(word []byte) bool {
	word = bytes.TrimPrefix(word, []byte(`"`))
	dot := 0
	for dot < len(word) && ('a' <= word[dot] && word[dot] <= 'z' || dot > 0 && (word[dot] == '_' || '0' <= word[dot] && word[dot] <= '9')) {
		dot++
	}
	const shortest = len("add") // what follows the dot in a file's name or a mnemonic is shorter
	name := word[min(dot+1, len(word)):]
	return dot > 1 && len(name) >= shortest && word[dot] == '.' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' && !bytes.ContainsAny(name, ":/,")
}

// isInstruction reports whether a word is one of LLVM's commonest opcodes, with a type or a flag after it.
func isInstruction(word, operands []byte, assigns bool) bool {
	if len(operands) == 0 {
		return false
	}
	switch string(word) {
	case "define", "declare":
		return bytes.IndexByte(operands, '@') >= 0
	case "alloca", "getelementptr", "icmp", "fcmp", "extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue", "atomicrmw":
		return true
	case "call", "tail", "invoke", "store", "ret", "br":
		first, _, _ := bytes.Cut(operands, []byte(" "))
		if isLLVMType(first) || string(first) == "call" {
			return true
		}
	case "load", "add", "sub", "mul", "fadd", "fsub", "fmul", "fdiv", "and", "or", "xor", "shl", "phi", "select", "bitcast", "zext", "sext", "trunc":
	default:
		return false
	}
	return assigns && (operands[0] == '<' || 'a' <= operands[0] && operands[0] <= 'z') && bytes.IndexByte(operands, ' ') > 0
}

func isLLVMType(word []byte) bool {
	switch string(word) {
	case "void", "ptr", "label", "half", "float", "double", "i1", "i8", "i16", "i32", "i64":
		return true
	}
	return false
}
