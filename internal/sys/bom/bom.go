// Package bom knows the byte order mark that some editors put at the start of
// UTF-8 text.
package bom

// Mark is the byte order mark.
const Mark = "\uFEFF"

// Has reports whether the text begins with the mark.
func Has[Text ~string | ~[]byte](text Text) bool {
	return len(text) >= len(Mark) && string(text[:len(Mark)]) == Mark
}

// Trim gives the text without the mark at its start.
func Trim[Text ~string | ~[]byte](text Text) Text {
	if Has(text) {
		return text[len(Mark):]
	}
	return text
}
