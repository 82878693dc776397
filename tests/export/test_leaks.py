"""Nothing that a user did not mean to publish is in the results. All figures are invented."""

import zipfile

from conftest import squares

from subnat_gdi import analyse

TABLE = """District,Contact,Literacy rate female,Literacy rate male
Alder,Secretcontact One,52.1,80.4
Birch,Secretcontact Two,ask Secretcell 5550100,79.2
Cedar,Secretcontact Three,70.5,82.8
Dogwood,Secretcontact Four,73.0,78.1
Elm,Secretcontact Five,64.5,81.5
"""


def text_of(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes().decode(errors="ignore")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())


def test_no_folder_stray_text_or_unused_column_is_written(tmp_path):
    folder = tmp_path / "Secretfolder"
    folder.mkdir()
    (folder / "table.csv").write_text(TABLE)
    (folder / "aliases.csv").write_text("name,boundary_name\nElm,Elms\n")
    names = ["Alder", "Birch", "Cedar", "Dogwood", "Elms"]
    squares(name=names, owner=["Secretattribute"] * 5).to_file(folder / "shapes.geojson")
    results = analyse(
        folder / "table.csv",
        boundaries=folder / "shapes.geojson",
        aliases=folder / "aliases.csv",
        memo=True,
        embed=True,
        gis="geojson",
        worst=2,
    )
    for path in results.save(folder / "out"):
        # The record says how the table was read, and so quotes its warnings.
        secrets = [
            "Secretfolder",
            "Secretcontact",
            "Secretattribute",
            *["Secretcell"] * (path.name != "run.json"),
        ]
        assert [secret for secret in secrets if secret in text_of(path)] == [], path.name


def test_a_users_own_file_called_unfinished_is_kept(read, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/UNFINISHED.txt").write_text("my notes")
    written = read("unit,x_female,x_male\nA,1.5,2.5\n").save(tmp_path / "out")
    assert (tmp_path / "out/UNFINISHED.txt").read_text() == "my notes"
    assert set((tmp_path / "out").iterdir()) == {*written, tmp_path / "out/UNFINISHED.txt"}
