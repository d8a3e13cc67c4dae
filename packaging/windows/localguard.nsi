; For one user, without administrator rights. for_windows.py defines VERSION, BUNDLE, OUT and ICON.
Unicode true
ManifestDPIAware true
ManifestSupportedOS all
RequestExecutionLevel user
; Not solid: the CUDA flavour would pass the 2 GB that a solid archive may hold unpacked.
!ifdef QUICK
  SetCompressor zlib
!else
  SetCompressor lzma
!endif
!ifdef SIGN
  !uninstfinalize '$%LOCALGUARD_SIGN% "%1"' = 0
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\LocalGuard"

Name LocalGuard
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\LocalGuard"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName LocalGuard
VIAddVersionKey /LANG=0 FileDescription "LocalGuard installer"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "The LocalGuard contributors"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\localguard-desktop.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Needs64Bits ${LANG_ENGLISH} "LocalGuard needs 64-bit Windows 10 or later."
LangString Needs64Bits ${LANG_SIMPCHINESE} "LocalGuard 需要 64 位的 Windows 10 或更高版本。"
LangString StillRunning ${LANG_ENGLISH} "LocalGuard is still running. Quit it, and try again."
LangString StillRunning ${LANG_SIMPCHINESE} "LocalGuard 仍在运行。请先退出它，再试一次。"

Var WasRunning

!macro Functions prefix
  ; Ends the processes that run from this folder, and no other copy's.
  Function ${prefix}EndPrograms
    StrLen $6 "$INSTDIR\localguard"
    System::Alloc 65536
    Pop $0
    System::Call 'psapi::EnumProcesses(p r0, i 65536, *i 0 r1)'
    ${DoWhile} $1 > 0
      IntOp $1 $1 - 4
      IntPtrOp $2 $0 + $1
      System::Call '*$2(i .r2)'
      ; PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_TERMINATE and SYNCHRONIZE.
      System::Call 'kernel32::OpenProcess(i 0x101001, i 0, i r2) p .r3'
      ${If} $3 P<> 0
        System::Call 'kernel32::QueryFullProcessImageNameW(p r3, i 0, w .r4, *i ${NSIS_MAX_STRLEN})'
        StrCpy $5 $4 $6
        ${If} $5 == "$INSTDIR\localguard"
          System::Call 'kernel32::TerminateProcess(p r3, i 0)'
          System::Call 'kernel32::WaitForSingleObject(p r3, i 5000)'
          StrCpy $WasRunning yes
        ${EndIf}
        System::Call 'kernel32::CloseHandle(p r3)'
      ${EndIf}
    ${Loop}
    System::Free $0
  FunctionEnd

  ; A browser may start the daemon again at any moment, until the programs are gone.
  Function ${prefix}RemoveDaemon
    ${For} $9 1 10
      Call ${prefix}EndPrograms
      ClearErrors
      Delete "$INSTDIR\localguard-host.exe"
      Delete "$INSTDIR\localguard-desktop.exe"
      ${IfNot} ${Errors}
        Return
      ${EndIf}
      Sleep 500
    ${Next}
    MessageBox MB_ICONSTOP "$(StillRunning)" /SD IDOK
    Abort
  FunctionEnd
!macroend
!insertmacro Functions ""
!insertmacro Functions "un."

Function .onInit
  ${IfNot} ${RunningX64}
  ${AndIfNot} ${IsNativeARM64}
    MessageBox MB_ICONSTOP "$(Needs64Bits)" /SD IDOK
    Abort
  ${EndIf}
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "$(Needs64Bits)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  Call RemoveDaemon
  RMDir /r "$INSTDIR\_internal"
  ; The programs last, so that a browser cannot start half of LocalGuard.
  SetOutPath "$INSTDIR\_internal"
  File /r "${BUNDLE}\_internal\*"
  SetOutPath "$INSTDIR"
  File "${BUNDLE}\*.*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\LocalGuard.lnk" "$INSTDIR\localguard-desktop.exe"

  WriteRegStr HKCU "${LISTING}" DisplayName LocalGuard
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\localguard-desktop.exe"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1

  nsExec::Exec '"$INSTDIR\localguard.exe" register'
  Pop $0
  ${If} $WasRunning == yes
    Exec '"$INSTDIR\localguard-desktop.exe" --background'
  ${EndIf}
SectionEnd

Section Uninstall
  Call un.RemoveDaemon
  nsExec::Exec '"$INSTDIR\localguard.exe" unregister'
  Pop $0
  ; By name, in case the folder holds anything of the viewer's.
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\localguard.exe"
  Delete "$INSTDIR\LICENSE"
  Delete "$INSTDIR\NOTICE.md"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\LocalGuard.lnk"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
