"""The changes that can be made to the functions of a C file, each behind a switch.

They are found from tokens alone, so many do not compile; mutants/switch.h has the switches.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<skip>/\*.*?\*/|^[ ]*\#(?:\\\n|[^\n])*)
      |"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|\w+
      |->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=|\S""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
KEYWORDS = """bool break case char const continue default do double else enum false float for goto
    if int long return signed sizeof static struct switch true union unsigned void while""".split()
ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}
ENDS = {"(", ")", "[", "]", "{", "}", ",", ";", "?", ":", "return", *ASSIGNMENTS}
# In the order in which they nest around one piece of text.
KINDS = (
    "statement dropped",
    "condition forced",
    "clause dropped",
    "arguments swapped",
    "sibling used",
)


@dataclass(frozen=True)
class Wrap:
    """Text to put around a piece of the file. `@` stands for the mutant's number."""

    start: int
    end: int
    before: str
    after: str


@dataclass(frozen=True)
class Mutant:
    path: str
    key: str  # file, definition and line, with the change as [[old => new]]; then (2) for a twin
    kind: str
    wraps: tuple[Wrap, ...]


def rank(seed: int, text: str) -> bytes:
    """A hash of text, so that an edit elsewhere leaves a draw as it was."""
    return hashlib.sha256(f"{seed} {text}".encode()).digest()


def with_switches(text: str, mutants: dict[int, Mutant]) -> str:
    insertions = []
    for number, mutant in mutants.items():
        depth = KINDS.index(mutant.kind)
        for wrap in mutant.wraps:
            before = wrap.before.replace("@", str(number), 1)
            insertions.append((wrap.start, 1, -wrap.end, depth, before))
            insertions.append((wrap.end, 0, -wrap.start, -depth, wrap.after))
    for place, *_, inserted in sorted(insertions, reverse=True):
        text = text[:place] + inserted + text[place:]
    return text


# A kind, the first and last token that it changes, what they become, and how.
Change = tuple[str, int, int, str, tuple[Wrap, ...]]


