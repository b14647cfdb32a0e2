"""The card of a newly trained model."""

from infostatus.storage.config import Config


def card(config: Config) -> str:
    training = config.training
    options = "\n".join(f"| `{name}` | {value} |" for name, value in training["options"].items())
    scores = "\n".join(
        f"| {name} | {training['dev float'][name]:.1f} | {value:.1f} |"
        for name, value in training["dev int8"].items()
        if name != "score"
    )
    return f"""# {config.identity}

An information status model for infostatus {config.library_version}, in the schemes \
{" and ".join(config.schemes)}. Use it with `infostatus tag --model FOLDER`.

## Data

It learned from {training["texts"]} texts, and its epoch was chosen on {training["dev texts"]} \
others. Before you share it, say here where they came from, who labelled them and under what \
licence. A fine-tuned model also carries the terms on the card of the model that it started from.

## Dev scores

From raw text, before calibration, at epoch {training["dev float"]["epoch"]}.

| measure | as trained | int8 |
|---|---|---|
{scores}

## Options

| option | value |
|---|---|
{options}
"""
