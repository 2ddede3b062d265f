"""The web application: one page, and a WebSocket from it to a worker."""

import asyncio
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from atwood.base.errors import AtwoodError, InputError
from atwood.native.machine import engine
from atwood.studio import page
from atwood.studio.access import Access, Role
from atwood.studio.files import HostFiles
from atwood.studio.messages import answer, verbs_of
from atwood.studio.protocol import Greeting
from atwood.studio.worker import Allowance, Worker, warm_up

MOST_BYTES: dict[Role, int] = {"host": page.MOST_BYTES, "guest": 2 << 20}  # in one message
ALLOWANCES: dict[Role, Allowance] = {"host": Allowance(60.0, None), "guest": Allowance(15.0, 1 << 30)}
MOST_GUESTS = 100
MOST_WAITING = 8  # requests of one connection, before it is no longer read
TOO_BIG, TRY_LATER, REFUSED = 1009, 1013, 1008  # the WebSocket standard's reasons for closing
STRANGER = "This studio answers only at the link that `atwood studio` printed. Ask for that link."


class Studio:
    def __init__(
        self, host_files: HostFiles, access: Access, class_link: str = "", most_guests: int = MOST_GUESTS
    ) -> None:
        self._host_files, self._access, self._class_link, self._most_guests = (
            host_files,
            access,
            class_link,
            most_guests,
        )
        self._compiled: Future[None] = Future()
        self._gallery: asyncio.Task[str] | None = None
        self._guests = 0
        self._desk_verbs = verbs_of(host_files.save, host_files.keep)
        routes = [Route("/", self._page), WebSocketRoute("/engine", self._talk)]
        self.app = Starlette(routes=routes, lifespan=self._lifespan)

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        threading.Thread(target=self._compile, daemon=True).start()  # meanwhile the page can say what it waits for
        yield

    def _compile(self) -> None:
        self._compiled.set_running_or_notify_cancel()
        try:
            engine()
            warm_up()
        except Exception as error:
            self._compiled.set_exception(error)
        else:
            self._compiled.set_result(None)

    async def _page(self, request: Request) -> Response:
        if not self._access.role_of(request):
            return PlainTextResponse(STRANGER, 403)
        return HTMLResponse(page.html(), headers=page.headers())

    async def _talk(self, socket: WebSocket) -> None:
        role = self._access.role_of(socket)
        if not role:
            return await socket.close(REFUSED)
        await socket.accept()
        if role == "guest" and self._guests >= self._most_guests:
            return await socket.close(TRY_LATER, f"this studio already has its {self._most_guests} guests")
        worker, requests = Worker(ALLOWANCES[role]), asyncio.Queue[str](MOST_WAITING)
        self._guests += role == "guest"
        # Listening goes on during the work, so that the work stops as soon as its browser leaves.
        jobs = listen(socket, requests, MOST_BYTES[role]), self._reply(socket, requests, role, worker)
        tasks = list(map(asyncio.create_task, jobs))
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with suppress(WebSocketDisconnect):
                done.pop().result()
        finally:
            self._guests -= role == "guest"
            for task in tasks:
                task.cancel()
            worker.close()
        return None

    async def _reply(self, socket: WebSocket, requests: asyncio.Queue[str], role: Role, worker: Worker) -> None:
        try:
            await asyncio.shield(asyncio.wrap_future(self._compiled))
        except AtwoodError as error:
            return await socket.send_json({"error": str(error)})
        await socket.send_json({"result": await asyncio.to_thread(self._greeting, role)})
        while True:
            request = await requests.get()
            method = request[:20].partition(" ")[0]
            if method in self._desk_verbs and role == "host":
                reply = (await asyncio.to_thread(answer, self._desk_verbs, request)).decode()
            elif method == "list_gallery":  # made once for everyone
                self._gallery = self._gallery or asyncio.create_task(ask_apart("list_gallery {}", "host"))
                reply = await asyncio.shield(self._gallery)
            elif method == "import_file":
                reply = await ask_apart(request, role)
            else:
                reply = await worker.ask(request)
            await socket.send_text(reply)

    def _greeting(self, role: Role) -> Greeting:
        host_files, is_host, greeting = self._host_files, role == "host", page.greeting()
        greeting.update(
            {"key": host_files.key, "host": is_host, "mostBytes": MOST_BYTES[role], "stamp": host_files.stamp()}
        )
        if is_host:
            greeting.update({"file": host_files.file.name if host_files.file else None, "draft": host_files.draft()})
        if is_host and self._class_link:  # the host's own address has the token that can save files
            greeting["address"] = self._class_link
        try:
            greeting["scene"] = host_files.scene()
        except InputError as error:
            greeting["trouble"] = str(error) if is_host else "the shared scene cannot be read just now"
        return greeting


async def listen(socket: WebSocket, requests: asyncio.Queue[str], most_bytes: int) -> None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        request = message.get("text") or ""
        if len(request) > most_bytes:
            return await socket.close(TOO_BIG, f"a message may hold at most {most_bytes >> 20} MB")
        await requests.put(request)
    return None


async def ask_apart(request: str, role: Role) -> str:
    """In a process of its own, whose end costs nobody a run."""
    worker = Worker(ALLOWANCES[role])
    try:
        return await worker.ask(request)
    finally:
        worker.close()
