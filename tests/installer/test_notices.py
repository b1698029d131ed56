import json
from importlib.metadata import Distribution
from pathlib import Path

import pytest

from installer import notices


def installed(site, name, licence="MIT", text="Permission is granted.", crates=()):
    info = f"{name}-1.0.dist-info"
    files = {f"{name}.py": "", f"{info}/METADATA": f"Name: {name}\nVersion: 1.0\nLicense: {licence}\n"}
    if text:
        files[f"{info}/licenses/TERMS"] = text
    if crates:
        components = [
            {"name": each, "version": "2", "licenses": [{"expression": terms}]} for each, terms in crates
        ]
        files[f"{info}/sboms/all.cyclonedx.json"] = json.dumps({"components": components})
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files)
    for path, content in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(content)
    return Distribution.at(site / info)


def test_only_what_is_bundled_gets_a_notice(tmp_path):
    used = installed(tmp_path, "used", text="Copyright A. Uthor", crates=[("inner", "Zlib")])
    unused = installed(tmp_path, "unused")
    files = [tmp_path / "used.py", Path(json.__file__), tmp_path / "ours" / "app.py"]
    text = notices.notices(notices.owners(files, [used, unused], [tmp_path / "ours"]))
    for part in ("used 1.0 (MIT)", "Copyright A. Uthor", "inner 2: Zlib", "PYTHON SOFTWARE FOUNDATION"):
        assert part in text
    assert "unused 1.0" not in text


def test_a_file_of_unknown_origin_stops_the_build(tmp_path):
    with pytest.raises(notices.LicenceError, match="libreadline"):
        notices.owners([tmp_path / "libreadline.so.8"], [], [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": ""}, "has no licence text"),
        ({"licence": "GPL-3.0-or-later"}, "odd is under the GPL"),
        ({"crates": [("inner", "AGPL-3.0-only")]}, "inner 2 is under the GPL"),
    ],
)
def test_a_missing_or_unfit_licence_stops_the_build(tmp_path, options, message):
    with pytest.raises(notices.LicenceError, match=message):
        notices.notices([installed(tmp_path, "odd", **options)])


@pytest.mark.parametrize(
    ("licence", "is_refused"),
    [
        ("GPLv2", True),
        ("MIT AND GPL-2.0-only", True),
        ("(MIT OR Apache-2.0) AND GPL-3.0-only", True),
        ("GPL-2.0-only OR GPL-3.0-only", True),
        ("GNU Affero General Public License v3", True),
        ("LGPL-3.0-only OR GPL-2.0-only", False),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
    ],
)
def test_the_gpl_is_refused_unless_there_is_a_way_round_it(licence, is_refused):
    assert notices.is_only_gpl(licence) == is_refused


def test_a_supplement_stands_in_for_a_text_that_a_wheel_lacks(tmp_path):
    qt = installed(tmp_path, "PySide6_Essentials", "LGPL-3.0-only", text="")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices.notices([qt])
