"""A loopback server that stands for the real web, and counts every connection that reaches it."""

import socket
import socketserver
import ssl
import threading
from contextlib import suppress

REAL = b"the real web"


class Canary:
    """Answers HTTP with `REAL`, over TLS too if given a context. With `udp`, it also counts datagrams.

    A request for /stream gets half of its reply at once, and the rest after `release` is set.
    """

    def __init__(self, port=0, tls: ssl.SSLContext | None = None, udp=False):
        self._datagrams = self._own = 0
        self.requests = []
        self.release = threading.Event()
        self.tls = tls
        self._servers = [_Tcp(("127.0.0.1", port), self._connected)]
        self.port = self._servers[0].server_address[1]
        if udp:
            self._servers.append(socketserver.UDPServer(("127.0.0.1", self.port), self._datagram))

    def __enter__(self):
        for server in self._servers:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def reached(self):
        """How many connections were made before this call, including any that were still to be accepted."""
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as own:
            own.sendall(b"COUNT\n")
            return int(own.makefile().readline())

    def _datagram(self, request, address, _server):
        self._datagrams += 1
        query, sock = request
        sock.sendto(query[:2] + b"\x81\x85" + query[4:], address)  # "refused", should it be DNS

    def _connected(self, sock, _address, server):
        with suppress(OSError):
            sock.settimeout(30)
            first = sock.recv(6, socket.MSG_PEEK)
            if first == b"COUNT\n":
                sock.recv(6)
                self._own += 1
                sock.sendall(b"%d\n" % (server.accepted - self._own + self._datagrams))
            elif first.startswith(b"\x16") and self.tls:
                with self.tls.wrap_socket(sock, server_side=True) as secure:
                    self._answer(secure)
            elif first[:3].isalpha():
                self._answer(sock)

    def _answer(self, sock):
        with sock.makefile("rb") as file:
            head = b"".join(iter(lambda: (line := file.readline()).strip() and line, b""))
            length = head.lower().partition(b"content-length:")[2].split()[:1]
            self.requests.append(head + b"\r\n" + file.read(int(length[0]) if length else 0))
        sock.sendall(
            b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n" % len(REAL) + REAL[:4]
        )
        if b" /stream " in head:
            self.release.wait(60)
        sock.sendall(REAL[4:])


class _Tcp(socketserver.ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    accepted = 0

    def process_request(self, request, client_address):
        self.accepted += 1
        super().process_request(request, client_address)
