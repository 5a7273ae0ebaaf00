import pandas as pd

from pusift.core.interval import Interval
from pusift.report.blocks import Table
from pusift.report.tables import save_table


def test_save_table_expands_intervals_and_escapes_text(tmp_path):
    rows = [["=1+1", Interval(0.5, 0.25, 0.75)], [r"a_b & \x", None]]
    save_table(Table("scores", "", ["Topic", "F1"], rows), tmp_path)
    first_row = pd.read_csv(tmp_path / "scores.csv").iloc[0].to_dict()
    assert first_row == {"Topic": "'=1+1", "F1": 0.5, "F1 lower": 0.25, "F1 upper": 0.75}
    latex = (tmp_path / "scores.tex").read_text()
    assert "0.500 (0.250 to 0.750)" in latex and r"a\_b \& \textbackslash{}x" in latex
