"""What makes two mails copies of each other, or parts of one thread."""

import hashlib
import re

from review_assist.matter.loading.records import MailLinks, Record
from review_assist.status import Status
from review_assist.text.regions import RegionKind

_PREFIXES = re.compile(
    r"(?:\s*(?:re|fwd?|aw|wg|sv|tr|rv|回复|转发|答复)\s*(?:\[\d+\])?\s*[:：])+", re.IGNORECASE
)
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w.-]+")
_MESSAGE_ID = re.compile(r"<([^\s<>]+)>")
_HEADER_CHARACTERS = 4000  # enough people to link a thread by


def fingerprint(record: Record) -> bytes:
    """For mail, its people, time, subject and body, since each mailbox stores other bytes; else its bytes."""
    header = next((region for region in record.regions if region.kind == RegionKind.MAIL_HEADER), None)
    if header is None or record.status != Status.OK or record.date is None:
        return bytes.fromhex(record.native.sha256) if record.native else b""
    parts = [record.fields.get(name, "") for name in ("from", "to", "cc", "bcc", "resent_to", "subject")]
    parts += [record.date.isoformat(), record.text[header.end :].strip()]
    return hashlib.sha256("\0".join(parts).encode()).digest()


def mail_links(fields: dict[str, str]) -> MailLinks | None:
    if "from" not in fields and "message_id" not in fields:
        return None
    subject = fields.get("subject", "")
    prefixes = _PREFIXES.match(subject)
    references = f"{fields.get('in_reply_to', '')} {fields.get('references', '')}"[:_HEADER_CHARACTERS]
    return MailLinks(
        message_id=fields.get("message_id", "").strip("<> "),
        refers_to=" ".join(dict.fromkeys(_MESSAGE_ID.findall(references))),
        topic=" ".join(subject[prefixes.end() if prefixes else 0 :].casefold().split()),
        is_reply=bool(prefixes),
        sender=_people(fields.get("from", "")),
        recipients=_people(f"{fields.get('to', '')};{fields.get('cc', '')}"),
    )


def _people(header: str) -> str:
    """Addresses, a line each; or names, where a mailbox or load file gives no addresses."""
    header = header[:_HEADER_CHARACTERS].lower()
    return "\n".join(_ADDRESS.findall(header) or filter(None, map(str.strip, header.split(";"))))
