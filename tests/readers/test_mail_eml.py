import base64
import binascii
from email.header import Header

import pytest
from asn1crypto import cms
from hypothesis import given
from hypothesis import strategies as st

from review_assist.readers.contract import UnreadableError
from review_assist.readers.mail import eml
from review_assist.readers.mail.headers import addresses, decode_words, parameters
from review_assist.readers.mail.transfer import from_base64
from review_assist.status import Status
from review_assist.text.regions import Region, RegionKind
from tests.readers.mail_builders import SENT, body_of, contents, make_eml, mutated, read, source_of

HEAD = b"From: ada@example.com\nSubject: Pricing\nMIME-Version: 1.0\n"
words = st.lists(
    st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=30), min_size=1, max_size=30
)


def multipart(subtype, *parts, boundary=b"edge"):
    heading = b'Content-Type: multipart/%b; boundary="%b"\n\n' % (subtype, boundary)
    return heading + b"".join(b"--%b\n%b\n" % (boundary, part) for part in parts) + b"--%b--\n" % boundary


def smime(envelope):
    heading = b"Content-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64\n\n"
    return HEAD + heading + base64.encodebytes(envelope)


def signed(content):
    inside = {"content_type": "data", "content": content}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inside, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def test_text_is_routing_lines_then_the_body():
    reading = read(make_eml(attachments={"bid.bin": b"\0\1", "map.bin": b"\2"}))
    header = (
        "From: Ada Lin <ada@example.com>\nSent: 2019-03-12 14:30:00 UTC\n"
        'To: "Roy, Ben" <ben@example.com>\nCc: cy@example.com\n'
        "Subject: Pricing\nAttachments: bid.bin; map.bin"
    )
    assert reading.text == header + "\n\nHold the price."
    assert reading.regions == [Region(RegionKind.MAIL_HEADER, 0, len(header))]
    assert (reading.date, reading.fields["date"]) == (SENT, "2019-03-12T09:30:00-05:00")
    assert reading.fields["message_id"] == "<1@example.com>"


@given(
    words, words, st.sampled_from(["8bit", "base64", "quoted-printable"]), st.lists(st.binary(), max_size=3)
)
def test_what_the_standard_library_writes_comes_back(subject, body, encoding, files):
    attachments = {f"{subject[0]} {number}.bin": file for number, file in enumerate(files)}
    reading = read(make_eml(" ".join(body), subject=subject[0], attachments=attachments, encoding=encoding))
    assert (reading.fields["subject"], body_of(reading)) == (subject[0], " ".join(body))
    assert contents(reading) == attachments


@given(words)
def test_folded_encoded_words_are_neither_glued_nor_split(subject):
    assert decode_words(Header(" ".join(subject), "utf-8").encode()) == " ".join(subject)


@given(st.binary(), st.binary())
def test_base64_survives_separate_and_missing_padding(first, second):
    assert from_base64(base64.encodebytes(first) + base64.b64encode(second).rstrip(b"=")) == first + second


@given(st.randoms(use_true_random=True))
def test_damaged_mail_is_still_read(chance):
    content = mutated(make_eml(html="<p>Hold the price.</p>", attachments={"é.bin": b"abc"}), chance)
    reading = eml.read(source_of(content))
    assert "\r" not in reading.text
    assert all(region.end <= len(reading.text) for region in reading.regions)


@pytest.mark.parametrize(
    "saved",
    [
        lambda mail: mail.replace(b"\n", b"\r\n"),
        lambda mail: mail.replace(b"\n", b"\r"),
        lambda mail: b"\xef\xbb\xbf" + mail,
        lambda mail: b"\n " + mail,
        lambda mail: mail.decode().encode("utf-16"),
        lambda mail: b"%d   \n%b<?xml version='1.0'?>\n<plist></plist>" % (len(mail), mail),
    ],
)
@pytest.mark.parametrize("attachments", [None, {"a.bin": b"\r\n\0"}])
def test_the_way_it_was_saved_makes_no_difference(saved, attachments):
    mail = make_eml("Café\nopen", attachments=attachments)
    assert read(saved(mail)) == read(mail)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("koi8-r", "koi8-r", "цена"),
        ("GB2312", "gbk", "镕价格"),
        ("ks_c_5601-1987", "cp949", "똠 가격"),
        ("Shift_JIS", "cp932", "①価格"),
        ("iso-2022-jp", "iso2022_jp_ext", "価格ｶｶｸ"),
        ("windows-874", "cp874", "ราคา"),
        ("utf-7", "utf-7", "Größe"),
        ("iso-8859-1", "cp1252", "it’s €5"),
        ("x-unheard-of", "utf-8", "Größe"),
    ],
)
def test_character_sets_as_mailers_use_them(label, codec, text):
    raw, label = text.encode(codec), label.encode()
    subject = b"Subject: =?%b?B?%b?=\n" % (label, base64.b64encode(raw))
    reading = read(subject + b"Content-Type: text/plain; charset=%b\n\n%b" % (label, raw))
    assert (reading.fields["subject"], body_of(reading)) == (text, text)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("=?utf-8?B?Y2Fmww==?=\n =?utf-8?B?qQ==?= open", "café open"),
        ("=?iso-8859-1?Q?caf\xe9_open?=", "café open"),
        ("caf\xc3\xa9 \xc3\xa0 =?utf-8?q?Z=C3=BCrich?=", "café à Zürich"),
        ("is 2+2=? four", "is 2+2=? four"),
    ],
)
def test_irregular_encoded_words(value, text):
    assert decode_words(value) == text


