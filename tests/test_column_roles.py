"""Which role and kind each column gets when nobody says."""

import pandas as pd
import pytest

from rsbool.io.sheet import Column, Sheet
from rsbool.io.tables import table_of


def listed_column(cells, typed_by_hand=False, **options):
    columns = [Column("c", "symbolic", values=list(filter(None, cells))), Column("d")]
    frame = pd.DataFrame({"c": cells, "d": list("ynyn")[: len(cells)]}, dtype=object)
    return table_of(Sheet(columns, frame, str, typed_by_hand=typed_by_hand), **options).attributes[
        0
    ]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.1", "1.10", "1.2"], ["1.1", "1.10", "1.2"]),
        (["1", "1.0"], ["1", "1.0"]),
        (["0", "1"], [0, 1]),
        (["?", "a", None], ["?", "a"]),
    ],
)
def test_listed_values_stay_as_the_file_has_them(cells, values):
    assert listed_column(cells).values.tolist() == values


def test_marks_for_missing_among_listed_values():
    assert listed_column(["?", "a", "x"], na_values="x").values.tolist() == ["?", "a"]
    assert listed_column(["?", "yes", "Yes"], typed_by_hand=True).values.tolist() == ["Yes", "yes"]
