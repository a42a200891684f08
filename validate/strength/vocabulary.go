package strength

import (
	"slices"
	"strings"
)

// among reports whether a word is in a list that starts and ends with a blank.
func among(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func isFlag(word string) bool {
	return among(word, " nsw nuw nusw exact inbounds disjoint nneg samesign volatile fast nnan ninf nsz arcp contract afn reassoc musttail ")
}

func isLLVMAttribute(word string) bool {
	return among(word, " nonnull noundef noalias nocapture readonly readnone writeonly returned signext zeroext inreg fastcc internal unnamed_addr ")
}

func opposite(word string) string {
	pairs := []string{"true", "false", `"parallel"`, `"reduction"`, "<add>", "<mul>"}
	at := slices.Index(pairs, word)
	if at < 0 {
		return ""
	}
	return pairs[at^1]
}

func isOrdering(word string) bool {
	return among(word, " slt sle sgt sge ult ule ugt uge olt ole ogt oge ")
}

func otherPredicates(word string) (others []string) {
	if isOrdering(word) {
		strictness := word[:2] + string('t'+'e'-word[2])
		direction := word[:1] + string('l'+'g'-word[1]) + word[2:]
		return []string{strictness, direction}
	}
	pairs := []string{"eq", "ne", "oeq", "one", "ueq", "une", "ord", "uno"}
	at := slices.Index(pairs, word)
	if at < 0 {
		return nil
	}
	return []string{pairs[at^1]}
}

// otherType returns a wider or narrower type for a scalar, or for the element of a shape such as 4x8xf32.
func otherType(word string) string {
	if strings.HasSuffix(word, "index") && (word == "index" || strings.HasSuffix(word, "xindex")) {
		return strings.TrimSuffix(word, "index") + "i32"
	}
	cut := strings.LastIndexByte(word, 'x') + 1
	if cut > 0 && !isDigit(word[0]) && word[0] != '?' && word[0] != 'x' {
		return ""
	}
	pairs := []string{"i32", "i64", "i8", "i16", "f32", "f64", "f16", "bf16", "float", "double", "s32", "s64", "s8", "s16"}
	element := word[cut:]
	at := slices.Index(pairs, element)
	switch {
	case at >= 0:
		return word[:cut] + pairs[at^1]
	case len(element) > 1 && element[0] == 'i' && strings.Trim(element[1:], "0123456789") == "":
		return word[:cut] + "i32"
	}
	return ""
}

// siblings are ops that take the same operands and compute something else. Each group is tried in turn on a name.
const siblings = "add sub mul;sdiv udiv;srem urem;divsi divui;remsi remui;divs divu;fdiv frem;divf remf;xor and or;lshr ashr shl;shrsi shrui shli;" +
	"zext sext;extsi extui;sitofp uitofp;fptosi fptoui;index_cast index_castui;min max;floor ceil;sin cos;exp log;sqrt rsqrt;ctlz cttz;" +
	"alloc alloca;lsl lsr;sll srl;fshl fshr"

// siblingsOf works on the last part of a name, in any case, and keeps the affixes that say a type: arith.addi, spirv.FAdd, G_SMIN, addq.
func siblingsOf(name string) (others []string) {
	start := len(name) - len(stemOf(name))
	if strings.HasPrefix(name, "llvm.") && strings.Count(name, ".") > 1 && !strings.HasPrefix(name, "llvm.intr.") && !strings.HasPrefix(name, "llvm.mlir.") {
		start = len("llvm.") // an intrinsic, with its types behind
	}
	stem, _, _ := strings.Cut(strings.ToLower(name[start:]), ".")
	for group := range strings.SplitSeq(siblings, ";") {
		for member := range strings.SplitSeq(group, " ") {
			prefix, suffix, found := strings.Cut(stem, member)
			if !found || !isAffix(prefix, suffix) || member == "or" && prefix == "f" || strings.HasPrefix(member, "alloc") && (suffix != "" || start == 0) {
				continue
			}
			from := start + len(prefix)
			for other := range strings.SplitSeq(group, " ") {
				if other != member {
					others = append(others, name[:from]+inCaseOf(name[from:from+len(member)], other)+name[from+len(member):])
				}
			}
			return others
		}
	}
	return nil
}

func isAffix(prefix, suffix string) bool {
	prefix = strings.TrimPrefix(prefix, "g_")
	known := suffix == "" || isDigit(suffix[0]) || among(suffix, " i f s u l q w b d si ui ss sd ps pd imum imumf num numf ")
	return known && (prefix == "" || among(prefix, " f i s u v p vp bitwise bitwise_ logical logical_ reduce_ "))
}

func inCaseOf(model, word string) string {
	switch {
	case model == strings.ToLower(model):
		return word
	case model == strings.ToUpper(model):
		return strings.ToUpper(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// mayCommute errs towards true, since a swap that changes nothing must not count.
func mayCommute(name string) bool {
	name = strings.ToLower(name)
	stem := stemOf(name)
	if strings.Contains(stem, "matmul") || strings.Contains(stem, "addr") {
		return false
	}
	parts := []string{"add", "mul", "and", "xor", "min", "max", "fma", "equal", "phi", "dot", "avg", "gcd", "lcm", "hypot", "absdiff", "abd", "xchg", "meet", "broadcastable", "_eq", "assuming_all"}
	isOr := strings.HasSuffix(strings.TrimRight(stem, "ilqwbrps0123456789")+"r", "or") && !strings.HasSuffix(stem, "tor")
	return isOr || among(stem, " eq ne eor ") || name == "shape.broadcast" || slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

// actsEachTime knows the ops with no result that do more when they run twice. A second plain store changes nothing.
func actsEachTime(name string) bool {
	name = strings.ToLower(name)
	parts := []string{"call", "dealloc", "free", "atomic", "print", "launch", "dma", "add_ref", "drop_ref", "release", "retain"}
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}
