import numpy as np
import pandas as pd
import pytest

from wdgui.cli import main
from wdgui.errors import Cancelled
from wdgui.prediction import files
from wdgui.prediction.files import predict_files

ROWS = 3000


@pytest.fixture
def in_small_pieces(monkeypatch):
    def shrink():
        monkeypatch.setattr("wdgui.tables.readers.streaming.WHOLE_BYTES", 5000)
        monkeypatch.setattr("wdgui.tables.readers.text.streaming.PIECE_CELLS", 600)
        monkeypatch.setattr("wdgui.tables.readers.text.blocks.BLOCK_BYTES", 2000)
        monkeypatch.setattr("wdgui.tables.readers.text.blocks.SAMPLE_BYTES", 2000)
        monkeypatch.setattr("wdgui.tables.readers.text.body.BYTES_FOR_A_COLUMN", 100)

    return shrink


@pytest.fixture
def both_ways(tmp_path, monkeypatch, in_small_pieces):
    """Predict whole and in pieces, check that the two agree, and return the table."""

    def predict(run, path, streams=True):
        predict_files(run, path, tmp_path / "whole.csv")
        in_small_pieces()
        if streams:
            monkeypatch.setattr(files, "read_like", lambda *_: pytest.fail("read whole"))
            monkeypatch.setattr("wdgui.tables.readers.text.blocks.MOST_TEXT_BYTES", 5000)
        predict_files(run, path, tmp_path / "pieces.csv")
        whole, pieces = (pd.read_csv(tmp_path / name, dtype={"code": str}) for name in ("whole.csv", "pieces.csv"))
        pd.testing.assert_frame_equal(whole, pieces, rtol=1e-9)
        return pieces

    return predict


def test_an_untidy_file_streams_and_its_columns_keep_their_reading(fixed_run, tmp_path, both_ways):
    dates = pd.date_range("2026-01-01", periods=ROWS, freq="10min").strftime("%d/%m/%Y %H:%M")
    lines = [
        f"{date};{row % 7 / 8};{row % 3 if row < 2000 else 0.25};{'007' if row < 2500 else 'x7'}".replace(".", ",")
        for row, date in enumerate(dates)
    ]
    lines[1500] = f"{dates[1500]};OVER;1;007"
    lines.insert(1000, "# paused")
    (tmp_path / "log.csv").write_text("Logger 7\n\nwhen;x1;x2;code\n" + "\n".join(lines) + "\nEnd of log\n")
    frame = both_ways(fixed_run, tmp_path / "log.csv")
    assert (len(frame), frame.code[0], frame.when[144]) == (ROWS, "007", "2026-01-02T00:00:00")
    assert list(np.flatnonzero(frame.y_predicted.isna())) == [1500]
    np.testing.assert_allclose(frame.y_predicted, fixed_run.predict(frame[["x1", "x2"]].to_numpy()))


@pytest.mark.parametrize("order", [1, -1])
def test_lags_reach_across_pieces(stations_run, tmp_path, both_ways, order):
    rows = np.delete(np.arange(ROWS), [700, 1801])
    data = pd.DataFrame({"year": rows // 2, "site": np.where(rows % 2, "b", "a"), "y": np.sin(rows / 3)})[::order]
    data.to_csv(tmp_path / "sites.csv", index=False)
    frame = both_ways(stations_run, tmp_path / "sites.csv", streams=order == 1)
    np.testing.assert_allclose(frame.y_predicted[:-4], stations_run.predict(data))
    assert list(frame.year[-4:]) == [1500, 1501] * 2


def test_a_folder_goes_file_by_file(fixed_run, bilinear_frame, tmp_path, both_ways):
    (tmp_path / "runs").mkdir()
    bilinear_frame[:20].to_csv(tmp_path / "runs" / "run2.csv", index=False)
    bilinear_frame[["x2", "x1"]].assign(who="=me").to_csv(tmp_path / "runs" / "run10.csv", index=False)
    frame = both_ways(fixed_run, tmp_path / "runs")
    assert list(frame.file) == ["run2.csv"] * 20 + ["run10.csv"] * 200
    assert frame.who[20] == "'=me"
    np.testing.assert_allclose(frame.y_predicted[20:], fixed_run.predict(bilinear_frame))


def test_cancel_leaves_the_earlier_file(fixed_run, bilinear_frame, tmp_path, in_small_pieces):
    def watch(share):
        if share > 0.7:
            raise Cancelled

    in_small_pieces()
    pd.concat([bilinear_frame] * 10).to_csv(tmp_path / "new.csv", index=False)
    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(Cancelled):
        predict_files(fixed_run, tmp_path / "new.csv", tmp_path / "out.csv", watch=watch)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new.csv", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_the_command_adds_the_forecasts_unless_told_not_to(stations_run, stations, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    stations_run.save("s.h5")
    stations.to_csv("new.csv", index=False)
    for flags, rows in ((["--no-forecast"], 206), ([], 210)):
        assert main(["predict", "s.h5", "--out", "out.csv", "new.csv", *flags]) == 0
        assert len(pd.read_csv("out.csv")) == rows
        assert "Forecast for site b, year 1904: y = " in capsys.readouterr().err


def test_the_command_takes_typed_values(fixed_run, tmp_path, capsys):
    fixed_run.save(tmp_path / "s.h5")
    assert main(["predict", str(tmp_path / "s.h5"), "--value", "x2=0,5", "--value", "X1=-0.25"]) == 0
    (value,), ((low,), (high,)) = fixed_run.predict([[-0.25, 0.5]]), fixed_run.intervals([[-0.25, 0.5]])
    assert capsys.readouterr().out.startswith(f"y = {value:.2f} (95%: {low:.2f} to {high:.2f})\n")
    assert main(["predict", str(tmp_path / "s.h5")]) == 2
