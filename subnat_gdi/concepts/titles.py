"""Which of an indicator's words speak for it: its heading, another of its names, or its table's title."""

from dataclasses import dataclass, replace

from subnat_gdi.concepts.grammar import grammar
from subnat_gdi.concepts.lexicon import MAIN_LANGUAGES
from subnat_gdi.concepts.names import readable
from subnat_gdi.concepts.phrases import Phrase, phrase_in, phrases
from subnat_gdi.concepts.ratios import ratio_kind
from subnat_gdi.concepts.splitting import words_of
from subnat_gdi.concepts.subjects import named_concept
from subnat_gdi.concepts.translations import translations
from subnat_gdi.concepts.wording import CODE, UNNAMED, Wording, is_abbreviated

_SAYS_NOTHING = frozenset({"value", "rate", "percent", "count", "total", "filler", "in"})


@dataclass(frozen=True)
class Voice:
    """The words that speak for an indicator. `title` is the one among them, if a title is."""

    phrase: Phrase
    text: str
    name: str
    title: str = ""


def best_phrase(text: str) -> Phrase:
    """The text in the first language that accounts for it, or else in the one that knows most of it."""
    tried = []
    for phrase in phrases(text):
        if phrase.is_whole:
            return phrase
        tried.append(phrase)
    if translated := _one_of_its_languages(text):
        return translated
    tried += [phrase_in(text, language) for language in MAIN_LANGUAGES if len(words_of(text)) < 8]
    return max(tried, key=lambda phrase: (phrase.is_whole, _letters_known(phrase)))


def _one_of_its_languages(text: str) -> Phrase | None:
    """Of a text in several languages, one that is accounted for, if the others agree or cannot be read."""
    parts, differ_in_script = translations(text)
    read = {part: best_phrase(part) for part in parts}
    named = [part for part in parts if _says(read[part])]
    if len({_says(read[part]) for part in named}) != 1 or any(one.is_contrary for one in read.values()):
        return None
    # One foreign word, such as "Internet" in a Hindi heading, is no translation of it.
    is_translation = differ_in_script and len(words_of(named[0])) > 1
    return read[named[0]] if is_translation or len(named) == len(parts) else None


def voice_of(wording: Wording) -> Voice:
    """Ages that only a column gives join the name and the phrase."""
    voice = _voice_without_ages(wording)
    if not wording.ages or voice.phrase.ages or voice.name == UNNAMED:
        return voice
    ages = [
        term._replace(clause=-1)
        for term in phrase_in(wording.ages, voice.phrase.language).terms
        if term.roles
    ]
    phrase = replace(voice.phrase, terms=(*voice.phrase.terms, *ages))
    return replace(voice, phrase=phrase, name=f"{voice.name}, {wording.ages}")


def _voice_without_ages(wording: Wording) -> Voice:
    heading = best_phrase(wording.heading)
    spelt_out = [name for name in wording.also_called if " " in name]
    if is_abbreviated(wording.heading):
        spelt_out = [
            name for name in spelt_out if not is_abbreviated(name) and name[:2] == wording.heading[:2]
        ]
    if (CODE.fullmatch(wording.heading) or is_abbreviated(wording.heading)) and len(spelt_out) == 1:
        # A label outweighs its code, which still speaks for a label that is only wordy.
        label = best_phrase(spelt_out[0])
        phrase = heading if _says(heading) and not _says(label) and not label.is_contrary else label
        return Voice(phrase, spelt_out[0], readable(spelt_out[0], label.language))
    own = Voice(heading, wording.heading, readable(wording.heading, heading.language))
    if (_says(heading) and heading.has_subject) or heading.is_contrary:
        return own
    if not heading.has(*grammar().telling):
        others = [(name, best_phrase(name)) for name in wording.also_called]
        if len({_says(phrase) for _, phrase in others} - {""}) == 1:
            name, phrase = next((name, phrase) for name, phrase in others if _says(phrase))
            return Voice(phrase, name, readable(name, phrase.language) if heading.is_whole else own.name)
    title = _speaking_title(wording.titles)
    if title is None:
        if wording.heading != UNNAMED or not wording.titles:
            return own
        return replace(own, name=readable(wording.titles[0], best_phrase(wording.titles[0]).language))
    phrase = best_phrase(title)
    if not heading.is_whole:
        heading = phrase_in(wording.heading, phrase.language)
    if heading.has_subject:
        return replace(own, title=title)
    # The heading's ages come first, so that they outweigh the title's.
    terms = [term._replace(clause=-1 - term.clause) for term in heading.terms]
    says_more = not all(term.roles & _SAYS_NOTHING for term in terms)
    joined = replace(phrase, terms=(*terms, *phrase.terms))
    name = readable(title, phrase.language) + (f": {wording.heading}" if says_more else "")
    return Voice(joined, f"{wording.heading}, {title}", name, title)


def _speaking_title(titles: tuple[str, ...]) -> str | None:
    """The title that names the subject, if no other line disputes it.

    1. A line about a change or the like disputes all of them.
    2. So does a line that names another concept.
    3. A likelier line in the same language, whose subject is unknown, may be the true title.
    4. So may any such line, beside a mere theme such as "Poverty".
    """
    read = {title: best_phrase(title) for title in titles}
    named = [title for title, phrase in read.items() if _says(phrase)]
    of_people = ("population", "head_count")
    named = [title for title in named if _says(read[title]) not in of_people] or named
    if not named:
        return None
    title, phrase = named[0], read[named[0]]
    if _says(phrase) in of_people:
        return title
    unknown = [other for other in titles if not read[other].is_whole]
    if any(term.roles == {"different"} for other in unknown for term in read[other].terms):
        return None
    if len({_says(read[other]) for other in named}) > 1:
        return None
    is_theme = len(phrase.terms) == 1 and len(words_of(title)) == 1
    rivals = [other for other in unknown if is_theme or titles.index(other) < titles.index(title)]
    return None if any(_is_a_sentence_in(other, phrase.language) for other in rivals) else title


def _is_a_sentence_in(text: str, language: str) -> bool:
    terms = phrase_in(text, language).terms
    is_worded = any(term.roles & {"by", "rate", "percent", "people", "count", "filler"} for term in terms)
    return len(terms) > 3 and is_worded and 3 * sum(bool(term.roles) for term in terms) >= len(terms)


def _says(phrase: Phrase) -> str:
    """The name of the concept or comparison that the whole phrase is of, or ""."""
    concept = named_concept(phrase)
    return ratio_kind(phrase) or (concept.name if concept else "")


def _letters_known(phrase: Phrase) -> int:
    return sum(len(term.spelt) for term in (*phrase.terms, *phrase.breakdown) if term.roles)
