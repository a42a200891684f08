package strength

// isRoutine reports whether a line of text is one that most blocks have and none checks, as a prologue is. No test is about that.
func (j *judge) isRoutine(l *line) bool {
	if j.output.routine == nil {
		j.output.routine = j.findRoutine()
	}
	return j.output.routine[j.output.spelt(l.Span)]
}

func (j *judge) findRoutine() map[string]bool {
	const leastBlocks = 3
	blocksWith := map[string]int{}
	for _, b := range j.blocks {
		seen := map[string]bool{}
		for number := b.first; number <= b.last; number++ {
			seen[string(j.output.text(number))] = true
		}
		for text := range seen {
			blocksWith[text]++
		}
	}
	for _, m := range j.matches {
		for number := m.first; m.found() && number <= m.last; number++ {
			delete(blocksWith, string(j.output.text(number)))
		}
	}
	routine := map[string]bool{}
	for text, count := range blocksWith {
		routine[text] = count >= leastBlocks && 4*count >= 3*len(j.blocks)
	}
	return routine
}
