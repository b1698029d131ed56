"""`python -m review_assist`, and the script of a bundle's programs."""

import io
import os
import sys
from pathlib import Path

from review_assist.cli import main

_LAUNCHER = "Review Assist"  # the program that the Start menu or the Finder runs


def adapt_to_bundle() -> None:
    """Every process of a bundle starts here, workers included."""
    program = Path(sys.executable)
    if program.stem == _LAUNCHER and len(sys.argv) == 1:
        sys.argv.append("open")
    if None in (sys.stdin, sys.stdout, sys.stderr):  # a program without a console
        nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
        sys.stdin = sys.stdin or io.StringIO()
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere

    # Tesseract, and whatever opens a native, must not load our libraries. Our workers find them afresh.
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if (original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

    # Only an administrator can write here. An addition to a macOS app would break its signature.
    home = Path("/Library/Application Support/Review Assist") if sys.platform == "darwin" else program.parent
    sys.path.append(os.environ.get("REVIEW_ASSIST_PLUGINS") or str(home / "plugins"))


if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        adapt_to_bundle()
    main()
