"""Refuse a text that is plainly not English. Whatever is short, mixed or doubtful passes."""

import re
import unicodedata

from infostatus.document import Document
from infostatus.errors import InputError
from infostatus.text.clean import clean

# Both lists leave out the words that English shares with its neighbours, such as "in" and "die".
_ENGLISH = frozenset(
    "the and that this with you not have has they she his him their there what which who when "  # noqa: SIM905
    "were been would could should from but about your our its it can these those than then them "
    "because very said how out up if just like know think some many people get got go does did "
    "after before into new says".split()
)
_FOREIGN = frozenset(
    # French, Spanish, Portuguese, Italian, Romanian
    "le les des une est et dans que qui pas sur avec au aux ce cette il elle nous vous je sont ne "  # noqa: SIM905
    "de du la un en el los las del una por para con se su es lo como pero más muy y al fue "
    "um uma não os da das dos em ao na foi com mais di che della gli è sono nel anche dei ha più "
    "și în cu pe să "
    # German, Dutch, the Scandinavian languages
    "der und ist nicht ein eine einen dem den mit sich auf für zu von im ich sie wir auch dass "
    "nach wurde het een van niet dat zijn voor op ik te hij naar "
    "och att det är på som inte av för og ikke til er jeg jag har var med "
    # Slavic, Finnic, Hungarian, Turkish
    "nie się jest że ale jak przez od za ve ze sa že ako bio ja ei että oli hän mutta ovat kun "
    "az és egy hogy nem bir bu için ile çok "
    # Indonesian, Tagalog, Swahili, Latin
    "yang dan itu dengan tidak untuk ini dari ke pada ang ng mga ay ya wa kwa katika ni "
    "quae quod sunt cum ut".split()
)
_WORD = re.compile(r"(?<![\w/.@=+])[^\W\d_]+(?![\w/@=+]|\.\w)")
_STRETCHES, _STRETCH = 8, 1000  # The sample, in characters, spread over the text.


def check_english(document: Document) -> None:
    text = document.text
    step = max(_STRETCH, len(text) // _STRETCHES)
    if step > _STRETCH:
        text = " ".join(text[start : start + _STRETCH] for start in range(0, len(text), step))
    if _is_foreign(clean(text).text.replace("\n\n", "\n")):
        raise InputError("the text is not English, and only English can be tagged", document.id)


def _is_foreign(sample: str) -> bool:
    words = _WORD.findall(sample)
    english = sum(word.lower() in _ENGLISH for word in words)
    if not words or english > 0.04 * len(words):
        return False
    letters = "".join(words)
    other_script = sum(c > "\u036f" and "LATIN" not in unicodedata.name(c, "") for c in letters)
    if other_script >= 20 and other_script > 0.75 * len(letters):
        return True
    # Capitalised words are no evidence: a list of names is full of foreign ones.
    plain = [word for word in words if word.islower()]
    is_list = sample.count(",") + sample.count("\n") > 0.4 * len(words)
    if is_list or len(plain) < max(8, 0.45 * len(words)):
        return False
    foreign = [word for word in plain if word in _FOREIGN]
    accented = [word for word in plain if not word.isascii() and word not in _FOREIGN]
    is_varied = len({*foreign, *accented}) >= 4
    return is_varied and len(foreign) + len(accented) / 2 >= 0.15 * len(words)
