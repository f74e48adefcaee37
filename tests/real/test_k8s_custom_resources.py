"""The example of docs/reference/kubernetes-custom-resources.md, with the real kubectl."""

from support.docs import follow, section
from support.k8s import kubectl_program
from support.raceway import BUILD


def test_the_example(tmp_path):
    text = section("reference/kubernetes-custom-resources.md", "Example")
    assert follow(text, tmp_path, [BUILD, kubectl_program().parent], HOME=str(tmp_path)) == [1]
