"""Turn a window's scores into mentions whose spans, labels and links agree with each other."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat

from infostatus.document import Link, Mention, Span
from infostatus.inference.arrays import sigmoid, softmax
from infostatus.inference.calibration import Calibration
from infostatus.inference.chains import Chains, Referent
from infostatus.inference.choose import choose_labels, non_crossing
from infostatus.inference.links import Evidence, link, link_chances
from infostatus.inference.scores import Candidates, Scores
from infostatus.schemes import FORMS, SCHEMES, Scheme

Given = Mapping[tuple[int, int], Sequence[Span]]
"""The user's mentions in a window, by their first and last word."""


class Decoder:
    """Decodes the windows of one discourse, in order."""

    def __init__(self, text: str, scheme: Scheme, calibration: Calibration) -> None:
        self.chains = Chains()
        self._text, self._scheme, self._calibration = text, scheme, calibration
        self._index = list(SCHEMES).index(scheme.name)

    def decode(self, found: Candidates, scores: Scores, given: Given | None) -> list[Mention]:
        scheme, spans = self._scheme, found.spans.tolist()
        logits = scores.statuses[:, self._index, : len(scheme.labels) + 1]
        places: list[Sequence[Span]] = [[found.window.span(*span)] for span in spans]
        if given is None:
            both = sigmoid(found.span_logits[self._index]) + 1 - softmax(logits)[:, 0]
            chances = (both / 2).tolist()
            rows = non_crossing(spans, chances, self._calibration.threshold)
        else:
            chances = [1.0] * len(spans)
            rows = [row for row, (first, last) in enumerate(spans) if (first, last) in given]
            places = [given.get((a, b), own) for (a, b), own in zip(spans, places, strict=True)]
        # A later sentence can bridge to a verb, though no mention has come yet.
        first_sentence = int((found.window.sentences == 0).sum()) * (not self.chains.referents)
        opening = min([first_sentence, *(spans[row][1] + 1 for row in rows)])
        probabilities, biases = softmax(logits[:, 1:]), self._calibration.biases
        choices = choose_labels(spans, rows, probabilities, scores.nested, scheme, biases, opening)
        heads, forms = found.heads.tolist(), [FORMS[form] for form in found.forms.tolist()]
        taken_heads, mentions = {heads[row] for row in rows}, []
        for row, evidence in enumerate(self._evidence(scores)):
            head = found.window.tokens[heads[row]]
            if row not in choices:
                # A clause or a bare modifier can be referred to, though it is no mention here.
                is_phrase = forms[row] == "other" or spans[row][0] == spans[row][1]
                can_be_meant = is_phrase and heads[row] not in taken_heads
                self.chains.add(
                    Referent(places[row][0], head.sentence, False) if can_be_meant else None
                )
                continue
            choice = choices[row]
            label, referent, links = link(choice.ranking, evidence, scheme, self.chains)
            probability = choice.probabilities[label] * chances[row]
            confidence = self._calibration.confidence(probability, given is not None)
            if label in scheme.nesting:
                links = tuple(Link("nested", *places[inner][0]) for inner in choice.inner)
            if referent and referent.sentence < head.sentence - 1:
                label = scheme.given[-1]
            if referent is None or not referent.is_entity:
                referent = Referent(None, head.sentence, True)
            self.chains.add(referent, evidence.role * evidence.is_i)
            for start, end in places[row]:
                entity = self.chains.mention(referent, (start, end), head.sentence)
                word = max(head.span[0], start), min(head.span[1], end)
                text = self._text[start:end]
                mentions.append(
                    Mention(start, end, text, word, forms[row], label, confidence, entity, links)
                )
        return mentions

    def _evidence(self, scores: Scores) -> Iterator[Evidence]:
        pool = scores.pool
        numbers = repeat(pool.numbers.tolist())
        coreferents, anchors = link_chances(scores.links[self._index])
        roles, is_i = pool.roles.tolist(), pool.is_i.tolist()
        return map(Evidence, numbers, coreferents, anchors, scores.subtypes, roles, is_i)
