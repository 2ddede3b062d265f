"""Builds the package, installs it outside the checkout, and uses it there. It needs git and a package index."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from packaging.tags import mac_platforms, platform_tags
from websockets.sync.client import connect

from atwood.native import store, targets

ROOT = Path(__file__).parents[1]
OWN_VERSION = "{}.{}".format(*sys.version_info)
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSIONS = [each.split()[-1] for each in PROJECT["classifiers"] if "Python :: 3." in each]


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options).stdout


def python_of(version):
    """From the path, or from pyenv, whose stand-ins on the path may not run."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    found = [*sorted(pyenv.glob(f"versions/{version}.*/bin/python")), shutil.which(f"python{version}")]
    for python in filter(None, [sys.executable] if version == OWN_VERSION else found):
        if subprocess.run([python, "-c", "import venv"], capture_output=True).returncode == 0:
            return python
    return None


class Installation:
    """A new environment, for a user whose home folder cannot be written to: so nothing can be compiled."""

    def __init__(self, folder, python, requirement):
        call(python, "-m", "venv", "--without-pip", folder / "environment")
        scripts = folder / "environment" / ("Scripts" if os.name == "nt" else "bin")
        self.folder, self.python, self.command = folder, scripts / "python", scripts / "atwood"
        clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        pip = sys.executable, "-m", "pip", "--python", shutil.which("python", path=scripts), "--quiet"
        call(*pip, "install", "--no-compile", requirement, env=clean)
        (home := folder / "home").touch()
        self.settings = {name: value for name, value in clean.items() if not name.startswith(("ATWOOD_", "XDG_"))}
        self.settings |= {"HOME": str(home), store.CACHE_FOLDER: str(home / "cache")}
        shutil.copytree(ROOT / "examples", folder / "examples")

    def run(self, *command, **settings):
        return call(*command, cwd=self.folder, env=self.settings | settings)

    def check_scene(self):
        options = "--until=0.5", "--every=0.5", "--measure=left.ay", "--csv=-"
        table = self.run(self.command, "run", "examples/atwood_machine.json", *options)
        assert float(table.split(",")[-1]) == pytest.approx(-0.1 * 9.81 / 2.3, rel=1e-9)

    def check_lusine(self):
        program = "examples/lusine/oscillator.lusine"
        assert json.loads(self.run(self.command, "lusine", "run", program, "--steps=10", "--json"))
        page = self.run(self.command, "lusine", "build", program, "--output=-")
        assert bundle("live") in page

    def check_studio(self):
        command = self.command, "studio", "examples/pendulum.json", "--port=0", "--no-browser"
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=self.folder, env=self.settings) as studio:
            try:
                check_server(studio.stdout.readline().split()[-1])
            finally:
                studio.kill()

    def check_manual(self):
        """What `atwood site` is made from."""
        count = self.run(self.python, "-c", "from atwood.site import manual; print(len(manual.chapters()))")
        assert int(count) == 1 + len(list(ROOT.glob("docs/*.md")))

    def check(self):
        self.check_scene()
        self.check_lusine()
        self.check_studio()
        self.check_manual()


def bundle(name):
    """Its end, which a page holds as it is."""
    return (ROOT / f"src/atwood/pages/bundles/{name}.js").read_text(encoding="utf-8").strip()[-60:]


def check_server(link):
    with build_opener(ProxyHandler({})).open(link) as page:
        assert bundle("studio") in page.read().decode()
    unlimited = dict.fromkeys(("max_size", "open_timeout", "ping_interval"))
    with connect(link.replace("http", "ws") + "engine", origin=link.rstrip("/"), proxy=None, **unlimited) as line:

        def ask(method, **fields):
            line.send(f"{method} {json.dumps(fields)}")
            return json.loads(line.recv())["result"]

        ask("load", scene=json.loads(line.recv())["result"]["scene"])
        assert ask("frame", time=0.1, watch={}, look={})["time"] == pytest.approx(0.1)
        lessons = [entry for entry in ask("list_gallery") if entry["shelf"] == "lessons"]
        assert len(lessons) == len(list(ROOT.glob("examples/*.json")))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, which is thereby checked too."""
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    [file] = folder.glob("*.whl")
    return file


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """Of a repository of the files as they stand, committed or not."""
    repository = tmp_path_factory.mktemp("repository")
    call("git", "init", "--quiet", "--bare", repository)
    git = "git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "user.name=CI", "-c", "user.email=ci@invalid"
    call(*git, "add", "--all", cwd=ROOT)
    call(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=All", cwd=ROOT)
    return f"git+{repository.as_uri()}"


@pytest.fixture(scope="module")
def installed(wheel, git_url, tmp_path_factory):
    """Each installation by name, as a future: they are made side by side."""
    plans = {"git": (sys.executable, git_url)} | {version: (python_of(version), wheel) for version in VERSIONS}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield {
            name: pool.submit(Installation, tmp_path_factory.mktemp("user"), python, requirement)
            for name, (python, requirement) in plans.items()
            if python
        }


def test_the_wheel_holds_the_whole_package_and_a_kernel_for_each_target(wheel):
    tag = wheel.stem.partition("-py3-none-")[2]
    assert tag in platform_tags() and not tag.startswith("linux")  # which an index refuses
    with zipfile.ZipFile(wheel) as archive:
        held = {name.removeprefix("atwood/") for name in archive.namelist()}
    source = (file for file in store.PACKAGE.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    assert held >= {file.relative_to(store.PACKAGE).as_posix() for file in source} | {"py.typed"}
    assert held >= {f"native/compiled/{store.file_name(target)}" for target in targets.all_targets()}


@pytest.mark.parametrize(("machine", "tag"), [("arm64", "macosx_11_0_arm64"), ("x86_64", "macosx_10_13_x86_64")])
def test_a_wheel_for_macos_does_not_demand_the_version_that_built_it(machine, tag):
    platform_tag = runpy.run_path(str(ROOT / "hatch_build.py"))["platform_tag"]
    assert platform_tag(mac_platforms((15, 2), machine)) == tag


def test_a_dependency_without_a_wheel_is_named_and_not_built(tmp_path):
    """In a project of the same shape, whose one dependency comes only as source."""
    shutil.copy(ROOT / "start.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text('[build-system]\nrequires = ["llvmlite"]\nbuild-backend = "none"')
    (tmp_path / "llvmlite-9.tar.gz").touch()
    settings = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, tmp_path / "start.py", "studio"], env=settings, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "atwood needs llvmlite, which has no wheel" in done.stderr and "docs/browser.md" in done.stderr


def test_a_git_url(installed):
    installed["git"].result().check()


@pytest.mark.parametrize("version", VERSIONS)
def test_the_wheel(installed, version):
    if version not in installed:
        pytest.skip(f"there is no Python {version}")
    installed[version].result().check()


@pytest.mark.skipif(targets.own_target() == "portable", reason="this processor runs only one")
def test_both_kernels_give_the_same_bits(installed):
    user, script = installed["git"].result(), Path(__file__).with_name("outcomes.py")
    fast, portable = (user.run(user.python, script, **{targets.PORTABLE: on}).splitlines() for on in ("", "1"))
    assert (fast[0], portable[0]) == ("avx2", "portable")
    assert len(fast) > 10
    assert fast[1:] == portable[1:]
