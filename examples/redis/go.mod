module github.com/purehegel/purehegel/examples/redis

go 1.26.0

require (
	github.com/alicebob/miniredis/v2 v2.40.0
	github.com/purehegel/purehegel v0.0.0
)

require (
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/google/go-cmp v0.7.0 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/yuin/gopher-lua v1.1.1 // indirect
)

replace github.com/purehegel/purehegel => ../../
