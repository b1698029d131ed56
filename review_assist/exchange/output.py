"""Writing files and folders whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from zlib import crc32

from review_assist.errors import ReviewAssistError


@contextmanager
def new_file(path: Path, *, overwrite: bool, companions: Sequence[Path] = ()) -> Iterator[Path]:
    """A temporary path, private to the user, which takes the place of `path` if the block succeeds.

    So do the `companions`, files of the same folder, which the block writes beside the temporary path.
    """
    with _staged([*companions, path], overwrite) as folder:
        for each in (path, *companions):
            (folder / each.name).touch(0o600)
        yield folder / path.name


@contextmanager
def new_folder(path: Path, *, companions: Sequence[Path] = ()) -> Iterator[Path]:
    """As `new_file`, for a folder. It replaces nothing, since a folder may hold anything."""
    if taken := next((each for each in (path, *companions) if each.exists()), None):
        raise ReviewAssistError(f"{taken} already exists; choose another name.")
    with _staged([*companions, path], overwrite=False) as folder:
        (folder / path.name).mkdir(0o700)
        for each in companions:
            (folder / each.name).touch(0o600)
        yield folder / path.name


@contextmanager
def _staged(targets: Sequence[Path], overwrite: bool) -> Iterator[Path]:
    path = targets[-1]
    try:
        _check_free(targets, overwrite)
        prefix = f".review-assist-{crc32(os.fsencode(path.name)):08x}-"
        for abandoned in path.parent.glob(f"{prefix}*"):  # by an earlier attempt that was killed
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=prefix) as folder:
            yield Path(folder)
            _check_free(targets, overwrite)  # again, since the job may have taken minutes
            for target in targets:
                partial = Path(folder, target.name)
                if partial.is_file():
                    with partial.open("rb+") as file:
                        os.fsync(file.fileno())
                partial.replace(target)
    except OSError as error:
        raise ReviewAssistError(
            f"{path} cannot be written ({error.strerror}); close it if it is open, or choose another place."
        ) from error


def _check_free(targets: Sequence[Path], overwrite: bool) -> None:
    for target in reversed(targets):
        if target.is_dir():
            raise ReviewAssistError(f"{target} is a folder; choose another name.")
        if target.exists() and not overwrite:
            raise ReviewAssistError(f"{target} already exists; choose another name, or pass --overwrite.")
