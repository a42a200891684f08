package ere

// visited is a sparse table of bits, which takes memory only near those that are set.
type visited struct {
	pages   map[pageKey]*page
	lastKey pageKey
	last    *page
}

type (
	pageKey struct{ row, block int }
	page    [pageBits / 64]uint64
)

const pageBits = 512

// add sets a bit and reports whether it was set already.
func (v *visited) add(row, column int) bool {
	if key := (pageKey{row, column / pageBits}); v.last == nil || key != v.lastKey {
		if v.pages == nil {
			v.pages = map[pageKey]*page{}
		}
		if v.lastKey, v.last = key, v.pages[key]; v.last == nil {
			v.last = new(page)
			v.pages[key] = v.last
		}
	}
	word, mask := &v.last[column%pageBits/64], uint64(1)<<(column%64)
	was := *word&mask != 0
	*word |= mask
	return was
}
