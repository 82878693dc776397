"""Every message has its words, every word has its message, and remedies can be typed as they are shown."""

import ast
import pickle
import re
import shlex
import sys
import tomllib

import pytest
from babel.messages.plurals import get_plural
from conftest import ROOT, refused_as, says

from subnat_gdi import InputError, analyse, example
from subnat_gdi.errors import Problems
from subnat_gdi.messages import ENGLISH, Language, Location, Message, Remedy
from subnat_gdi.messages.catalogue import languages, read_catalogue
from subnat_gdi.messages.language import TYPED, placeholders
from subnat_gdi.messages.remedies import as_flags, as_study_lines
from subnat_gdi.options import FLAGS, INDICATOR_OPTIONS, flag
from subnat_gdi.study_file import build_study

PACKAGE = ROOT / "subnat_gdi"
CATALOGUE = read_catalogue("en")
LABEL = Message("what.year")


def calls():
    """Each call that names a code: where it is, a pattern for its code, and its keywords (None if open)."""
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))
            if name in ("Message", "phrase") and node.args and (pattern := code_pattern(node.args[0])):
                keywords = {keyword.arg for keyword in node.keywords} - {"at", "remedies"}
                yield f"{path.name}:{node.lineno}", pattern, None if None in keywords else keywords


def code_pattern(node):
    if isinstance(node, ast.Constant):
        return re.escape(node.value)
    if isinstance(node, ast.JoinedStr):
        return "".join(re.escape(p.value) if isinstance(p, ast.Constant) else ".+" for p in node.values)
    return None


def names_in(code):
    plural = {"count"} if len(CATALOGUE[code]) > 1 else set()
    forms = CATALOGUE[code] + CATALOGUE.get(TYPED + code, ())
    return plural | {name for form in forms for name, _ in placeholders(form)}


def test_every_call_has_an_entry_and_gives_its_values():
    faults = []
    for where, pattern, keywords in calls():
        codes = list(filter(re.compile(pattern).fullmatch, CATALOGUE))
        if not codes or (keywords is not None and not any(names_in(code) <= keywords for code in codes)):
            faults.append((where, pattern))
    assert faults == []


def test_every_entry_is_used():
    files = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".js", ".html")]
    text = "\n".join(path.read_text("utf-8") for path in files)
    whole = set(re.findall(r"""["'`]([\w. ]+)["'`]""", text))
    beginnings = tuple(set(re.findall(r"""["'`](\w+\.[\w.]*)(?:\$?\{|["'] *[+~])""", text)))
    codes = {code.removeprefix(TYPED) for code in CATALOGUE}
    assert [code for code in codes if code not in whole and not code.startswith(beginnings)] == []
    assert codes <= CATALOGUE.keys()


# What the app never shows, and what speaks of a file of settings that its reader wrote by hand.
OFF_THE_SCREENS = (
    "cli/", "records/", "api.py", "results.py", "drafting/writing.py", "report/inspection.py",
    "report/summary.py", "report/sentences/advice.py", "export/folder.py", "messages/language.py",
    "app/server.py", "study_file.py", "study/problems.py", "study/output.py", "study/methods.py",
)  # fmt: skip
ABOUT_FILES_BY_HAND = ("aliases.columns", "crosswalk.namesakes", "layout.unused_mapping")
TO_BE_TYPED = re.compile(r"--[a-z]|\[\[?[a-z]|[a-z] ?= |[a-z]_[a-z]|\.toml|\.csv|subnat-gdi (check|run|init)")


def test_nothing_that_can_reach_a_screen_names_a_flag_or_a_key():
    """To mend a fault here, move the advice on what to type to an entry "typed." + code."""
    shown, hidden = set(), set(ABOUT_FILES_BY_HAND)
    for path in PACKAGE.rglob("*.py"):
        is_hidden = path.relative_to(PACKAGE).as_posix().startswith(OFF_THE_SCREENS)
        (hidden if is_hidden else shown).update(re.findall(r'"(\w+\.[\w.]+)"', path.read_text("utf-8")))
    hidden -= shown.difference(ABOUT_FILES_BY_HAND)
    faults = {
        code
        for language in languages()
        for code, forms in read_catalogue(language).items()
        if code not in hidden and not code.startswith((TYPED, "columns."))
        if TO_BE_TYPED.search(re.sub(r"(?<!\{)\{\w+(:[^}]*)?\}", "", " ".join(forms)))
    }
    assert faults == set()


