"""One table, as people really save it, always gives the same figures or a clear refusal."""

import pandas as pd
import pytest
from conftest import one, rows, says, table
from pytest import approx

from reading.helpers import refused, warned
from subnat_gdi import analyse

CLEAN = "unit,x_female,x_male\nFès,1234.5,2469\nNA,60.25,50\n"
EXPECTED = {"Fès": 0.5, "NA": 1.205}


def ratios(results):
    found = results.gpi
    return rows(found, level=found.level.iloc[-1]).set_index("unit").gpi.to_dict()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|").replace("\n", "\r\n"),
        CLEAN.replace(",", ", "),
        "unit,x_female,x_male\nFès,1234.5¹,2469 ¹²\nNA,60.25⁽³⁾,50⁴)\n",
        "unit,x_female,x_male\nFès,١٬٢٣٤٫٥,٢٤٦٩\nNA,६०.२५,५०\n",
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\nunit;x_female;x_male\nFès;1.234,5;2.469\nNA;60,25;50\n",
        "unit;x_female;x_male\nFès;1 234,5;2\u202f469\nNA;60,25;50\n",
        'unit,x_female,x_male\nFès,"1,234.5"," 2,469 "\nNA,$60.25,$50\n',
        "Table 1, by sex\n\nPrinted:,2024-01-01\n" + CLEAN + ",,\nSource: the census\n* provisional\n",
        "unit,x_female,x_male\n\nFès,1234.5,2469\n,,\nunit,x_female,x_male\nNA,60.25,50\n",
        "unit,x_female,x_male\nPlace,Women (%),Men (%)\nFès,1234.5,2469\nNA,60.25,50\n",
        "unit,x,\n,Female,Male\nFès,1234.5,2469\nNA,60.25,50\n",
        ",x,\nunit,Female,Male\nFès,1234.5,2469\nNA,60.25,50\n".replace(",x,", "Title\n,x,"),
        ",UNIT,X Male,X Female,\n0,Fès,2469,1234.5,\n1,NA,50,60.25,\n",
        "unit,indicator,sex,value\nFès,x,F,1234.5\nFès,x,M,2469\nNA,X,male,50\nNA,x,Female,60.25\n",
        "unit,sexo,x\nFès,M,1234.5\nFès,H,2469\nNA,M,60.25\nNA,H,50\nNA,Total,55\n",
        "unit,indicator,girls,boys\nFès,x,1234.5,2469\nNA,x,60.25,50\n",
        "unit,x_female,x_male\nFès,1234.5,2469\nUNIT,X_Female,X_Male\nNA,60.25,50\n",
        "unit;x\nunit;Mulheres;Homens\nFès;1234,5;2469\nNA;60,25;50\nFonte: a\n"
        "Símbolo;Nota\n-;Zero\nX;Oculto\n",
        "unit,sex.label,obs_value\nFès,SEX_F,1234.5\nFès,SEX_M,2469\nNA,Sex: Female,60.25\nNA,Sex: Male,50\n",
        "unit,sex,value,decimals\nFès,Women+,1234.5,2\nFès,Men+,2469,2\nNA,Women+,60.25,2\nNA,Men+,50,2\n",
        "unit,Series Name,2020 [YR2020]\nFès,x female (% of females),1234.5\nFès,x male (% of males),2469\n"
        "NA,x male (% of males),50\nNA,x female (% of females),60.25\nNA,Forest area,3\n",
        "unit,sex,2020\nFès,F,1234.5\nFès,M,2469\nNA,F,60.25\nNA,M,50\n",
        *(
            CLEAN.replace("x_female,x_male", pair)
            for pair in (
                "F_x,M_x",
                "Women x,Men x",
                "x (Filles),x (Garçons)",
                "x_mujeres,x_hombres",
                "x_M,x_H",
                "x_F,x_H",
                "TBS F,TBS G",
                "x MULHERES,x HOMENS",
                "rateFemale,rateMale",
                "Women's x,Men's x",
                "female,male",
                "x_f_2020,x_m_2020",
            )
        ),
    ],
)
def test_the_same_figures_however_laid_out(read, text):
    assert ratios(read(text)) == approx(EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(write, encoding):
    assert ratios(analyse(write(CLEAN, encoding=encoding))) == approx(EXPECTED)


def test_utf8_in_mixed_scripts_is_not_garbled(read):
    text = "unit,indicator,sex,value\n" + "".join(
        f"{name},x,{sex},1\n" for name in ("功惶核尘", "São Tomé") for sex in "FM"
    )
    assert set(ratios(read(text))) == {"功惶核尘", "São Tomé"}


def test_a_spreadsheets_sum_over_all_years_is_left_out(read):
    results = read("unit,year,x_female,x_male\nA,2001,60,80\nA,2011,70,80\nTotal,,130,160\n")
    assert set(results.gpi.year) == {"2001", "2011"} and says(results, "layout.undated_total", rows=(4,))


def test_another_encoding_is_a_setting(write):
    path = write(CLEAN.replace("Fès", "الرباط"), encoding="cp1256")
    assert "الرباط" in ratios(analyse(path, encoding="cp1256"))


@pytest.mark.parametrize("ending", ["xlsx", "ods", "parquet", "frame"])
def test_typed_formats(tmp_path, ending):
    source = frame = pd.DataFrame({"unit": ["Fès", "NA"], "x_female": [1234.5, 60.25], "x_male": [2469, 50]})
    if ending != "frame":
        source = tmp_path / f"table.{ending}"
        frame.to_parquet(source) if ending == "parquet" else frame.to_excel(
            str(source), index=False, startrow=2, startcol=1
        )
    assert ratios(analyse(source)) == approx(EXPECTED)


def test_merged_cells_in_a_workbook(tmp_path):
    columns = pd.MultiIndex.from_product([["Literacy", "Work"], ["Female", "Male"]])
    index = pd.MultiIndex.from_tuples([("S", "A"), ("S", "B")], names=["parent", "unit"])
    pd.DataFrame([[40, 80, 30, 40], [60, 80, 10, 40]], index, columns).to_excel(tmp_path / "merged.xlsx")
    assert one(analyse(tmp_path / "merged.xlsx").gpi, unit="B", parent="S", indicator="Work").gpi == 0.25


def test_years_are_never_paired_across_columns(read):
    found = read("unit,x_f_2001,x_f_2011,x_m_2001,x_m_2011\nA,10,30,20,\nB,10,30,20,40\n").gpi
    assert one(found, unit="A", year="2001").gpi == 0.5
    assert one(found, unit="A", year="2011").stability == "missing"


@pytest.mark.parametrize(
    "dates",
    [
        ("12/31/19", "1/30/20", "6/1/21"),
        ("31.12.2019", "30.01.2020", "01.06.2020"),
        ("Dec-19", "February 2020", "Apr 2020"),
        ("2019", "2020-02-01", "3 Mar 2020"),
        ("1999-2000", "2000/01", "2001–02"),
    ],
)
def test_dates_are_put_in_order_of_time(read, dates):
    lines = (f"A,{date},{female},80\n" for date, female in zip(dates, (40, 50, 60), strict=True))
    row = one(read("unit,year,x_female,x_male\n" + "".join(lines)).table("change"), unit="A")
    assert (row.start_year, row.end_year, row.ratio_start, row.ratio_end) == (dates[0], dates[2], 0.5, 0.75)


def test_spellings_of_one_school_year_are_one_year(read):
    found = read("unit,year,x_female,x_male\nA,2019-20,4,8\nB,2019/20,5,8\nC,2019–2020,6,8\n").gpi
    assert set(found.year) == {"2019-20"} and found.gpi.count() == 3


def test_long_tables_carry_every_field(read):
    found = read("unit,indicator,sex,count,population\nA,x,f,36,40\nA,x,m,16,80\n").gpi
    assert one(found, unit="A").gpi_low == approx(2.939569, abs=1e-6)


def test_keys_stay_as_typed(read):
    assert set(ratios(read("unit,x_female,x_male\n001,1,2\n1.10,1,2\n1.1,1,2\n1e3,1,2\n"))) == {
        "001",
        "1.10",
        "1.1",
        "1e3",
    }


def test_indian_grouping_and_percent_signs(read):
    assert (
        one(read('unit,x_female_count,x_male_count\nA,"1,23,456","2,46,912"\n').gpi, unit="A").female
        == 123456
    )
    row = one(read("unit,x_female,x_male\nA,40%,80 %\n").gpi, unit="A")
    assert (row.female, row.kind) == (40, "proportion")


@pytest.mark.parametrize("mark", ["NR", "*", "..", ":", "(X)", ": u", "-"])
def test_a_publishers_mark_is_the_reason_for_a_missing_value(read, mark):
    results = read(f"unit,x_female,x_male\nA,{mark},50\nB,40,50\n")
    row = one(results.gpi, unit="A")
    assert row.stability == "missing" and says(row.reason, "mark.shown", text=mark) and not results.warnings


@pytest.mark.parametrize(
    ("cell", "mark"),
    [("(40.0)", "in_brackets"), ("[40.0]", "in_brackets"), ("40.0 u", "unreliable"), ("40.0*", "unreliable")],
)
def test_a_publishers_doubt_is_a_caution(read, cell, mark):
    row = one(read(f"unit,x_female,x_male\nA,{cell},50\nB,40,50\n").gpi, unit="A")
    assert (row.gpi, row.stability) == (0.8, "caution") and says(row.reason, f"mark.{mark}")


@pytest.mark.parametrize(
    "cell", ["oops", "4O", "12k", "1.2.3", "<5", "inf", "2024-01-02", "²40", "40₂", "40①"]
)
def test_a_stray_cell_is_named_and_missing(read, cell):
    results = read(f"unit,x_female,x_male\nA,40,50\nB,{cell},50\nC,40,50\n")
    assert says(results, "number.strays", column="x_female") and says(
        results, "number.cell", text=cell, row=3
    )
    assert one(results.gpi, unit="B").stability == "missing"


@pytest.mark.parametrize("first", ["B,NR,NR", "B,oops,bad", "B,,"])
def test_a_first_row_without_figures_is_not_taken_for_a_header(read, first):
    found = read(f"unit,x_female,x_male\n{first}\nC,40,50\nD,40,50\nE,40,50\n").gpi
    assert one(found, unit="B").stability == "missing"


def test_a_first_row_that_counts_upwards_is_data(read):
    assert one(read("unit,x_female,x_male,year\n1,2,3,4\n2,3,4,4\n").gpi, unit="1").female == 2


def test_a_place_with_no_figures_is_kept(read):
    assert one(read(CLEAN + "Empty,,\n").gpi, unit="Empty").stability == "missing"


def test_further_categories_are_reported(read):
    assert warned(read("unit,sex,x\nA,F,1\nA,M,2\nA,X,3\n")) == ["layout.further_categories"]
    assert says(
        read("unit,x_female,x_male,x_nonbinary\nA,1,2,3\n"),
        "reading.further_columns",
        columns="x_nonbinary",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "source.empty"),
        ("\n \n", "source.empty"),
        ("unit,x_female,x_male\n", "layout.no_rows"),
        ("age,x_female,x_male\n0-4,1,2\n5-9,1,2\n", "layout.which_places"),
        ("unit,x_female\nA,1\n", "layout.no_sexes"),
        ("unit,x_female,x_male\nA,1,2\nB,1,2\nA,3,4\n", "layout.duplicate"),
        ("unit,x_female,x_male\nAssam,1,2\nASSAM,3,4\n", "layout.duplicate"),
        ("unit,x_female,x_male\nSan Luis,1,2\nSan  Luis,3,4\n", "layout.duplicate"),
        ("unit,note,x_female,x_male\nA,old,1,2\nA,new,3,4\n", "layout.duplicate"),
        ("unit,x_female_count,x_male_count\nA,5,2\nB,-1,2\n", "number.negative_count"),
        ("unit,x_female,x_male\nA,-12.5,2\n", "number.negative"),
        ("unit,x_female,x_male\nA,low,2\nB,high,3\n", "number.text_column"),
        ("unit,x_female,x_male\nA,low,some\nB,high,many\n", "number.text_column"),
        ('unit,x_female,x_male\nA,"1,234","2,345"\n', "number.ambiguous"),
        ("unit;x_female;x_male\nA;1.234;2.345\n", "number.ambiguous"),
        ("unit,x_female,x_male\nA,1,2\nB,1,5,2\nC,1,2\n", "layout.long_row"),
        ('unit,x_female,x_male\n"A,1,2\nB,1,2\n', "source.open_quote"),
        ("unit,year,x_female,x_male\nA,01/06/2020,1,2\nA,06/01/2020,1,2\n", "period.day_or_month"),
        ("unit,Male,Female\nA,1,2\n\nunit,Female,Male\nB,3,4\n", "layout.second_table"),
        ("unit,x_female,x_male,x_male\nA,1,2,3\n", "layout.repeated_column"),
        ("unit,sex,x\nA,F,1\nA,M,2\nA,H,3\n", "sexes.ambiguous_m"),
        ("unit,sex,x\nA,1,1\nA,2,2\n", "layout.which_sex"),
        ("unit,year,x_female,x_male\nA,2001,1,2\nB,,1,2\n", "layout.no_year"),
        ("parent,unit,x_female,x_male\nS,A,1,2\n,B,1,2\n", "layout.no_parent"),
    ],
)
def test_a_bad_table_is_refused_for_its_cause(read, text, cause):
    assert refused(read, text) == cause