class _Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [token for token in TOKEN.finditer(text) if token.lastgroup != "skip"]
        self.words = [token.group() for token in self.tokens]
        self.partner: dict[int, int] = {}
        opened = []
        for i, word in enumerate(self.words):
            if word in ("(", "[", "{"):
                opened.append(i)
            elif word in (")", "]", "}"):
                self.partner[i] = opened.pop()
                self.partner[self.partner[i]] = i

    def functions(self) -> Iterator[tuple[int, int, int]]:
        """The places of each one's name and braces."""
        i = 0
        while i < len(self.words):
            if self.words[i - 1 : i + 1] == [")", "{"]:
                yield self.partner[i - 1] - 1, i, self.partner[i]
            i = self.partner.get(i, i) + 1

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.tokens[first].start(), self.tokens[last].end()

    def spelling(self, first: int, last: int) -> str:
        return self.text[slice(*self.span(first, last))]

    def reach(self, i: int, step: int, ends: set[str]) -> int:
        """The farthest token from i that comes before one of `ends`, with brackets passed over."""
        while True:
            partner = self.partner.get(i + step, i)
            if (partner - i) * step > 0 and (self.words[i + step], step) != ("}", -1):
                i = partner
            elif self.words[i + step] in ends:
                return i
            else:
                i += step

    def is_name(self, i: int) -> bool:
        word, follows_tag = self.words[i], self.words[i - 1] in ("struct", "enum", "union")
        return (
            bool(re.fullmatch(r"[a-z]\w*(?<!_t)", word))
            and word not in KEYWORDS
            and not follows_tag
        )

    def chains_at(self, i: int) -> Iterator[int]:
        """The last tokens of `a`, `a.b`, `a.b->c` and so on."""
        if self.words[i - 1] in (".", "->"):
            return
        while self.is_name(i) and self.words[i + 1] != "(":
            yield i
            if self.words[i + 1] not in (".", "->"):
                return
            i += 2

    def forced(self, kind: str, first: int, last: int, value: str) -> Change:
        wrap = Wrap(*self.span(first, last), f"mutant_forces(@, {value}, (", "))")
        return kind, first, last, value, (wrap,)

    def exchange(self, first: int, last: int, other: str, address: str = "") -> Wrap:
        choice = f"MUTANT_EXCHANGES(@, ({self.spelling(first, last)}), ({other}))"
        before = f"({'*' if address else ''}({choice} ? {address}({other}) : {address}("
        return Wrap(*self.span(first, last), before, ")))")

    def dropped_statements(self, i: int) -> Iterator[Change]:
        word, before = self.words[i], self.words[i - 1]
        # To drop all that an `if` does is to force its condition.
        head = self.words[self.partner[i - 1] - 1] if before == ")" else ""
        starts = (
            before in (";", "{", "}", "else", ":") or head in ("for", "while") or head.isupper()
        )
        acts = self.words[i + 1] in {"(", "[", ".", "->", "++", "--", *ASSIGNMENTS}
        if starts and (word in ("*", "break", "continue") or (acts and word not in KEYWORDS)):
            last = self.reach(i - 1, 1, {";", ")", "}"})
            if self.words[last + 1] == ";":
                wrap = Wrap(*self.span(i, last), "if (mutant_is_on(@)) {} else ", "")
                yield "statement dropped", i, last, "nothing", (wrap,)

    def forced_conditions(self, i: int) -> Iterator[Change]:
        if self.words[i] in ("if", "?"):
            is_if = self.words[i] == "if"
            place = (i + 2, self.partner[i + 1] - 1) if is_if else (self.reach(i, -1, ENDS), i - 1)
            yield from (
                self.forced("condition forced", *place, value) for value in ("false", "true")
            )

    def dropped_clauses(self, i: int) -> Iterator[Change]:
        word = self.words[i]
        if word in ("&&", "||"):
            ends, neutral = ENDS | {word, "||"}, "true" if word == "&&" else "false"
            first = self.reach(i, -1, ends)
            if self.words[first - 1] != word:
                yield self.forced("clause dropped", first, i - 1, neutral)
            yield self.forced("clause dropped", i + 1, self.reach(i, 1, ends), neutral)

    def swapped_arguments(self, i: int) -> Iterator[Change]:
        if not self.is_name(i) or self.words[i + 1] != "(":
            return
        arguments, comma = [], i + 1
        while comma + 1 < self.partner[i + 1]:
            arguments.append((comma + 1, self.reach(comma, 1, {",", ")"})))
            comma = arguments[-1][1] + 1
        for left, right in zip(arguments, arguments[1:]):
            one, other = self.spelling(*left), self.spelling(*right)
            if one != other:
                wraps = (self.exchange(*left, other), self.exchange(*right, one))
                yield "arguments swapped", left[0], right[1], f"{other}, {one}", wraps

    def siblings(self, i: int, named: dict[str, dict[str, int]], seed: int) -> Iterator[Change]:
        """Another variable that the function has named by then, or another field that it names."""
        for last in self.chains_at(i):
            limit = self.reach(i, -1, {";", "(", "{", "}"}) if last == i else len(self.words)
            owner, own = "".join(self.words[i:last]), self.words[last]
            others = [owner + name for name, k in named[owner].items() if k < limit and name != own]
            if others:
                context = " ".join(self.words[i - 4 : last + 4])
                other = min(others, key=lambda one: rank(seed, f"{context} {one}"))
                yield "sibling used", i, last, other, (self.exchange(i, last, other, "&"),)

    def changes(self, name: int, opening: int, closing: int, seed: int) -> Iterator[Change]:
        # Where each variable is first named, and each field of `a.`, `a.b->` and so on.
        named: dict[str, dict[str, int]] = {}
        for i in range(name, closing):
            for last in self.chains_at(i):
                named.setdefault("".join(self.words[i:last]), {}).setdefault(self.words[last], i)
        i = opening + 1
        while i < closing:
            yield from self.dropped_statements(i)
            yield from self.forced_conditions(i)
            yield from self.dropped_clauses(i)
            yield from self.swapped_arguments(i)
            yield from self.siblings(i, named, seed)
            i = self.reach(i, 1, ENDS) + 1 if self.words[i] == "sizeof" else i + 1


def mutants_of(path: str, text: str, seed: int) -> Iterator[Mutant]:
    source = _Source(text)
    seen: Counter[str] = Counter()
    for function in source.functions():
        for kind, first, last, replacement, wraps in source.changes(*function, seed):
            start, end = source.span(first, last)
            before = text[text.rfind("\n", 0, start) + 1 : start]
            after = text[end : text.find("\n", end)]
            change = f"{before}[[{text[start:end]} => {replacement}]]{after}"
            key = " ".join(f"{path} {source.words[function[0]]}: {change}".split())
            seen[key] += 1
            yield Mutant(path, key if seen[key] == 1 else f"{key} ({seen[key]})", kind, wraps)
