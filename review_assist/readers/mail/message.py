"""One message, whatever it was stored as, and the text that a reviewer sees for it."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

from review_assist.readers.builder import clean
from review_assist.readers.contract import Child, Reading
from review_assist.status import Status
from review_assist.text.regions import Region, RegionKind

_PGP_MESSAGE = re.compile(r"^-----BEGIN PGP MESSAGE-----\s*$", re.MULTILINE)
# Where words are not spaced, and a line may wrap anywhere, each pair of characters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WRAP = re.compile(rf"(?<=[{_UNSPACED}])\s+")
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")


@dataclass
class Mail:
    fields: dict[str, str] = field(default_factory=dict)
    """As in Reading, each on one line. `date` is here only if it could not be understood."""
    date: datetime | None = None
    body: str = ""
    attachments: list[Child] = field(default_factory=list)
    status: Status = Status.OK
    reason: str = ""

    def mark_encrypted(self, scheme: str) -> None:
        self.status = Status.ENCRYPTED
        self.reason = f"The message is encrypted with {scheme}; ask its custodian for a decrypted copy."


def render(mail: Mail) -> Reading:
    """The routing lines, a blank line, and the body. "Sent" is in UTC, which every format can give."""
    fields = mail.fields
    sent = fields.get("date")
    if mail.date:
        sent = f"{mail.date.astimezone(UTC).isoformat(' ')[:19]} UTC"
        fields = fields | {"date": mail.date.isoformat()}
    elif sent:
        fields = {key: value for key, value in fields.items() if key != "date"}
    lines = (
        ("From", fields.get("from")),
        ("Sent", sent),
        ("To", fields.get("to")),
        ("Cc", fields.get("cc")),
        ("Bcc", fields.get("bcc")),
        ("Resent-To", fields.get("resent_to")),
        ("Subject", fields.get("subject")),
        ("Attachments", "; ".join([one_line(child.name) for child in mail.attachments])),
    )
    header = "\n".join([f"{label}: {value}" for label, value in lines if value])
    body = mail.body.replace("\r\n", "\n").replace("\r", "\n").lstrip("\n").rstrip()
    if not body.isascii() or "\0" in body:  # most mail is spared the search
        body = clean(body)
    if "-----BEGIN PGP" in body and _PGP_MESSAGE.search(body):
        mail.mark_encrypted("PGP")
    text = f"{header}\n\n{body}" if header else body
    regions = [Region(RegionKind.MAIL_HEADER, 0, len(header))] if header else []
    return Reading(text, fields, mail.date, regions, mail.attachments, mail.status, mail.reason)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else " ".join(clean(line).split())


def merge_alternatives(versions: list[str]) -> str:
    """One body from several versions of it: the first, then each line of the others with a new word in it.

    The recipient saw only one version, so what any of them says may be evidence.
    """
    first, *others = [version for version in versions if version.strip()] or [""]
    kept = [first]
    known: set[str] = set()
    for other in others:
        known.update(_words(kept[-1]))
        kept.append("\n".join([line for line in other.splitlines() if not known.issuperset(_words(line))]))
    return "\n\n".join([version.rstrip() for version in kept if version])


def _words(text: str) -> list[str]:
    words = _WORD.findall(text.casefold())
    return words if text.isascii() else words + _PAIR.findall(_WRAP.sub("", text))
