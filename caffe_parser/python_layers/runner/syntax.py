"""From a user's source, for Python 2 or 3, to code that runs here and asks `__python__` wherever the two differ."""

import ast
import copy
import re
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from caffe_parser.extras import needing_extra

HELPER = "__python__"  # the name under which the code finds its `Python`

# Only syntax is rewritten as text. The rest of what 2to3 does is guesswork, which a run can do without.
_FIXERS = ("except", "exec", "ne", "numliterals", "paren", "print", "raise", "repr", "tuple_params", "unicode")
_ONLY_IN_3 = (ast.AnnAssign, ast.JoinedStr, ast.MatMult, ast.NamedExpr, ast.Nonlocal, ast.YieldFrom)
_CONVERSIONS = re.compile(r"(bool|float|int|uint)(_|\d\d?)?|double|long|single")
_DICT_METHODS = re.compile(r"(iter|view)?(items|keys|values)|has_key")
_ITERATORS = ("enumerate", "iter", "izip", "list", "tuple", "zip")


class Parsed(NamedTuple):
    """`version` is the Python that the syntax proves, if any."""

    tree: Any
    version: int | None


@cache
def parsed(text: str, file: str, mode: str = "exec") -> Parsed:
    """Raises SyntaxError for text that neither Python reads."""
    try:
        tree = ast.parse(text, file, mode)
    except SyntaxError as error:
        return Parsed(_as_python_2(text, file, mode, error), 2)
    if any(map(_is_only_in_3, ast.walk(tree))):
        return Parsed(tree, 3)
    if any(map(_is_print_statement, ast.walk(tree))):  # `print >>log, x` passes for an expression
        return Parsed(_as_python_2(text, file, mode, None) or tree, None)
    return Parsed(tree, None)


def adapted(tree: Any, has_true_division: bool, drops_prints: bool) -> Any:
    """A copy that asks the helper. Without its prints, traced code is not refused for showing a number."""
    return ast.fix_missing_locations(_Adapter(has_true_division, drops_prints).visit(copy.deepcopy(tree)))


def futures(tree: Any) -> set[str]:
    """What it imports from `__future__`."""
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.module == "__future__")
    return {alias.name for node in imports for alias in node.names}


def guarded_lines(tree: Any) -> set[int]:
    """The lines of the imports that the code itself is ready to see fail."""
    bodies = (line for node in ast.walk(tree) if isinstance(node, ast.Try) and node.handlers for line in node.body)
    return {node.lineno for line in bodies for node in ast.walk(line) if isinstance(node, ast.Import | ast.ImportFrom)}


def _as_python_2(text: str, file: str, mode: str, first: SyntaxError | None) -> Any:
    """Lines keep their numbers. If it fails, `first` is raised, unless Python 2's fault lies further down."""
    text = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(8), text) + "\n"
    tool = _refactoring_tool()
    try:
        return ast.parse(str(tool.refactor_string(text, file)), file, mode)
    except Exception as error:
        if first is None:
            return None
        line = getattr(error, "lineno", None) or getattr(error, "context", (0, (0,)))[1][0]
        if line > (first.lineno or 0):
            raise SyntaxError("invalid syntax", (file, line, 1, "")) from None
        raise first from None


@cache
def _refactoring_tool() -> Any:
    with needing_extra("python2", "Python 2's syntax"), tempfile.TemporaryDirectory() as folder:
        vars(import_module("fissix"))["CACHE_DIR"] = Path(folder)  # or it would write its grammar into the user's home
        return import_module("fissix.refactor").RefactoringTool(
            [f"fissix.fixes.fix_{name}" for name in _FIXERS], explicit=True
        )


def _is_only_in_3(node: ast.AST) -> bool:
    if isinstance(node, ast.arguments):
        return bool(node.kwonlyargs or node.posonlyargs or any(each.annotation for each in node.args))
    return isinstance(node, _ONLY_IN_3) or (isinstance(node, ast.FunctionDef) and node.returns is not None)


def _is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "print"


def _is_print_statement(node: ast.AST) -> bool:
    if not isinstance(node, ast.Expr) or _is_print(node.value) or isinstance(node.value, ast.Name):
        return False
    names = (name for name in ast.walk(node) if isinstance(name, ast.Name) and name.id == "print")
    return any((name.lineno, name.col_offset) == (node.lineno, node.col_offset) for name in names)


