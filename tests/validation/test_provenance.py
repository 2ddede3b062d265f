import shutil
import subprocess

import pytest

from atwood.validation.provenance import provenance

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *arguments):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "__init__.py").write_text("")
    git(tmp_path, "init")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Start")
    return tmp_path


@needs_git
def test_a_checkout_gives_its_commit_and_says_if_it_was_edited(checkout):
    clean = provenance(checkout)
    assert (clean.commit, clean.dirty) == (git(checkout, "rev-parse", "HEAD")[:10], False)
    (checkout / "__init__.py").write_text("edited = True")
    assert provenance(checkout).dirty


@needs_git
def test_a_copy_installed_inside_another_project_does_not_take_its_commit(checkout):
    installed = checkout / ".venv" / "atwood"
    installed.mkdir(parents=True)
    (installed / "__init__.py").write_text("")
    assert provenance(installed).commit is None


def test_without_git_the_commit_is_unknown(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert (provenance().commit, provenance().dirty) == (None, False)
