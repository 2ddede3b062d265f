"""Who gets in, and what one connection can cost the others."""

import asyncio
import json
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import Mock

import pytest
from studio_user import Server
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from atwood.cli import main
from atwood.studio import launch
from atwood.studio.files import HostFiles
from atwood.studio.launch import listener
from atwood.studio.worker import Allowance, Worker

EXAMPLES = Path(__file__).parents[2] / "examples"
PENDULUM = json.loads((EXAMPLES / "pendulum.json").read_text(encoding="utf-8"))
ROPE = {"kind": "rope", "a": "bob", "at_b": [0, 0], "length": "1.1 m", "links": 50}
ENDLESS = PENDULUM | {"world": {"step": 100, "substeps": 10**6}, "elements": {"rope": ROPE}}  # minutes for a step
TO_THE_END = 'frame {"time": 100, "watch": {}, "look": {}}'


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    home = tmp_path_factory.mktemp("class")
    file = Path(shutil.copy(EXAMPLES / "pendulum.json", home / "private-name.json"))
    with Server(home, file, "--share") as running:
        host, guest = re.findall(r"\?token=\S+", running.said)[:2]
        yield running.port, host, guest, file


def status_of(port, query="", **headers):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", f"/{query}", headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


@contextmanager
def talk(port, query="", origin="own"):
    origin = f"http://127.0.0.1:{port}" if origin == "own" else origin
    with connect(f"ws://127.0.0.1:{port}/engine{query}", origin=origin, proxy=None, max_size=None) as line:
        line.greeting = json.loads(line.recv())["result"]
        yield line


def ask(line, method, **fields):
    line.send(f"{method} {json.dumps(fields)}")
    return json.loads(line.recv(60))


def test_without_share_it_listens_on_loopback_only():
    for share, address in ((False, "127.0.0.1"), (True, "0.0.0.0")):
        with listener(0, share) as listening:
            assert listening.getsockname()[0] == address


def test_another_sites_name_or_page_is_turned_away(server):
    port = server[0].port
    assert [status_of(port, Host=f"{name}:{port}") for name in ("127.0.0.1", "localhost")] == [200, 200]
    assert [status_of(port, Host=name) for name in (f"example.test:{port}", "192.0.2.1", "[", "")] == [403] * 4
    for origin in ("http://example.test", f"http://127.0.0.1:{port + 1}", "null", None):
        with pytest.raises(InvalidStatus, match="403"), talk(port, origin=origin):
            pass


def test_a_shared_studio_needs_its_token(shared):
    port, host, guest, _ = shared
    assert [status_of(port, query) for query in (host, guest, "", guest[:-1], "?token=%C3%A9")] == [
        200,
        200,
        *[403] * 3,
    ]
    assert [status_of(port, guest, Host=name) for name in ("192.0.2.1:80", "example.test")] == [200, 403]
    with pytest.raises(InvalidStatus, match="403"), talk(port):
        pass


def test_a_guest_gets_the_scene_but_not_the_hosts_files(shared):
    port, host, guest, file = shared
    before = file.read_bytes()
    with talk(port, host) as teacher, talk(port, guest) as student:
        assert ask(teacher, "keep", draft={"title": "the answers"}) == {"result": None}
        assert student.greeting["scene"] == PENDULUM
        assert "error" in ask(student, "save", scene={"format": 1}, stamp=None)
        assert "error" in ask(student, "keep", draft={})
        assert file.read_bytes() == before
    with talk(port, host) as teacher, talk(port, guest) as student:
        assert teacher.greeting["draft"] == {"title": "the answers"}
        assert teacher.greeting["address"].endswith(guest)  # for "Copy link", which must not pass on the host's token
        assert not re.search("the answers|private-name", json.dumps(student.greeting))


def test_saving_asks_before_it_removes_comments(tmp_path):
    (tmp_path / "a.json").write_text('{"format": 1} // mine')
    host_files = HostFiles(tmp_path / "a.json")
    assert host_files.save(PENDULUM, host_files.stamp()) == {"doubt": "has comments, which saving would remove"}
    assert host_files.scene() == {"format": 1}


def test_saving_does_not_overwrite_what_another_program_wrote(shared):
    port, host, _, file = shared
    with talk(port, host) as line:
        file.write_text(json.dumps(PENDULUM, indent=1))
        assert ask(line, "save", scene=PENDULUM, stamp=line.greeting["stamp"]) == {
            "result": {"doubt": "has changed on disk since it was opened here"}
        }
        assert "unknown field" in ask(line, "save", scene=PENDULUM | {"oops": 1}, stamp=None)["error"]
        assert "stamp" in ask(line, "save", scene=PENDULUM, stamp=None)["result"]