def _ask(method: str, *arguments: ast.expr) -> ast.Call:
    call = ast.Call(ast.Attribute(ast.Name(HELPER, ast.Load()), method, ast.Load()), list(arguments), [])
    return ast.copy_location(call, arguments[0])


def _as_expression(index: Any) -> Any:
    """What stands between brackets, in a form that can stand anywhere."""
    if isinstance(index, ast.Slice):
        ends = (end or ast.copy_location(ast.Constant(None), index) for end in (index.lower, index.upper, index.step))
        return _ask("slice", *ends)
    return ast.Tuple(list(map(_as_expression, index.elts)), ast.Load()) if isinstance(index, ast.Tuple) else index


class _Adapter(ast.NodeTransformer):
    def __init__(self, has_true_division: bool, drops_prints: bool) -> None:
        self._has_old_division, self._drops_prints = not has_true_division, drops_prints
        self._leaked: set[ast.Name] = set()

    def visit_Expr(self, node: ast.Expr) -> Any:
        if self._drops_prints and _is_print(node.value):
            return ast.copy_location(ast.Pass(), node)
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        is_division = isinstance(node.op, ast.Div) and self._has_old_division
        return _ask("divide", node.left, node.right) if is_division else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        if not (isinstance(node.op, ast.Div) and self._has_old_division):
            return node
        # Whatever leads to the target is worked out once, as in the statement itself.
        target, steps = node.target, []
        for part in ("value", "slice"):
            if (expression := getattr(target, part, None)) is not None:
                steps.append(ast.Assign([ast.Name(f"__{part}__", ast.Store())], _as_expression(expression)))
                setattr(target, part, ast.copy_location(ast.Name(f"__{part}__", ast.Load()), node))
        old = copy.copy(target)
        old.ctx = ast.Load()
        steps.append(ast.Assign([target], _ask("divide_in_place", old, node.value)))
        return [ast.copy_location(step, node) for step in steps]

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            return _ask("item", node.value, _as_expression(node.slice))
        node.value = _ask("assigned", node.value)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        if isinstance(node.func, ast.Attribute) and _DICT_METHODS.fullmatch(name):
            node.func = _ask("method", node.func.value, ast.Constant(name))
        elif _CONVERSIONS.fullmatch(name) and len(node.args) == 1 and not node.keywords:
            return _ask("convert", node.func, *node.args)
        elif name in _ITERATORS:
            node.args = [x if isinstance(x, ast.Starred) else _ask("each", x) for x in node.args]
        return node

    def visit_For(self, node: ast.For | ast.comprehension) -> Any:
        self.generic_visit(node)
        node.iter = _ask("each", node.iter)
        return node

    visit_comprehension = visit_For

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Module) -> Any:
        self._leaked.update(_leaked(node))
        return self.generic_visit(node)

    visit_Module = visit_FunctionDef

    def visit_Name(self, node: ast.Name) -> Any:
        return _ask("leaked", node, ast.Constant(node.id)) if node in self._leaked else node


def _leaked(scope: ast.AST) -> list[ast.Name]:
    """The names that are read after a list comprehension has used them, which in Python 2 overwrites them."""
    leaking: set[str] = set()
    found: list[ast.Name] = []

    def walk(node: ast.AST) -> None:
        if isinstance(node, ast.ListComp):
            targets = (name for each in node.generators for name in ast.walk(each.target))
            leaking.update(name.id for name in targets if isinstance(name, ast.Name))
        elif isinstance(node, ast.Name) and node.id in leaking:
            found.append(node) if isinstance(node.ctx, ast.Load) else leaking.remove(node.id)
        elif node is scope or not isinstance(node, _OWN_SCOPES):
            parts = [node.value, *node.targets] if isinstance(node, ast.Assign) else ast.iter_child_nodes(node)
            for part in parts:
                walk(part)

    walk(scope)
    return found


_OWN_SCOPES = (ast.ClassDef, ast.DictComp, ast.FunctionDef, ast.GeneratorExp, ast.Lambda, ast.SetComp)
