"""Keeps the source tree in the layers that docs/contributing/architecture.md describes."""

import collections
import graphlib
import json
import re

import pytest
from support.raceway import ROOT, raceway

SERVER = ROOT / "server"
COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)


def without_comments(text):
    return COMMENT_OR_LITERAL.sub(lambda found: "" if found[0][0] == "/" else found[0], text)


SOURCES = {
    str(path.relative_to(SERVER)): without_comments(path.read_text())
    for path in sorted(SERVER.rglob("*.[ch]"))
}
INCLUDES = {name: re.findall(r'#include "([^"]+)"', text) for name, text in SOURCES.items()}
OUTSIDE_APIS = [name for name in SOURCES if not name.startswith("apis/")]


def folder_of(name):
    return name.split("/")[0]


def folder_graph():
    graph = collections.defaultdict(set)
    for name, headers in INCLUDES.items():
        graph[folder_of(name)] |= {folder_of(header) for header in headers} - {folder_of(name)}
    return graph


@pytest.mark.parametrize("graph", [folder_graph(), INCLUDES], ids=["folders", "headers"])
def test_includes_form_no_circle(graph):
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 5


def test_the_apis_are_reached_through_one_header():
    reached = {header for name in OUTSIDE_APIS for header in INCLUDES[name]}
    assert {header for header in reached if folder_of(header) == "apis"} == {"apis/apis.h"}


def test_the_apis_know_no_fault_and_do_no_input_or_output():
    above = {"faults", "scenario", "engine", "report", "control", "explore", "net", "cli"}
    assert above <= set(folder_graph())
    assert folder_graph()["apis"] & above == set()


def test_only_the_apis_name_their_operations_and_kinds():
    definitions = json.loads(raceway("schema").stdout)["definitions"]
    prefixes = {
        name.split(".")[0]
        for what in ("operation", "kind", "finding")
        for choice in definitions[what]["anyOf"]
        for name in choice.get("enum", [])
    }
    assert {"elbv2", "k8s", "osb"} <= prefixes
    named = re.compile(rf"\b(?:{'|'.join(prefixes)})\.(?!h\b|io\b)|@REGION")
    found = [
        (name, literal)
        for name in OUTSIDE_APIS
        for literal in COMMENT_OR_LITERAL.findall(SOURCES[name])
        if named.search(literal)
    ]
    assert found == []


def test_each_tag_has_one_meaning():
    places = collections.defaultdict(list)
    for name, text in SOURCES.items():
        for tag in re.findall(r"\b(?:struct|enum|union) (\w+) \{", text):
            places[tag].append(name)
    assert "call" in places
    assert {tag: names for tag, names in places.items() if len(names) > 1} == {}


def test_one_function_reads_the_reference_count_of_jansson():
    assert [name for name, text in SOURCES.items() if "refcount" in text] == ["base/value.c"]
