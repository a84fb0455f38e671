import re

from tests.support.outside import PROJECT


def readme_example(target):
    (example,) = re.findall(r"```python\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL)
    assert "127.0.0.1:50051" in example
    return example.replace("127.0.0.1:50051", target)