def test_addresses_are_written_one_way():
    written = (
        ' "Ada Lin" <a@x.org>,\n\t<b@x.org>, c@x.org,"d@x.org" <d@x.org>, =?utf-8?q?Roy=2C_=C3=89?= <e@x.org>'
    )
    assert addresses(written) == 'Ada Lin <a@x.org>, b@x.org, c@x.org, d@x.org, "Roy, É" <e@x.org>'


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("attachment; filename=price list.doc", "price list.doc"),
        ('attachment filename="a;b \\"c\\".doc"', 'a;b "c".doc'),
        ('attachment; FILENAME="C:\\bids\\a.doc"', "C:\\bids\\a.doc"),
        ("attachment; filename*1*=%A9.doc; filename*0*=utf-8'en'caf%C3", "café.doc"),
    ],
)
def test_file_names(written, name):
    assert parameters(written) == ("attachment", {"filename": name})


def test_a_stray_line_loses_no_header():
    reading = read(
        b"Message-ID: <1@x>\nTo: a@x.org,\nb@x.org\nFrom: c@x.org\nTo: d@x.org\nSubject: Hi\n\nBody"
    )
    assert reading.text == "From: c@x.org\nTo: a@x.org, b@x.org, d@x.org\nSubject: Hi\n\nBody"


def test_a_missing_blank_line_loses_no_text():
    assert body_of(read(HEAD + b"Dear Ben,\nNote: hold it.\n\nAda")) == "Dear Ben,\nNote: hold it.\n\nAda"


def test_a_date_that_makes_no_sense_is_shown_but_not_used():
    reading = read(HEAD + b"Date: Someday 99\n\nBody")
    assert "Sent: Someday 99\n" in reading.text
    assert (reading.date, reading.fields.get("date")) == (None, None)


@pytest.mark.parametrize(
    ("plain", "html", "body"),
    [
        ("Hold the\nprice.", "<p>Hold the <b>pri</b>ce.</p>", "Hold the\nprice."),
        ("価格を維\n持する", "<p>価格を維持する</p>", "価格を維\n持する"),
        ("See below.", "<p>See below.</p><p>Bid 40.</p>", "See below.\n\nBid 40."),
        (" ", "<p>Bid 40.</p>", "Bid 40."),
    ],
)
def test_html_adds_only_what_the_plain_version_lacks(plain, html, body):
    assert body_of(read(make_eml(plain, html=html))) == body


@pytest.mark.parametrize(
    "damage",
    [
        lambda mail: mail,
        lambda mail: mail.replace(b"--edge--\n", b""),
        lambda mail: mail.replace(b'; boundary="edge"', b""),
        lambda mail: mail.replace(b'; boundary="edge"', b';\nboundary="edge"'),
        lambda mail: mail.replace(b'"edge"\n\n', b'"edge"\n'),
    ],
)
def test_parts_are_found_and_kept_apart(damage):
    inner = multipart(b"mixed", b"\ntwo", boundary=b"edge-2")
    mail = HEAD + multipart(b"mixed", b"Content-Type: text/plain\n\none", inner, b"\nthree")
    assert body_of(read(damage(mail))).split() == ["one", "two", "three"]


def test_text_outside_the_parts_is_kept_unless_it_is_the_usual_notice():
    mail = HEAD + multipart(b"mixed", b"\nBody") + b"Scanned on arrival.\n"
    notice = mail.replace(b"\n\n--edge\n", b"\n\nThis is a multi-part message in MIME format.\n--edge\n")
    assert body_of(read(notice)) == "Body\n\nScanned on arrival."
    assert body_of(read(mail.replace(b"\n\n--edge\n", b"\n\nBid 40.\n--edge\n"))).startswith(
        "Bid 40.\n\nBody"
    )


def test_invisible_characters_split_no_word_and_the_text_can_be_stored():
    reading = read(b"Subject: =?utf-7?q?a+2AA-b=00?=\nMIME-Version: 1.0\n\n" + "frei\xadght\0cost".encode())
    assert reading.text == "Subject: a\ufffdb\n\nfreight cost"


def test_flowed_text_is_rejoined():
    assert (
        body_of(read(HEAD + b"Content-Type: text/plain; format=flowed; delsp=yes\n\nfrei \nght  \ncost"))
        == "freight cost"
    )


