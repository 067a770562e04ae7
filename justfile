# CI runs `just check`, and `just thorough` in a job of its own.
# .ci/run installs what it needs on Debian 12.

set shell := ["bash", "-euo", "pipefail", "-c"]

export CGO_ENABLED := "0"

# The pattern ./... leaves out testdata. These are the fixtures that are not modules of their own.
fixtures := `for dir in ./testdata/fixtures/*; do [ -f "$dir/go.mod" ] || printf '%s ' "$dir"; done`
nested := "bench examples/redis examples/service hegel/protogen testdata/fixtures/interleave testdata/fixtures/protobuf testdata/fixtures/testify"

# The module asks for Go 1.26. `newest-go` tests it with this release too.
newest_go := "go1.27.3"

# List the recipes.
default:
    @just --list

# Run every check. One recipe seldom keeps two cores busy, so two run at a time.
check:
    #!/usr/bin/env bash
    set -euo pipefail
    just lint race platforms elsewhere arm64 & # arm64 is last, since it takes an argument.
    status=0
    just test coverage newest-go protogen examples bench-test interleave || status=$?
    wait $!
    exit $status

# Run the combinations of Go release, platform, race detector and emulator for which `check` has no time.
thorough:
    just arm64 ./...
    GOTOOLCHAIN={{ newest_go }} go test ./...
    just _build-unoptimized windows/arm64 darwin/amd64 freebsd/amd64 linux/386 js/wasm
    for platform in aix/ppc64 android/arm64 illumos/amd64 netbsd/arm openbsd/amd64 plan9/amd64 solaris/amd64 wasip1/wasm; do \
        GOOS=${platform%/*} GOARCH=${platform#*/} go build ./hegel/...; \
    done
    cd hegel/protogen && GOTOOLCHAIN={{ newest_go }} go test -short ./... && CGO_ENABLED=1 go test -race -short ./...
    for toolchain in $(go env GOVERSION) {{ newest_go }}; do GOTOOLCHAIN=$toolchain just interleave-full; done

# Run the tests, as the README says to.
test:
    CC=/bin/false go test ./...

# Vet and run the library's tests with the newest Go, which the go command downloads once.
newest-go:
    GOTOOLCHAIN={{ newest_go }} go vet ./...
    GOTOOLCHAIN={{ newest_go }} go test -short -vet=off $(go list ./hegel/... ./internal/... | grep -v /e2e$)

# Vet and lint all code, tests and fixtures too, and the workflows.
lint:
    go vet ./... {{ fixtures }}
    golangci-lint run ./... {{ fixtures }}
    go vet -tags hegel_portable,emulators ./hegel/ffi ./internal/e2e
    go vet -tags hegel_noengine ./hegel/ffi
    golangci-lint run --build-tags hegel_portable,emulators ./hegel/ffi ./internal/e2e
    cd bench && go vet ./testdata/* && golangci-lint run ./testdata/*
    for module in {{ nested }}; do (cd $module && go vet ./... && golangci-lint run); done
    actionlint .github/workflows/*.yml docs/*.yml

# Run the tests on the portable call path, and hold their coverage to the ratchet.
coverage:
    .github/coverage

# Run the tests under the race detector, which also checks pointers.
race:
    CGO_ENABLED=1 go test -race -short $(go list ./hegel/... ./internal/... | grep -v /e2e$)
    CGO_ENABLED=1 go test -race -short -run Stress ./internal/e2e

# Test go tool interleave with the newest Go, and with the race detector.
interleave:
    GOTOOLCHAIN={{ newest_go }} go test -run 'Pass|Repeat' ./tools/interleave
    CGO_ENABLED=1 go test -race -short -run 'Pass|Race' ./tools/interleave
    go tool interleave ./examples/loader

# The tests read their size before Go's test cache notes variables, so -count=1 keeps it from giving the result of a quick run.
[doc("Run all tests of go tool interleave at full size, with and without the race detector.")]
interleave-full:
    PUREHEGEL_TEST_INTERLEAVE=10000 go test -count=1 ./tools/interleave
    PUREHEGEL_TEST_INTERLEAVE=1000 CGO_ENABLED=1 go test -count=1 -race -short ./tools/interleave

# Test the module of protobuf generators.
[working-directory("hegel/protogen")]
protogen:
    go test ./...

# Run the examples that need more than the library does. One needs redis-server.
examples:
    go run ./examples/quickstart
    cd examples/redis && go test ./...
    cd examples/service && go test ./...

# Run the tests of the benchmarks' workloads.
bench-test:
    cd bench && go test ./...

# Vet and build for the other platforms that call the engine through assembly. The last two share their builds with `elsewhere`.
platforms:
    just _build-unoptimized darwin/arm64
    just _build linux/arm64 windows/amd64

# Code that is not run compiles sooner without optimization.
_build-unoptimized +platforms:
    GOFLAGS="${GOFLAGS:-} '-gcflags=all=-N -l -dwarf=false'" just _build {{ platforms }}

_build +platforms:
    for platform in {{ platforms }}; do \
        export GOOS=${platform%/*} GOARCH=${platform#*/}; \
        go vet ./...; \
        go test -c -vet=off -o /dev/null ./testdata/fixtures/portable; \
    done

# Run tests on linux/arm64, under qemu. By default they are those that call the engine or do arithmetic.
arm64 packages="./hegel/ffi ./hegel/gen ./hegel/pool ./internal/backend ./internal/choice ./internal/shrink":
    export PUREHEGEL_TEST_EXEC='qemu-aarch64 -L /usr/aarch64-linux-gnu'; \
    HEGEL_LIBHEGEL_PATH=$(go run ./tools/libfetch -platform linux/arm64) GOARCH=arm64 \
        go test -short -exec "$PUREHEGEL_TEST_EXEC" {{ packages }}

# Run cross-compiled test binaries under qemu, Wine and Node.js, on musl, and in an empty root.
elsewhere:
    go test -tags emulators -run Elsewhere ./internal/e2e

# Run mixed properties in parallel for ten minutes, and check that memory stays flat.
stress:
    PUREHEGEL_TEST_STRESS=10m go test -timeout 20m -v -run Stress ./internal/e2e

# Rewrite the golden reports.
golden:
    go test ./hegel -update

# Measure beside C and rapid. Name sections to run only those.
bench *sections:
    cd bench && go run . {{ sections }}

# Pin another version of the engine. See docs/upgrading-the-engine.md.
bump-engine version npm-version="":
    go run ./tools/bumpengine {{ version }} {{ npm-version }}
