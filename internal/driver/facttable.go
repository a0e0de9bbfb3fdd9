package driver

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/gob"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A factTable has what one producer states about one package.
type factTable struct {
	// data is empty, or the digest of the facts followed by their gob encoding.
	data []byte
	// below hashes the producer's facts in all that the package imports.
	below cache.Key
	// failed says that the producer failed here or below.
	failed bool

	once   sync.Once
	byName map[string][]storedFact
	err    error
}

// A storedFact is a fact with what finds its object again.
type storedFact struct {
	Name, Type string
	Path       objectpath.Path
	fact       analysis.Fact
}

func (t *factTable) digest() (digest cache.Key) {
	copy(digest[:], t.data)
	return digest
}

// encodeFacts gives the data of a table. The format is gob, as analyzers expect.
func encodeFacts(p *Producer, facts []storedFact) ([]byte, error) {
	if len(facts) == 0 {
		return nil, nil
	}
	slices.SortFunc(facts, func(a, b storedFact) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Type, b.Type)) })

	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := encoder.Encode(facts); err != nil {
		return nil, err
	}
	h := new(cache.Hash)
	for _, f := range facts {
		if newFact(p, f.Type) == nil {
			return nil, fmt.Errorf("%s is not among its FactTypes", f.Type)
		}
		if err := encoder.Encode(f.fact); err != nil {
			return nil, err
		}
		hashValue(h.Strings(f.Name, string(f.Path), f.Type), reflect.ValueOf(f.fact))
	}

	digest := h.Sum()
	return slices.Concat(digest[:], data.Bytes()), nil
}

func newFact(p *Producer, typeName string) analysis.Fact {
	for _, like := range p.Analyzer.FactTypes {
		if t := reflect.TypeOf(like); t.String() == typeName {
			return reflect.New(t.Elem()).Interface().(analysis.Fact)
		}
	}
	return nil
}

// decode gives the facts of a table, which may be nil, by the name of their object.
func (t *factTable) decode(p *Producer) (map[string][]storedFact, error) {
	if t == nil || len(t.data) == 0 {
		return nil, nil
	}
	t.once.Do(func() { t.byName, t.err = decodeFacts(p, t.data[len(cache.Key{}):]) })
	return t.byName, t.err
}

func decodeFacts(p *Producer, data []byte) (map[string][]storedFact, error) {
	decoder := gob.NewDecoder(bytes.NewReader(data))
	var facts []storedFact
	if err := decoder.Decode(&facts); err != nil {
		return nil, err
	}

	byName := map[string][]storedFact{}
	for _, f := range facts {
		f.fact = newFact(p, f.Type)
		if err := decoder.Decode(f.fact); err != nil {
			return nil, fmt.Errorf("cannot decode an imported fact of type %s: %w", f.Type, err)
		}
		byName[f.Name] = append(byName[f.Name], f)
	}
	return byName, nil
}

// hashValue hashes what gob sends of a value. Gob's own bytes will not do: they
// depend on the order of maps, and on what else the process has encoded.
func hashValue(h *cache.Hash, v reflect.Value) {
	if data, ok := ownEncoding(v); ok {
		h.Bytes(data)
		return
	}

	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			h.Strings()
			return
		}
		hashValue(h.Strings(v.Elem().Type().String()), v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				hashValue(h, value)
			}
		}
	case reflect.Slice, reflect.Array:
		h.Strings(fmt.Sprint(v.Len()))
		for _, element := range v.Seq2() {
			hashValue(h, element)
		}
	case reflect.Map:
		var pairs []string
		for key, value := range v.Seq2() {
			pair := new(cache.Hash)
			hashValue(pair, key)
			hashValue(pair, value)
			sum := pair.Sum()
			pairs = append(pairs, string(sum[:]))
		}
		h.Strings(distinct(pairs)...)
	default:
		h.Strings(fmt.Sprintf("%#v", v)) // %v would call a String method, which may say less
	}
}

// ownEncoding gives the bytes of a value that encodes itself. Gob has already
// called the same method, and reported any error.
func ownEncoding(v reflect.Value) ([]byte, bool) {
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		return nil, false // what it leads to is asked
	}
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)

	switch self := pointer.Interface().(type) {
	case gob.GobEncoder:
		data, err := self.GobEncode()
		return data, err == nil
	case encoding.BinaryMarshaler:
		data, err := self.MarshalBinary()
		return data, err == nil
	}
	return nil, false
}
