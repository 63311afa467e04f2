name: Nightly fuzzing

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make setup build
      - name: Run this shard's cases
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # Findings (exit 1) fail the merge, which reports each of them once.
        run: bin/shgate-fuzz --seed "$GITHUB_RUN_ID" --cases 400000 --shard "$SHARD" --out shard || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: make build
      - run: bin/shgate-fuzz merge --out report shards/*
      - if: ${{ !cancelled() }}
        run: cat report/report.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report

  native:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make fuzz-native NATIVETIME=10m
      - run: SHGATE_FUZZ_CASES=all go test ./fuzz/... -run Respell
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failing-inputs
          path: "**/testdata/fuzz"

  hosts:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        versions: [pinned, latest]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make hosts HOSTS=${{ matrix.versions }}

  mutants:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make mutants
      - run: make mutants MUTANTS='--scenarios --count 40 gate'

  scenarios:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make setup build
      - run: bin/shgate-fuzz scenarios --seed "$GITHUB_RUN_ID" --time 30m --out scenarios
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: scenarios
          path: scenarios
