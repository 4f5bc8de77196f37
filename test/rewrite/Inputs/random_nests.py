"""Seeded random loop nests, each in a function of its own.

Each nest has a probe: the same loops, which only report the elements that the
nest uses. The harness sizes the arrays by it, and drops any input on which the
nest would have undefined behaviour.
"""

import dataclasses
import random

PRELUDE = """\
#include <stddef.h>
#define SIZE_n n
#define SIZE_m (m)
#define SIZE_p p
#define PAST_n n + 1
#define PAST_m m + 1
#define PAST_p p + 1
#define FIXED_n 13
#define FIXED_m 27
#define FIXED_p 8
#define AT(row, column, length) ((row) * (length) + (column))
#define LEAST(left, right) ((left) < (right) ? (left) : (right))
#define LANES 3
static unsigned mixed(unsigned value) {
  for (int round = 0; round < 2; round++)
    value = value * 5 + 1;
  return value % 7;
}
#define SQUARE(value) ((value) * (value))
#define LARGER(left, right) ((left) > (right) ? (left) : (right))
"""

CXX_PRELUDE = """\
#include <vector>
template <typename T> class Matrix {
  std::vector<T> cells;
  long columns = 0;
  friend struct Opener;

public:
  T &operator()(long r, long c) { return cells[r * columns + c]; }
  const T &operator()(long r, long c) const { return cells[r * columns + c]; }
};
template <typename T> struct View {
  T *cells;
  int step;
  T &operator()(int r, int c) const { return cells[r * step + c]; }
};
"""

ARRAYS = ["a", "b", "c", "x", "y", "w", "out"]
SIZES = {"i": "n", "j": "m", "k": "p"}


@dataclasses.dataclass
class Array:
    name: str
    layout: str
    # The length of a row; empty if it has only one dimension.
    row: str
    is_written: bool = False

    @property
    def index(self):
        return ARRAYS.index(self.name)


@dataclasses.dataclass
class Code:
    """Lines of the nest, and those that stand for them in its probe."""

    lines: list[str]
    probe: list[str]


def plus(text, offset):
    if not offset:
        return text
    if text.isdigit():
        return str(int(text) + offset)
    return f"{text} {'+' if offset > 0 else '-'} {abs(offset)}"


def grouped(text):
    return f"({text})" if " " in text else text


