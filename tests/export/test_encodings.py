"""Names in any script survive a spreadsheet."""

import codecs

import pandas as pd
from conftest import squares

from subnat_gdi import analyse

TABLE = "unit,literacy_female,literacy_male\n{},60.5,80.5\nAlder,70.5,80.5\n"


def test_a_csv_is_marked_for_excel_only_where_it_needs_it_and_reads_back(write, tmp_path):
    analyse(write(TABLE.format("Birch"))).save(tmp_path / "plain")
    assert (tmp_path / "plain/gpi.csv").read_bytes().startswith(b"level,")
    path, shapes = write(TABLE.format("Béni Mellal")), squares(name=["Béni Melal", "Alder"])
    analyse(path, boundaries=shapes).save(tmp_path / "out")
    aliases = tmp_path / "out/suggested_aliases.csv"
    assert all(file.read_bytes().startswith(codecs.BOM_UTF8) for file in (aliases, tmp_path / "out/gpi.csv"))
    assert pd.read_csv(tmp_path / "out/gpi.csv").columns[0] == "level"
    assert analyse(path, boundaries=shapes, aliases=aliases).unjoined.empty
