import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.training.two_processes import train


@pytest.mark.skipif(sys.platform != "linux", reason="PyTorch's launcher is supported on Linux alone")
def test_two_processes_share_the_batches_and_end_with_the_same_weights(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = (
        f"launch --multi_gpu --num_processes 2 --main_process_port {port} -m tests.training.two_processes"
    )
    subprocess.run(
        [sys.executable, "-m", "accelerate.commands.accelerate_cli", *launch.split(), tmp_path],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo"},
        check=True,
        timeout=300,
    )
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1))

    assert first["whole"]["seen"] == [[1], [3], [5]] * 2
    assert second["whole"]["seen"] == [[2], [4], [1]] * 2
    assert first["whole"]["weights"] == second["whole"]["weights"]
    assert first["resumed"] == {"weights": first["whole"]["weights"], "seen": [[3], [5]]}
    assert [path.name for path in tmp_path.glob("written-by-*")] == ["written-by-0"]
    together = train([[1, 2], [3, 4], [5, 1]], tmp_path / "alone.pt")
    assert first["whole"]["weights"] == pytest.approx(together["weights"], abs=1e-5)
