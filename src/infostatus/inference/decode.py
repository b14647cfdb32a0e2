"""Turn a window's scores into mentions whose spans, labels and links agree with each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from infostatus.document import Link, Mention, Span
from infostatus.inference.arrays import Bools, Floats, Ints, sigmoid, softmax
from infostatus.inference.calibration import Calibration
from infostatus.inference.chains import Chains, Referent
from infostatus.inference.scores import Candidates, Scores
from infostatus.schemes import FORMS, NEW, SCHEMES, SUBTYPES, Scheme

_RANKED = 8  # How many of a mention's best candidates are weighed by entity.
_LEAST_LINK = 0.15  # Below this an old pronoun is generic, and a comparison is implied.
_OTHER = FORMS.index("other")
_SPEAKER_PRONOUNS = frozenset(("i", "me", "my", "we", "us", "our", "you", "your", "one"))

Given = Mapping[tuple[int, int], Sequence[Span]]
"""The user's mentions in a window, by their first and last word."""


def non_crossing(spans: Sequence[Sequence[int]], chances: Sequence[float], least: float) -> Bools:
    """Keep the likeliest spans first, and each later one that crosses none of them."""
    is_kept = np.zeros(len(spans), bool)
    kept: list[Sequence[int]] = []
    for index in sorted(range(len(spans)), key=lambda index: -chances[index]):
        first, last = spans[index]
        if chances[index] < least:
            break
        if not any(a < first <= b < last or first < a <= last < b for a, b in kept):
            kept.append(spans[index])
            is_kept[index] = True
    return is_kept


@dataclass(frozen=True)
class _Choice:
    """A mention's label, with its probability and the rows of the mentions that explain it."""

    label: str
    probability: float
    inner: Sequence[int] = ()


