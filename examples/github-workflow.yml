# Tests your firmware on every pull request, and compares it with the branch that it would merge into.
# Copy this to .github/workflows/jcbsim.yml, and set the values under `env`.
name: jcbsim

on: pull_request

env:
  JCBSIM_REPOSITORY: ""  # where you clone jcbsim from
  JCBSIM_REVISION: ""    # a tag or a commit of it
  BUILD: cmake -S . -B build && cmake --build build --parallel
  IMAGES: build/firmware  # where BUILD leaves the NAME.so images
  SCENARIOS: scenarios

permissions:
  contents: read

concurrency:
  group: jcbsim-${{ github.ref }}
  cancel-in-progress: true

jobs:
  firmware:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/jcbsim
          key: jcbsim-ubuntu-24.04-${{ env.JCBSIM_REVISION }}

      - name: Install jcbsim
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          git clone "${JCBSIM_REPOSITORY:?set it under env}" "$RUNNER_TEMP/jcbsim"
          git -C "$RUNNER_TEMP/jcbsim" checkout "${JCBSIM_REVISION:?set it under env}"
          PATH=$PATH:$CONDA/bin make -C "$RUNNER_TEMP/jcbsim" install PREFIX="$HOME/jcbsim" \
            CMAKE_FLAGS="-DJCBSIM_TESTS=OFF -DJCBSIM_VIEWER=OFF"

      # CMake finds the package from the command's place.
      - run: echo "$HOME/jcbsim/bin" >>"$GITHUB_PATH"

      - name: Test
        run: |
          bash -ec "$BUILD"
          jcbsim test "$SCENARIOS" --firmware "$IMAGES" --out "$RUNNER_TEMP/reports/test" \
            --junit "$RUNNER_TEMP/reports/test.xml" --markdown "$GITHUB_STEP_SUMMARY"

      # HEAD is the pull request merged into its base, which is HEAD^. The step passes only if HEAD is
      # shown to be no worse: it exits with 1 if it is worse, and with 3 if that is undecided.
      - name: Compare
        if: ${{ !cancelled() }}
        run: |
          jcbsim-compare-revisions --build "$BUILD" --images "$IMAGES" HEAD^ HEAD "$SCENARIOS" \
            --out "$RUNNER_TEMP/reports/compare" --junit "$RUNNER_TEMP/reports/compare.xml" \
            --markdown "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: jcbsim-reports
          path: ${{ runner.temp }}/reports
