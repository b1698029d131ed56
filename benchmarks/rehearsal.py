"""A made-up next format, for trying what a later release will do to today's matters."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from review_assist_storage import migrations

_FORMAT = "9000"

# It takes the coding and the scores out and puts them back, slowly, so half of it would be a ruin.
_MIGRATION = f"""
import time
from alembic import op

revision, down_revision = {_FORMAT!r}, {migrations.CURRENT_FORMAT!r}

def upgrade():
    for table in ("current_codings", "scores"):
        op.execute(f"CREATE TABLE moved AS SELECT * FROM {{table}}")
        op.execute(f"DELETE FROM {{table}}")
        time.sleep(0.1)
        op.execute(f"INSERT INTO {{table}} SELECT * FROM moved")
        op.execute("DROP TABLE moved")
"""


@contextmanager
def next_format() -> Iterator[None]:
    """Matters that are opened meanwhile are migrated."""
    with tempfile.TemporaryDirectory() as scratch:
        scripts = Path(shutil.copytree(migrations.SCRIPTS, Path(scratch, "migrations")))
        (scripts / "versions" / f"{_FORMAT}_rehearsal.py").write_text(_MIGRATION, encoding="utf-8")
        with patch.multiple(migrations, CURRENT_FORMAT=_FORMAT, SCRIPTS=scripts):
            yield
