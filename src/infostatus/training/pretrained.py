"""Start a joint model from a Hugging Face encoder, or from a model folder."""

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from infostatus.errors import ModelError
from infostatus.inference.lexicon import Lexicon
from infostatus.storage import weights
from infostatus.storage.config import TOKENIZER, Config
from infostatus.storage.locate import find, with_weights
from infostatus.training.network import JointModel

_ATTENTION = "eager"  # In bfloat16 on a CPU, it trains faster than the fused kind.


def from_encoder(name: str) -> tuple[JointModel, Lexicon]:
    transformer, lexicon = load_encoder(name)
    return _joint_model(transformer), lexicon


def load_encoder(name: str) -> tuple[PreTrainedModel, Lexicon]:
    try:
        transformer = AutoModel.from_pretrained(
            name, attn_implementation=_ATTENTION, dtype=torch.float32
        )
        tokenizer = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"cannot load the encoder {name!r}: {cause}") from None
    return transformer, Lexicon(tokenizer.backend_tokenizer.to_str())


def from_model(name: str) -> tuple[JointModel, Lexicon]:
    """The model's own int8 weights, as floats."""
    config = Config.read(folder := find(name))
    if config.kind != "joint":
        raise ModelError(
            f"{name}: only a joint model can be fine-tuned, and this is a {config.kind}"
        )
    folder = with_weights(folder, config)
    architecture = AutoConfig.for_model(**config.transformer)
    model = _joint_model(AutoModel.from_config(architecture, attn_implementation=_ATTENTION))
    floats = weights.dequantise(weights.read(folder))
    model.load_state_dict({name: torch.from_numpy(array) for name, array in floats.items()})
    return model, Lexicon.read(folder / TOKENIZER)


def _joint_model(transformer: PreTrainedModel) -> JointModel:
    transformer.register_module("pooler", None)  # Nothing here reads its output.
    for name, module in transformer.named_modules():
        if name.endswith("attention.self.dropout") and isinstance(module, torch.nn.Dropout):
            module.p = 0.0  # Drawing a mask for every pair of pieces is slow on a CPU.
    # Words that training never meets stay comparable with those it does.
    transformer.get_input_embeddings().requires_grad_(False)
    return JointModel(transformer)
