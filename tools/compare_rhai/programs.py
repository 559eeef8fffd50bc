"""Makes a random program from a seed, by filling the holes in the forms of grammar.py."""

import random
import re
from dataclasses import dataclass, field

from .grammar import EXPRESSIONS, LITERALS, LOOP_STATEMENTS, MISTAKES, PRELUDE, STATEMENTS, TRIMS

STATEMENTS_PER_PROGRAM = 14
DEEPEST = 4

KINDS = "|".join(LITERALS)
HOLE = re.compile(rf"<((?:\$|\+!?)?(?:{KINDS})|any|mistake|statement|block|body|\[|fn\[|\])>")
CHOICE = re.compile("«(.*?)»")
PRINTABLE = [kind for kind in LITERALS if kind != "Fn"]


@dataclass
class Variable:
    name: str
    kind: str
    writable: bool = True


@dataclass
class Scope:
    variables: list[Variable] = field(default_factory=list)
    is_closure: bool = False
    is_loop: bool = False


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.scopes = [Scope()]
        self.count = 0
        self.in_function = False

    def number(self) -> int:
        self.count += 1
        return self.count

    def visible(self, kind: str) -> list[Variable]:
        """A closure captures no pointer, which could make it call itself for ever."""
        found: dict[str, Variable] = {}
        captured = False
        for scope in reversed(self.scopes):
            for variable in reversed(scope.variables):
                found.setdefault(variable.name, Variable("", "") if captured and kind == "Fn" else variable)
            captured |= scope.is_closure
        return [variable for variable in found.values() if variable.kind == kind]

    def in_loop(self) -> bool:
        return next(
            (scope.is_loop for scope in reversed(self.scopes) if scope.is_loop or scope.is_closure), False
        )

    def pick(self, forms: list[str]) -> str:
        """A form whose variables exist here. The generated function sees no constant, nor itself."""
        while True:
            form = self.random.choice(forms).replace("<#>", str(self.count))
            form = CHOICE.sub(lambda choice: self.random.choice(str(choice[1]).split("¦")), form)
            kinds = re.findall(r"<\$(\w+)>", form)
            possible = all(any(variable.writable for variable in self.visible(kind)) for kind in kinds)
            if possible and not (self.in_function and re.search(r"generated|\(LIMIT", form)):
                self.number()
                return form

    def fill(self, form: str, depth: int) -> str:
        if declaration := re.fullmatch(r"(let|const) <(\+!?\w+)> = (.*)", form):
            value = self.fill(declaration[3], depth)
            return f"{declaration[1]} {self.declare(declaration[2], may_shadow=True)} = {value}"
        if loop := re.fullmatch(r"(.*?<\[>for .*? in )(.*?)( \{ .*)", form):
            walked = self.fill(loop[2], depth)
            return self.fill_holes(loop[1], depth) + walked + self.fill_holes(loop[3], depth)
        return self.fill_holes(form, depth)

    def fill_holes(self, form: str, depth: int) -> str:
        text = ""
        for index, part in enumerate(HOLE.split(form)):
            if part == "fn[":
                # Rhai refuses to let a callback read its receiver, so hide what has been named so far.
                hidden = [Variable(name, "hidden") for name in re.findall(r"v\d+", text)]
                self.scopes.append(Scope(hidden, is_closure=True))
            else:
                text += self.fill_hole(part, depth + 1) if index % 2 else part
        return text

    def fill_hole(self, hole: str, depth: int) -> str:
        if hole == "[":
            self.scopes.append(Scope())
        elif hole == "]":
            self.scopes.pop()
        elif hole in ("block", "body"):
            return self.block(depth, is_loop=hole == "body")
        elif hole == "statement":
            return self.statement(depth)
        elif hole == "mistake":
            return self.fill(self.pick(MISTAKES), depth)
        elif hole.startswith("+"):
            return self.declare(hole)
        elif hole.startswith("$"):
            return self.random.choice([each.name for each in self.visible(hole[1:]) if each.writable])
        else:
            return self.expression(self.random.choice(PRINTABLE) if hole == "any" else hole, depth)
        return ""

    def declare(self, hole: str, may_shadow: bool = False) -> str:
        kind, writable = hole.lstrip("+!"), "!" not in hole
        others = self.visible(kind)
        shadows = may_shadow and writable and others and self.random.random() < 0.2
        name = self.random.choice(others).name if shadows else f"v{self.number()}"
        self.scopes[-1].variables.append(Variable(name, kind, writable))
        return name

    def expression(self, kind: str, depth: int) -> str:
        if depth < DEEPEST and self.random.random() < 0.6:
            return self.fill(self.pick(EXPRESSIONS[kind]), depth)
        variables = self.visible(kind)
        if variables and self.random.random() < 0.7:
            return self.random.choice(variables).name
        return self.random.choice(LITERALS[kind])

    def statement(self, depth: int) -> str:
        if depth >= DEEPEST:
            return self.fill("print(<any>);", depth)
        leaves_loop = self.in_loop() and self.random.random() < 0.15
        form = self.pick(LOOP_STATEMENTS if leaves_loop else STATEMENTS)
        text = self.fill(form, depth)
        target = re.match(r"<\$(\w+)>", form)
        trim = TRIMS.get(target[1], "") if target else ""
        return text + trim.replace("<same>", re.split(r"\W", text)[0])

    def block(self, depth: int, is_loop: bool) -> str:
        self.scopes.append(Scope(is_loop=is_loop))
        statements = [self.statement(depth) for _ in range(self.random.randint(1, 3))]
        self.scopes.pop()
        return " ".join(statements)

    def program(self) -> list[str]:
        self.in_function = True
        lines = [self.fill("<fn[>fn generated(<+int>, <+string>) { <statement> <statement> <int> }<]>", 1)]
        self.in_function = False
        lines += [self.fill(f"let <+{kind}> = <{kind}>;", DEEPEST) for kind in LITERALS]
        lines += [self.statement(0) for _ in range(STATEMENTS_PER_PROGRAM)]
        names = [variable.name for kind in PRINTABLE for variable in self.visible(kind)]
        return [*lines, f"print([{', '.join(names)}]);"]


def generate(seed: int) -> str:
    return "\n".join([f"// seed {seed}", PRELUDE, *Generator(seed).program()])