def test_advice_on_what_to_type_follows_the_statement_unless_the_user_has_reworded_it():
    message = Message("workbook.too_many_rows", name="gpi")
    assert ENGLISH.statement(message) == "gpi has more rows than a sheet holds."
    assert ENGLISH.say(message) == "gpi has more rows than a sheet holds. Run with --no-xlsx."
    assert Language(phrases={message.code: "Too long."}).say(message) == "Too long."


def test_a_message_has_its_location_and_a_line_for_each_remedy():
    remedies = [Remedy(LABEL, {"table.year": "Año fiscal"}), Remedy(LABEL, {"table.in_year": ...})]
    message = Message("choice.none", at=Location("a.csv", 3, "b"), remedies=remedies)
    assert ENGLISH.say(message).splitlines() == [
        'a.csv, row 3, column "b": There are none.',
        """  Year: give --year "Año fiscal" or, in a study, [[table]] year = "Año fiscal\"""",
        "  Year: in a study, [[table]] in_year = …",
    ]


@pytest.mark.parametrize("text", ['a "b"', "$(rm x); `y`", "it's", "{x}", "a\\b"])
@pytest.mark.skipif(sys.platform == "win32", reason="reads the flags as a POSIX shell does")
def test_users_text_survives_as_a_flag_and_as_toml(text):
    remedy = Remedy(LABEL, {"table.parents": [text, "b"]})
    assert shlex.split(as_flags(remedy)) == ["--parent", text, "--parent", "b"]
    assert tomllib.loads(as_study_lines(remedy)[0].replace("]] ", "]]\n")) == {
        "table": [{"parents": [text, "b"]}]
    }
    assert text in ENGLISH.say(Message("choice.near", choice=text))


def test_remedies_name_only_flags_that_exist():
    from test_promises import flags

    assert {*FLAGS.values(), *map(flag, INDICATOR_OPTIONS)} <= set(flags()["run"])


def test_problems_are_raised_once_and_together():
    with pytest.raises(InputError) as caught, Problems() as problems:
        with problems.catching():
            raise InputError(Message("choice.none"))
        problems.add(Message("choice.none"))
        raise InputError(Message("choice.near", choice="a"))
    assert str(pickle.loads(pickle.dumps(caught.value))) == 'There are none.\nDid you mean "a"?'
    assert [message.code for message in caught.value.messages] == ["choice.none", "choice.near"]


def test_a_study_overrules_a_phrase():
    assert Language(phrases={"people.female": "girls"}).say(Message("people.female")) == "girls"
    study = build_study(example(), {}, {"phrases": {"people": {"female": "girls"}}})
    assert study.speech.say(study.sides.people("female")) == "girls"


@pytest.mark.parametrize(
    ("settings", "code", "values"),
    [
        ({"language": "xx"}, "settings.one_of", {"choices": "en"}),
        ({"phrases": {"people.femal": "x"}}, "choice.near", {"choice": "people.female"}),
        (
            {"phrases": {"people.group": "{name.__class__}"}},
            "settings.bad_phrase",
            {"english": "the {name} group"},
        ),
        ({"phrases": {"people.group": "{name"}}, "settings.bad_phrase", {"english": "the {name} group"}),
    ],
)
def test_a_wrong_language_or_phrase_is_refused(settings, code, values):
    with refused_as(code, **values):
        analyse(example(), settings=settings)


def test_a_phrase_of_an_earlier_release_is_set_aside_with_a_warning(read):
    phrases = {"model.which_mortality": "{name}?", "people.female": "ellas"}
    results = read("unit,literacy_female,literacy_male\nA,60.5,80.5\n", settings={"phrases": phrases})
    assert len(results.warnings) == 1
    assert says(results, "settings.retired_phrases", codes=("model.which_mortality",))


def fields(forms):
    """The placeholders of an entry. A translation may capitalise any of them, or not."""
    return {(name, spec.replace("cap", "")) for form in forms for name, spec in placeholders(form)}


@pytest.mark.parametrize("language", ["es", "fr", "pt", "hi", "id", "ar"])
def test_a_catalogue_is_complete_with_its_placeholders_intact(language):
    translated, plural_forms = read_catalogue(language), get_plural(language).num_plurals
    assert translated.keys() == CATALOGUE.keys()
    for code, english in CATALOGUE.items():
        assert fields(translated[code]) == fields(english), code
        assert len(translated[code]) == (plural_forms if len(english) > 1 else 1), code


@pytest.mark.parametrize(
    ("language", "count", "expected"),
    [("es", 1, "1 provincia"), ("es", 52_000, "52.000 provincias"), ("fr", 0, "0 province")],
)
def test_plurals_and_numbers_follow_the_language(language, count, expected):
    assert Language(language).say(Message("counted.provinces", count=count)) == expected
