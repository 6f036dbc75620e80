name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The tests drive Debian 12's applications.
    container:
      image: rust:1.95-bookworm
      options: --init --shm-size 2g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - name: Exercise
        run: target/debug/lea doctor --exercise --report report-linux.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report-linux
          path: report-linux.json

  windows:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      # Some tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --workspace --locked --bins --examples
      # One at a time, since they share a pointer.
      - name: Tests
        run: cargo test --workspace --locked --no-fail-fast --lib --bins --test win32 --test vault --test sim -- --test-threads=1
      - name: Exercise
        if: ${{ !cancelled() }}
        run: target/debug/lea.exe doctor --exercise --report report-windows.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report-windows
          path: report-windows.json

  archives:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: target/dist
