package redis

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
)

// The shell stops the server once its input closes, as it does however the test's process
// ends. A cleanup alone would leave it running after a panic or a timeout.
const supervisor = `redis-server "$@" & read -r _; kill -KILL $!; wait`

// startRedis starts a server that listens only on a private socket and saves nothing.
func startRedis(t *testing.T) *client {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		t.Fatalf("%v: install it, as with apt-get install redis-server", err)
	}
	dir, err := os.MkdirTemp("", "redis") // t.TempDir can be too long for a socket's path
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket := filepath.Join(dir, "socket")
	server := exec.Command("sh", "-c", supervisor, "sh", "--port", "0", "--unixsocket", socket, "--dir", dir, "--save", "")
	var log bytes.Buffer
	server.Stdout, server.Stderr = &log, &log
	lifeline, err := server.StdinPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop := func() { _, _ = lifeline.Close(), server.Wait() }
	t.Cleanup(stop)

	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(2 * time.Millisecond) {
		conn, err := net.Dial("unix", socket)
		if err == nil {
			return newClient(t, conn)
		}
		if time.Now().After(deadline) {
			stop()
			t.Fatalf("redis-server did not start: %v\n%s", err, &log)
		}
	}
}

func startMiniredis(t *testing.T) *client {
	t.Helper()
	conn, err := net.Dial("tcp", miniredis.RunT(t).Addr())
	if err != nil {
		t.Fatal(err)
	}
	return newClient(t, conn)
}
