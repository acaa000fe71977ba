"""The numbers that were typed into code and that scale its results, such as an exchange rate."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

MAX_FACTORS = 20
LARGEST = 1e15

# What any analysis multiplies by: counts, shares, units, the calendar and textbook statistics.
ROUTINE = {*range(13), 0.25, 0.5, 0.75}
ROUTINE |= {10.0**n for n in range(-12, 15) if n != -1} | {1024**n for n in range(1, 5)}
ROUTINE |= {24, 30, 31, 52, 60, 180, 252, 360, 365, 365.25, 366, 1440, 3600, 86400}
ROUTINE |= {1.5, 1.645, 1.96, 2.576, 2.58, 0.6745, 1.4826}
# Under such a name, even a round number is a claim about the world.
RATE_NAME = re.compile(
    r"(?<![a-z])(rate|tax|vat|fee|price|fx|exchange|discount)s?(?![a-z])|率|税|レート|単価",
    re.IGNORECASE,
)

SCALING_OPERATORS = (ast.Mult, ast.Div)
SCALING_METHODS = {"mul", "multiply", "div", "divide", "truediv"}
# These hand on one of the values that they are given.
PASSING_CALLS = {"Decimal", "Series", "array", "dict", "fillna", "float", "get", "items", "map"}
PASSING_CALLS |= {"select", "where"}
# These place, size or choose things, and change no value.
LAYOUT_CALL = re.compile(r"(set_)?[xy](lim|ticks)|annotate|text|figure|subplots|head|tail|sample")
LAYOUT_KEYWORDS = {"alpha", "bins", "figsize", "fontsize", "linewidth", "s", "size", "width"}

Numbers = frozenset[float]


@dataclass(frozen=True)
class Flow:
    """What is known of a value from the code's text."""

    # It is one of these numbers, or was worked out from them alone.
    typed: Numbers = frozenset()
    # Data was multiplied or divided by these to give it.
    factors: Numbers = frozenset()
    is_data: bool = False
    # It comes from a table that code gave a column, unlike a reply with a key of the same name.
    has_columns: bool = False

    def __or__(self, other: "Flow") -> "Flow":
        return merge([self, other])

    def as_data(self) -> "Flow":
        return replace(self, typed=frozenset(), is_data=True)

    def scale(self, other: "Flow") -> "Flow":
        both = self | other
        return both.as_data() | Flow(factors=both.typed) if both.is_data else both


DATA = Flow(is_data=True)
TABLE = Flow(has_columns=True)


def merge(flows: list[Flow]) -> Flow:
    return Flow(
        frozenset(number for flow in flows for number in flow.typed),
        frozenset(number for flow in flows for number in flow.factors),
        any(flow.is_data for flow in flows),
        any(flow.has_columns for flow in flows),
    )


def find_label(node: ast.expr) -> str | None:
    """The column or key in x["a"] and x.loc[rows, "a"]."""
    if not isinstance(node, ast.Subscript):
        return None
    key = (
        node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) and node.slice.elts else node.slice
    )
    return key.value if isinstance(key, ast.Constant) and isinstance(key.value, str) else None


