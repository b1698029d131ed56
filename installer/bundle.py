"""Freeze Review Assist, and make this platform's installer. run.py starts it in a clean environment."""

import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from installer import debian

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
ICON = ROOT / "ui" / "review_assist_ui" / "theme" / "images" / "app.svg"


def draw_icons(folder: Path) -> None:
    shutil.copyfile(ICON, folder / "app.svg")
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(1024, 1024))
    picture = Image.fromqimage(reader.read())
    picture.resize((256, 256), Image.Resampling.LANCZOS).save(folder / "app.png")
    picture.save(folder / "app.ico")
    picture.save(folder / "app.icns")


def freeze(work: Path) -> None:
    places = ["--workpath", str(work), "--distpath", str(work / "frozen")]
    options = ["--noconfirm", "--log-level", "WARN", *places]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, HERE / "review-assist.spec"], cwd=ROOT, check=True
    )


def windows_installer(work: Path, name: str, release: str, out: Path) -> Path:
    homes = (Path(os.environ[variable]) for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)"))
    compiler = next((path for home in homes for path in home.glob("Inno Setup */ISCC.exe")), "iscc")
    path = out / f"{name}-{release}-setup.exe"
    options = ["/Q", f"/DVersion={release}", f"/DWork={work}", f"/O{out}", f"/F{path.stem}"]
    subprocess.run([compiler, *options, HERE / "windows.iss"], check=True)
    return path


def disk_image(work: Path, name: str, release: str, out: Path) -> Path:
    stage, path = work / "image", out / f"{name}-{release}-{platform.machine()}.dmg"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    (work / "frozen" / "Review Assist.app").rename(stage / "Review Assist.app")
    (stage / "Applications").symlink_to("/Applications")
    options = ["-volname", "Review Assist", "-format", "UDZO", "-ov", "-srcfolder", str(stage)]
    subprocess.run(["hdiutil", "create", *options, path], check=True)
    return path


def main(variant: str) -> None:
    work, out = ROOT / "build" / variant, ROOT / "dist"
    out.mkdir(exist_ok=True)
    name = "review-assist-full" if variant == "full" else "review-assist"
    package = {"win32": windows_installer, "darwin": disk_image}.get(sys.platform, debian.package)
    print(f"Freezing {name}; this takes some minutes.", file=sys.stderr)
    try:
        draw_icons(work)
        freeze(work)
        print(package(work, name, version("review-assist"), out))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stderr or ''}The build failed at {Path(error.cmd[0]).name}; its message is above.")
    except FileNotFoundError as error:
        sys.exit(f"{error.filename or 'Inno Setup'} is missing; docs/installing.md lists what a build needs.")


if __name__ == "__main__":
    main(sys.argv[1])
