import numpy as np
import torch
from torch import nn

from infostatus.inference.runtime import open_session
from infostatus.storage import weights
from infostatus.training.export import write_graphs
from infostatus.training.quantised import with_int8
from infostatus.training.smoothing import smoothing


def int8_error(model, inputs, folder):
    """That of the exported graph, relative to the float layer's output."""
    folder.mkdir()
    write_graphs(with_int8(model), {"encoder": {"inputs": (inputs, (0,))}}, folder)
    (outputs,) = open_session(folder / "encoder.onnx").run(None, {"inputs": inputs.numpy()})
    true = model.encoder(inputs).detach().numpy()
    return np.linalg.norm(outputs - true) / np.linalg.norm(true)


def test_one_huge_input_no_longer_drowns_the_others(tmp_path):
    torch.manual_seed(0)
    model, inputs = nn.ModuleDict({"encoder": nn.Linear(256, 256)}), torch.randn(50, 256)
    inputs[:, 7] *= 100
    model.encoder.weight.data[:, 7] /= 100
    plain = int8_error(model, inputs, tmp_path / "plain")
    with smoothing(model):
        model.encoder(inputs)
    assert int8_error(model, inputs, tmp_path / "smoothed") < 0.03 < 0.2 < plain
    floats = weights.dequantise(weights.read(tmp_path / "smoothed"))
    assert set(floats) == {"encoder.weight", "encoder.bias"}
    assert np.allclose(floats["encoder.weight"], model.encoder.weight.detach(), atol=2e-3)