def find_owner(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def list_texts(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The strings that may name a column, apart from those in conditions."""
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.keyword):
            yield from list_texts(ast.iter_child_nodes(node))


class Factors:
    """Follows typed numbers through variables and columns, from one step to the next."""

    def __init__(self) -> None:
        self._variables: dict[str, Flow] = {}
        self._columns: dict[str, Flow] = {}
        self._shown: set[float] = set()
        self._is_rate = False

    def follow(self, statements: Iterable[ast.stmt]) -> list[float]:
        """Gives the factors of what these statements print, draw or save."""
        self._shown = set()
        with contextlib.suppress(RecursionError):
            self._join(statements)
        return sorted(self._shown)[:MAX_FACTORS]

    def _join(self, nodes: Iterable[ast.AST]) -> Flow:
        return merge([self._read(node) for node in nodes])

    def _read(self, node: ast.AST) -> Flow:
        match node:
            case ast.Constant():
                return self._read_constant(node.value)
            case ast.Name():
                return self._variables.get(node.id, DATA)
            case ast.Attribute():
                return self._select(self._read(node.value).as_data(), [node.attr])
            case ast.Subscript():
                return self._read_subscript(node)
            case ast.BinOp():
                return self._read_operation(node.left, node.op, node.right)
            case ast.Call():
                return self._read_call(node)
            case ast.Dict():
                return self._join(node.values)
            case ast.Compare():
                return Flow()  # A threshold is the model's to choose.
            case ast.stmt() | ast.comprehension():
                return self._read_statement(node)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
                self._join(node.generators)
        return self._join(ast.iter_child_nodes(node))

    def _read_constant(self, value: object) -> Flow:
        if not isinstance(value, int | float) or value >= LARGEST:
            return Flow()
        is_routine = value in ((0, 1) if self._is_rate else ROUTINE)
        return Flow() if is_routine else Flow(frozenset([float(value)]))

    def _select(self, owner: Flow, labels: Iterable[str]) -> Flow:
        for label in labels if owner.has_columns else ():
            owner |= self._columns.get(label, Flow())
        return owner

    def _read_subscript(self, node: ast.Subscript) -> Flow:
        return self._select(self._read(node.value), list_texts([node.slice]))

    def _read_operation(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> Flow:
        if is_text(left) or is_text(right):
            return self._join([left, right]).as_data()  # As in "=" * 50.
        first, second = self._read(left), self._read(right)
        if isinstance(operator, SCALING_OPERATORS):
            return first.scale(second)
        if isinstance(operator, ast.Pow):
            return first | Flow(factors=second.factors)
        both = first | second
        return both.as_data() if both.is_data else both

    def _read_call(self, call: ast.Call) -> Flow:
        is_method = isinstance(call.func, ast.Attribute)
        name = getattr(call.func, "attr" if is_method else "id", "")
        if is_method and LAYOUT_CALL.fullmatch(name):
            return self._read(call.func).as_data()
        owner = self._read(call.func.value if isinstance(call.func, ast.Attribute) else call.func)
        if name == "assign":
            for keyword in call.keywords:
                self._set_column(keyword.arg or "", self._read_value(keyword.arg, keyword.value))
            return owner.as_data() | TABLE

        # The first argument of bar() only places the bars.
        given = self._join(call.args[1 if name in ("bar", "barh") else 0 :])
        given |= self._join(k.value for k in call.keywords if k.arg not in LAYOUT_KEYWORDS)
        if name in SCALING_METHODS:
            return owner.as_data().scale(given)
        if name in PASSING_CALLS and (owner | given).typed:
            return owner | given
        result = self._select((owner | given).as_data(), list_texts([*call.args, *call.keywords]))
        # A step's own function may return a typed number.
        return result if is_method else result | owner

    def _read_statement(self, node: ast.stmt | ast.comprehension) -> Flow:
        match node:
            case ast.Expr():
                self._shown |= self._read(node.value).factors
            case ast.Assign():
                for target in node.targets:
                    self._assign(target, node.value)
            case ast.AnnAssign(value=ast.expr() as value):
                self._assign(node.target, value)
            case ast.AugAssign():
                self._assign(node.target, ast.BinOp(node.target, node.op, node.value))
            case ast.For():
                self._assign(node.target, node.iter)
                return self._join(node.body + node.orelse)
            case ast.comprehension():
                self._assign(node.target, node.iter)
            case ast.FunctionDef():
                self._define(node)
            case _:
                return self._join(ast.iter_child_nodes(node))
        return Flow()

    def _define(self, function: ast.FunctionDef) -> None:
        outer = dict(self._variables)
        parameters, defaults = function.args.args, function.args.defaults
        self._variables |= {parameter.arg: DATA for parameter in parameters}
        for parameter, default in zip(parameters[::-1], defaults[::-1], strict=False):
            self._variables[parameter.arg] = self._read_value(parameter.arg, default)
        self._variables = outer | {function.name: self._join(function.body)}

    def _read_value(self, name: str | None, value: ast.expr) -> Flow:
        is_literal = isinstance(value, ast.Constant | ast.Dict)
        self._is_rate = is_literal and bool(RATE_NAME.search(name or ""))
        flow = self._read(value)
        self._is_rate = False
        return flow

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple):
            values = value.elts if isinstance(value, ast.Tuple) else [value] * len(target.elts)
            flows = [self._read(part) for part in values]
            for part, flow in zip(target.elts, flows, strict=False):
                self._store(part, flow)
        else:
            self._store(target, self._read_value(getattr(target, "id", find_label(target)), value))

    def _store(self, target: ast.expr, flow: Flow) -> None:
        if isinstance(target, ast.Name):
            self._variables[target.id] = flow
        elif (label := find_label(target)) is not None:
            self._set_column(label, flow)
            table = find_owner(target)
            self._variables[table] = self._variables.get(table, DATA) | TABLE
        else:
            self._shown |= flow.factors

    def _set_column(self, label: str, flow: Flow) -> None:
        # A step can show a column without naming it.
        self._shown |= flow.factors
        if flow.typed or flow.factors:
            self._columns[label] = flow
        else:
            self._columns.pop(label, None)
