package indexer

import (
	"litscope/corpus"
	"litscope/store"
)

const (
	listingsFile = "index-" + store.Format + "-listings"
	// listingsWeight is the weight of files from which listing their folders costs more than reading all the kept listings.
	listingsWeight = 16 << 20
)

// keptListings returns nil where they would not pay.
func (v *View) keptListings() *corpus.Listings {
	total := int64(0)
	for _, folder := range v.folders {
		weight, _ := v.Index.Weight(folder) // the sweep will meet any damage
		total += weight
	}
	if total < listingsWeight {
		return nil
	}
	return corpus.DecodeListings(store.ReadSealed(v.Corpus.Root, listingsFile))
}

func (v *View) keepListings(listings *corpus.Listings) {
	if listings != nil && listings.WorthKeeping() && !v.options.NoUpdate {
		_ = store.WriteSealed(v.Corpus.Root, listingsFile, listings.Encode(v.folders)) // at worst the next sweep lists the folders
	}
}
