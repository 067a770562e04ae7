package pool_test

import (
	"testing"

	"github.com/purehegel/purehegel/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
