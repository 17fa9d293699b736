name: Test

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    # Debian, for its Chromium and Firefox ESR.
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: apt-get update && apt-get install --yes chromium
      - run: npm install --global npm@11
      - run: .ci/run
        env:
          # Firefox will not run as root in the runner's home folder, which another user owns.
          HOME: /root
