"""Where PyTorch computes, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from infostatus.errors import ModelError
from infostatus.inference.runtime import gpu_number


def device_named(name: str) -> torch.device:
    gpu = gpu_number(name)
    if gpu is not None and gpu >= torch.cuda.device_count():
        raise ModelError(f"PyTorch finds no GPU {name!r} on this machine: use --device cpu")
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in it: emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


def bfloat16(device: torch.device) -> torch.autocast:
    """A CPU compiles a kernel for each new shape, so pad the inputs to a few lengths."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


@contextmanager
def without_denormals() -> Iterator[None]:
    """Masked softmaxes yield numbers so small that a CPU crawls. The setting affects all floats."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
