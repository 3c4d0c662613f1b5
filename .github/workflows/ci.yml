name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: debian-12, image: 'debian:bookworm', command: .ci/run}
          - {name: debian-13, image: 'debian:trixie', command: ./dev play && ./dev test}
          - {name: windows, image: 'debian:bookworm', command: ./dev windows}
    runs-on: ubuntu-latest
    container:
      image: ${{ matrix.image }}
      # Emscripten runs in a mount namespace of its own.
      options: --privileged
    timeout-minutes: 120
    env:
      CCACHE_DIR: /ccache
      CCACHE_MAXSIZE: 2G
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /ccache
          key: ccache-${{ matrix.name }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.name }}-
      - run: ${{ matrix.command }}
      - if: matrix.name == 'windows'
        uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/windows/*.zip
