"""Score one annotation against another."""

from infostatus.evaluation.agreement import Comparison, Difference, compare
from infostatus.evaluation.report import Evaluation, evaluate

__all__ = ["Comparison", "Difference", "Evaluation", "compare", "evaluate"]
