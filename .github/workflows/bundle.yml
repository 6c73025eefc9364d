name: Desktop bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle runs on no older Linux than the one that built it.
          - { os: ubuntu-22.04, program: dist/annotator/annotator }
          - { os: windows-latest, program: dist/annotator/annotator.exe }
          - { os: macos-latest, program: dist/Annotator.app/Contents/MacOS/annotator }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the libraries that Qt takes along
        if: runner.os == 'Linux'
        run: python -c "import run; run.install_system_packages(for_tests=False)"
      - run: python -m pip install -c constraints.txt -e ".[bundle]"
      - run: python packaging/build.py
      - run: python packaging/check.py ${{ matrix.program }}
      - uses: actions/upload-artifact@v4
        with:
          name: annotator-${{ runner.os }}
          path: dist/annotator-*
          compression-level: 0