def test_attached_mail_is_a_child_named_for_its_subject():
    inner = make_eml(subject="First offer")
    reading = read(HEAD + multipart(b"mixed", b"\nSee this.", b"Content-Type: message/rfc822\n\n" + inner))
    assert contents(reading) == {"First offer.eml": inner}


def test_uuencoded_files_leave_the_body():
    reading = read(
        HEAD
        + b"\nbegin 644 is no file\nBefore\nbegin 644 a b.bin\n%b`\nend\nAfter" % binascii.b2a_uu(b"\0bid")
    )
    assert body_of(reading).split() == ["begin", "644", "is", "no", "file", "Before", "After"]
    assert contents(reading) == {"a b.bin": b"\0bid"}


def test_an_attachment_kept_elsewhere_is_reported():
    stub = b"Content-Type: application/pdf; name=bid.pdf\nX-Apple-Content-Length: 900\n\n"
    assert contents(read(HEAD + multipart(b"mixed", b"\nBody", stub))) == {"bid.pdf": Status.MISSING}


def test_signed_mail_is_read_without_its_signature():
    clear = HEAD + multipart(b"signed", b"\nAgreed.", b"Content-Type: application/pkcs7-signature\n\nxx")
    for mail in (clear, smime(signed(b"Content-Type: text/plain\n\nAgreed."))):
        reading = read(mail)
        assert (body_of(reading), reading.children, reading.status) == ("Agreed.", [], Status.OK)


def test_a_signed_file_gives_up_its_content():
    assert contents(read(signed(b"%PDF-1.4"), "deal.pdf.p7m")) == {"deal.pdf": b"%PDF-1.4"}


@pytest.mark.parametrize(
    "mail",
    [
        smime(cms.ContentInfo({"content_type": "enveloped_data"}).dump()),
        HEAD + multipart(b"encrypted", b"Content-Type: application/pgp-encrypted\n\nVersion: 1"),
        HEAD + b"\n-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----\n",
        make_eml(attachments={"message.rpmsg": b"\x76\xe8"}),
    ],
)
def test_encrypted_mail_says_so_and_keeps_its_headers(mail):
    reading = read(mail)
    assert (reading.status, reading.fields["subject"]) == (Status.ENCRYPTED, "Pricing")


def test_endless_nesting_is_refused():
    part = b"\nBody"
    for depth in range(50):
        part = multipart(b"mixed", part, boundary=b"%d" % depth)
    with pytest.raises(UnreadableError) as refusal:
        read(HEAD + part)
    assert refusal.value.status == Status.TOO_LARGE


@pytest.mark.parametrize(
    ("header", "date"),
    [
        (b"Date: Tuesday, March 12, 2019 2:30 PM", "2019-03-12T14:30:00+00:00"),
        (b"Date: 12 Mar 2019 02:30:00 PM -0500", "2019-03-12T14:30:00-05:00"),
        (b"Date: Tue, 12 Mar 2019 14:30:00 GMT+0100", "2019-03-12T14:30:00+01:00"),
        (b"Date: Tue, 12 Mar 2019 14:30:00 +01:00", "2019-03-12T14:30:00+01:00"),
        (b"Date: Tue, 12 Mar 2019 14:30:00 Eastern Daylight Time", "2019-03-12T14:30:00-04:00"),
        (b"Date: 3/14/2019 2:30 PM", "2019-03-14T14:30:00+00:00"),
        (b"Date: 3/12/2019 2:30 PM", None),
        (b"Received: from a.example by b.example;\n 12 Mar 2019 14:30:00 -0500", "2019-03-12T14:30:00-05:00"),
    ],
)
def test_dates_as_mailers_write_them(header, date):
    assert read(HEAD + header + b"\n\nHello").fields.get("date") == date


def test_people_outside_the_usual_headers_are_kept():
    mail = b"Sender: ada@example.com\nResent-To: cy@x.example\nResent-Cc: di@x.example\nMIME-Version: 1.0\n\n"
    assert read(mail).text.startswith("From: ada@example.com\nResent-To: cy@x.example, di@x.example\n")


def test_a_notice_added_to_a_base64_body_is_read():
    mail = (
        HEAD
        + b"Content-Transfer-Encoding: base64 (MIME)\n\nSG9sZCB0aGUg\ncHJpY2Uu\n\nScanned by Acme Mail.\n"
    )
    assert body_of(read(mail)) == "Hold the price.\nScanned by Acme Mail."


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<!DOCTYPE html>\n<HTML><body><p>Hold&nbsp;it</p></HTML>Ask <a@b.example>",
            "Hold it\nAsk <a@b.example>",
        ),
        ("Try <html><b>this</b></html>", None),
        ("<html> starts a page", None),
    ],
)
def test_only_a_whole_page_sent_as_plain_text_loses_its_tags(body, text):
    assert body_of(read(HEAD + b"\n" + body.encode())) == (text or body)
