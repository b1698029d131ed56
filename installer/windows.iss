; The Windows installer, for Inno Setup 6.3 or later. bundle.py defines Version and Work.

[Setup]
; Both variants have this id, so either replaces the other.
AppId=ReviewAssist
AppName=Review Assist
AppVersion={#Version}
VersionInfoVersion={#Version}
DefaultDirName={autopf}\Review Assist
DisableProgramGroupPage=yes
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesEnvironment=yes
SetupIconFile={#Work}\app.ico
UninstallDisplayIcon={app}\Review Assist.exe
WizardStyle=modern
SolidCompression=yes

[Tasks]
Name: "path"; Description: "Put the review-assist command on PATH"

[InstallDelete]
; An earlier version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Dirs]
Name: "{app}\plugins"

[Files]
Source: "{#Work}\frozen\review-assist\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Review Assist"; Filename: "{app}\Review Assist.exe"

[Run]
Filename: "{app}\Review Assist.exe"; Description: "Open Review Assist"; Flags: postinstall nowait skipifsilent

[Code]
procedure SetOnPath(Wanted: Boolean);
var
  Place: Integer;
  Key, Path, Entry: String;
begin
  Key := 'Environment';
  if IsAdminInstallMode then
    Key := 'SYSTEM\CurrentControlSet\Control\Session Manager\Environment';
  Path := '';
  // A PATH that cannot be read must not be overwritten.
  if RegValueExists(HKEY_AUTO, Key, 'Path') and not RegQueryStringValue(HKEY_AUTO, Key, 'Path', Path) then
    Exit;
  Entry := ';' + ExpandConstant('{app}');
  Place := Pos(Uppercase(Entry + ';'), Uppercase(Path + ';'));
  if Wanted = (Place > 0) then
    Exit;
  if Wanted then
    Path := Path + Entry
  else
    Delete(Path, Place, Length(Entry));
  RegWriteExpandStringValue(HKEY_AUTO, Key, 'Path', Path);
end;

procedure CurStepChanged(CurStep: TSetupStep);
begin
  if CurStep = ssPostInstall then
    SetOnPath(WizardIsTaskSelected('path'));
end;

procedure CurUninstallStepChanged(CurUninstallStep: TUninstallStep);
begin
  if CurUninstallStep = usPostUninstall then
    SetOnPath(False);
end;
