"""Scenario files as editors save them and people type them."""

import json

import pytest
from support.raceway import ROOT, raceway, upstream_options

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "trailing-spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no-last-line-break": lambda text: text.rstrip().encode(),
    "notepad": lambda text: text.replace("\n", " \r\n").encode("utf-8-sig"),
    "powershell": lambda text: ("\ufeff" + text).replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}

RULE = "faults:\n  - name: café\n    match: sts.GetCallerIdentity\n    hold: 500ms\n"
SHARED = """\
faults:
  - &outage
    name: première
    match: &identity sts.GetCallerIdentity
    reply: {status: 503}
  - <<: *outage
    name: second
  - <<: [{reply: {status: 502}}, *outage]
    name: third
expect:
  - {match: *identity, status: 503, total: 2}
"""
IDENTIFY = "Action=GetCallerIdentity&Version=2011-06-15"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize("form", SAVED_AS)
def test_builtin_scenarios_load_alike_however_they_are_saved(tmp_path, form):
    originals = sorted((ROOT / "scenarios").glob("*.yaml"))
    for path in originals:
        (tmp_path / path.name).write_bytes(SAVED_AS[form](path.read_text()))
    for options in {tuple(upstream_options(path.read_text())) for path in originals}:
        names = [p.name for p in originals if tuple(upstream_options(p.read_text())) == options]
        result = raceway("check", *options, *names, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        assert result.stdout == raceway("check", *options, *names, cwd=ROOT / "scenarios").stdout


@pytest.mark.parametrize("form", SAVED_AS)
def test_anchors_and_merge_keys_make_the_rules_that_they_spell(tmp_path, form):
    (tmp_path / "shared.yaml").write_bytes(SAVED_AS[form](SHARED))
    client = f'for n in 1 2 3 4; do curl -sS -o /dev/null -d "{IDENTIFY}" $AWS_ENDPOINT_URL; done'
    result = raceway("run", "shared.yaml", "--report", ".", "--", "sh", "-c", client, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    journal = map(json.loads, (tmp_path / "journal.jsonl").read_text().splitlines())
    assert [(line["status"], line.get("fault")) for line in journal] == [
        (503, "première"),
        (503, "second"),
        (502, "third"),
        (200, None),
    ]


def test_each_form_of_a_duration_lasts_exactly_that_long(serve):
    server = serve()
    forms = {"500ms": 500, "500 ms": 500, "1.5s": 1500, "1m30s": 90000, "2 Minutes": 120000}
    for duration, milliseconds in forms.items():
        late = RULE.replace("hold: 500ms", f"reply: {{status: 504, commit: {duration}}}")
        server.control("PUT", "scenario", f"clock: manual\n{late}".encode())
        assert server.request("POST", "/", IDENTIFY, FORM)[0] == 504
        server.control("POST", "clock", f"advance: {milliseconds - 1}ms")
        assert server.verdict()["parked"] == 1, duration
        server.control("POST", "clock", "advance: 1ms")
        assert server.verdict()["parked"] == 0, duration


MISTAKES = [
    (RULE + "    hold: 1s\n", 5, 'the key "hold" appears twice'),
    (RULE + "    Hold: 1s\n", 5, 'the key "Hold" appears twice'),
    (RULE + RULE, 5, 'the key "faults" appears twice'),
    (RULE + "    where:\n      a: 1\n      a: 2\n", 7, 'the key "a" appears twice'),
    (RULE.replace("  - ", "\t- "), 2, "indent with spaces, not tabs"),
    (RULE.replace("    hold", "\thold"), 4, "indent with spaces, not tabs"),
    (RULE.replace("    hold", "    \thold"), 4, "indent with spaces, not tabs"),
    (RULE.replace("500ms", "500"), 4, "hold must be a duration with a unit"),
    (RULE.replace("500ms", "1m30"), 4, "hold must be a duration with a unit"),
    (RULE.replace(" 500ms", "\n      for: 1.5"), 5, "for must be a duration with a unit"),
    (RULE.replace("hold: ", "hold:"), 4, "a key ends in a colon and a space"),
    (RULE.replace("    hold", "   hold"), 4, "check the indentation"),
    (RULE.replace("    hold", "     hold"), 4, "check the indentation"),
    (RULE.replace("café", '"café'), 2, "quoted scalar"),
    (RULE.replace("    hold", "\xa0\xa0\xa0\xa0hold"), 4, "no-break space"),
    (RULE.replace("500ms", "500\xa0ms"), 4, "no-break space"),
    (RULE.replace("sts.GetCallerIdentity", "“sts.*”"), 3, "curly quotes"),
    (f"```yaml\n{RULE}```\n", 1, "remove Markdown's ``` lines"),
    (RULE.replace("café", "\u010a\u0a0a") + "\x1a", 5, "control characters are not allowed"),
    ("faults:\n- &a {name: a, match: sts.*, hold: 1s}\n- *a\n", 3, 'already a rule named "a"'),
    (RULE + "  - *cafe\n", 5, "*cafe names no anchor"),
]


def refusals(folder, contents):
    names = [f"{number}.yaml" for number in range(len(contents))]
    for name, content in zip(names, contents, strict=True):
        (folder / name).write_bytes(content)
    result = raceway("check", *names, cwd=folder)
    assert (result.returncode, result.stdout) == (125, "")
    return [line.split(":", 2)[2] for line in result.stderr.splitlines()]


@pytest.mark.parametrize("form", ["no-last-line-break", "notepad", "powershell"])
def test_mistakes_are_refused_at_their_line_with_the_cause(tmp_path, form):
    said = refusals(tmp_path, [SAVED_AS[form](text) for text, _, _ in MISTAKES])
    for refusal, (text, line, cause) in zip(said, MISTAKES, strict=True):
        assert refusal.startswith(f"{line}: ") and cause in refusal, text


def test_characters_that_cannot_be_told_by_eye_are_named(tmp_path):
    pasted = ("description:\xa0Pasted.\n" + RULE).encode()
    encodings = [RULE.encode(name) for name in ("cp1252", "utf-16-le", "utf-32")]
    space, *others = refusals(tmp_path, [pasted, *encodings])
    assert "no-break space, U+00A0, on this line or the one before" in space
    assert [(other.split(":")[0], other.split("; ")[-1]) for other in others] == [
        (line, "save the file as UTF-8") for line in "211"
    ]
