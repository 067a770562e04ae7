# A nightly search with purehegel. Copy it to .github/workflows/nightly.yml.
#
# Each job gives every property five minutes, from a seed of its own. A failure's report
# ends with a rerun line, which repeats it in any checkout of the same commit.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  search:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    env:
      # Without a seed, CI derives one from each test's name, and every night would be the same.
      HEGEL_SEED: ${{ github.run_id }}${{ matrix.shard }}
      HEGEL_DURATION: 5m
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: echo "commit $GITHUB_SHA, HEGEL_SEED=$HEGEL_SEED"
      # The timeout must cover five minutes for each property of the largest package.
      - run: go test -count=1 -timeout 340m ./...
