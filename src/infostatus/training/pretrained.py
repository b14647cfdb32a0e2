"""Start a joint model from a Hugging Face encoder."""

import peft
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from infostatus.errors import ModelError
from infostatus.inference.lexicon import Lexicon
from infostatus.training.network import JointModel

# On a CPU, dropout inside attention costs much and plain attention is the faster kind.
TRANSFORMER_SETTINGS = {"attn_implementation": "eager"}


def from_encoder(name: str) -> tuple[JointModel, Lexicon]:
    try:
        transformer = AutoModel.from_pretrained(name, **TRANSFORMER_SETTINGS)
        tokenizer = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot load the encoder {name!r}: {str(error).splitlines()[0]}"
        ) from None
    return joint_model(transformer), Lexicon(tokenizer.backend_tokenizer.to_str())


def joint_model(transformer: PreTrainedModel) -> JointModel:
    transformer.pooler = None
    for name, module in transformer.named_modules():
        if name.endswith("attention.self.dropout"):
            module.p = 0.0
    # Words that training never meets stay comparable with those it does.
    transformer.get_input_embeddings().requires_grad_(False)
    return JointModel(transformer)


def add_adapter(model: JointModel, rank: int) -> None:
    """Freeze the encoder and give each of its linear layers a LoRA (Hu et al. 2022)."""
    config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    peft.inject_adapter_in_model(config, model.encoder.transformer)
    for layer in model.modules():
        if isinstance(layer, peft.tuners.lora.LoraLayer):
            layer.cast_input_dtype_enabled = False  # It would undo autocast, at much cost.
