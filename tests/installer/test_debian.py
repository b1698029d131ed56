import sys
from configparser import ConfigParser
from email import message_from_string

import pytest

from installer import bundle, debian


@pytest.mark.skipif(sys.platform == "win32", reason="It makes a symbolic link")
def test_the_menu_entry_finds_its_command_and_icon(tmp_path):
    frozen, stage = tmp_path / "frozen" / "review-assist", tmp_path / "stage"
    (frozen / "_internal").mkdir(parents=True)
    for name in ("review-assist", "_internal/LICENSE", "_internal/THIRD-PARTY-NOTICES.txt"):
        (frozen / name).write_text(name)
    bundle.draw_icons(tmp_path)
    debian.lay_out(tmp_path, "review-assist-full", stage)

    menu = ConfigParser()
    menu.read(stage / "usr/share/applications/review-assist.desktop")
    entry = menu["Desktop Entry"]
    link = stage / "usr/bin" / entry["Exec"].split()[0]
    assert (stage / link.readlink().relative_to("/")).is_file()
    assert (stage / f"usr/share/icons/hicolor/256x256/apps/{entry['Icon']}.png").read_bytes()[1:4] == b"PNG"
    assert "THIRD-PARTY" in (stage / "usr/share/doc/review-assist-full/copyright").read_text()


def test_either_variant_replaces_the_other():
    for name, other in (("review-assist", "review-assist-full"), ("review-assist-full", "review-assist")):
        fields = message_from_string(debian.control(name, "1.0", "amd64", "libc6", 7))
        assert (fields["Package"], fields["Conflicts"], fields["Replaces"]) == (name, other, other)
        assert not fields.get_payload()  # a blank line would end the record
