name: Installers

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["packaging/**", "localguard/desktop/**", "pyproject.toml", ".github/workflows/installers.yml"]
  workflow_dispatch:
    inputs:
      cuda:
        description: Build the CUDA flavour, for Linux and Windows
        type: boolean

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  FLAVOUR: ${{ inputs.cuda && '--cuda' || '' }}

jobs:
  linux:
    # A bundle runs on the C library that it was built on, and on later ones.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python packaging/build.py ${FLAVOUR:+"$FLAVOUR"}
      - run: python packaging/extension_archives.py
      - name: Install, check and remove
        run: |
          sudo apt-get install -y ./dist/*.deb
          python packaging/smoke_test.py /opt/localguard
          sudo apt-get remove -y localguard
          test ! -e /opt/localguard
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-extension
          path: dist/

  windows:
    runs-on: windows-latest
    timeout-minutes: 90
    env:
      HAS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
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
      - run: python packaging/build.py ${FLAVOUR:+"$FLAVOUR"}
      - name: Install, check and remove
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\我的 程序"
          Start-Process (Get-Item dist\*-setup.exe) -ArgumentList "/S /D=$folder" -Wait
          Get-Item HKCU:\Software\Google\Chrome\NativeMessagingHosts\io.github.localguard.daemon
          python packaging/smoke_test.py $folder
          if ($LASTEXITCODE) { exit 1 }
          Start-Process "$folder\uninstall.exe" -ArgumentList /S -Wait
          if (Test-Path $folder) { throw "Files are left in $folder" }
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/

  macos:
    if: ${{ !inputs.cuda }}
    runs-on: macos-14
    timeout-minutes: 60
    env:
      LOCALGUARD_APPLE_IDENTITY: ${{ secrets.APPLE_IDENTITY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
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
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/
