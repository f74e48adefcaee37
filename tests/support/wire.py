"""A client at the level of bytes."""

import http.client
import socket
import ssl

HEALTH = b"GET /_raceway/health HTTP/1.1\r\nHost: localhost\r\n\r\n"


class Wire:
    def __init__(self, server):
        self.server = server
        self.use(socket.create_connection(("127.0.0.1", server.port), timeout=60))

    def use(self, connected):
        self.socket = connected
        self.file = connected.makefile("rb")

    def start_tls(self, name):
        context = ssl.create_default_context(cafile=self.server.dir / "ca.pem")
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        self.use(context.wrap_socket(self.socket, server_hostname=name))
        return self

    def send(self, data):
        self.socket.sendall(data)
        return self

    def head(self):
        return self.file.readline().decode().strip(), http.client.parse_headers(self.file)

    def response(self):
        line, headers = self.head()
        return int(line.split()[1]), self.file.read(int(headers["Content-Length"])).decode()

    def close(self):
        self.file.close()
        self.socket.close()
