package doccover

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// standardMethods has the methods whose meaning a well-known interface fixes,
// with types unqualified. Each needs the listed methods beside it.
var standardMethods = map[string][]string{
	"Error() string":   nil,
	"Unwrap() error":   nil,
	"Unwrap() []error": nil,
	"Is(error) bool":   {"Error"},
	"As(any) bool":     {"Error"},
	"Timeout() bool":   {"Error"},
	"Temporary() bool": {"Error"},

	"String() string":            nil,
	"GoString() string":          nil,
	"Format(State,rune)":         nil,
	"Scan(ScanState,rune) error": nil,
	"LogValue() Value":           nil,
	"Set(string) error":          {"String"},
	"Scan(any) error":            nil,
	"Value() Value,error":        nil,
	"Len() int":                  {"Less", "Swap"},
	"Less(int,int) bool":         {"Len", "Swap"},
	"Swap(int,int)":              {"Len", "Less"},
	"Push(any)":                  {"Len", "Less", "Swap", "Pop"},
	"Pop() any":                  {"Len", "Less", "Swap", "Push"},

	"ServeHTTP(ResponseWriter,*Request)":  nil,
	"RoundTrip(*Request) *Response,error": nil,

	"Read([]byte) int,error":          nil,
	"ReadAt([]byte,int64) int,error":  nil,
	"ReadByte() byte,error":           nil,
	"ReadRune() rune,int,error":       nil,
	"ReadFrom(Reader) int64,error":    nil,
	"UnreadByte() error":              nil,
	"UnreadRune() error":              nil,
	"Write([]byte) int,error":         nil,
	"WriteAt([]byte,int64) int,error": nil,
	"WriteByte(byte) error":           nil,
	"WriteString(string) int,error":   nil,
	"WriteTo(Writer) int64,error":     nil,
	"Seek(int64,int) int64,error":     nil,
	"Close() error":                   nil,

	"MarshalJSON() []byte,error":                nil,
	"UnmarshalJSON([]byte) error":               nil,
	"MarshalJSONTo(*Encoder) error":             nil,
	"UnmarshalJSONFrom(*Decoder) error":         nil,
	"MarshalText() []byte,error":                nil,
	"AppendText([]byte) []byte,error":           nil,
	"UnmarshalText([]byte) error":               nil,
	"MarshalBinary() []byte,error":              nil,
	"AppendBinary([]byte) []byte,error":         nil,
	"UnmarshalBinary([]byte) error":             nil,
	"GobEncode() []byte,error":                  nil,
	"GobDecode([]byte) error":                   nil,
	"MarshalXML(*Encoder,StartElement) error":   nil,
	"UnmarshalXML(*Decoder,StartElement) error": nil,
	"MarshalXMLAttr(Name) Attr,error":           nil,
	"UnmarshalXMLAttr(Attr) error":              nil,
	"MarshalYAML() any,error":                   nil,
	"UnmarshalYAML(*Node) error":                nil,
	"UnmarshalYAML(func(any) error) error":      nil,
}

var qualifier = regexp.MustCompile(`[\pL\d_]+\.`)

// standardMethod reports whether n is one of standardMethods, given all the
// names that the package declares.
func standardMethod(n name, declared map[key]quality) bool {
	if n.signature == nil {
		return false
	}
	companions, ok := standardMethods[spell(n.ident, n.signature)]
	return ok && !slices.ContainsFunc(companions, func(method string) bool {
		_, has := declared[key{n.owner, method}]
		return !has
	})
}

// spell gives a method's name and signature, with types unqualified.
func spell(name *ast.Ident, signature *ast.FuncType) string {
	spelled := strings.TrimSpace(name.Name + "(" + typeList(signature.Params) + ") " + typeList(signature.Results))
	return qualifier.ReplaceAllString(strings.ReplaceAll(spelled, "interface{}", "any"), "")
}

func typeList(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var list []string
	for _, field := range fields.List {
		list = append(list, slices.Repeat([]string{types.ExprString(field.Type)}, max(len(field.Names), 1))...)
	}
	return strings.Join(list, ",")
}
