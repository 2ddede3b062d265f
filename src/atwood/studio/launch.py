"""Starts a studio's server."""

import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import ifaddr
import uvicorn

from atwood.base.errors import InputError
from atwood.studio.access import Access
from atwood.studio.files import HostFiles
from atwood.studio.server import MOST_BYTES, MOST_GUESTS, Studio

USUAL_PORTS = range(8642, 8662)  # a browser keeps its autosaves by port, so the same one is tried first
FILES_A_GUEST, OWN_FILES = 5, 64  # open at once: a socket, and the pipes to a worker


def launch(file: Path | None, port: int | None, share: bool, browser: bool, say: Callable[[str], None]) -> None:
    host_files, access = HostFiles(file), Access(share)
    if host_files.scene() is None and file:
        say(f"{file} is new: saving will make it.")
    with listener(port, share) as listening:
        port = listening.getsockname()[1]
        link = f"http://127.0.0.1:{port}/" + f"?token={access.tokens['host']}" * share
        say(f"The studio is at {link}" + " (your own link, which can save files)" * share)
        class_links = [f"http://{each}:{port}/?token={access.tokens['guest']}" for each in local_addresses() if share]
        for class_link in class_links:
            say(f"Give the class {class_link}")
        if (most_guests := room_for_guests()) < MOST_GUESTS and share:
            say(f"This system's limit on open files leaves room for {most_guests} guests; raise it with `ulimit -n`.")
        say("Press Ctrl-C to stop it.")
        if browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        config = uvicorn.Config(
            Studio(host_files, access, next(iter(class_links), ""), most_guests).app,
            log_level="warning",
            ws="websockets-sansio",
            ws_max_size=MOST_BYTES["host"],
            ws_per_message_deflate=False,
            ws_ping_timeout=None,  # the answer to a ping waits behind a slow request
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        uvicorn.Server(config).run([listening])


def listener(port: int | None, share: bool) -> socket.socket:
    for candidate in USUAL_PORTS if port is None else (port,):
        try:
            check_free("127.0.0.1" if share else "", candidate)
            listening = socket.create_server(("" if share else "127.0.0.1", candidate))
        except OSError as error:
            reason = (error.strerror or "").partition(" (")[0]
        else:
            listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # frames are small, and must not wait
            return listening
    raise InputError(f"--port: cannot listen on port {candidate}: {reason}; choose another, or 0 for any")


def check_free(host: str, port: int) -> None:
    """On macOS and Windows two studios could share a port, one for loopback: the other's link would open that one."""
    with socket.socket() as probe:
        if sys.platform != "win32":  # as the listener does, so that a port is free again as soon as it is closed
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))


def room_for_guests() -> int:
    """Raises the limit on open files as far as a class needs. macOS starts a process with 256."""
    if sys.platform == "win32":
        return MOST_GUESTS
    import resource

    wanted = OWN_FILES + FILES_A_GUEST * MOST_GUESTS
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft, hard = (wanted if each == resource.RLIM_INFINITY else min(each, wanted) for each in limits)
    with suppress(ValueError, OSError):
        if soft < hard:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, limits[1]))
            soft = hard
    return max(soft - OWN_FILES, 0) // FILES_A_GUEST


def local_addresses() -> list[str]:
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    return [each for each in found if not each.startswith(("127.", "169.254."))] or ["127.0.0.1"]
