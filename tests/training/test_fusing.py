import numpy as np
import onnx
import pytest
import torch

from localguard.detectors.spam.features import Vocabulary
from localguard.inference.device import Session
from training.common.export import export_float, quantize
from training.spam.cells import NO_CELLS, Architecture, Edge
from training.spam.fusing import streamline
from training.spam.network import WIDTH, PlainEmbeddings, Student

POOLING = Architecture(
    cells=1, edges=[Edge(0, 2, "average_pool"), Edge(2, 3, "conv3"), Edge(1, 4, "identity")]
)


@pytest.mark.parametrize("architecture", [NO_CELLS, POOLING])
def test_the_streamlined_graph_gives_the_same_logits(tmp_path, architecture):
    torch.manual_seed(0)
    vocabulary = Vocabulary(["", "", "", "", *"春夏秋冬"], [0] * 8, ngram_buckets=1)
    characters = vocabulary.encode(["春夏秋冬春", "冬冬夏山秋"])
    inputs = {"characters": characters, "ngrams": vocabulary.ngrams(characters)}
    path = tmp_path / "model.onnx"
    export_float(Student(PlainEmbeddings(vocabulary).folded(), architecture), inputs, path)
    quantize(path, path, [inputs], keep_float="/embeddings/")
    before = Session(path).run(None, inputs)[0]

    streamline(path, WIDTH)
    assert {"AveragePool", "Cast"}.isdisjoint(node.op_type for node in onnx.load(path).graph.node)
    np.testing.assert_allclose(Session(path).run(None, inputs)[0], before, atol=0.01)
