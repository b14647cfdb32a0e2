"""Time fastcoref on each JSON list of texts that comes in. It imports nothing of ours."""

import json
import sys
from importlib.metadata import version
from time import perf_counter

import spacy
import torch
from fastcoref import FCoref
from fastcoref.coref_models.modeling_fcoref import FCorefModel
from transformers import AutoConfig, AutoModel, AutoTokenizer

WEIGHTS, BASE = "biu-nlp/f-coref", "distilbert/distilroberta-base"
# The defaults of fastcoref's trainer, but with fewer spans kept than its 0.4, in F-coref's favour.
HEAD = {
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
    "max_segment_len": 512,
}


def load(folder: str) -> tuple[FCoref, str]:
    options = {"device": "cpu", "nlp": spacy.blank("en"), "enable_progress_bar": False}
    try:
        return FCoref(WEIGHTS, **options), f"with its own weights, `{WEIGHTS}`"
    except OSError:
        save_untrained(folder)
    return FCoref(folder, **options), (
        f"**on `{BASE}` with untrained heads**, because its weights, `{WEIGHTS}`, could not be "
        "downloaded"
    )


def save_untrained(folder: str) -> None:
    config = AutoConfig.from_pretrained(BASE)
    config.coref_head = HEAD
    torch.manual_seed(0)
    model = FCorefModel(config)
    model.base_model.load_state_dict(AutoModel.from_pretrained(BASE).state_dict())
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(BASE).save_pretrained(folder)


def main() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    model, weights = load(sys.argv[1])
    model.predict(["She entered a cabin, and its roof leaked."])
    versions = ", ".join(f"{n} {version(n)}" for n in ("fastcoref", "torch", "transformers"))
    description = f"F-coref is fastcoref's own code in float32 ({versions}), {weights}."
    print(json.dumps(description), file=answers, flush=True)
    for line in sys.stdin:
        texts, start = json.loads(line), perf_counter()
        results = model.predict(texts)
        seconds = perf_counter() - start
        if len(results) != len(texts):
            sys.exit("F-coref skipped a text that is over its length limit")
        print(seconds, file=answers, flush=True)


if __name__ == "__main__":
    main()
