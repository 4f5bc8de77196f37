"""usage: evaluate.py REQUEST ANSWER

Evaluates the expressions of a sweep file for `loopreport sweep`. Both files are
JSON. An expression is [its text, its place]. A cell is null, or its text after a
letter: `n` for a number and `s` for a string.
"""

import ast
import contextlib
import glob
import itertools
import json
import math
import numbers
import os
import re
import resource
import sys
import types
from collections.abc import Iterable
from typing import Any

# So that a huge list is refused before it fills the machine.
MOST_BYTES = 2 << 30
NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")
VARIABLE = re.compile(r"\bVAR(?:_\d+)?\b")

Cells = list[Any]
Scope = dict[str, Any]


class Refusal(Exception):
    """The file is at fault."""


class Pasting(ast.NodeTransformer):
    """MARTA pastes its variables into the text, so files write 'VAR_0'.split()."""

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str) and VARIABLE.search(node.value):
            return ast.Call(ast.Name("_paste", ast.Load()), [node], [])
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node


class Expression:
    def __init__(self, text: str, where: str, folder: str = "") -> None:
        self.text, self.where = text, where
        try:
            tree = ast.parse(f"({text}\n)", mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as problem:
            raise self.refusal(f"is not Python: {problem.args[0]}") from None
        constants = [each for each in ast.walk(tree) if isinstance(each, ast.Constant)]
        for each in constants:
            if folder and isinstance(each.value, str):
                each.value = each.value.replace("[PATH]", folder)
        self.names = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
        self.names.update(VARIABLE.findall(text))
        tree = ast.fix_missing_locations(Pasting().visit(tree))
        self.code = compile(tree, "<sweep>", "eval")
        self.scope: Scope = {"it": itertools, "glob": SORTED_GLOB, "os": os}
        self.scope.update(math=math, SIZE=len, UNIQUE=lambda all: sorted(set(all)))
        if "np" in self.names:
            try:
                self.scope["np"] = __import__("numpy")
            except ImportError:
                needed = f"needs NumPy; install it for {sys.executable}"
                raise self.refusal(needed) from None

    def refusal(self, why: str) -> Refusal:
        return Refusal(f"{self.where}: `{self.text}` {why}")

    def failure(self, problem: BaseException, given: Scope) -> Refusal:
        used = [f"{name} = {given[name]!r}" for name in given if name in self.names]
        cause = f"{type(problem).__name__}: {problem}".rstrip(": ")
        return self.refusal(f"fails{' with ' * bool(used)}{', '.join(used)}: {cause}")

    def __call__(self, given: Scope) -> Any:
        def paste(text: str) -> str:
            return VARIABLE.sub(lambda name: str(given.get(name[0], name[0])), text)

        try:
            return eval(self.code, {**self.scope, **given, "_paste": paste})
        except (Exception, SystemExit) as problem:
            raise self.failure(problem, given) from problem


# The file system's order would differ from one machine to the next.
SORTED_GLOB = types.SimpleNamespace(**vars(glob))
SORTED_GLOB.glob = SORTED_GLOB.iglob = lambda *a, **k: sorted(glob.glob(*a, **k))


def plain(value: Any) -> Any:
    """NumPy's scalars and arrays as Python's, and truth values as 1 and 0."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return int(value) if isinstance(value, bool) else value


def encode(value: Any) -> Any:
    value = plain(value)
    if isinstance(value, numbers.Integral):
        return f"n{value}"
    if isinstance(value, numbers.Real):
        return f"n{float(value)!r}" if math.isfinite(value) else None
    return None if value is None else f"s{value}"


def decode(cell: Any) -> Any:
    return cell and (json.loads(cell[1:]) if cell[0] == "n" else cell[1:])


def listed(text: str, quoted: bool, folder: str) -> str:
    """An item of a YAML list."""
    if not quoted and text.lower() in ("true", "false"):
        return f"n{int(text.lower() == 'true')}"
    if not quoted and NUMBER.fullmatch(text):
        return f"n{text}"
    if not quoted and re.fullmatch(r"[-+]?[.\d][-+.\w]*", text):
        # 010 is octal, as in C and in the YAML that MARTA reads.
        with contextlib.suppress(ValueError, SyntaxError):
            literal = re.sub(r"^([-+]?)0(?=\d+$)", r"\g<1>0o", text)
            if isinstance(value := ast.literal_eval(literal), (int, float)):
                return str(encode(value))
    return f"s{text.replace('[PATH]', folder)}"


def values_of(feature: Scope, folder: str, most: int) -> Cells:
    if feature["listed"]:
        return [listed(text, quoted, folder) for text, quoted in feature["listed"]]
    expression = Expression(feature["values"][0], feature["values"][1], folder)
    result = plain(expression({}))
    try:
        if isinstance(result, (set, frozenset)):
            result = sorted(result)
        if isinstance(result, str) or not isinstance(result, Iterable):
            result = [result]
        values = [plain(each) for each in itertools.islice(result, most + 1)]
    except Exception as problem:
        raise expression.failure(problem, {}) from problem
    if len(values) > most:
        raise expression.refusal(f"gives more values than the limit of {most:,} points")
    if not values:
        raise expression.refusal("gives no values")
    for each in values:
        if not isinstance(each, (str, numbers.Real)) or encode(each) is None:
            raise expression.refusal(f"gives {each!r}, which is no number or string")
    # 1024 / 2 may size an array, but 2.0 was meant as a float.
    if not re.search(r"\d\.|\.\d|float", expression.text) and all(
        isinstance(each, numbers.Real) and each == math.floor(each) for each in values
    ):
        values = [int(each) for each in values]
    return [encode(each) for each in values]


def expand(request: Scope) -> Scope:
    """The features' values at each point, the last feature's changing fastest."""
    features, most = request["features"], request["most"]
    lists = [
        list(dict.fromkeys(values_of(each, request["folder"], most)))
        for each in features
    ]
    count = request["times"] * math.prod(map(len, lists))
    if count > most:
        raise Refusal(
            f"{request['where']} has {count:,} points, and the limit is {most:,}; "
            "give a feature fewer values, or split the file"
        )
    names = [each["name"] for each in features]
    tests = [each["restrict"][0] and Expression(*each["restrict"]) for each in features]
    points: dict[tuple[Any, ...], None] = {}
    for point in itertools.product(*lists):
        given = dict(zip(names, map(decode, point))) if any(tests) else {}
        kept = [not test or bool(test(given)) for test in tests]
        points[tuple(cell if keep else None for cell, keep in zip(point, kept))] = None
    return {"points": list(points)}


def derive(request: Scope) -> Scope:
    """New columns. An input is the name of a column, or a list of them."""
    columns = {
        name: [decode(cell) for cell in cells]
        for name, cells in request["columns"].items()
    }
    answer: Scope = {"columns": {}, "warnings": []}
    for job in request["jobs"]:
        expression = Expression(*job["expression"])
        inputs = {name: name for name in columns if name in expression.names}
        inputs.update(job["inputs"])
        cells: Cells = []
        failures = []
        for point in range(request["points"]):
            given = {
                name: (
                    columns[source][point]
                    if isinstance(source, str)
                    else [columns[each][point] for each in source]
                )
                for name, source in inputs.items()
            }
            flat = [v if isinstance(v, list) else [v] for v in given.values()]
            try:
                known = not any(None in each for each in flat)
                cells.append(encode(expression(given)) if known else None)
            except Refusal as problem:
                # Stand-ins for measurements may well divide by zero.
                trial = job["strict"] is None
                wrong = not isinstance(problem.__cause__, (ArithmeticError, ValueError))
                if job["strict"] or (trial and wrong):
                    raise
                failures += [] if trial else [problem]
                cells.append(None)
        if failures:
            answer["warnings"].append(f"{failures[0]}; {len(failures)} cells are empty")
        columns[job["name"]] = [decode(cell) for cell in cells]
        answer["columns"][job["name"]] = cells
    return answer


def main(request_path: str, answer_path: str) -> None:
    # Each of OpenBLAS's threads would take its own part of the limit.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, hard))
    with open(request_path, encoding="utf-8") as file:
        request = json.load(file)
    try:
        answer = expand(request) if "features" in request else derive(request)
    except Refusal as problem:
        answer = {"error": str(problem)}
    with open(answer_path, "w", encoding="utf-8") as file:
        json.dump(answer, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
