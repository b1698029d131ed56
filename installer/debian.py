"""A Debian package of the frozen folder."""

import math
import shutil
import subprocess
from pathlib import Path

_HERE = Path(__file__).parent
_NAMES = {"review-assist", "review-assist-full"}
_DESCRIPTION = """legal document review that learns what is responsive, and shows why
 Review Assist reads mail and office documents, learns from reviewers' coding,
 and marks the passages behind each score. It has a window and a command line."""


def package(work: Path, name: str, release: str, out: Path) -> Path:
    stage = work / "debian" / name
    shutil.rmtree(stage.parent, ignore_errors=True)
    lay_out(work, name, stage)
    libraries = [path for path in _files(stage) if ".so" in path.suffixes]
    _strip(libraries)
    architecture = _output("dpkg", "--print-architecture")
    kibibytes = sum(math.ceil(path.stat().st_size / 1024) for path in _files(stage))
    (stage / "DEBIAN").mkdir()
    fields = control(name, release, architecture, _dependencies(work, libraries), kibibytes)
    (stage / "DEBIAN" / "control").write_text(fields, encoding="utf-8")
    _output("chmod", "-R", "u=rwX,go=rX", stage)  # whatever the builder's umask
    path = out / f"{name}_{release}_{architecture}.deb"
    _output("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", stage, path)
    return path


def lay_out(work: Path, name: str, stage: Path) -> None:
    def place(path: str) -> Path:
        (stage / path).parent.mkdir(parents=True, exist_ok=True)
        return stage / path

    home = (work / "frozen" / "review-assist").rename(place("opt/review-assist"))
    (home / "plugins").mkdir()
    place("usr/bin/review-assist").symlink_to("/opt/review-assist/review-assist")
    shutil.copyfile(_HERE / "review-assist.desktop", place("usr/share/applications/review-assist.desktop"))
    for size, suffix in (("scalable", "svg"), ("256x256", "png")):
        shutil.copyfile(
            work / f"app.{suffix}", place(f"usr/share/icons/hicolor/{size}/apps/review-assist.{suffix}")
        )
    terms = ((home / "_internal" / each).read_bytes() for each in ("LICENSE", "THIRD-PARTY-NOTICES.txt"))
    place(f"usr/share/doc/{name}/copyright").write_bytes(b"\n".join(terms))


def control(name: str, release: str, architecture: str, depends: str, kibibytes: int) -> str:
    (other,) = _NAMES - {name}
    full = "\n .\n This variant adds the Ob-HEx method, and work on a Dask cluster." * name.endswith("-full")
    fields = {
        "Package": name,
        "Version": release,
        "Architecture": architecture,
        "Maintainer": "Review Assist",
        "Installed-Size": kibibytes,
        "Depends": depends,
        "Recommends": "tesseract-ocr, fonts-noto-core, xdg-utils, ca-certificates",
        "Suggests": "fonts-noto-cjk, gnome-keyring",
        "Conflicts": other,
        "Replaces": other,
        "Section": "text",
        "Priority": "optional",
        "Description": _DESCRIPTION + full,
    }
    return "".join(f"{field}: {value}\n" for field, value in fields.items())


def _strip(libraries: list[Path]) -> None:
    """Not those that auditwheel has rewritten, which strip can corrupt."""
    for path in libraries:
        headers = _output("readelf", "--wide", "--sections", "--dynamic", path)
        if ".symtab" in headers and ".libs" not in headers and path.parent.suffix != ".libs":
            _output("strip", "--strip-unneeded", path)


def _dependencies(work: Path, libraries: list[Path]) -> str:
    """The packages of the libraries that the bundle lacks. It fails if one is not on this machine either."""
    (work / "debian" / "control").touch()  # dpkg-shlibdeps insists on one
    folders = sorted({f"-l{path.parent}" for path in libraries if path.name.startswith("lib")})
    options = ["-O", "--warnings=0", "--ignore-missing-info", *folders]
    return _output("dpkg-shlibdeps", *options, *libraries, cwd=work).removeprefix("shlibs:Depends=")


def _files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink()]


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=True)
    return done.stdout.strip()
