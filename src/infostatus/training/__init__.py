"""Train, calibrate and export the joint model. Everything here needs the extra `train`."""

from importlib.util import find_spec

from infostatus.errors import MissingExtraError

if not all(map(find_spec, ("torch", "transformers", "onnx", "onnxscript", "peft"))):
    raise MissingExtraError("training", "train")
