name: ci
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git curl bzip2 ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # the tests build earlier releases
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global safe.directory "$GITHUB_WORKSPACE" && .ci/run