def test_a_refusal_exits_2_naming_the_rows_and_writes_nothing(cli, write, tmp_path):
    code, _, errors = cli("run", write("unit,x_female,x_male\nA,1,2\nB,1,2\nA,3,4\n"), "--out", "out")
    assert (
        code == 2 and says(errors, "layout.duplicate", first=2, second=4) and not (tmp_path / "out").exists()
    )


def test_the_decimal_setting_settles_an_ambiguous_file(read):
    text = "unit;x_female;x_male\nA;1.234;2.468\n"
    assert [one(read(text, decimal=mark).gpi, unit="A").female for mark in ".,"] == [1.234, 1234]


UNITS = "S,A,10,100,20,100\nS,B,30,200,50,200\nS,C,5,50,9,50\nT,D,40,100,60,300\nT,E,1,70,2,70\n"
HEADER = "parent,unit,x_female_count,x_female_population,x_male_count,x_male_population\n"


@pytest.mark.parametrize(
    ("extra", "options"),
    [
        ("S,Total,45,350,79,350\nTotal,Total,86,520,141,720\n", {}),
        ("S,,45,350,79,350\n,,86,520,141,720\n", {}),
        ("S,S,45,350,79,350\nLand,Land,86,520,141,720\n", {"national": "land"}),
        ("S,000,45,350,79,350\n00,000,86,520,141,720\n", {}),
        (",S,45,350,79,350\n,Land,86,520,141,720\n", {"national": "Land"}),
        ("Land,S,45,350,79,350\nLand,T,41,170,62,370\n,Land,86,520,141,720\n", {}),
        ("S,Whole of S,45,350,79,350\nAll Land,All Land,86,520,141,720\n", {}),
    ],
)
def test_total_rows_are_never_counted_twice(read, extra, options):
    found = read(HEADER + UNITS + extra, **options).gpi
    assert set(rows(found, level="unit").unit) == set("ABCDE") and set(rows(found, level="parent").unit) == {
        "S",
        "T",
    }
    assert (one(found, level="national").source, one(found, level="parent", unit="S").source) == (
        "table",
        "table",
    )
    assert one(found, level="national").female == approx(8600 / 520)


