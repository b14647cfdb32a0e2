"""Train an encoder through a LoRA (Hu et al. 2022), and keep only what differs from its base."""

from pathlib import Path

import peft
from peft.tuners.lora import LoraLayer
from safetensors.numpy import load_file, save

from infostatus.errors import ModelError
from infostatus.storage import adapter, weights
from infostatus.training.network import JointModel


def add(model: JointModel, rank: int) -> None:
    config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    peft.inject_adapter_in_model(config, model.encoder.transformer)
    for layer in model.modules():
        if isinstance(layer, LoraLayer):
            layer.cast_input_dtype_enabled = False  # It would undo autocast, at much cost.


def fold(model: JointModel) -> weights.Arrays:
    """Merge the adapter into the model's weights, and return its matrices."""
    matrices = {}
    for name, layer in list(model.named_modules()):
        if isinstance(layer, LoraLayer):
            up = layer.lora_B.get_parameter("default.weight") * layer.scaling["default"]
            down = layer.lora_A.get_parameter("default.weight")
            for part, matrix in (("up", up), ("down", down)):
                matrices[f"{name}.{part}"] = matrix.detach().half().cpu().numpy()
            layer.get_base_layer().get_parameter("weight").data += (up @ down).detach()
            model.set_submodule(name, layer.get_base_layer())
    return matrices


def split_off(folder: Path, encoder: str, matrices: weights.Arrays) -> dict[str, str] | None:
    """Write an exported model's adapter, and its weights again just as users will merge them.

    Returns the base's description, or None if the hub cannot supply it and the model stays whole.
    """
    own = {k: v for k, v in weights.read(folder).items() if not k.startswith(adapter.TRANSFORMER)}
    index = weights.read_index(folder)
    if Path(encoder).exists():
        return None
    try:
        base = adapter.download(encoder, None)
        arrays = adapter.merge(load_file(base), own | matrices, index)
    except (ModelError, KeyError, TypeError):  # No such file, or other names or number types in it.
        return None
    weights.write(folder, arrays, index)
    (folder / adapter.ADAPTER).write_bytes(save(own | matrices))  # `save_file` makes it private.
    return {"name": encoder, "revision": base.parent.name, "sha256": adapter.sha256(base)}
