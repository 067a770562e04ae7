package backend

import (
	"testing"

	"github.com/purehegel/purehegel/internal/choice"
	"github.com/purehegel/purehegel/internal/draw"
	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSession returns a session that lasts as long as the test.
func newSession(t *testing.T) *Session {
	t.Helper()
	check(t, Load(nil))
	s := quietSession()
	t.Cleanup(s.Close)
	return s
}

// execute runs a property that must pass.
func execute(t *testing.T, source choice.Source, property func(*draw.Stream)) *draw.Result {
	t.Helper()
	check(t, Load(nil))
	result := new(draw.Result)
	c := draw.NewCase(&draw.Setup{Host: new(draw.Host), Layout: choice.Latest}, source, result)
	c.Run(property)
	c.Close(result)
	if result.Outcome != draw.Passed {
		t.Fatalf("the case has the outcome %d: %s", result.Outcome, result.Message)
	}
	return result
}
