"""A model kept as an adapter: its base comes from the hub, and is merged once with NumPy."""

import os
import shutil
from collections.abc import Mapping
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import platformdirs
from filelock import FileLock
from safetensors.numpy import load_file
from tqdm import tqdm

from infostatus.errors import ModelError
from infostatus.storage import weights
from infostatus.storage.config import Config

ADAPTER = "adapter.safetensors"
BASE_FILE = "model.safetensors"
TRANSFORMER = "encoder.transformer."
"""Starts the name of each weight that comes from the base."""


def merged(folder: Path, config: Config, *, progress: bool = False) -> Path:
    """A complete model folder in the cache. It appears whole or not at all."""
    assert config.base
    cache = Path(os.environ.get("INFOSTATUS_CACHE") or platformdirs.user_cache_dir("infostatus"))
    target = cache / config.digest
    if target.is_dir():
        return target
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.is_dir():
                _build(folder, config.base, target, progress)
    except OSError as error:
        raise ModelError(
            f"{cache}: {error.strerror}: set INFOSTATUS_CACHE to another folder"
        ) from None
    return target


def download(name: str, revision: str | None, *, progress: bool = False) -> Path:
    bar: Any = partial(tqdm, disable=not progress)
    try:
        path = huggingface_hub.hf_hub_download(name, BASE_FILE, revision=revision, tqdm_class=bar)
    except Exception as error:  # The client passes on its HTTP library's errors too.
        cause = str(error).partition("\n")[0]
        raise ModelError(f"cannot download the base encoder {name} from the hub: {cause}") from None
    return Path(path)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def merge(
    base: weights.Arrays, adapter: weights.Arrays, index: Mapping[str, Any]
) -> weights.Arrays:
    """The weights that an index lists: the adapter's own, or the base's plus `up @ down`."""
    arrays = dict(adapter)
    # A checkpoint saved with a task head puts the architecture's name before each weight's.
    base = {name.partition(".")[2]: array for name, array in base.items()} | base
    for name in index:
        if name in arrays or name.endswith(weights.SCALE):
            continue
        module, _, kind = name.rpartition(".")
        original = f"{module}.weight" if kind in weights.QUANTISED else name
        array = base[original.removeprefix(TRANSFORMER)].astype(np.float32)
        if original.endswith(".weight") and f"{module}.up" in adapter:
            # In float64, so that rounding to int8 comes out the same on every machine.
            up, down = (adapter[f"{module}.{part}"].astype(np.float64) for part in ("up", "down"))
            array = (array + up @ down).astype(np.float32)
        if kind == "matrix":
            factors = adapter.get(f"{module}.{weights.SMOOTHING}")
            arrays |= weights.quantise_linear(module, array, factors)
        elif kind == "table":
            arrays |= weights.quantise_table(module, array)
        else:
            arrays[name] = array
    return arrays


def _build(folder: Path, base: Mapping[str, str], target: Path, progress: bool) -> None:
    file = download(base["name"], base["revision"], progress=progress)
    if sha256(file) != base["sha256"]:
        raise ModelError(
            f"{file}: these are not the weights of {base['name']} that the model was trained on: "
            "delete the file to download it again"
        )
    part = target.with_suffix(".part")
    shutil.rmtree(part, ignore_errors=True)  # What an interrupted run left.
    part.mkdir()
    for source in folder.iterdir():
        if source.is_file() and source.name != ADAPTER:
            shutil.copyfile(source, part / source.name)
    index = weights.read_index(folder)
    weights.write(part, merge(load_file(file), load_file(folder / ADAPTER), index), index)
    part.rename(target)
