"""Follows the README and each page of docs/ as a reader would: in order, in a folder that has the examples.

| Block | What is done with it |
|---|---|
| python | It runs. In `print(x)  # 2.5 N: why`, the numbers before the colon must be what is printed, to those digits |
| json | It is loaded and run. It may be a scene, some of a scene's fields, or one shape or element |
| csv | It is read as measured data |
| lusine | It runs. Without a `main` it goes on from the program before |
| sh | Each `atwood` command must succeed. One that serves, or that takes long, need only be well formed |

A block is also saved, for those after it, if the paragraph before or after says: Save this (or it) as `NAME`.
"""

import ast
import json
import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import typer
from markdown_it import MarkdownIt

import atwood
from atwood.cli import app
from atwood.kinds import ELEMENTS, SHAPES
from atwood.site import manual
from atwood.validation.benchmark import Topic
from atwood.validation.runner import run_one
from atwood.validation.topics import friction

ROOT = Path(__file__).parents[1]
PAGES = {file.name: file for file in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
COMMANDS = typer.main.get_command(app)
NUMBER = r"(?<![\w.])-?\d+(?:\.\d*)?(?:e[-+]?\d+)?"
ATWOOD = r"(?:atwood|python3? (?:-m atwood|start\.py(?! test))) (.*)"
NOT_RUN = re.compile(r"^(studio|validate|site)\b|--scheduler|--\w+-completion")


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(PAGES[page].read_text(encoding="utf-8"))


def inline(page):
    return [child for token in tokens_of(page) for child in token.children or ()]


def command_of(words):
    """The innermost command that the words name, and the words after that."""
    command = COMMANDS
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def options_of(command):
    return {flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag.startswith("--")}


def check_printed(printed, comment):
    shown = re.findall(NUMBER, comment.partition(":")[0].replace("−", "-"))
    found = re.findall(NUMBER, printed)
    assert not shown or len(found) == len(shown), f"{printed!r} is not {comment!r}"
    for value, expected in zip(found, shown, strict=False):
        digits, _, power = expected.partition("e")
        last_place = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
        assert float(value) == pytest.approx(float(expected), abs=last_place / 2), f"{printed!r} is not {comment!r}"


class Reader:
    """It has a method for each language."""

    def __init__(self, command, capsys):
        self.command, self.capsys, self.names, self.program = command, capsys, {}, ""

    def python(self, text):
        if text.startswith("@topic.benchmark"):
            exec(text, vars(friction) | {"topic": (topic := Topic("New"))})
            outcome = run_one(*topic.benchmarks)
            assert outcome.failures == 0, outcome.lines()
            return
        for statement in ast.parse(text).body:
            exec(compile(ast.Module([statement], []), "<example>", "exec"), self.names)
            printed, line = self.capsys.readouterr().out, text.splitlines()[statement.end_lineno - 1]
            if printed:
                check_printed(printed, line.partition("  # ")[2])

    def json(self, text):
        if text.startswith('{"kind"'):  # the bodies that it names are not there
            fields = json.loads(text)
            assert (SHAPES | ELEMENTS)[fields["kind"]](**fields).written() == fields
            return
        Path("example.json").write_text(f'{{"format": 1, {text}}}' if text[0] == '"' else text, encoding="utf-8")
        atwood.simulate(atwood.load("example.json"), 0.1)

    def csv(self, text):
        Path("example.csv").write_text(text, encoding="utf-8")
        atwood.read_table("example.csv")

    def lusine(self, text):
        self.program = text if "void main" in text else self.program + text
        atwood.Program.from_text(self.program).step(100)

    def sh(self, text):
        for line in text.replace("\\\n", "").splitlines():
            words = shlex.split(line, comments=True)
            for word in words:
                if re.match(r"(benchmarks|docs|examples|schema|src|tests|\.ci)/", word):
                    assert any(ROOT.glob(word)), line
            if ours := re.match(ATWOOD, shlex.join(words[: words.index(">")] if ">" in words else words)):
                if NOT_RUN.search(ours[1]):
                    check_options(ours[1])
                else:
                    status, _, errors = self.command(ours[1])
                    assert status == 0, f"{line}\n{errors}"


def check_options(line):
    command, rest = command_of(line.split())
    assert command is not COMMANDS or rest[0].startswith("--") or rest[0].isupper(), f"no such command: {line}"
    assert set(re.findall(r"(?<![\w-])--[\w-]+", line)) <= {"--help", *options_of(command)}, line


@pytest.fixture
def reader(command, capsys, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return Reader(command, capsys)


@pytest.mark.parametrize("page", [page for page in PAGES if any(token.info for token in tokens_of(page))])
def test_the_examples_work(page, reader):
    tokens = tokens_of(page)
    for index, token in enumerate(tokens):
        if token.type == "fence" and token.info not in ("", "text"):
            around = " ".join(each.content for each in tokens[index - 2 : index + 3] if each.type == "inline")
            saved = re.search(r"Save (?:this|it) as\s+`(.+?)`", around)
            if saved and saved[1].endswith(f".{token.info}"):
                Path(saved[1]).write_text(token.content, encoding="utf-8")
            getattr(reader, token.info)(token.content)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "print(58.854)  # 58.86 N"),
        ("python", "print(1, 2)  # 1 K: or 2"),
        ("json", '"bodys": {}'),
        ("json", '{"kind": "rod", "a": "bob", "at_c": [0, 0]}'),
        ("lusine", "float<m> x = 1 s; void main() {}"),
        ("sh", "atwood run examples/pendulum.json --until 1 --measure bob.z"),
        ("sh", "python3 start.py studio --prot 1"),
        ("sh", "pytest tests/absent"),
    ],
)
def test_a_wrong_example_would_be_caught(language, text, reader):
    with pytest.raises((AssertionError, atwood.InputError)):
        getattr(reader, language)(text)


