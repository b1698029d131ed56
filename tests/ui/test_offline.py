"""Viewing opens no connection, whatever a document points at."""

import io
import socket
import sys
from email.message import EmailMessage

import pytest
import xlsxwriter
from PIL import EpsImagePlugin
from PySide6.QtCore import QObject, QPoint, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtNetwork import QTcpSocket
from PySide6.QtTest import QTest

from review_assist import Matter
from tests.matters import matter_of, write_files
from tests.readers import office_builders as office
from tests.readers import pdf_builders


class Watch(QObject):
    """A server sees any library's connections to it, and Python's audit events its own to anywhere."""

    def __init__(self, server):
        super().__init__()
        self.server, self.address, self.is_on = server, server.getsockname(), True
        self.url = "http://{}:{}".format(*self.address)
        self._seen = []

    def audit(self, event, _):
        if self.is_on and event.startswith("socket."):
            self._seen.append(event)

    @Slot(QUrl)
    def browse(self, _):
        self._seen.append("browser")

    def take(self):
        """What has been seen since the last call."""
        seen = self._seen.copy()
        try:
            self.server.accept()[0].close()
            seen.append("server")
        except TimeoutError:
            pass
        self._seen.clear()
        return seen


@pytest.fixture
def watch(qapp):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(0.3)
        watch = Watch(server)
        sys.addaudithook(watch.audit)
        QDesktopServices.setUrlHandler("http", watch, "browse")
        yield watch
        QDesktopServices.unsetUrlHandler("http")
        watch.is_on = False  # a hook cannot be removed


def lures(url):
    html = (
        f'<link rel="stylesheet" href="{url}/a.css"><style>@import "{url}/b.css"</style>'
        f'<script src="{url}/c.js"></script><body background="{url}/d.png"><img src="{url}/e.png">'
        f'<iframe src="{url}/f"></iframe><a href="{url}/g">{url}/g</a> &lt;img src="{url}/h.png"&gt;'
    )
    mail = EmailMessage()
    mail["Subject"] = f'<img src="{url}/subject.png">'
    mail.set_content(html, subtype="html")

    visit = f"<</S/URI/URI({url}/pdf)>>"
    pdf = pdf_builders.pdf(
        [pdf_builders.lines(f"See {url}/pdf for the terms of the offer") + "/Picture Do"],
        pdf_builders.stream(b"", f"/Subtype/Image/Width 1/Height 1/F<</FS/URL/F({url}/i.png)>>"),
        catalogue=f"/OpenAction{visit}",
        page=f"/AA<</O{visit}>>/Annots[<</Subtype/Link/Rect[0 0 360 200]/A{visit}>>]",
    )

    targets = [(kind, f"{url}/{kind}") for kind in ("hyperlink", "image", "attachedTemplate", "oleObject")]
    ((name, links),) = office.links("word/document.xml", targets).items()
    body = (
        f'<w:p><w:hyperlink r:id="{url}/hyperlink">{office.run(url)}</w:hyperlink>'
        f'<w:r><w:drawing><a:blip r:link="{url}/image"/></w:drawing></w:r>'
        f'<w:fldSimple w:instr="INCLUDEPICTURE {url}/j.png"/></w:p>'
    )
    external = {name: links.replace("/>", ' TargetMode="External"/>')}

    workbook = io.BytesIO()
    with xlsxwriter.Workbook(workbook) as book:
        sheet = book.add_worksheet()
        sheet.write_url("A1", f"{url}/cell")
        sheet.write_formula("B1", f'=WEBSERVICE("{url}/formula")', value="Fetched")
    return {
        "1.eml": mail.as_bytes(),
        "2.html": html,
        "3.pdf": pdf,
        "4.docx": office.zipped(office.unzipped(office.docx(body)) | external),
        "5.xlsx": workbook.getvalue(),
    }


def test_the_watch_sees_python_qt_and_a_browser(watch):
    assert watch.take() == []
    socket.create_connection(watch.address).close()
    assert {"socket.connect", "server"} <= set(watch.take())
    native = QTcpSocket()
    native.connectToHost(*watch.address)
    assert native.waitForConnected()
    assert watch.take() == ["server"]
    QDesktopServices.openUrl(QUrl(watch.url))
    assert watch.take() == ["browser"]


def test_no_view_of_any_document_opens_a_connection(watch, sit_down, tmp_path):
    files = lures(watch.url)
    watch.take()  # making a Message-ID or a boundary may ask for this computer's name
    with matter_of(tmp_path, files, ocr=False) as matter:
        reviewer = sit_down(matter)
    viewer, viewed = reviewer.page.viewer, set()
    for _ in files:
        assert watch.url in reviewer.document.text
        for tab in range(3):
            reviewer.page.panel.tabs.setCurrentIndex(tab)
            viewed.add((reviewer.document.name, view := viewer.views.value))
            if view == "Pages":
                reviewer.wait(lambda: not viewer.pages.picture.pixmap().isNull())
            viewer.grab()
            for y in range(80, 200, 8):  # some of these fall on a link
                under = viewer.childAt(point := QPoint(100, y))
                QTest.mouseClick(under, Qt.MouseButton.LeftButton, pos=under.mapFrom(viewer, point))
            reviewer.press("V")
        reviewer.press("J")
    assert viewed == {(name, "Text") for name in files} | {("3.pdf", "Pages"), ("5.xlsx", "Table")}
    assert (watch.take(), reviewer.error) == ([], "")


def test_a_page_image_that_is_a_program_is_not_run(sit_down, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(EpsImagePlugin, "Ghostscript", lambda *given, **_: started.append(given))
    files = {
        "v.opt": "P1,V,1.tif,Y,,,1",
        "1.tif": pdf_builders.saved("EPS", pdf_builders.picture_of(size=(9, 9))),
    }
    with Matter(tmp_path / "New.matter", create=True) as matter:
        matter.import_load_file(matter.open_load_file(write_files(tmp_path, files) / "v.opt"), ocr=False)
        reviewer = sit_down(matter)
    reviewer.press("V")
    assert not started
    assert reviewer.page.viewer.pages.picture.text().startswith("The file is damaged")
