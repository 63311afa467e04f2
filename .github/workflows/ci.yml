name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: test (${{ matrix.runner }}, ${{ matrix.sandbox }})
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, sandbox: bubblewrap }
          - { runner: ubuntu-24.04-arm, sandbox: bubblewrap }
          - { runner: ubuntu-24.04, sandbox: landlock }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - name: Allow user namespaces, and let no test skip
        if: matrix.sandbox == 'bubblewrap'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          echo SHGATE_REQUIRE=1 >>"$GITHUB_ENV"
      - run: .ci/run

  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./...
      - run: make dist
