name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: bytecodealliance/actions/wasmtime/setup@v1
        with:
          version: "48.0.8"
      - uses: fermyon/actions/spin/setup@v1
      - uses: oras-project/setup-oras@v1
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt --target wasm32-wasip2
          rustup default 1.95
      - run: .ci/run

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    # The oldest glibc on offer, so that the command runs on more systems.
    runs-on: ubuntu-22.04
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: oras-project/setup-oras@v1
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --target wasm32-wasip2
          rustup default 1.95
      - run: make dist
      - name: Check that the tag is the version
        run: test "$(dist/porthole --version)" = "porthole ${GITHUB_REF_NAME#v}"
      - name: Publish the OCI artifact
        run: |
          oras login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          make publish REF="ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}"
      - name: Publish the archive
        run: gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md dist/porthole-*.tar.gz*