@pytest.mark.parametrize("name", ["S", "All Saints", "0"])
def test_a_place_that_only_looks_like_a_total_is_a_unit(read, name):
    found = read(HEADER + UNITS + f"S,{name},8,60,9,60\n").gpi
    assert one(found, level="unit", unit=name).female == approx(800 / 60)


def test_an_undeclared_national_row_is_found_by_its_sum():
    frame = table(HEADER + UNITS + "X,Land,86,520,141,720\n").drop(columns="parent")
    results = analyse(frame)
    assert one(results.gpi, level="national").unit == "Land"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("unit,x_female,x_male,x_total\nA,75,65,54\nB,70,61,50\n", "sanity.total.not_between"),
        ("unit,x_female,x_male,x_gpi\nA,40,80,2.0\nB,60,80,1.33\n", "sanity.reciprocal"),
        ("unit,x_female,x_male\nA,0.62,0.71\nB,60,80\nC,55,70\n", "sanity.mixed_fractions"),
        ("unit,x_female,x_male,x_female_n,x_male_n\nA,0.62,0.71,90,90\n", "sanity.fractions"),
        ("unit,x_female,x_male,x_female_n,x_male_n\nA,162,71,90,90\n", "kind.taken_as_rate"),
    ],
)
def test_sanity_warnings(read, text, warning):
    assert warned(read(text)) == [warning]


def test_a_declared_proportion_out_of_range_is_refused(read):
    assert refused(read, "unit,x_female,x_male\nA,50,50\nB,104,50\n", percent="x") == "kind.over_the_whole"


@pytest.mark.parametrize("income", [(2.9, 10.1), (7.97, 9.22)])
def test_incomes_in_thousands_or_logs_are_refused(income):
    frame = pd.DataFrame({"unit": ["A"], "income_female": income[0], "income_male": income[1]})
    assert refused(analyse, frame) == "sanity.income_low"
