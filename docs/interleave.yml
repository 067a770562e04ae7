# Runs the tests with purehegel's controlled scheduler. Copy it to .github/workflows/interleave.yml,
# after running: go get -tool github.com/purehegel/purehegel/tools/interleave
name: interleave

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  interleave:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go tool interleave -race ./...
