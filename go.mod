module github.com/purehegel/purehegel

go 1.26.0

require (
	github.com/ebitengine/purego v0.11.3
	github.com/google/go-cmp v0.7.0
	github.com/pelletier/go-toml/v2 v2.4.3
)

require github.com/anishathalye/porcupine v1.3.1

tool github.com/purehegel/purehegel/tools/interleave
