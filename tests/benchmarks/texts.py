"""Natural sentences in any number, made from the standard library's docstrings."""

import ast
import random
import re
import sysconfig
from functools import cache
from pathlib import Path


@cache
def sentences():
    library, found = Path(sysconfig.get_path("stdlib")), set()
    for path in sorted([*library.glob("*.py"), *library.glob("[a-r]*/*.py")]):
        if "lib2to3" in path.parts:
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                text = " ".join((ast.get_docstring(node) or "").split())
                found.update(re.findall(r"(?:^|(?<=\. ))[A-Z][A-Za-z ,'-]{40,160}\.", text))
    return sorted(found)


def notes(count, seed=0):
    """Distinct texts of about twenty words."""
    choose = random.Random(seed).choice
    return [f"{choose(sentences())} See case {number}." for number in range(count)]


def queries(count):
    chosen = random.Random(1).sample(sentences(), count)
    return ["How do I " + " ".join(sentence.lower().split()[:7]) + "?" for sentence in chosen]
