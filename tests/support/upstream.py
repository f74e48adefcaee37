"""Servers on loopback that stand in for an upstream."""

import contextlib
import http.server
import threading


@contextlib.contextmanager
def stub(answer):
    """Yields a URL. answer(method, target, headers, body) gives (status, headers, body), or raw
    bytes to send in place of a response."""

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        wbufsize = -1

        def serve(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            result = answer(self.command, self.path, dict(self.headers), body)
            if isinstance(result, bytes):
                self.wfile.write(result)
                self.close_connection = True
                return
            status, headers, content = result
            self.send_response_only(status)
            for name, value in ({"Content-Length": len(content)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(content)

    for method in ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"):
        setattr(Handler, f"do_{method}", Handler.serve)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def signed(service):
    scope = f"key/20300101/us-east-1/{service}/aws4_request"
    return {"Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, Signature=0"}
