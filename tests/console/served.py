"""The real program with its console on a free port, and clients for it. All are on loopback."""

import asyncio
import http.client
import json
import socket
from contextlib import closing

import aiohttp

from pieces import PATIENCE, Headless, eventually

HOME, STRANGER = "127.0.0.1", "127.0.0.2"
SMALL = ("--size", "480x270", "--particles", 3000, "--set", "look.trail=0.05")
BROWSER = {"Accept": "text/html", "Upgrade-Insecure-Requests": "1"}


def free_tcp_port():
    with socket.create_server((HOME, 0)) as probe:
        return probe.getsockname()[1]


def fetch(port, path, source=HOME, **headers):
    """The status, the body and the headers."""
    with closing(http.client.HTTPConnection(HOME, port, PATIENCE, (source, 0))) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


class Served(Headless):
    def __init__(self, data, *options, web=None, **more):
        self.data, self.web = data, web or free_tcp_port()
        super().__init__(data, "--set", f"console.port={self.web}", *SMALL, *options, **more)

    def __enter__(self):
        super().__enter__()
        eventually(lambda: self.code("/status") == 200)
        return self

    def code(self, path, source=HOME, **headers):
        return fetch(self.web, path, source, **headers)[0]

    def json(self, path):
        return json.loads(fetch(self.web, path)[1])

    def line(self, path, source=HOME, **headers):
        return closing(Line(self.web, path, source, headers))


class Line:
    """aiohttp's WebSocket client, made to block. It reads only while it is asked to."""

    def __init__(self, port, path, source=HOME, headers=None):
        self._loop = asyncio.new_event_loop()
        self._run = self._loop.run_until_complete

        async def connect():
            connector = aiohttp.TCPConnector(local_addr=(source, 0))
            self._session = aiohttp.ClientSession(connector=connector)
            return await self._session.ws_connect(f"http://{HOME}:{port}{path}", headers=headers)

        try:
            self._socket = self._run(connect())
        except aiohttp.ClientError:
            self.close()
            raise
        self.facts = {}

    def say(self, data):
        send = self._socket.send_bytes if isinstance(data, bytes) else self._socket.send_str
        self._run(send(data if isinstance(data, bytes | str) else json.dumps(data)))

    def press(self, hand, x, y):
        self.say([f"/hand/{hand}", x, y])
        self.say([f"/hand/{hand}/z", 1])

    def next(self):
        """Text or bytes, or None once it is closed."""
        frame = self._run(self._socket.receive(PATIENCE))
        if frame.type is aiohttp.WSMsgType.TEXT:
            self.facts |= json.loads(frame.data)
        return frame.data if isinstance(frame.data, str | bytes) else None

    def until(self, check):
        """Reads on until `check` holds for the facts."""
        eventually(lambda: self.next() is not None and check(self.facts))

    def picture(self):
        self.say("more")
        return eventually(lambda: isinstance(data := self.next(), bytes) and data)

    def close(self):
        self._run(self._session.close())
        self._loop.close()
