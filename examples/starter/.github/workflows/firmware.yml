# Tests the firmware, and compares a pull request with the branch that it would merge into.
# Set the repository variable JCBSIM_SOURCE, and with a git URL JCBSIM_REF: see ci.sh.
name: firmware

on: [push, pull_request]

permissions:
  contents: read

concurrency:
  group: firmware-${{ github.ref }}
  cancel-in-progress: true

jobs:
  scenarios:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      JCBSIM_SOURCE: ${{ vars.JCBSIM_SOURCE }}
      JCBSIM_REF: ${{ vars.JCBSIM_REF }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false

      - uses: actions/cache@v4
        if: vars.JCBSIM_REF != ''
        with:
          path: .jcbsim
          key: jcbsim-ubuntu-24.04-${{ vars.JCBSIM_REF }}

      # The runner's conda builds jcbsim from git, and CMake finds the package from the command's place.
      - run: printf '%s\n' "$PWD/.jcbsim/bin" >>"$GITHUB_PATH"

      - name: Test
        run: |
          PATH=$PATH:${CONDA:-}/bin sh ci.sh --markdown "$GITHUB_STEP_SUMMARY"

      # HEAD is the pull request merged into its base, which is HEAD^. The step passes only if HEAD is
      # shown to be no worse: it exits with 1 if it is worse, and with 3 if that is undecided.
      - name: Compare
        if: ${{ !cancelled() && github.event_name == 'pull_request' && hashFiles('CMakeLists.txt') != '' }}
        run: |
          jcbsim-compare-revisions HEAD^ HEAD scenarios --out out/compare \
            --junit out/compare.xml --markdown "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: out
