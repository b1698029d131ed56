import subprocess
import sys

import pytest

from review_assist import Matter, ReviewAssistError
from review_assist.matter.location import locate
from review_assist_storage import opening


@pytest.mark.parametrize(
    ("typed", "password"),
    [
        ("postgresql://ann:s3cret@db.example:6000/acme", "s3cret"),
        (" postgres://ann:s3c%40ret@DB.example:6000/acme/ ", "s3c@ret"),
        ("postgresql://ann:s3c@r/e?t#:@db.example:6000/acme", "s3c@r/e?t#:"),
        ("postgresql://db.example:6000/acme?user=ann&password=s3cret", "s3cret"),
        ("postgresql://ann@db.example:6000/acme?password=s3c@r/e+t", "s3c@r/e+t"),
        ("postgresql://ann:s3cret@other/old?host=db.example&port=6000&dbname=acme", "s3cret"),
    ],
)
def test_an_address_never_shows_its_password(typed, password):
    address = locate(typed)
    assert (str(address), address.secrets) == (
        "postgresql://ann@db.example:6000/acme",
        {"password": password},
    )
    assert "s3c" not in repr(address)
    assert locate(str(address)) == address


@pytest.mark.parametrize(
    "typed",
    [
        "postgresql://ann:s3cret@db.example",
        "postgresql://ann:s3cret/acme",
        "postgresql:/ann:s3cret@db.example/acme",
        "postgressql://ann:s3cret@db.example/acme",
        "mysql://ann:s3cret@db.example/acme",
        "jdbc:postgresql://db.example/acme?password=s3cret",
        "'postgresql://ann:s3cret@db.example/acme'",
        "host=db.example dbname=acme user=ann password=s3cret",
    ],
)
def test_a_mistyped_address_is_neither_repeated_nor_made_a_folder(typed):
    with pytest.raises(ReviewAssistError, match="write it as postgresql://login@server/matter") as caught:
        locate(typed)
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize(
    ("typed", "environment", "mode"),
    [
        ("postgresql://db.example/acme", {"PGSSLMODE": "disable"}, "verify-full"),
        ("postgresql://192.0.2.1/acme", {}, "verify-full"),
        ("postgresql://localhost/acme?hostaddr=192.0.2.1", {}, "verify-full"),
        ("postgresql:///acme", {"PGHOST": "db.example"}, "verify-full"),
        ("postgresql:///acme?service=firm", {}, "verify-full"),
        ("postgresql://db.example/acme?sslmode=require", {}, "require"),
        ("postgresql://localhost/acme", {}, "prefer"),
        ("postgresql://[::1]/acme", {}, "prefer"),
    ],
)
def test_a_remote_server_must_prove_itself(typed, environment, mode, monkeypatch):
    """Only the parameters are worked out; nothing is connected to."""
    pytest.importorskip("psycopg")
    from review_assist_storage.server.connecting import parameters

    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert parameters(locate(typed))["sslmode"] == mode


def test_without_the_extra_an_address_says_how_to_install_it(new_address, monkeypatch):
    monkeypatch.setattr(opening, "find_spec", lambda name: None)
    with pytest.raises(ReviewAssistError, match="add team"):
        Matter(new_address())


def test_a_folder_loads_nothing_of_the_servers(tmp_path):
    script = "import sys, review_assist as r; r.Matter(sys.argv[1]).queue; print(*sys.modules)"
    Matter(tmp_path / "m", create=True).close()
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "m"], text=True).split()
    assert not {"psycopg", "keyring", "sqlalchemy.dialects.postgresql"} & set(loaded)
