"""Listening beyond loopback, which is tested only where there is no other network."""

import json
import socket


def test_beyond_loopback_the_control_api_needs_the_token(serve):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    server = serve("", "--bind", "0.0.0.0")
    assert server.request("GET", "/_raceway/health")[0] == 401
    headers = {"Authorization": f"Bearer {server.env['RACEWAY_TOKEN']}", "Host": "raceway:7223"}
    status, text = server.request("GET", "/_raceway/health", headers=headers)
    assert (status, json.loads(text)["status"]) == (200, "ok")