def test_a_message_that_is_too_large_ends_only_its_connection(shared):
    port, _, guest, _ = shared
    with talk(port, guest) as large, talk(port, guest) as other:
        with pytest.raises(ConnectionClosedError, match="at most 2 MB"):
            ask(large, "load", scene=PENDULUM | {"title": "x" * (2 << 20)})
        assert ask(other, "load", scene=PENDULUM)["result"]["problems"] == []


def test_a_heavy_scene_stalls_no_other(shared):
    port, _, guest, _ = shared
    with talk(port, guest) as heavy, talk(port, guest) as light:
        assert ask(heavy, "load", scene=ENDLESS)["result"]["problems"] == []
        ask(light, "load", scene=PENDULUM)
        heavy.send(TO_THE_END)
        times = [ask(light, "frame", time=k / 240, watch={}, look={})["result"]["time"] for k in range(10)]
        assert times == pytest.approx([k / 240 for k in range(10)])
        with pytest.raises(TimeoutError):
            heavy.recv(0)


def test_work_beyond_the_allowance_is_stopped_and_the_next_request_starts_afresh():
    async def converse(worker):
        requests = [f"load {json.dumps({'scene': ENDLESS})}", TO_THE_END, f"load {json.dumps({'scene': PENDULUM})}"]
        try:
            return [json.loads(await worker.ask(request)) for request in requests]
        finally:
            worker.close()

    with ThreadPoolExecutor() as thread:  # this one may be running Playwright's loop
        _, stopped, again = thread.submit(asyncio.run, converse(Worker(Allowance(4.0, None)))).result()
    assert stopped["lost"] and stopped["error"].startswith("the scene took over 4 s")
    assert again["result"]["problems"] == []


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "the file ends too soon"), ('{"format": 2}', "upgrade atwood"), ('{"format": 1, "bodys": {}}', "bodies")],
)
def test_a_file_that_is_no_scene_is_refused_at_once(content, message, tmp_path, capsys):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(SystemExit) as exit_:
        main(["studio", str(tmp_path / "bad.json"), "--no-browser"])
    assert exit_.value.code == 2 and message in capsys.readouterr().err


def test_a_port_that_is_taken_is_refused(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit) as exit_:
        main(["studio", "--port", str(taken.getsockname()[1]), "--no-browser"])
    assert exit_.value.code == 2 and "cannot listen on port" in capsys.readouterr().err


@pytest.mark.parametrize("share", [False, True])
def test_a_second_studio_takes_no_port_that_the_first_has_on_another_address(monkeypatch, share):
    first = ("127.0.0.1" if share else "", launch.USUAL_PORTS[0])

    class AsOnMacOS(Mock):
        """There, only the very same address is in use."""

        def bind(self, address):
            if address == first:
                raise OSError(48, "Address already in use")
            self.address = address

    def create_server(address):
        (listening := AsOnMacOS()).bind(address)
        return listening

    monkeypatch.setattr(socket, "socket", lambda: nullcontext(AsOnMacOS()))
    monkeypatch.setattr(socket, "create_server", create_server)
    assert listener(None, share).address[1] == launch.USUAL_PORTS[1]


@pytest.mark.skipif(sys.platform != "linux", reason="it counts files in /proc")
def test_the_limit_on_open_files_is_raised_for_a_class_or_else_sets_its_size(tmp_path):
    limits = "import resource as r; r.setrlimit(r.RLIMIT_NOFILE, (256, {})); "
    room = "from atwood.studio.launch import room_for_guests; print(room_for_guests())"
    found = [int(subprocess.check_output([sys.executable, "-c", limits.format(hard) + room])) for hard in (1024, 256)]
    assert found == [100, 38]
    with Server(tmp_path, "--share") as running, ExitStack() as stack:
        guest, counts = re.findall(r"\?token=\S+", running.said)[1], []
        for _ in range(3):
            ask(stack.enter_context(talk(running.port, guest)), "load", scene=PENDULUM)
            counts.append(len(list(Path(f"/proc/{running.process.pid}/fd").iterdir())))
    assert counts[0] <= launch.OWN_FILES and counts[2] - counts[1] <= launch.FILES_A_GUEST
