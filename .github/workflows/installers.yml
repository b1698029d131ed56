name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["installer/**", "pyproject.toml", "review_assist/__main__.py", ".github/workflows/installers.yml"]

permissions:
  contents: read

jobs:
  installer:
    name: ${{ matrix.system }}, ${{ matrix.variant }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [linux, windows, macos]
        variant: [standard, full]
        include:
          # A package runs on the system that built it and on later ones, so this one is Debian 12.
          - {system: linux, runner: ubuntu-24.04, container: "python:3.11-bookworm"}
          - {system: windows, runner: windows-2025}
          - {system: macos, runner: macos-15}
    env:
      VARIANT: ${{ matrix.variant }}
      OPTIONS: ${{ matrix.variant == 'full' && '--full' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # On Windows, Python 3.11's last installer cannot make a folder private to its owner.
      - if: matrix.system != 'linux'
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Prepare Linux
        if: matrix.system == 'linux'
        env:
          TORCH_CPU_INDEX: ${{ vars.TORCH_CPU_INDEX }}
        run: |
          apt-get update
          xargs apt-get install -y --no-install-recommends xvfb xauth < installer/debian-build-packages.txt
          if [ "$VARIANT" = full ]; then
            echo "PIP_EXTRA_INDEX_URL=${TORCH_CPU_INDEX:?see docs/installing.md}" >> "$GITHUB_ENV"
          fi
      - name: Prepare Windows
        if: matrix.system == 'windows'
        run: choco install --yes --no-progress innosetup tesseract
      - name: Prepare macOS
        if: matrix.system == 'macos'
        run: brew install tesseract

      - name: Build
        shell: bash
        env:
          PIP_CONSTRAINT: installer/constraints.txt
        run: python installer/run.py bundle ${OPTIONS:+"$OPTIONS"}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.system }}-${{ matrix.variant }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error

      - name: Install, try and remove on Linux
        if: matrix.system == 'linux'
        run: |
          apt-get install -y ./dist/*.deb
          xvfb-run python installer/smoke_test.py review-assist --variant "$VARIANT"
          apt-get remove -y "$(dpkg-deb --field dist/*.deb Package)"
          test ! -e /opt/review-assist

      - name: Install, try and remove on Windows
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          $app = "$env:ProgramFiles\Review Assist"
          $silently = '/VERYSILENT', '/SUPPRESSMSGBOXES', '/NORESTART'
          function Test-OnPath { [Environment]::GetEnvironmentVariable('Path', 'Machine').Split(';') -contains $app }

          Start-Process (Get-Item dist\*.exe).FullName $silently -Wait
          if (-not (Test-OnPath)) { throw 'The command is not on PATH.' }
          Get-Item "$env:ProgramData\Microsoft\Windows\Start Menu\Programs\Review Assist.lnk"
          python installer/smoke_test.py "$app\review-assist.exe" --launcher "$app\Review Assist.exe" --variant $env:VARIANT
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$app\unins000.exe" $silently -Wait
          if ((Test-OnPath) -or (Test-Path "$app\_internal")) { throw 'Something was left behind.' }

      - name: Install and try on macOS
        if: matrix.system == 'macos'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Review Assist.app" "/Applications/Review Assist.app"
          hdiutil detach "$RUNNER_TEMP/image"
          programs="/Applications/Review Assist.app/Contents/MacOS"
          python installer/smoke_test.py "$programs/review-assist" --launcher "$programs/Review Assist" --variant "$VARIANT"