class Case:
    def __init__(self, seed, is_cxx):
        self.random = random.Random(seed)
        self.seed = seed
        self.name = f"nest{seed}"
        self.is_cxx = is_cxx
        self.type = self.pick(
            "unsigned", "unsigned", "size_t", "unsigned char", "float", "double"
        )
        self.is_float = self.type in ("float", "double")
        self.wide_type = "double" if self.is_float else "size_t"
        self.size_type = self.pick("int", "int", "int", "long", "size_t", "unsigned")
        self.declares_counters_first = self.chance(0.3)
        self.has_restrict = self.chance(0.12)
        # How far below its counter a subscript may go, and where loops start.
        self.margin = self.pick(0, 0, 0, 1, 1, 2)
        # How often to depart from the textbook form of a nest.
        self.noise = self.pick(0, 0.05, 0.1, 0.25)
        self.layout = self.pick("flat", "flat", "flat", "rows", "macro", "vla")
        if is_cxx:
            self.layout = self.pick("vector", "matrix", "view", "flat")
        self.sizes = dict(SIZES)
        if self.chance(0.25):
            self.sizes[self.pick("j", "k")] = "n"
        self.spelling = self.pick(*["{}"] * 7, "SIZE_{}", "FIXED_{}", "shape->{}")
        self.arrays = {}
        self.counter_types = {}
        self.steps = {}
        # Whether all loops count up by 1, and all dependences are near.
        self.is_regular = False
        self.before = []
        self.results = []
        self.touches = []
        # For each open loop, its counter and the row pointers that it declares.
        self.open = {}
        self.locals = 0
        shapes = [self.product] * 4 + [self.sums] * 3 + [self.stencil] * 2
        shapes += [self.solve, self.convolution, self.anything, self.lanes]
        self.nest = self.pick(*shapes, self.passes, self.passes, self.padded)()
        self.epilogue = [
            self.statement(f"{self.element('out', str(at), write=True)} = {result};")
            for at, result in enumerate(self.results)
        ]

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    # Expressions. Each adds the elements that it uses to `touches`.

    def size(self, counter):
        return self.spelling.format(self.sizes[counter])

    def array(self, name, subscripts):
        if name not in self.arrays:
            layout = "flat" if self.chance(0.1) or name == "out" else self.layout
            row = ""
            if len(subscripts) == 2:
                row = "ld" + name
                if layout not in ("vla", "matrix", "view") and self.chance(0.6):
                    column = subscripts[1][0]
                    if column not in SIZES or self.chance(0.1):
                        column = self.pick(*SIZES)
                    row = self.size(column)
            elif layout in ("vector", "matrix"):
                layout = "vector"
            else:
                layout = "flat"
            self.arrays[name] = Array(name, layout, row)
        return self.arrays[name]

    def element(self, name, *subscripts, write=False):
        array = self.array(name, subscripts)
        array.is_written |= write
        column = subscripts[-1]
        if not array.row:
            self.touches.append(f"touch({array.index}, {column}, 0);")
            return f"{name}[{column}]"
        row = subscripts[0]
        start = f"{grouped(row)} * {array.row}"
        flat = f"{start} + {column}"
        if array.layout == "macro":
            flat = f"AT({row}, {column}, {array.row})"
        elif array.layout == "flat" and self.chance(0.1):
            flat = f"{column} + {array.row} * {grouped(row)}"
        self.touches.append(f"touch({array.index}, {flat}, {column});")
        if array.layout == "vla":
            self.touches.append(f"require({row} >= 0 && {row} < LIMIT);")
            return f"{name}[{row}][{column}]"
        if array.layout in ("matrix", "view"):
            return f"{name}({row}, {column})"
        if array.layout == "rows" and row in self.open:
            self.open[row][f"{name}_{row}"] = (array, start)
            return f"{name}_{row}[{column}]"
        return f"{name}[{flat}]"

    def near(self, counter, probability):
        if not self.chance(probability):
            return counter
        below = self.margin or self.chance(0.3)
        return plus(counter, self.random.randint(-below, 2))

    def use(self, name, *counters, write=False):
        subscripts = [self.near(counter, self.noise) for counter in counters]
        return self.element(name, *subscripts, write=write)

    def any_subscript(self):
        counter, other = self.pick(*self.open), self.pick(*self.open)
        if self.chance(0.85):
            return self.near(counter, 0.5)
        return self.pick(
            "0",
            f"2 * {counter}",
            f"{counter} + {other}",
            f"{self.size(counter)} - {counter}",
        )

    def any_element(self, name, write=False):
        subscripts = [self.any_subscript() for _ in range(2 if name in "abc" else 1)]
        return self.element(name, *subscripts, write=write)

    def dependence(self, name, *counters):
        """A term that reads what other iterations write to that element."""
        if self.is_regular:
            term = self.element(name, *(self.near(each, 0.5) for each in counters))
        elif self.chance(0.3):
            term = self.any_element(name)
        else:
            order = counters[::-1] if self.chance(0.15) else counters
            term = self.element(name, *(self.near(each, 0.7) for each in order))
        return f"alpha * {term}" if self.chance(0.5) else term

    def factor(self):
        if self.chance(0.1):
            return "mixed(first)"
        return self.pick("0.75f", "0.5", "alpha") if self.is_float else "3u"

    def update(self, target, value):
        """Most of these give another result in another order."""
        return self.pick(
            f"{target} += {value};",
            f"{target} -= {value};",
            f"{target} = {target} * {self.factor()} + {value};",
            f"{target} = {target} * {self.factor()} + {value};",
            f"{target} = {value} - {target};",
        )

    def combine(self, left, right):
        if self.chance(0.7):
            return self.pick("", "", "alpha * ") + f"{left} * {right}"
        return self.pick(
            f"SQUARE({left} - {right})",
            f"LARGER({left}, {right})",
            f"({left} < {right} ? {left} : alpha)",
            f"({left} + {right})",
        )

    def scalar(self, kind):
        """A new local, and what must precede its first assignment."""
        self.locals += 1
        name = f"{kind}{self.locals}"
        type_ = self.wide_type if self.chance(0.15) else self.type
        if kind != "carry" and self.chance(0.65):
            return name, type_ + " "
        self.before.append(f"{type_} {name} = 1;")
        if kind == "carry" or self.chance(0.3):
            self.results.append(name)
        return name, ""

    # Statements.

    def statement(self, text):
        touches, self.touches = self.touches, []
        return Code([text], touches)

    def condition(self):
        counter, other = self.pick(*self.open), self.pick(*self.open)
        return self.pick(
            f"{counter} > 2",
            f"{counter} != {other}",
            f"{counter} <= {other}",
            f"{counter} % 3 == 1",
            f"{counter} + 2 < {self.size(counter)}",
            f"{counter} < 1 || {counter} + {other} > 12",
            f"2 * {counter} >= {other} && first < 2",
        )

    def under(self, condition, codes):
        """A loop's body that runs only if the condition holds."""
        if self.chance(0.5):
            skip = [f"if (!({condition}))", "  continue;"]
            return [Code(skip, skip), *codes]
        lines = indented([line for code in codes for line in code.lines])
        probe = [line for code in codes for line in code.probe]
        start = f"if ({condition}) {{"
        return [Code([start, *lines, "}"], [start, *probe, "}"])]

    def sometimes(self, code):
        """May put a condition on a statement."""
        if not self.chance(0.04 + self.noise / 2):
            return code
        if self.chance(0.4):
            weight = self.use("w", self.pick(*self.open))
            test = self.statement(f"if ({weight} > alpha)")
            return Code(test.lines + indented(code.lines), test.probe + code.probe)
        condition = self.condition()
        return Code(
            [f"if ({condition})", *indented(code.lines)],
            [f"if ({condition}) {{", *code.probe, "}"],
        )

    def stray(self):
        """Now and then, a statement that has no place in the textbook's nest."""
        if not self.chance(self.noise):
            return []
        return [self.any_statement()]

    def any_statement(self):
        value = self.any_element(self.pick(*"abcxy"))
        if self.chance(0.25):
            target = self.scalar("carry")[0]
        else:
            target = self.any_element(self.pick(*"ccyyx"), write=True)
        text = self.update(target, value)
        if self.chance(0.2):
            text = f"{target} = {value};"
        return self.sometimes(self.statement(text))

    def step(self, target, value):
        """Updates the target, perhaps through a private local."""
        codes = []
        if self.chance(0.2):
            name, declaration = self.scalar("t")
            first = self.statement(f"{declaration}{name} = {value()};")
            codes = [first if declaration else self.sometimes(first)]
            text = self.update(target(), self.pick(name, f"{name} * {name}"))
        else:
            text = self.update(target(), value())
        return codes + [self.sometimes(self.statement(text))] + self.stray()

    def bounds(self, counter, is_triangular):
        lower = str(self.margin)
        upper = plus(self.size(counter), self.pick(*[0] * 8, -1, -2, 1))
        if self.chance(0.03):
            upper = "PAST_" + self.sizes[counter]
        elif self.chance(0.03):
            upper = self.pick("3", "4", "9")
        if self.chance(0.05):
            lower = "first"
        if self.open and (is_triangular or self.chance(0.15)):
            outer = self.pick(*self.open)
            kind = self.pick("below", "below", "below", "above", "above", "band")
            if kind == "below":
                upper = plus(outer, self.pick(0, 0, 0, 1, -1))
            else:
                lower = plus(outer, self.pick(0, 1))
            if kind == "band":
                upper = plus(outer, self.pick(3, 6))
        return lower, upper

    def header(self, counter, is_triangular):
        if counter not in self.counter_types:
            type_ = self.size_type
            if self.chance(0.15):
                type_ = self.pick("int", "long", "size_t")
            self.counter_types[counter] = type_
            if self.declares_counters_first:
                is_live = self.chance(0.15)
                self.before.append(f"{type_} {counter}{' = 77' * is_live};")
                self.results += [counter] * is_live
        type_ = self.counter_types[counter]
        start = counter if self.declares_counters_first else f"{type_} {counter}"
        if self.is_regular:
            lower = self.margin + self.pick(0, 0, 0, 1)
            upper = plus(self.size(counter), self.pick(0, 0, 0, -1))
            return f"for ({start} = {lower}; {counter} < {upper}; ++{counter})"
        lower, upper = self.bounds(counter, is_triangular)
        if self.chance(0.1):
            if type_ in ("int", "long"):
                rest = f"{upper} - 1; {counter} >= {lower}; {counter}--"
            elif self.chance(0.7):
                rest = f"{upper}; {counter} > {lower}; --{counter}"
            else:
                rest = f"{upper}; {counter}-- > {lower};"
            return f"for ({start} = {rest})"
        test = self.pick(
            *[f"{counter} < {upper}"] * 12,
            f"{counter} <= {upper}",
            f"{counter} <= {upper} - 1",
            f"{counter} + 1 < {upper}",
            f"{upper} > {counter}",
            f"{counter} < ({upper}) / 2",
            f"{counter} < LEAST({upper}, {self.pick(*self.open, 'first')} + 5)",
        )
        step = self.pick(*["{}++", "++{}"] * 15, "{} += 1", "{} += 2", "{} += LANES")
        step = self.steps.get(counter, step).format(counter)
        return f"for ({start} = {lower}; {test}; {step})"

    def loop(self, counters, body, is_triangular=False):
        """A perfect nest over the counters, around the list that body() makes."""
        counter, *inner = counters
        header = self.header(counter, is_triangular)
        self.open[counter] = {}
        codes = [self.loop(inner, body)] if inner else body()
        if self.chance(self.noise / 2):
            codes = self.under(self.condition(), codes)
        for name, (array, start) in self.open.pop(counter).items():
            value = self.pick(f"{array.name} + {start}", f"&{array.name}[{start}]")
            text = f"{self.type} *{name} = {value};"
            codes.insert(0, Code([text], [f"point({array.index}, {start});"]))
        lines = indented([line for code in codes for line in code.lines])
        probe = [line for code in codes for line in code.probe]
        if self.chance(0.04):
            lines.insert(0, "  // A comment, which ends its line.")
        braces = len(codes) > 1 or self.chance(0.3)
        return Code(
            [header + " {" * braces, *lines] + ["}"] * braces,
            [header + " {", "if (is_spent()) return;", *probe, "}"],
        )

    def reduction(self, counters, name, subscripts, term, is_triangular=False):
        """Statements that sum the term over the counters into an element."""

        def element():
            return self.use(name, *subscripts, write=True)

        def value():
            if self.chance(0.08 + self.noise):
                return f"{term()} + {self.dependence(name, *subscripts)}"
            return term()

        def summing(target):
            return self.loop(counters, lambda: self.step(target, value), is_triangular)

        if self.chance(0.55):
            codes = []
            if self.chance(0.6):
                start = self.pick("= 0", "*= alpha", "= alpha")
                codes.append(self.sometimes(self.statement(f"{element()} {start};")))
            codes.append(summing(element))
            if self.chance(0.25):
                codes.append(self.statement(f"{element()} *= {self.factor()};"))
            return codes + self.stray()
        sum_, declaration = self.scalar(self.pick(*["sum"] * 9, "carry"))
        codes = []
        if sum_.startswith("sum"):
            start = self.pick("0", "0", "alpha") if self.chance(0.7) else element()
            if declaration and self.chance(0.2):
                codes.append(Code([f"{declaration}{sum_};"], []))
                declaration = ""
            codes.append(self.statement(f"{declaration}{sum_} = {start};"))
        codes += [summing(lambda: sum_), *self.stray()]
        end = self.pick("= {}", "= {}", "= {}", "+= {}", "= alpha * {}", "= {0} * {0}")
        text = f"{element()} {end.format(sum_)};"
        return codes + [self.sometimes(self.statement(text))] + self.stray()

    # Shapes of nest.

    def product(self):
        left = self.pick("ik", "ik", "ki")
        right = self.pick("kj", "kj", "jk")
        names = self.pick(*["ab"] * 8, "aa", "cb", "ac")

        def term():
            return self.combine(self.use(names[0], *left), self.use(names[1], *right))

        def target():
            return self.use("c", "i", "j", write=True)

        def scaled_row():
            scale = self.loop("j", lambda: [self.statement(f"{target()} *= alpha;")])
            return [scale, self.loop("kj", lambda: self.step(target, term))]

        def hoisted():
            name, declaration = self.scalar("t")
            first = self.statement(f"{declaration}{name} = {self.use('a', *left)};")
            return [
                first,
                self.loop(
                    "j",
                    lambda: self.step(
                        target, lambda: self.combine(name, self.use("b", *right))
                    ),
                ),
            ]

        form = self.random.randrange(10)
        if form < 3:
            return self.loop(self.shuffled("ijk"), lambda: self.step(target, term))
        if form == 3:
            return self.loop("i", scaled_row)
        if form == 4:
            return self.loop("ik", hoisted)
        return self.loop(
            self.pick("ij", "ij", "ji"), lambda: self.reduction("k", "c", "ij", term)
        )

    def sums(self):
        """Sums of rows or columns, and perhaps a second pass that uses them."""
        order = self.pick("ji", "ji", "ij")

        def term(name, counter):
            return self.combine(self.use("a", *order), self.use(name, counter))

        def scale():
            return self.step(
                lambda: self.use("a", *order, write=True), lambda: self.use("y", "i")
            )

        def body():
            codes = self.reduction("j", "y", "i", lambda: term("x", "j"))
            if self.chance(0.25):
                codes += self.reduction("j", "w", "i", lambda: term("y", "i"))
            if self.chance(0.2):
                codes.append(self.loop("j", scale))
            return codes

        return self.loop(self.pick(*["i"] * 6, "ki"), body)

    def stencil(self):
        order = self.pick("ji", "ji", "ji", "ij")

        def value():
            terms = [self.dependence("c", *order) for _ in range(self.pick(1, 1, 2))]
            return " + ".join(terms + [self.use("a", *order)])

        def body():
            return self.step(lambda: self.use("c", *order, write=True), value)

        return self.loop(self.pick("ij", "ij", "ij", "kij", "ikj", "ijk"), body)

    def solve(self):
        """A triangular solve, with one right-hand side or many."""
        name, own, other = self.pick(
            ("y", "i", "k"), ("c", "ij", "kj"), ("c", "ji", "jk")
        )
        order = self.pick("ik", "ki")

        def term():
            return f"{self.use('a', *order)} * {self.use(name, *other)}"

        def body():
            codes = self.reduction("k", name, own, term, is_triangular=True)
            pivot = self.use("a", "i", "i") + (" + 2" if self.is_float else " | 1")
            text = f"{self.use(name, *own, write=True)} /= {pivot};"
            return codes + [self.statement(text)]

        return self.loop(self.shuffled(own), body)

    def convolution(self):
        def term():
            if "j" in self.open:
                return self.combine(self.use("x", "k"), self.use("a", *window))
            return self.combine(self.use("w", "k"), self.use("x", "i + k"))

        window = self.pick(("i + k", "j"), ("i", "j + k"))
        name, counters = self.pick(("y", "i"), ("c", "ij"))
        return self.loop(counters, lambda: self.reduction("k", name, counters, term))

    def padded(self):
        """A convolution that tests whether each element exists."""

        def body():
            column = f"j + k - {self.pick(0, 1, 2)}"
            term = self.combine(self.use("x", "k"), self.element("a", "i", column))
            text = self.update(self.use("c", "i", "j", write=True), term)
            inside = f"{column} >= 0 && {column} < {self.size('j')}"
            return self.under(inside, [self.statement(text)])

        return self.loop(self.pick("ijk", "ijk", "jik"), body)

    def lanes(self):
        """A product that sums a few rows at a time in a local array."""

        def each_lane(text):
            code = self.statement(text)
            width = "LANES" if self.chance(0.9) else "2"
            header = f"for (int l = 0; l < {width}; l++)"
            return Code(
                [header, *indented(code.lines)], [header + " {", *code.probe, "}"]
            )

        def term():
            row = self.element("a", "i + l", "k")
            value = f"{row} * {self.use('b', *'jk')}"
            return [each_lane(self.update("sums[l]", value))]

        def body():
            start = Code([f"{self.type} sums[LANES];"], [])
            clear = ["for (int l = 0; l < LANES; l++)", "  sums[l] = alpha;"]
            sums = self.loop("k", term)
            result = self.element("c", self.pick(*["i + l"] * 5, "i"), "j", write=True)
            return [start, Code(clear, []), sums, each_lane(f"{result} = sums[l];")]

        self.steps["i"] = self.pick("{} += LANES", "{} += 3", "{} += 2")
        return self.loop("ij", body)

    def passes(self):
        """Loops in a row that feed each other, perhaps within one over time."""
        counters = self.pick("i", "ij", "ij", "ij")
        self.is_regular = self.chance(0.8)

        def one_pass(source, target):
            def body():
                return self.step(
                    lambda: self.use(target, *counters, write=True),
                    lambda: self.dependence(source, *counters),
                )

            return self.loop(counters, body)

        def row():
            names = self.pick("aca", "abc", "acba") if counters[1:] else "xyw"
            return [one_pass(*pair) for pair in zip(names, names[1:])]

        if self.chance(0.6):
            return self.loop("k", lambda: self.stray() + row())
        codes = row()
        return Code(
            [line for code in codes for line in code.lines],
            [line for code in codes for line in code.probe],
        )

    def anything(self):
        def body(counters):
            if not counters:
                return [self.any_statement() for _ in range(self.pick(1, 1, 2))]
            codes = [self.any_statement() for _ in range(self.pick(0, 0, 1))]
            for _ in range(self.pick(1, 1, 1, 2)):
                codes.append(self.loop(counters[0], lambda: body(counters[1:])))
            return codes + self.stray()

        counters = self.shuffled(self.pick("ij", "ijk"))
        return self.loop(counters[0], lambda: body(counters[1:]))

    # The function, and what the harness needs to call it.

    def integers(self):
        """The integer parameters, and where the harness keeps each."""
        fields = {name: f"in->sizes[{at}]" for at, name in enumerate("nmp")}
        fields["first"] = "in->first"
        for array in self.arrays.values():
            if array.row.startswith("ld"):
                fields[array.row] = f"in->rows[{array.index}]"
        return fields

    def parameter(self, array):
        const = "" if array.is_written or array.layout == "rows" else "const "
        restrict = "__restrict " * self.has_restrict
        return {
            "vla": f"{const}{self.type} {array.name}[][{array.row}]",
            "vector": f"{const}std::vector<{self.type}> &{array.name}",
            "matrix": f"{const}Matrix<{self.type}> &{array.name}",
            "view": f"View<{self.type}> {array.name}",
        }.get(array.layout, f"{const}{self.type} *{restrict}{array.name}")

    def declarations(self):
        if "shape" not in self.spelling:
            return ""
        return f"struct shape{self.seed} {{ {self.size_type} n, m, p; }};\n"

    def function(self):
        parameters = [f"{self.size_type} {name}" for name in self.integers()]
        if self.declarations():
            parameters.append(f"const struct shape{self.seed} *shape")
        parameters.append(f"{self.type if self.is_float else 'unsigned'} alpha")
        parameters += map(self.parameter, self.arrays.values())
        lines = self.before + self.nest.lines
        lines += [line for code in self.epilogue for line in code.lines]
        head = f"void {self.name}({', '.join(parameters)}) {{"
        return "\n".join([head, *indented(lines), "}\n"])


def indented(lines):
    return ["  " + line for line in lines]
