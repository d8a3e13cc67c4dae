import json

from click.testing import CliRunner

from localguard.cli import main
from tests.support.builders import record, segment


def test_it_measures_a_segment_and_leaves_the_viewers_folder_alone(tmp_path, home):
    path = tmp_path / "弹幕 1.so"
    path.write_bytes(segment(*(record(f"第{number % 30}次看", id=number) for number in range(1, 61))))
    result = CliRunner().invoke(main, ["bench", str(path), "--json", "--device", "cpu"])
    figures = json.loads(result.stdout)
    assert (figures.pop("provider"), figures.pop("distinct_lines")) == ("CPUExecutionProvider", 30)
    assert figures.pop("idle_cpu_share") >= 0
    assert all(figure > 0 for figure in figures.values())
    assert figures["all_models_mb"] > figures["start_mb"]
    assert not home.exists()


def test_a_file_without_lines_is_named(tmp_path):
    (tmp_path / "empty.txt").touch()
    result = CliRunner().invoke(main, ["bench", str(tmp_path / "empty.txt")])
    assert result.exit_code == 2
    assert "empty.txt holds no line" in result.stderr
