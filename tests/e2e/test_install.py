"""The three ways in: a fresh clone, a wheel and a git URL. Each needs the package index."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.outside import PROJECT, tool
from tests.support.readme import readme_example
from tests.support.servers import ANY_PORTS

pytestmark = pytest.mark.timeout(600)

OUTSIDE_OUR_ENVIRONMENT = {"VIRTUAL_ENV": "", "PYTHONPATH": "", "MAKEFLAGS": "", "MAKELEVEL": ""}


def run(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | OUTSIDE_OUR_ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    """What a clone would hold if the working tree were committed now."""
    git, clone = tool("git"), tmp_path / "clone"
    if not (PROJECT / ".git").exists():
        pytest.skip("needs a git checkout")
    listing = run(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=PROJECT)
    for name in listing.split("\0"):
        if (PROJECT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, clone / name)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    run(git, "init", "--quiet", cwd=clone)
    run(git, "add", "--all", cwd=clone)
    run(git, *identity, "commit", "--quiet", "--no-gpg-sign", "--message=test", cwd=clone)
    return clone


def assert_the_example_plays(bin_folder, server, folder):
    (folder / "play.py").write_text(readme_example(server.target))
    first, *turns, last = run(bin_folder / "python", "play.py", cwd=folder).splitlines()
    assert first == "10000"
    assert turns
    books = run(bin_folder / "rakeless", "audit", cwd=folder).splitlines()
    assert books[0] == "The books in rakeless-data/rakeless.db balance."
    assert ["player", f"{int(last):,}"] in [line.split() for line in books]


def test_make_run_serves_from_a_fresh_clone(clone, processes):
    arguments = f"ARGS={' '.join(ANY_PORTS)} --pace 0"
    command = (tool("make"), "run", f"PYTHON={sys._base_executable}", arguments)
    server = processes.launch(*command, folder=clone, **OUTSIDE_OUR_ENVIRONMENT)
    assert_the_example_plays(clone / ".venv" / "bin", server.wait_until_ready(), clone)
    assert run("git", "status", "--short", cwd=clone) == "?? play.py\n"


@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_it_installs_and_serves_outside_the_checkout(source, clone, processes, tmp_path):
    uv, home = tool("uv", PROJECT / ".tools" / "bin"), tmp_path / "home"
    home.mkdir()
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(uv, "build", "--out-dir", home, cwd=clone)
        (package,) = home.glob("*.whl")
    run(uv, "venv", "--python", sys.executable, "venv", cwd=home)
    run(uv, "pip", "install", "--python", "venv", package, cwd=home)
    shutil.rmtree(clone)

    bin_folder = home / "venv" / "bin"
    server = processes.launch(bin_folder / "rakeless", "serve", *ANY_PORTS, "--pace=0", folder=home)
    assert_the_example_plays(bin_folder, server.wait_until_ready(), home)
