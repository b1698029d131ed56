"""Third-party licence notices, from the files that a bundle really holds."""

import json
import platform
import re
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import Distribution
from pathlib import Path

_LICENCES = Path(__file__).parent / "licences"
_SUPPLEMENTS = tomllib.loads((_LICENCES / "supplements.toml").read_text("utf-8"))
_LICENCE_FILE = re.compile(
    r"(\.dist-info/licenses/.*|(licen[cs]e|copying|notice)[^/]*)(?<!\.py)(?<!\.pyc)$", re.I
)
_GPL = re.compile(r"\bA?GPL|GNU (Affero )?General Public", re.I)
_VISUAL_C_RUNTIME = re.compile(r"(vcruntime|msvcp|vcomp|concrt)140\w*\.dll", re.I)
_PREAMBLE = """Review Assist includes the software below, unchanged but for the removal of debugging symbols.
The source of each Python package is on the Python Package Index, under the name and version given here.
To replace one, such as one under the LGPL, build the bundle again from Review Assist's source.
"""


class LicenceError(Exception):
    """Something may not be bundled."""


def owners(
    files: Iterable[Path], installed: Iterable[Distribution], ours: Sequence[Path]
) -> list[Distribution]:
    """The distributions that the files come from. Every other file must be ours or CPython's."""
    listed = {
        Path(str(each.locate_file(file))).resolve(): each for each in installed for file in each.files or ()
    }
    found, strays = set(), []
    for file in {file.resolve() for file in files}:
        if file in listed:
            found.add(listed[file])
        elif not (_is_cpython(file) or any(file.is_relative_to(folder.resolve()) for folder in ours)):
            strays.append(str(file))
    if strays:
        raise LicenceError("No licence notice covers these files:\n" + "\n".join(sorted(strays)))
    return sorted(found, key=_key)


def _is_cpython(file: Path) -> bool:
    if "site-packages" in file.parts:
        return False
    if sys.platform == "linux":  # its prefix may be /usr, which holds everything else too
        library = Path(sysconfig.get_path("stdlib")).resolve()
        return file.is_relative_to(library) or file.name.startswith("libpython3")
    return file.is_relative_to(Path(sys.base_prefix).resolve()) or bool(
        _VISUAL_C_RUNTIME.fullmatch(file.name)
    )


def notices(distributions: Iterable[Distribution]) -> str:
    home = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    cpython = [_read(home / "LICENSE.txt"), *_supplement("cpython")]
    sections = {f"CPython {platform.python_version()} (PSF-2.0)": cpython}
    for each in distributions:
        sections[f"{each.name} {each.version} ({declared_licence(each)})"] = _notice(each)
    rule = "=" * 100
    bodies = (f"{rule}\n{title}\n{rule}\n\n" + "\n\n".join(texts) for title, texts in sections.items())
    return "\n\n".join([_PREAMBLE, "\n".join(sections), *bodies]) + "\n"


def declared_licence(distribution: Distribution) -> str:
    metadata = distribution.metadata
    classifiers = [each for each in metadata.get_all("Classifier", []) if each.startswith("License ::")]
    written = "".join(metadata.get_all("License", [])).strip()
    return (
        "".join(metadata.get_all("License-Expression", []))
        or ("" if "\n" in written else written)  # some paste the whole text here
        or ", ".join(each.rpartition(":: ")[2] for each in classifiers)
        or "see below"
    )


def is_only_gpl(licence: str) -> bool:
    """With no other choice, and no exception for programs that merely include it."""
    parts = (re.split(r" OR |, ", part) for part in licence.split(" AND ") if "exception" not in part.lower())
    return any(all(map(_GPL.search, choices)) for choices in parts)


def _notice(distribution: Distribution) -> list[str]:
    files = distribution.files or []
    own = [_read(Path(file.locate())) for file in files if _LICENCE_FILE.search(file.as_posix())]
    texts = list(dict.fromkeys([*own, *_supplement(_key(distribution))]))
    if not texts:
        raise LicenceError(
            f"{distribution.name} has no licence text; add it to {_LICENCES / 'supplements.toml'}."
        )
    bills = (file.read_text("utf-8") for file in files if file.match("*.dist-info/sboms/*.cyclonedx.json"))
    crates = {name: licence for bill in bills for name, licence in _crates(bill)}
    for name, licence in {distribution.name: declared_licence(distribution), **crates}.items():
        if is_only_gpl(licence):
            raise LicenceError(f"{name} is under the GPL ({licence}), so it may not be bundled.")
    if crates:
        lines = (f"  {name}: {licence}" for name, licence in sorted(crates.items()))
        texts.append(
            "\n".join(
                ["It is compiled from these Rust crates, whose source is in Rust's package registry:", *lines]
            )
        )
    return texts


def _crates(bill_of_materials: str) -> Iterator[tuple[str, str]]:
    for crate in json.loads(bill_of_materials).get("components", ()):
        licences = (each.get("expression", "see its source") for each in crate.get("licenses", [{}]))
        if crate.get("scope") != "excluded":
            yield f"{crate['name']} {crate['version']}", " AND ".join(licences)


def _supplement(key: str) -> list[str]:
    if not (entry := _SUPPLEMENTS.get(key)):
        return []
    return [entry["note"], *(_read(_LICENCES / f"{name}.txt") for name in entry["texts"])]


def _key(distribution: Distribution) -> str:
    return re.sub(r"[-_.]+", "-", distribution.name).lower()


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace").strip("\n")
