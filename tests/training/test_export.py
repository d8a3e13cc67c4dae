import numpy as np
import onnx
import torch
from torch import nn

from localguard.inference.device import Session
from training.common.export import export_float, quantize_weights
from training.common.token_scales import scale_each_token


def test_with_a_scale_for_each_token_a_loud_line_does_not_move_a_quiet_one(tmp_path):
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(32, 32), nn.GELU(), nn.Linear(32, 8))
    lines = (torch.randn(2, 5, 32) * torch.tensor([1, 100])[:, None, None]).numpy()
    path = tmp_path / "model.onnx"
    export_float(network, {"states": lines}, path)
    quantize_weights(path, path, ["MatMul"])
    model = onnx.load(path)
    scale_each_token(model)
    onnx.save(model, path)

    quiet = Session(path).run(None, {"states": lines})[0][0]
    np.testing.assert_allclose(quiet, network(torch.from_numpy(lines[0])).detach(), atol=0.03)
