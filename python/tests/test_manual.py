import re

from conftest import CHECKOUT, write_model


def test_the_samples_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_model(tmp_path / "chair.glb")
    page = CHECKOUT / "docs/python.md"
    text, names = page.read_text(), {}
    for sample in re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        lines_before = "\n" * text.count("\n", 0, sample.start(1))
        exec(compile(lines_before + sample[1], page, "exec"), names)
    assert (tmp_path / "out/chair/transforms.json").exists()
