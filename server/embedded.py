"""The server that runs alone, with no Nginx or uWSGI."""

import signal
from contextlib import suppress
from pathlib import Path

import ifaddr
from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from flask import Flask

from fitmotion.errors import UnavailableError

_LOOPBACK = "127.0.0.1"
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "tun", "utun")
_THREADS = 4
_BACKLOG = 256
_LARGEST_HEADER_BYTES = 32_000


class EmbeddedServer:
    """Listens as soon as it is made. On the network it speaks HTTPS alone, to hide tokens."""

    def __init__(self, app: Flask, port: int, home: Path, *, lan: bool) -> None:
        address = "0.0.0.0" if lan else _LOOPBACK, port  # noqa: S104
        self._server = wsgi.Server(address, app, _THREADS, request_queue_size=_BACKLOG)
        self._server.max_request_header_size = _LARGEST_HEADER_BYTES
        host = lan_address() if lan else _LOOPBACK
        if lan:
            from server.certificate import certificate_for, offer  # It costs 10 MB.

            pem = certificate_for(host, home)
            self._server.ssl_adapter = BuiltinSSLAdapter(str(pem), str(pem))
            offer(app, pem)
        try:
            self._server.prepare()
        except OSError as error:
            raise UnavailableError(
                f"port {port} cannot be used; choose another with --port"
            ) from error
        self.url = f"{'https' if lan else 'http'}://{host}:{self._server.bind_addr[1]}"

    def run(self) -> None:
        """Serve until Ctrl-C or SIGTERM, then let the requests in hand finish."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            self._server.serve()
        self._server.stop()


def lan_address() -> str:
    """Return this machine's address on its local network."""
    addresses = [
        address.ip
        for adapter in ifaddr.get_adapters()
        if not adapter.name.startswith(_VIRTUAL)
        for address in adapter.ips
        if isinstance(address.ip, str) and not address.ip.startswith(("127.", "169.254."))
    ]
    return min(addresses, key=lambda each: not each.startswith("192.168."), default=_LOOPBACK)
