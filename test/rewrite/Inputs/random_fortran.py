"""Prints a program of random `do` nests, for check_fortran.py.

usage: random_fortran.py SEED NESTS
"""

import random
import sys

ARRAYS = "abc"


def element(counters, array=None):
    """Mostly with an outer counter first, so that an interchange gains."""
    pair = sorted(random.choices(counters, k=2), reverse=random.random() < 0.2)
    if len(counters) > 1 and random.random() < 0.7:
        pair = sorted(random.sample(counters, 2))
    shifts = random.choices(["", " + 1", " - 1", " + m"], [9, 2, 2, 1], k=2)
    subscripts = ", ".join(name + shift for name, shift in zip(pair, shifts))
    return f"{array or random.choice(ARRAYS)}({subscripts})"


def statement(counters):
    target = element(counters, random.choice("aab"))
    value = f"mod(3 * {element(counters)} + {element(counters)} + 1, 1009)"
    otherwise = random.choice([["else", "v = 2"], ["else"], []])
    branches = [f"v = {element(counters)}", *otherwise]
    return random.choice(
        [
            [f"{target} = {value}"],
            [f"{target} = mod(2 * {target} + {element(counters, 'c')}, 1009)"],
            [f"if ({element(counters)} > 500) {target} = {value}"],
            [f"t = {value}", f"{target} = t / 2"],
            [f"{target} = u", f"u = {value}"],
            [f"if ({value} > 500) then", *branches, "end if", f"{target} = v"],
        ]
    )


def header(counter, outer):
    lower = random.choice(["1", "1", "2", *outer, *(f"{x} - 1" for x in outer)])
    upper = random.choice(["n", "m", "n - 1", *(f"min(m, {x} + 1)" for x in outer)])
    if random.random() < 0.2:
        return f"do {counter} = {upper}, {lower}, -1"
    return f"do {counter} = {lower}, {upper}"


def loop(counters, depth):
    outer, inner = counters[:depth], counters[: depth + 1]
    first = header(counters[depth], outer)
    if inner == counters:
        return [f"{first} ! either:", *statement(inner), "end do"]
    body = loop(counters, depth + 1)
    if depth == len(counters) - 2 and random.random() < 0.3:
        body[-1:-1] = [f"s = mod(2 * s + {element(counters)}, 1009)"]
        body = ["s = 1", *body, f"{element(inner, 'd')} = s"]
    if random.random() < 0.2:
        body = statement(inner) + body
    if random.random() < 0.2:
        body = body + statement(inner)
    return [first, *body, "end do"]


def main():
    seed, count = map(int, sys.argv[1:])
    random.seed(seed)
    print("module nests\ninteger, dimension(-3:16, -3:16) :: a, b, c, d\ncontains")
    for number in range(count):
        print(f"subroutine nest{number}(n, m)\ninteger s, t, u, v\nu = 0; v = 0")
        print(*loop(list(random.choice(["ij", "ij", "ijk"])), 0), sep="\n")
        print("end subroutine")
    print("end module\nuse nests\ndo n = 0, 7\ndo m = 0, 6")
    for number in range(count):
        print(f"call fill\ncall nest{number}(n, m)\ncall show")
    print(ENDING)


ENDING = """\
end do
end do
contains
subroutine fill
a = reshape([(mod(37 * i, 1009), i = 1, size(a))], shape(a))
b = 1008 - a
c = transpose(a)
d = 0
end subroutine
subroutine show
print *, sum(a * c), sum(b * c), sum(d * c)
end subroutine
end"""

main()