def test_the_tutorial_s_error_is_the_real_one(reader):
    blocks = [token.content for token in tokens_of("lusine-tutorial.md") if token.type == "fence"]
    Path("ball.lusine").write_text(blocks[0].replace("ball.speed * dt", "ball.speed"), encoding="utf-8")
    assert reader.command("lusine check ball.lusine")[2] in blocks


@pytest.mark.parametrize(("right", "wrong"), [('"2 kg"', '"2 m"'), ('"at_b"', '"at_bb"')])
def test_the_mistakes_in_a_scene_get_the_messages_shown(right, wrong):
    blocks = [token.content for token in tokens_of("scenes.md") if token.type == "fence"]
    with pytest.raises(atwood.InputError) as refusal:
        atwood.Scene.from_dict(json.loads(blocks[0].replace(right, wrong)))
    assert str(refusal.value) in "".join(blocks).splitlines()


@pytest.mark.parametrize("page", PAGES)
def test_the_files_commands_and_names_that_it_mentions_exist(page):
    for token in inline(page):
        address = urlsplit(token.attrs.get("href") or token.attrs.get("src") or "")
        assert address.scheme or (PAGES[page].parent / address.path).exists(), address.path
        if token.type == "code_inline":
            if ours := re.match(ATWOOD, token.content):
                check_options(ours[1])
            if name := re.fullmatch(r"atwood\.(\w+)(\(.*\))?", token.content):
                assert name[1] in (*atwood.__all__, "__version__")


@pytest.mark.parametrize("page", ["architecture.md", "developing.md", "method.md", "validation.md"])
def test_the_source_files_that_it_names_exist(page):
    files = [
        *ROOT.iterdir(),
        *(file for folder in (".ci", "src", "tests", "web") for file in (ROOT / folder).rglob("*")),
    ]
    paths = "".join(f"{file.as_posix()}{'/' * file.is_dir()}\n" for file in files)
    named = {token.content for token in inline(page) if re.fullmatch(r"[\w./]+(\.py|\.tsx?|\.lusine|/)", token.content)}
    assert named and [name for name in named if f"/{name}\n" not in paths] == []


def test_the_readme_lists_every_page_and_each_link_finds_its_heading():
    chapters = {Path(each.place).stem.replace("index", "README") + ".md": each for each in manual.chapters()}
    assert chapters.keys() == PAGES.keys()
    assert [*dict.fromkeys(each.part for each in chapters.values())] == ["", "Learn", "Do", "Look up", "How it works"]
    anchors = {f"{page}#{section.anchor}" for page, each in chapters.items() for section in each.sections}
    for file in (*PAGES.values(), ROOT / "CHANGELOG.md"):
        links = re.findall(r"\]\((?:docs/)?([\w-]+\.md)?(#[^)]+)\)", file.read_text(encoding="utf-8"))
        assert {(page or file.name) + anchor for page, anchor in links} - anchors == set(), file.name


def test_every_command_and_option_is_in_the_docs():
    text = "".join(file.read_text(encoding="utf-8") for file in PAGES.values())
    commands = COMMANDS.commands | {f"lusine {name}": each for name, each in command_of(["lusine"])[0].commands.items()}
    assert [name for name in commands if f"atwood {name}" not in text] == []
    flags = set().union(*map(options_of, [COMMANDS, *commands.values()]))
    assert flags - set(re.findall(r"--[\w-]+", text)) == set()


@pytest.mark.parametrize("owner", ["Scene", "Simulation", "Run", "Sweep", "Program"])
def test_every_public_member_is_in_the_docs(owner):
    code = " ".join(token.content for page in PAGES for token in inline(page) if token.type == "code_inline")
    members = {*vars(getattr(atwood, owner)), *getattr(atwood, owner).__annotations__}
    assert {name for name in members if name[0] != "_"} - set(re.findall(r"\w+", code)) == set()


def test_our_names_in_the_translation_exist():
    ours = set(atwood.__all__)
    for each in (getattr(atwood, name) for name in atwood.__all__):
        ours |= {*dir(each), *getattr(each, "measures", ()), *getattr(each, "model_fields", ())}
    rows = re.findall(r"(?m)^\|.*\|(.*)\|$", PAGES["other-engines.md"].read_text(encoding="utf-8"))
    named = set(re.findall(r"`(?:\w+\.)?(\w+)[^`]*`", " ".join(rows)))
    assert len(named) > 50 and named - ours <= {"t", "pairs"}
