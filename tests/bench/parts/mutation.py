"""Every one-token change that can be made to a C file."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<skip>/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^\#include[^\n]*|->|\+\+|--)
      |(?P<number>\b(?:0x[0-9a-fA-F]+|\d+)(?=[uU]?\b))
      |(?P<word>\w+)
      |(?P<operator>(?<=\s)(?:<<=?|>>=?|&&|\|\||[-+*/%&|^<>=!]=|[-+*/%&|^<>])(?=\s))""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
DEFINITION = re.compile(r"^[a-z][^\n(=]*?(\w+)(?:\[\w*\])*(?:\(| = | \{)", re.MULTILINE)
SWAPS = {
    "<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="],
    "==": ["!="], "!=": ["=="], "&&": ["||"], "||": ["&&"],
    "+": ["-"], "-": ["+"], "*": ["/"], "/": ["*"], "%": ["/"],
    "+=": ["-="], "-=": ["+="], "*=": ["/="], "/=": ["*="], "%=": ["/="],
    "<<": [">>"], ">>": ["<<"], "<<=": [">>="], ">>=": ["<<="],
    "&": ["|"], "|": ["&"], "^": ["|"], "&=": ["|="], "|=": ["&="], "^=": ["|="],
    "true": ["false"], "false": ["true"], "DT_MIN": ["DT_MAX"], "DT_MAX": ["DT_MIN"],
}  # fmt: skip


@dataclass(frozen=True)
class Mutant:
    path: str
    key: str  # file, definition and line, with the change as [[old => new]]; then (2) for a twin
    start: int
    end: int
    replacement: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]


def _replacements(token: re.Match[str]) -> list[str]:
    if token.lastgroup == "number":
        number = int(token.group(), 0)
        return [str(number + 1), str(number - 1)] if number > 0 else ["1"]
    return [] if token.lastgroup == "skip" else SWAPS.get(token.group(), [])


def mutants_of(path: str, text: str) -> Iterator[Mutant]:
    definitions = list(DEFINITION.finditer(text))
    seen: Counter[str] = Counter()
    for token in TOKEN.finditer(text):
        start, end = token.span()
        names = [found.group(1) for found in definitions if found.start() <= start]
        before = text[text.rfind("\n", 0, start) + 1 : start].lstrip()
        after = text[end : text.find("\n", end)]
        for replacement in _replacements(token):
            change = f"{before}[[{token.group()} => {replacement}]]{after}"
            place = f"{path.removeprefix('lowering/engine/')} {''.join(names[-1:])}"
            key = f"{place}: {change}"
            seen[key] += 1
            yield Mutant(path, key if seen[key] == 1 else f"{key} ({seen[key]})", start, end, replacement)
