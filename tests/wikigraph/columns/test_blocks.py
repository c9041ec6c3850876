import numpy as np

from wikigraph.columns.blocks import Links
from wikigraph.columns.strings import Strings


def test_further_columns_reach_text_and_arrow():
    source, target, label = (Strings.of(each).spans() for each in ([b"a", b"b"], [b"c", b"d"], [b"", b"see d"]))
    links = Links(source, target, {"weight": np.array([0.5, 3]), "label": label, "id": np.array([7, 8])})
    assert links.to_text().joined() == b"a\tc\t0.5\t\t7\nb\td\t3\tsee d\t8\n"
    assert [column.to_pylist() for column in links.to_arrow()[1:]] == [["c", "d"], [0.5, 3], ["", "see d"], [7, 8]]
