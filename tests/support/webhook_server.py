"""An HTTPS server on loopback that plays admission and conversion webhooks."""

import base64
import http.server
import json
import ssl
import threading
import urllib.parse


def patching(*operations):
    patch = base64.b64encode(json.dumps(operations).encode()).decode()
    return {"allowed": True, "patchType": "JSONPatch", "patch": patch}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        name = urllib.parse.urlsplit(self.path).path.removeprefix("/")
        self.server.asked.append((name, review["request"]))
        answer = self.server.hooks[name](review["request"])
        if isinstance(answer, dict):
            response = {"uid": review.pop("request")["uid"]} | answer
            answer = 200, json.dumps(review | {"response": response})
        status, text = answer
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", len(text))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class WebhookServer(http.server.ThreadingHTTPServer):
    """Each of `hooks` takes a review's request, and returns its response, or a status and a body.
    `asked` lists the names and requests so far."""

    def __init__(self, certificate, ca_file):
        super().__init__(("127.0.0.1", 0), Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*certificate)
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.ca_bundle = base64.b64encode(ca_file.read_bytes()).decode()
        self.hooks, self.asked = {}, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def client_config(self, name, hook):
        """Its URL has two slashes, like those that envtest writes."""
        self.hooks[name] = hook
        return {"url": f"https://127.0.0.1:{self.server_port}//{name}", "caBundle": self.ca_bundle}

    def handle_error(self, *_):
        """A client may leave, or refuse the certificate."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
