name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian's Chromium is a plain package, where Ubuntu's is a snap.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add rustfmt clippy
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: scripts/install-packages libasound2 libudev1
      - run: rustup default 1.95
      - run: cargo build --release --locked
      - run: target/release/cartwright run assets/examples/platformer.p8 --headless --frames 60
      - uses: actions/upload-artifact@v4
        with:
          name: cartwright-${{ runner.os }}
          path: |
            target/release/cartwright
            target/release/cartwright.exe
