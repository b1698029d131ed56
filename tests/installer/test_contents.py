import pytest

from installer.contents import is_wanted


@pytest.mark.parametrize(
    "name",
    [
        "PySide6/Qt/lib/libQt6Widgets.so.6",
        "PySide6/Qt/lib/libicudata.so.73",
        "PySide6/Qt/plugins/platforms/libqxcb.so",
        "PySide6\\Qt6Core.dll",
        "PySide6\\QtCore.pyd",
        "PySide6\\plugins\\platforms\\qwindows.dll",
        "PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui",
        "PySide6/Qt/plugins/platforms/libqcocoa.dylib",
        "QtGui",
        "torch/bin/torch_shm_manager",
        "review_assist-0.1.0.dist-info/entry_points.txt",
    ],
)
def test_what_runs_is_kept_on_every_platform(name):
    assert is_wanted(name)


@pytest.mark.parametrize(
    "name",
    [
        "PySide6/Qt/lib/libQt6VirtualKeyboard.so.6",
        "PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so",
        "PySide6\\Qt6Quick.dll",
        "PySide6\\translations\\qt_de.qm",
        "PySide6/Qt/lib/QtNetwork.framework/Versions/A/QtNetwork",
        "QtNetwork",
        "api-ms-win-core-file-l1-1-0.dll",
        "torch/bin/protoc",
        "review_assist-0.1.0.dist-info/direct_url.json",
    ],
)
def test_the_rest_is_left_out(name):
    assert not is_wanted(name)
