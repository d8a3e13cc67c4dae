# A tag such as v1.2.3 builds, checks and publishes everything. Other runs stop before publishing.
name: Release

on:
  push:
    tags: ["v*"]
  pull_request:
    paths:
      - packaging/**
      - localguard/desktop/**
      - localguard/system/**
      - pyproject.toml
      - constraints.txt
      - .github/workflows/release.yml
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
  TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
  # CUDA would fill the disk.
  PIP_NO_CACHE_DIR: "1"

jobs:
  extension:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/prepare_release.py "$REPOSITORY" "$TAG"
      - run: python packaging/extension_archives.py
      - name: Load each archive in its browser
        run: |
          python -m pip install --constraint constraints.txt --editable '.[dev]'
          python -m playwright install --with-deps chromium
          LOCALGUARD_DIST=dist python -m pytest tests/browser/test_{archives,stores,firefox}.py
      - uses: actions/upload-artifact@v6
        with:
          name: extension
          path: dist/

  linux:
    runs-on: ubuntu-24.04
    # A bundle runs on the C library that it was built on, and on later ones.
    container: ubuntu:22.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        cuda: ${{ fromJSON(github.event_name == 'pull_request' && '[""]' || '["", "12", "13"]') }}
    env:
      CUDA: ${{ matrix.cuda }}
      DEBIAN_FRONTEND: noninteractive
      LANG: C.UTF-8
    steps:
      - run: apt-get update && apt-get install -y binutils ca-certificates git libexpat1 libsqlite3-0 xz-utils
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/prepare_release.py "$REPOSITORY" "$TAG"
      - run: python packaging/build.py ${CUDA:+"--cuda=$CUDA"} && rm -r build
      - name: Install, check and remove the package
        run: |
          apt-get install -y ./dist/*.deb
          python packaging/smoke_test.py /opt/localguard --cuda="$CUDA"
          apt-get remove -y localguard
          test ! -e /opt/localguard
      - name: Unpack and check the portable archive
        run: |
          tar -xf dist/*-linux.tar.* -C "$RUNNER_TEMP"
          python packaging/smoke_test.py "$RUNNER_TEMP/LocalGuard" --cuda="$CUDA"
      - uses: actions/upload-artifact@v6
        with:
          name: linux${{ matrix.cuda }}
          path: dist/
          compression-level: 0

  windows:
    runs-on: windows-2025
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        cuda: ${{ fromJSON(github.event_name == 'pull_request' && '[""]' || '["", "12", "13"]') }}
    env:
      CUDA: ${{ matrix.cuda }}
      HAS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/prepare_release.py "$REPOSITORY" "$TAG"
      - run: choco install nsis --no-progress -y
      - name: Prepare signing
        if: env.HAS_CERTIFICATE == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = "$env:RUNNER_TEMP\signing.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $certificate = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          $tool = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe" | Select-Object -Last 1
          Add-Content $env:GITHUB_PATH $tool.DirectoryName
          $options = "/fd sha256 /td sha256 /tr http://timestamp.digicert.com"
          Add-Content $env:GITHUB_ENV "LOCALGUARD_SIGN=signtool sign /sha1 $($certificate.Thumbprint) $options"
      - run: python packaging/build.py ${CUDA:+"--cuda=$CUDA"} && rm -r build
      - name: Install, check and remove
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\我的 程序"
          Start-Process (Get-Item dist\*-setup.exe) -ArgumentList "/S /D=$folder" -Wait
          Get-Item HKCU:\Software\Google\Chrome\NativeMessagingHosts\io.github.localguard.daemon
          python packaging/smoke_test.py $folder "--cuda=$env:CUDA"
          if ($LASTEXITCODE) { exit 1 }
          Start-Process "$folder\uninstall.exe" -ArgumentList /S -Wait
          if (Test-Path $folder) { throw "Files are left in $folder" }
      - uses: actions/upload-artifact@v6
        with:
          name: windows${{ matrix.cuda }}
          path: dist/
          compression-level: 0

  macos:
    # Apple silicon.
    runs-on: macos-15
    timeout-minutes: 60
    env:
      LOCALGUARD_APPLE_IDENTITY: ${{ secrets.APPLE_IDENTITY }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/prepare_release.py "$REPOSITORY" "$TAG"
      - name: Prepare signing
        if: env.LOCALGUARD_APPLE_IDENTITY != ''
        env:
          CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
          TEAM: ${{ secrets.APPLE_TEAM }}
        run: |
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security create-keychain -p "$PASSWORD" build.keychain
          security default-keychain -s build.keychain
          security set-keychain-settings build.keychain
          security unlock-keychain -p "$PASSWORD" build.keychain
          security import "$RUNNER_TEMP/signing.p12" -k build.keychain -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" build.keychain
          xcrun notarytool store-credentials localguard --keychain "$HOME/Library/Keychains/build.keychain-db" \
            --apple-id "$APPLE_ID" --password "$APP_PASSWORD" --team-id "$TEAM"
          echo "LOCALGUARD_SIGN=packaging/macos/notarize.sh" >>"$GITHUB_ENV"
      - run: python packaging/build.py
      - name: Install, check and remove
        run: |
          hdiutil attach dist/*.dmg -mountpoint /Volumes/LocalGuard
          ditto /Volumes/LocalGuard/LocalGuard.app /Applications/LocalGuard.app
          codesign --verify --deep --strict /Applications/LocalGuard.app
          python packaging/smoke_test.py /Applications/LocalGuard.app/Contents/MacOS
          /Volumes/LocalGuard/Uninstall.command
          test ! -e /Applications/LocalGuard.app
      - uses: actions/upload-artifact@v6
        with:
          name: macos
          path: dist/

  publish:
    if: github.event_name == 'push'
    needs: [extension, linux, windows, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: sha256sum localguard-* >SHA256SUMS
        working-directory: dist
      - run: |
          sed "s/VERSION/${TAG#v}/g" packaging/release-notes.md |
            gh release create "$TAG" dist/* --verify-tag --title "LocalGuard ${TAG#v}" --notes-file -
