"""What a bundle leaves out."""

import re

PACKAGES = ("review_assist", "review_assist_ui", "review_assist_storage")

# The rest of the standard library goes in, for plugins. readline and dbm link to GPL libraries.
UNWANTED_STANDARD_MODULES = {
    *("readline", "dbm", "_dbm", "_gdbm", "nis", "crypt", "_crypt", "curses", "_curses", "_curses_panel"),
    *("tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "antigravity", "this"),
    *("distutils", "ensurepip", "venv", "lib2to3", "pydoc_data", "msilib", "_msi"),
}
UNWANTED_MODULES = {
    *UNWANTED_STANDARD_MODULES,
    *("installer", "PyInstaller", "pip", "setuptools", "pkg_resources", "_distutils_hack"),
    *("PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("PIL.AvifImagePlugin", "PIL._avif", "PIL._imagingtk"),
}

# Qt's libraries and plugins are let in by name: some of the others are under the GPL.
_QT_LIBRARY = re.compile(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)(?:\.so[.\d]*$|\.dll$|\.framework/|$)")
_QT_LIBRARIES = {
    *("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets"),
    *("DBus", "XcbQpa", "WaylandClient"),
}
_QT_PLUGIN = re.compile(r"PySide6/(?:Qt/)?plugins/[^/]+/(?:lib)?([^/.]+)")
_QT_PLUGINS = {
    *("qwindows", "qmodernwindowsstyle", "qcocoa", "qmacstyle", "qxcb", "qwayland", "qoffscreen"),
    *("xdg-shell", "adwaita", "bradient", "qxdgdesktopportal"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
    *("qsvg", "qsvgicon", "qico", "qjpeg"),
}
_UNWANTED_FILES = re.compile(
    r"""
      ^PySide6/(Qt/)?translations/ | opengl32sw\.dll$
    | ^(api-ms-win-.*|ucrtbase)\.dll$                # part of Windows since 10
    | ^torch/(bin/(?!torch_shm_manager)|test/|include/|share/)
    | \.dist-info/(direct_url\.json|RECORD)$         # they name folders of the machine that built them
    | \.dist-info/(licenses|sboms)/                  # in the notices already, and too deep for Windows
    | \.pyi$
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_library(module: str) -> bool:
    return not {"test", "__main__"} & set(module.split("."))


def is_wanted(name: str) -> bool:
    """Whether a file belongs in the bundle, by its path there."""
    name = name.replace("\\", "/")
    if plugin := _QT_PLUGIN.match(name):
        return plugin[1] in _QT_PLUGINS
    if library := _QT_LIBRARY.search(name):
        return library[1] in _QT_LIBRARIES
    return not _UNWANTED_FILES.search(name)
