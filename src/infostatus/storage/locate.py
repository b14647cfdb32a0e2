"""From a model's name to a folder that is ready to run."""

import os
from pathlib import Path

from infostatus.errors import ModelError
from infostatus.storage.config import CONFIG, Config

BUNDLED = Path(__file__).parents[1] / "models"
DEFAULT_MODEL = "fast"


def find(model: str | os.PathLike[str]) -> Path:
    """A bundled model's name wins over a folder of that name, which `./fast` reaches."""
    names = sorted(config.parent.name for config in BUNDLED.glob(f"*/{CONFIG}"))
    if isinstance(model, str) and model in names:
        return BUNDLED / model
    if not Path(model, CONFIG).is_file():
        choices = ", ".join([*names, "or a folder that `infostatus train` wrote"])
        raise ModelError(f"{model}: no such model: use {choices}")
    return Path(model).resolve()


def is_model(name: str) -> bool:
    """Whether it is one of ours. A Hugging Face folder has a `config.json` too, but no graphs."""
    return any((folder / name / "encoder.onnx").is_file() for folder in (BUNDLED, Path()))


def portable_name(folder: Path) -> str:
    """What another process, or another machine with the same files, can `find` a model by."""
    return folder.name if folder.parent == BUNDLED else str(folder)


def with_weights(folder: Path, config: Config, *, progress: bool = False) -> Path:
    """The folder itself or, for an adapter, its merge with the base encoder in the user's cache."""
    if config.base is None:
        return folder
    from infostatus.storage.adapter import merged  # It imports the hub's client.

    return merged(folder, config, progress=progress)