class Decoder:
    """Decodes the windows of one discourse, in order."""

    def __init__(self, scheme: Scheme, calibration: Calibration) -> None:
        self.chains = Chains()
        self._scheme, self._calibration = scheme, calibration
        self._index = list(SCHEMES).index(scheme.name)
        # The network's choice among the labels for given is not used: the chain decides.
        self._labels = [label for label in scheme.labels if label not in scheme.given[1:]]
        self._merge = np.array(
            [
                [a == b or (a in scheme.given and b in scheme.given) for b in self._labels]
                for a in scheme.labels
            ],
            np.float32,
        )
        self._weights = [float(np.exp(calibration.biases.get(x, 0.0))) for x in self._labels]

    def decode(
        self, text: str, found: Candidates, scores: Scores, given: Given | None
    ) -> list[Mention]:
        logits = scores.statuses[:, self._index, : len(self._scheme.labels) + 1]
        chances = (sigmoid(found.span_logits[self._index]) + 1 - softmax(logits)[:, 0]) / 2
        spans = found.spans.tolist()
        if given is None:
            is_kept = non_crossing(spans, chances.tolist(), self._calibration.threshold)
        else:
            is_kept = np.array([(first, last) in given for first, last in spans])
        choices = self._choose(found.spans, is_kept, softmax(logits[:, 1:]) @ self._merge, scores)
        coreferents, anchors = self._best_candidates(scores)
        kept_heads = set(found.heads[is_kept].tolist())
        tokens, mentions = found.window.tokens, []
        places = [
            given[first, last] if given and (first, last) in given else [found.window.span(first, last)]
            for first, last in spans
        ]  # fmt: skip
        for row, (head, form) in enumerate(
            zip(found.heads.tolist(), found.forms.tolist(), strict=True)
        ):
            token, span = tokens[head], places[row][0]
            if row not in choices:
                is_phrase = head not in kept_heads and (
                    form == _OTHER or spans[row][0] == spans[row][1]
                )
                referent = Referent(span, token.sentence, False) if is_phrase else None
                self.chains.referents.append(referent)
                continue
            choice, column = choices[row], len(scores.pool.earlier) + row
            speaker = int(scores.pool.roles[column] * scores.pool.is_i[column])
            label, referent, links = self._link(
                choice.label,
                self.chains.ranked(coreferents[row]),
                self.chains.ranked(anchors[row]),
                scores.subtypes[row],
                speaker,
                token.entry.lower in _SPEAKER_PRONOUNS,
            )
            if referent and referent.sentence < token.sentence - 1:
                label = self._scheme.given[-1]
            if referent is None or not referent.is_entity:
                referent = Referent(span, token.sentence, True)
            self.chains.referents.append(referent)
            if speaker:
                self.chains.speakers[speaker] = referent
            if label in self._scheme.nesting:
                links = tuple(Link("nested", *places[inner][0]) for inner in choice.inner)
            probability = choice.probability * (1.0 if given is not None else float(chances[row]))
            confidence = self._calibration.confidence(probability, given is not None)
            for start, end in places[row]:
                entity = self.chains.mention(referent, (start, end), token.sentence)
                word = max(token.span[0], start), min(token.span[1], end)
                mentions.append(
                    Mention(
                        start,
                        end,
                        text[start:end],
                        word,
                        FORMS[form],
                        label,
                        confidence,
                        entity,
                        links,
                    )
                )
        return mentions

    def _choose(
        self, spans: Ints, is_kept: Bools, probabilities: Floats, scores: Scores
    ) -> dict[int, _Choice]:
        """Label from the inside out, since some labels need an old or mediated mention within."""
        choices: dict[int, _Choice] = {}
        rows, places = np.flatnonzero(is_kept).tolist(), spans.tolist()
        for position, row in reversed(list(enumerate(rows))):
            inner = []
            for other in rows[position + 1 :]:
                if places[other][0] > places[row][1]:
                    break
                if places[other][1] <= places[row][1] and choices[other].label != NEW:
                    inner.append(other)
            options = [
                (probability * weight, probability, label)
                for label, probability, weight in zip(
                    self._labels, probabilities[row].tolist(), self._weights, strict=True
                )
                if inner or label not in self._scheme.nesting
            ]
            _, probability, label = max(options)
            if label in self._scheme.nesting:
                best = max(inner, key=lambda other: scores.nested[row, other])
                inner = [i for i in inner if i == best or scores.nested[row, i] > 0]
            choices[row] = _Choice(label, probability, inner)
        return choices

    def _best_candidates(self, scores: Scores) -> list[list[list[tuple[int, float]]]]:
        """For coreference and for anchors, each mention's best candidates and their chances."""
        logits = scores.links[self._index]
        padded = np.concatenate([logits, np.zeros((*logits.shape[:2], 1), np.float32)], axis=2)
        best = np.argsort(-logits, axis=2)[:, :, :_RANKED]
        chances = np.take_along_axis(softmax(padded), best, axis=2)
        return [
            [
                [(number, chance) for number, chance in zip(*row, strict=True) if chance > 0]
                for row in zip(numbers, kind, strict=True)
            ]
            for numbers, kind in zip(
                scores.pool.numbers[best].tolist(), chances.tolist(), strict=True
            )
        ]

    def _link(
        self,
        label: str,
        coreferents: list[tuple[float, Referent]],
        anchors: list[tuple[float, Referent]],
        subtypes: Floats,
        speaker: int,
        is_speakers_word: bool,
    ) -> tuple[str, Referent | None, tuple[Link, ...]]:
        """The final label, the earlier referent of a given mention, and the links."""
        scheme = self._scheme
        if speaker in self.chains.speakers:
            referent = self.chains.speakers[speaker]
            return scheme.given[0], referent, referent.links("coreference")
        if speaker:  # Their first *I* is nobody else's.
            others = {id(referent) for referent in self.chains.speakers.values()}
            coreferents = [item for item in coreferents if id(item[1]) not in others]
        kind = scheme.anchored.get(label)
        if label in scheme.given:
            # In `isnotes` a mention can be old with no one antecedent; in `gum` it cannot.
            must_link = len(scheme.given) > 1
            chance = coreferents[0][0] if coreferents else 0.0
            least = 0.0 if must_link else _LEAST_LINK * (2 if is_speakers_word else 0.2)
            if not must_link and subtypes[-1] > 0 and chance < 0.5:
                kind = "split"
            elif chance > least and (referent := _eligible(coreferents, must_link)):
                return label, referent, referent.links("coreference")
            elif must_link:
                return NEW, None, ()
        if kind == "split":
            parts = [referent for _, referent in anchors if referent.is_entity][:2]
            return label, None, tuple(link for part in parts for link in part.links(kind))
        if kind and anchors and (kind == "bridging" or anchors[0][0] > _LEAST_LINK):
            return label, None, anchors[0][1].links(kind, _subtypes(subtypes, kind))
        return label, None, ()


def _eligible(ranked: list[tuple[float, Referent]], entities_only: bool) -> Referent | None:
    return next((r for _, r in ranked if r.is_entity or not entities_only), None)


def _subtypes(logits: Floats, kind: str) -> tuple[str, ...]:
    """The best subtype of a link, and any other that is more likely than not."""
    fitting = [
        (logit, name)
        for logit, name in zip(logits.tolist(), SUBTYPES, strict=False)
        if kind != "comparative" or name.startswith("comparison")
    ]
    best, *others = sorted(fitting, reverse=True)
    return best[1], *(name for logit, name in others if logit > 0)
