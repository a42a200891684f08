package results

import (
	"encoding/binary"
	"encoding/json"
	"path/filepath"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
)

// Packed is a record made ready for Put.
type Packed struct {
	summary          Summary
	groups           packedGroups
	details, outputs []byte
}

// Pack compresses a record. It needs no database, so each worker can do its own.
func Pack(r *Record) Packed {
	result := r.Result
	summary := Summary{Path: r.Path, Status: result.Status, Duration: result.Duration, Conditions: r.Conditions}
	folder := filepath.Dir(filepath.Join(r.Root, r.Path))
	return Packed{summary, packGroups(result.Dependencies, folder), encodeDetails(r), packOutputs(result.Calls)}
}

// details are a record in JSON, with the bytes of those of its exactTexts that JSON would mangle.
type details struct {
	*Record
	NotUTF8 map[int][]byte `json:",omitempty"`
}

// exactTexts lists the paths and flags that a record's calls and a rerun depend on.
func exactTexts(r *Record) []*string {
	texts := []*string{&r.Root, &r.Setup.Build, &r.Setup.Lit}
	for i := range r.Setup.Bin {
		texts = append(texts, &r.Setup.Bin[i])
	}
	for i := range r.Result.Views {
		texts = append(texts, &r.Result.Views[i].File)
	}
	for i := range r.Result.Calls {
		call := &r.Result.Calls[i]
		texts = append(texts, &call.Options, &call.File, &call.Part)
		for i := range call.Args {
			texts = append(texts, &call.Args[i])
		}
	}
	return texts
}

func encodeDetails(r *Record) []byte {
	d := details{r, map[int][]byte{}}
	for i, text := range exactTexts(r) {
		if !utf8.ValidString(*text) {
			d.NotUTF8[i] = []byte(*text)
		}
	}
	encoded, _ := json.Marshal(d) // it holds nothing that JSON can't
	return encoded
}

func decodeDetails(encoded []byte, r *Record) error {
	d := details{Record: r}
	if err := json.Unmarshal(encoded, &d); err != nil {
		return err
	}
	for i, text := range exactTexts(r) {
		if exact, mangled := d.NotUTF8[i]; mangled {
			*text = string(exact)
		}
	}
	return nil
}

// Only an invalid option makes NewWriter or NewReader fail.
var encoders = sync.Pool{New: func() any {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	return encoder
}}

// packOutputs compresses a test's outputs together, since they resemble each other.
func packOutputs(calls []Call) []byte {
	var joined []byte
	for _, call := range calls {
		for _, text := range [][]byte{call.Input, call.Checks} {
			joined = append(binary.AppendUvarint(joined, uint64(len(text))), text...)
		}
	}
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	return encoder.EncodeAll(joined, nil)
}

// unpackOutputs takes what is damaged for dropped, which makes the test run again.
func unpackOutputs(packed []byte, calls []Call) {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*MaxInput))
	defer decoder.Close()
	joined, err := decoder.DecodeAll(packed, nil)
	for i := range calls {
		for _, text := range []*[]byte{&calls[i].Input, &calls[i].Checks} {
			length, used := binary.Uvarint(joined)
			if err != nil || used <= 0 || length > uint64(len(joined)-used) {
				calls[i].Dropped, joined = true, nil
				break
			}
			end := used + int(length)
			*text, joined = joined[used:end:end], joined[end:]
		}
	}
}
