from treesim.runtime import progress


def test_a_bar_that_starts_late_loses_no_item(monkeypatch, capsys):
    style = progress._style() | {"delay": 0, "mininterval": 0}
    monkeypatch.setattr(progress, "_style", lambda: style)
    assert list(progress.track("abcd", "Reading")) == list("abcd")
    assert not capsys.readouterr().err
    monkeypatch.setattr(progress, "DELAY", -1)
    assert list(progress.track(iter("abcd"), "Reading", 4)) == list("abcd")
    assert "4/4" in capsys.readouterr().err
