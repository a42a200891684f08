package lsp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"litscope/corpus"
)

// maxMessage leaves room for the largest file with its escapes.
const maxMessage = 2 * corpus.MaxFileSize

// errHeader is a fault after which reading can go on.
var errHeader = fmt.Errorf("a message needs a Content-Length of at most %d", maxMessage)

// readFrame returns the body of the next message. Unlike jsonrpc2's stream it finds the header
// anywhere in a line, and so gets back in step after a message of unknown or wrong length.
func readFrame(in *bufio.Reader) ([]byte, error) {
	const field = "content-length:"
	length := -1
	for {
		line, err := in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		line = strings.ToLower(strings.TrimSpace(line))
		if at := strings.LastIndex(line, field); at >= 0 {
			if length, err = strconv.Atoi(strings.TrimSpace(line[at+len(field):])); err != nil || length < 0 || length > maxMessage {
				return nil, errHeader
			}
		} else if line == "" && length >= 0 {
			var body bytes.Buffer
			_, err := io.CopyN(&body, in, int64(length))
			return body.Bytes(), err
		}
	}
}

// A client is the editor, as far as the server writes to it. It is safe for concurrent use.
type client struct {
	writing sync.Mutex
	out     io.Writer
	gone    context.CancelCauseFunc // hears of a failure to write

	mutex   sync.Mutex
	calls   int64
	waiting map[jsonrpc2.ID]chan error
}

func (c *client) write(body []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(fmt.Appendf(make([]byte, 0, len(body)+32), "Content-Length: %d\r\n\r\n", len(body)), body...)); err != nil {
		c.gone(err)
	}
}

// encode is for our own values, all of which have a JSON form.
func encode(value any) []byte {
	encoded, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func decode(encoded []byte, params any) error {
	if err := protocol.Unmarshal(encoded, params); err != nil {
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return nil
}

func (c *client) reply(id jsonrpc2.ID, result []byte, err error) {
	if coded := new(jsonrpc2.Error); errors.Is(err, context.Canceled) {
		err = jsonrpc2.NewError(protocol.CodeRequestCancelled, "cancelled")
	} else if err != nil && !errors.As(err, &coded) {
		err = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
	}
	c.write(jsonrpc2.AppendResponse(nil, id, result, err))
}

func (c *client) notify(method string, params any) {
	c.write(jsonrpc2.AppendNotification(nil, method, encode(params)))
}

// show puts a message before the user.
func (c *client) show(kind protocol.MessageType, message string) {
	c.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: message})
}

// log puts an error where the user can look it up.
func (c *client) log(err error) {
	c.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeWarning, Message: err.Error()})
}

// call sends a request whose only result is success or failure. Nobody need wait for that.
func (c *client) call(method string, params []byte) <-chan error {
	answer := make(chan error, 1)
	c.mutex.Lock()
	c.calls++
	id := jsonrpc2.NewNumberID(c.calls)
	c.waiting[id] = answer
	c.mutex.Unlock()
	c.write(jsonrpc2.AppendCall(nil, id, method, params))
	return answer
}

func (c *client) answered(response *jsonrpc2.Response) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if answer := c.waiting[response.ID()]; answer != nil {
		answer <- response.Err()
		delete(c.waiting, response.ID())
	}
}
