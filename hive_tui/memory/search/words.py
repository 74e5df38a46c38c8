"""Turning text into FTS5 terms. Every term is a quoted phrase, so no query is ever FTS5 syntax."""

import re
import unicodedata

# Scripts written without spaces, which FTS5 would take as one long word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_HUMPED = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]")
_WORD = re.compile(r"[^\W_]+")
_FILLER = frozenset(
    """a about am an and any are as at be been but by can could did do does for from had has have how i if in
    into is it its me my of on or our s should so t than that the their them then there these they this to us
    was we were what when where which who why will with would you your""".split()  # noqa: SIM905
)
_LONGEST_PHRASE = 12  # words; a phrase's cost grows faster than its length
MOST_TERMS = 24
LONGEST_QUERY = 2000


def hidden_words(text: str) -> str:
    """What FTS5 would not see: the parts of camelCase names, and the characters of unspaced scripts."""
    words = _WORD.findall(text) if _HUMPED.search(text) else ()
    found = [_HUMP.sub(" ", word) for word in words if not word.islower() and _HUMPED.search(word)]
    if _UNSPACED_RUN.search(text):
        found.append(_UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text))
    return " ".join(found)


def terms(query: str) -> list[str]:
    """The query's words. A name such as `retry_after` or `a.b.c` stays one term."""
    found: list[str] = []
    for piece in _UNSPACED_RUN.sub(r" \1 ", unicodedata.normalize("NFC", query[:LONGEST_QUERY])).split():
        if _UNSPACED_RUN.fullmatch(piece):
            found += [" ".join(piece[at : at + 2]) for at in range(max(len(piece) - 1, 1))]
        elif words := list(_WORD.finditer(piece)):
            found.append(piece[: words[_LONGEST_PHRASE].start()] if words[_LONGEST_PHRASE:] else piece)
    telling = [term for term in found if not _FILLER.issuperset(_WORD.findall(term.lower()))]
    return list(dict.fromkeys(telling or found))[:MOST_TERMS]


def parts(term: str) -> list[str]:
    """The words within a compound name."""
    return [word for word in _WORD.findall(_HUMP.sub(" ", term)) if word.lower() not in _FILLER]


def phrase(term: str) -> str:
    printable = "".join(letter if letter.isprintable() and letter != '"' else " " for letter in term)
    return f'"{printable}"'
