"""A certificate and its key, made anew so that no private key is kept in the repository."""

import subprocess

COMMAND = "openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=example.com -keyout - -out -"


def new_key_pair():
    """The certificate and the key, in PEM."""
    text = subprocess.run(COMMAND.split(), check=True, capture_output=True, text=True).stdout
    start = text.index("-----BEGIN CERTIFICATE")
    return text[start:], text[:start]
