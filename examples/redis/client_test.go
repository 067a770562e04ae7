package redis

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A client speaks just enough of the protocol to show replies as they were sent. A real
// client would smooth over the very differences that this test looks for.
type client struct {
	conn   net.Conn
	reader *bufio.Reader
}

func newClient(t testing.TB, conn net.Conn) *client {
	t.Cleanup(func() { _ = conn.Close() })
	return &client{conn, bufio.NewReader(conn)}
}

// A reply is a scalar, as text that starts with its type's mark, or else an array.
type reply struct {
	scalar   string
	elements []reply
}

func (r reply) String() string {
	if r.scalar == "" {
		return fmt.Sprint(r.elements)
	}
	return r.scalar
}

func (c *client) do(t testing.TB, command ...string) reply {
	t.Helper()
	request := fmt.Appendf(nil, "*%d\r\n", len(command))
	for _, word := range command {
		request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(word), word)
	}
	_ = c.conn.SetDeadline(time.Now().Add(10 * time.Second)) // if this fails, so does the write
	if _, err := c.conn.Write(request); err != nil {
		t.Fatal(err)
	}
	r, err := c.read()
	if err != nil {
		t.Fatalf("%q: %v", command, err)
	}
	return r
}

func (c *client) read() (r reply, err error) {
	line, err := c.reader.ReadString('\n')
	if err != nil {
		return r, err
	}
	line = strings.TrimSuffix(line, "\r\n")
	switch size, _ := strconv.Atoi(line[1:]); {
	case line[0] == '$' && size >= 0:
		text := make([]byte, size+len("\r\n"))
		_, err = io.ReadFull(c.reader, text)
		r.scalar = strconv.Quote(string(text[:size]))
	case line[0] == '*' && size >= 0:
		r.elements = make([]reply, size)
		for i := 0; i < size && err == nil; i++ {
			r.elements[i], err = c.read()
		}
	case line[0] == '-':
		r.scalar, _, _ = strings.Cut(line, " ") // an error's code is a contract, but not its wording
	default:
		r.scalar = line
	}
	return r, err
}
