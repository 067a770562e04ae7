name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The suite on each platform that has an engine, on both call paths.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      CGO_ENABLED: "0"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go run ./examples/quickstart
      - run: go test ./...
      - run: go test -short -tags hegel_portable ./hegel/...

  # Lint, Go 1.27, coverage, the race detector, go tool interleave at full size, Redis, qemu and Wine.
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { recipe: check, minutes: 20 }
          - { recipe: thorough, minutes: 45 }
    runs-on: ubuntu-24.04
    timeout-minutes: ${{ matrix.minutes }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: mamba-org/setup-micromamba@v2
      # Ubuntu forbids the user namespaces with which the tests enter an empty root.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run ${{ matrix.recipe }}
