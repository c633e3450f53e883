# A tag such as v0.2.0 drafts a release with binaries and container images.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      matrix:
        include:
          # The container's older glibc lets the binary run on more systems than the runner's would.
          - { os: ubuntu-24.04, container: "rust:1.95-bookworm", target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, container: "rust:1.95-bookworm", target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      # Cargo.toml tells cargo-binstall this name.
      NAME: footnote-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install the toolchain
        run: rustup toolchain install 1.95 --profile minimal
      - name: Build
        run: cargo +1.95 build --release --locked --bin footnote
      - name: Check that the tag is the version
        run: test "$(target/release/footnote --version)" = "footnote ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          mkdir -p "$NAME/completions"
          cp -R target/release/footnote README.md LICENSE docs deploy "$NAME"
          for shell in bash zsh fish; do
            target/release/footnote completions "$shell" > "$NAME/completions/footnote.$shell"
          done
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  image:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, architecture: amd64 }
          - { os: ubuntu-24.04-arm, architecture: arm64 }
    runs-on: ${{ matrix.os }}
    env:
      NAME: footnote-${{ github.ref_name }}-image-${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build
        run: docker build --tag footnote --tag "footnote:${GITHUB_REF_NAME#v}" .
      - name: Check that it starts
        run: docker run --rm footnote --version
      - name: Pack
        run: docker save footnote | gzip > "$NAME.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  release:
    needs: [binary, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *.tar.gz SHA256SUMS
