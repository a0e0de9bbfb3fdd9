package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// maxMessage has room for the largest file that is checked, escaped.
const maxMessage = 96 << 20

// The error codes of JSON-RPC and of the protocol.
const (
	parseError     = -32700
	invalidRequest = -32600
	unknownMethod  = -32601
	invalidParams  = -32602
	notInitialized = -32002
	requestFailed  = -32803
)

// A message is a request if it has an ID and a method, a notification if it has only a method,
// and otherwise a response.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

// An rpcError is a fault of one message, after which the next can be read.
type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string { return e.Message }

// lengthHeader is not anchored, so that reading finds its way back after a wrong length.
var lengthHeader = regexp.MustCompile(`(?i)content-length: *(\d{1,18})\s*$`)

// read gives the next message. An error that is no *rpcError ends the input.
func read(in *bufio.Reader) (m message, err error) {
	length, err := readHeader(in)
	if err != nil {
		return m, err
	}
	if length > maxMessage {
		_, _ = io.CopyN(io.Discard, in, length) // the next read finds the end of the input
		return m, &rpcError{parseError, fmt.Sprintf("the message is larger than %d MiB", maxMessage>>20)}
	}

	body, err := io.ReadAll(io.LimitReader(in, length))
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(body, &m); err != nil {
		return m, &rpcError{parseError, "malformed message: " + err.Error()}
	}
	return m, nil
}

func readHeader(in *bufio.Reader) (int64, error) {
	for length := int64(-1); ; {
		line, err := in.ReadString('\n')
		switch match := lengthHeader.FindStringSubmatch(line); {
		case err != nil:
			return 0, err
		case match != nil:
			length, _ = strconv.ParseInt(match[1], 10, 64) // 18 digits fit
		case strings.TrimSpace(line) != "":
		case length < 0:
			return 0, &rpcError{parseError, "malformed message: it has no Content-Length"}
		default:
			return length, nil
		}
	}
}

// A client is the editor's end of the connection. It is safe for concurrent use.
type client struct {
	mu  sync.Mutex
	out io.Writer
}

type object = map[string]any

func (c *client) send(m object) {
	m["jsonrpc"] = "2.0"
	body, _ := json.Marshal(m) // of our own types, and an ID that was decoded

	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintf(c.out, "Content-Length: %d\r\n\r\n%s", len(body), body) // an editor that is gone ends the input too
}

func (c *client) notify(method string, params object) {
	c.send(object{"method": method, "params": params})
}

func (c *client) respond(id json.RawMessage, result any, err *rpcError) {
	if err != nil {
		c.send(object{"id": id, "error": err})
	} else {
		c.send(object{"id": id, "result": result})
	}
}

// show puts an error before the user.
func (c *client) show(text string) {
	c.notify("window/showMessage", object{"type": 1, "message": "qualitygate: " + text})
}

func (c *client) log(text string) { c.notify("window/logMessage", object{"type": 3, "message": text}) }
