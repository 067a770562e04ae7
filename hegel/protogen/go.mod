module github.com/purehegel/purehegel/hegel/protogen

go 1.26.0

require (
	github.com/purehegel/purehegel v0.2.0
	google.golang.org/protobuf v1.36.12
)

require (
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/google/go-cmp v0.7.0 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
)

replace github.com/purehegel/purehegel => ../..
