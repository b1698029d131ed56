from review_assist.exchange.output import new_file


def test_writing_again_clears_what_a_killed_attempt_left(tmp_path):
    path = tmp_path / "report.csv"
    with new_file(path, overwrite=True) as draft:
        pass
    draft.parent.mkdir()
    draft.write_text("A document's words")
    with new_file(tmp_path / "other.csv", overwrite=False):
        assert draft.exists()  # for all that this one knows, it is still being written
    with new_file(path, overwrite=True):
        pass
    assert sorted(each.name for each in tmp_path.iterdir()) == ["other.csv", "report.csv"]
