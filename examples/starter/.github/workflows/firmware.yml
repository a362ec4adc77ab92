# Set the repository variable JCBSIM_SOURCE, and perhaps JCBSIM_REF: see ci.sh.
name: firmware
on: [push, pull_request]
jobs:
  scenarios:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2  # for a build of jcbsim from git
      - run: sh ci.sh
        env:
          JCBSIM_SOURCE: ${{ vars.JCBSIM_SOURCE }}
          JCBSIM_REF: ${{ vars.JCBSIM_REF }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: out
