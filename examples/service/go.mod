module github.com/purehegel/purehegel/examples/service

go 1.26.0

require (
	github.com/purehegel/purehegel v0.0.0
	go.etcd.io/bbolt v1.5.0
)

require (
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/google/go-cmp v0.7.0 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	golang.org/x/sys v0.45.0 // indirect
)

replace github.com/purehegel/purehegel => ../..
