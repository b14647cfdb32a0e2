"""Read CoNLL-U, with the `Entity`, `Bridge` and `SplitAnte` notation of CorefUD and GUM."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_line

from infostatus.document import Sentence, reading_order
from infostatus.errors import InputError
from infostatus.treebank.trees import Markable, Treebank, Word

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.*)\[(\d+)/\d+\]")
_DEFAULT_FIELDS = ("eid", "etype", "head", "other")


def parse(lines: Iterable[str]) -> Iterator[Treebank]:
    """Yield each `# newdoc` of a file, or the whole file if it has none."""
    builder = _Builder(_DEFAULT_FIELDS)
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        if re.match(r"#\s*newdoc\b", line) and builder.words:
            yield builder.finish()
            builder = _Builder(builder.fields)
        try:
            builder.add(line, number)
        except InputError as error:
            raise error.at(line=number) from None
    if builder.words:
        yield builder.finish()


class _Builder:
    """Gathers one document, line by line."""

    def __init__(self, fields: tuple[str, ...]) -> None:
        self.fields = fields
        self.lines: list[str] = []
        self.id = ""
        self.meta: dict[str, str] = {}
        self.pieces: list[str] = []
        self.length = 0
        self.gap = ""  # What goes between the text so far and the next word.
        self.words: list[Word] = []
        self.sentences: list[Sentence] = []
        self.first = 0  # The index of the current sentence's first word.
        self.speaker: str | None = None
        self.token_end, self.token_gap = 0, ""  # The last word of a multiword token, and its gap.
        self.furthest_head = (0, 0)  # The sentence's highest HEAD, and its line.
        self.markables: list[Markable] = []
        self.open: dict[str, list[tuple[Markable, int]]] = defaultdict(list)

    def add(self, line: str, number: int) -> None:
        self.lines.append(line)
        if not line.strip():
            self._end_sentence()
        elif line.startswith("#"):
            key, _, value = line[1:].partition("=")
            self._comment(key.strip(), value.strip())
        else:
            self._row(line, number)

    def finish(self) -> Treebank:
        self._end_sentence()
        for entity, unclosed in self.open.items():
            if unclosed:
                raise InputError(f"the mention of {entity} is never closed", line=unclosed[0][1])
        distinct = {(m.first, m.last): m for m in reversed(self.markables) if m.first <= m.last}
        markables = [distinct[span] for span in sorted(distinct, key=reading_order)]
        source = "\n".join(self.lines).strip("\n") + "\n\n"
        if "global.Entity" not in source and markables:
            # Later documents of a file inherit its header; each source must read alone.
            newdoc, _, rest = source.partition("\n")
            header = f"# global.Entity = {'-'.join(self.fields)}\n"
            source = f"{newdoc}\n{header}{rest}" if "newdoc" in newdoc else header + source
        text = "".join(self.pieces)
        return Treebank(self.id, self.meta, text, self.words, self.sentences, markables, source)

    def _comment(self, key: str, value: str) -> None:
        if key == "newdoc id":
            self.id = value
        elif key == "global.Entity":
            self.fields = tuple(value.split("-"))
        elif key == "speaker":
            self.speaker = value
        elif key in ("newpar", "newpar id") and self.words:
            self.gap = "\n\n"
        elif key.startswith("meta::"):
            self.meta[key.removeprefix("meta::")] = value

    def _row(self, line: str, number: int) -> None:
        columns = line.split("\t")
        if len(columns) != len(DEFAULT_FIELDS):
            raise InputError(f"a CoNLL-U row has 10 tab-separated columns, not {len(columns)}")
        form = columns[1]
        if not form.strip():
            raise InputError("the FORM column is empty")
        try:
            # The library also splits at double spaces, which a form may hold.
            row = parse_line("\t".join(c.replace(" ", "_") for c in columns), DEFAULT_FIELDS)
        except ParseException as error:
            raise InputError(str(error)) from None
        misc = dict(item.partition("=")[::2] for item in columns[9].strip().split("|"))
        gap = "" if misc.get("SpaceAfter") == "No" else " "
        position = len(self.words) - self.first + 1
        if isinstance(row["id"], tuple):
            if row["id"][1] == "-":
                self.token_end, self.token_gap = row["id"][2], gap
            else:
                self._entities(misc, len(self.words), len(self.words) - 1, number)
            return
        if row["id"] != position:
            raise InputError(f"the word's ID is {columns[0]}, where {position} should come")
        if position == 1 and self.sentences and self.speaker != self.sentences[-1].speaker:
            self.gap = "\n\n"
        start = self.length + len(self.gap)
        self.pieces += [self.gap, form]
        self.length = start + len(form)
        in_token = position <= self.token_end
        self.gap = gap if not in_token else self.token_gap if position == self.token_end else ""
        head = max(row["head"] or 0, 0)
        self.furthest_head = max(self.furthest_head, (head, number))
        parent = self.first + head - 1 if head else None
        upos, xpos, relation = columns[3], columns[4], columns[7]
        self.words.append(
            Word(start, self.length, form, upos, xpos, row["feats"] or {}, parent, relation)
        )
        self._entities(misc, len(self.words) - 1, len(self.words) - 1, number)

    def _entities(self, misc: dict[str, str], first: int, last: int, number: int) -> None:
        """Open brackets at word `first` and close them at `last`; an empty node has none."""
        opened: dict[str, Markable] = {}
        for opening, closed, closing in _BRACKET.findall(misc.get("Entity", "")):
            values = (opening or closing).split("-")
            key = values[0]
            if opening:
                fields = dict(zip(self.fields, map(unquote, values), strict=False))
                part = _PART.fullmatch(key)
                markable = Markable(part[1] if part else key, first, last, fields)
                self.open[key].append((markable, number))
                # A mention is one stretch of text, so a discontinuous one is its first part.
                if not part or part[2] == "1":
                    self.markables.append(markable)
                    opened.setdefault(markable.entity, markable)
            if closed or closing:
                if not self.open[key]:
                    raise InputError(f"the mention of {key} is closed but was never opened")
                self.open[key].pop()[0].last = last
        for field in ("Bridge", "SplitAnte"):
            for item in filter(None, misc.get(field, "").split(",")):
                anchor, arrow, rest = item.partition("<")
                entity, _, subtypes = rest.partition(":")
                if not arrow:
                    raise InputError(f"{field}={item} lacks the '<' between its two entities")
                if entity in opened and field == "Bridge":
                    kinds = tuple(filter(None, subtypes.split(";")))
                    opened[entity].bridges.append((anchor, kinds))
                elif entity in opened:
                    opened[entity].parts.append(anchor)

    def _end_sentence(self) -> None:
        if len(self.words) > self.first:
            head, line = self.furthest_head
            if head > len(self.words) - self.first:
                raise InputError(f"HEAD {head} is past the end of its sentence", line=line)
            self.sentences.append(Sentence(self.words[self.first].start, self.length, self.speaker))
            self.first, self.speaker = len(self.words), None
            self.token_end, self.furthest_head = 0, (0, 0)
