"""The figures that Hou (2021) printed: recall, precision and F. None is reproduced here."""

from infostatus.paper import settings as names
from infostatus.paper.jobs import BASHI, SCICORP
from infostatus.paper.pair import ISASSIGN, MENEXT

Figures = tuple[float, float, float]

PRUNED_AT_10 = "menext, L=10"

TABLE_2: dict[str, Figures] = {
    names.NOUN_PHRASES: (78.0, 67.1, 72.1),
    names.RULES: (74.2, 70.8, 72.5),
    names.BIAFFINE: (88.7, 86.6, 87.7),
    PRUNED_AT_10: (83.5, 92.4, 87.7),
    MENEXT: (92.8, 91.5, 92.1),
}

CLASSES = (
    "old", "mediated/worldKnowledge", "mediated/syntactic", "mediated/aggregate",
    "mediated/function", "mediated/comparative", "mediated/bridging", "new", "overall",
)  # fmt: skip
"""The order of the figures below. On gold mentions, all three overall figures are the accuracy."""

TABLE_3: dict[str, tuple[Figures, ...]] = {
    names.CLS_OTHER: (
        (88.4, 90.0, 89.2), (77.7, 79.5, 78.6), (83.7, 81.1, 82.4), (80.1, 79.3, 79.7),
        (73.4, 85.5, 79.0), (90.5, 86.7, 88.6), (51.0, 54.5, 52.7), (86.6, 85.2, 85.9),
        (83.7, 83.7, 83.7),
    ),
    names.CLS: (
        (89.0, 92.0, 90.5), (78.0, 80.9, 79.4), (85.7, 81.8, 83.7), (77.7, 75.9, 76.8),
        (71.9, 80.7, 76.0), (78.7, 85.4, 81.9), (47.8, 53.5, 50.5), (88.2, 84.9, 86.5),
        (84.3, 84.3, 84.3),
    ),
    ISASSIGN: (
        (88.8, 91.8, 90.3), (79.2, 79.4, 79.3), (84.7, 83.5, 84.1), (76.8, 77.5, 77.1),
        (90.6, 81.7, 85.9), (87.7, 88.1, 87.9), (54.1, 59.9, 56.9), (88.8, 85.8, 87.3),
        (85.1, 85.1, 85.1),
    ),
}  # fmt: skip

TABLE_4: dict[str, tuple[Figures, ...]] = {
    names.NOUN_PHRASES: (
        (66.4, 77.3, 71.4), (49.8, 58.9, 54.0), (67.0, 53.9, 59.8), (60.7, 61.5, 61.1),
        (76.6, 63.6, 69.5), (73.5, 56.9, 64.1), (50.2, 42.1, 45.8), (70.8, 49.1, 58.0),
        (65.8, 56.7, 60.9),
    ),
    names.RULES: (
        (79.8, 81.4, 80.6), (65.0, 61.3, 63.1), (57.0, 60.8, 58.9), (28.0, 31.9, 29.8),
        (70.3, 50.6, 58.8), (52.2, 55.2, 53.7), (42.2, 44.5, 43.3), (58.2, 49.8, 53.7),
        (63.4, 60.5, 61.9),
    ),
    names.BIAFFINE: (
        (83.2, 86.6, 84.9), (72.4, 69.3, 70.8), (77.4, 70.2, 73.6), (61.1, 63.2, 62.2),
        (73.4, 73.4, 73.4), (74.3, 72.3, 73.3), (51.6, 53.1, 52.3), (74.1, 70.6, 72.3),
        (75.5, 73.8, 74.6),
    ),
    MENEXT: (
        (85.0, 89.1, 87.0), (74.9, 70.8, 72.8), (80.4, 76.3, 78.3), (69.7, 72.1, 70.8),
        (81.2, 81.2, 81.2), (82.2, 79.7, 80.9), (51.3, 53.5, 52.4), (79.0, 75.4, 77.1),
        (78.9, 77.8, 78.3),
    ),
}  # fmt: skip

TABLE_5: dict[str, dict[str, Figures]] = {
    BASHI: {"Yu and Poesio (2020)": (34.2, 34.4, 34.3), MENEXT: (59.7, 25.5, 35.8)},
    SCICORP: {"Yu and Poesio (2020)": (35.7, 45.0, 39.8), MENEXT: (47.6, 36.0, 41.0)},
}

FOOTNOTE_7: dict[str, Figures] = {
    "Yu et al. (2020)": (87.9, 89.7, 88.8),
    MENEXT: (91.1, 90.4, 90.8),
}

TABLE_6_ACCURACY = {
    "Hou et al. (2013), collective": 78.9,
    "Hou et al. (2013), cascaded collective": 78.6,
    "Hou (2016), incremental LSTM": 78.6,
    "Hou (2020b), BERT-large": 83.7,
    "ISAssign": 85.1,
}
