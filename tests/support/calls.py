"""A few requests for tests that need some call, and do not care which API answers it."""

WHO_AM_I = "Action=GetCallerIdentity&Version=2011-06-15"
FORM = "application/x-www-form-urlencoded"


def create_group(name):
    return (
        f"Action=CreateTargetGroup&Version=2015-12-01&Name={name}"
        "&Protocol=TCP&Port=80&VpcId=vpc-0123abcd"
    )


def on_the_wire(body, *headers):
    lines = ["POST / HTTP/1.1", "Host: localhost", f"Content-Type: {FORM}", *headers]
    return ("\r\n".join(lines) + f"\r\nContent-Length: {len(body)}\r\n\r\n{body}").encode()


def curl(body):
    """A shell command, for use under `raceway run`."""
    return f'curl -fsS -o /dev/null -d "{body}" "$AWS_ENDPOINT_URL"'
