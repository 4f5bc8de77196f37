"""Checks that every rewrite of random nests computes what its original does.

Both run under ASan and UBSan, on arrays that are just large enough and may
overlap. A case depends only on its number, so `--seed N --cases 1` repeats it.
"""

import argparse
import collections
import dataclasses
import json
import os
import pathlib
import re
import signal
import subprocess
import sys

import harness
from random_nests import CXX_PRELUDE, PRELUDE, Case

# The cases of one file, which share a language and a width of vectors.
BATCH = 20
MOST_SECONDS_FOR_A_NEST = 5
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
SANITIZER_OPTIONS = "detect_leaks=0:quarantine_size_mb=8:malloc_context_size=0"


@dataclasses.dataclass
class Variant:
    """A case's function, under a name of its own if it is rewritten."""

    name: str
    description: str
    text: str


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def must_run(*command):
    done = run(*command)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")


def innermost_loops(text):
    """The numbers of the lines with a `for` that has no other within it."""
    lines = text.splitlines()
    depths = [len(line) - len(line.lstrip()) for line in lines]
    loops = [at for at, line in enumerate(lines) if line.lstrip().startswith("for (")]
    return [
        at + 1
        for at, following in zip(loops, loops[1:] + [len(lines)])
        if min(depths[at + 1:following + 1]) <= depths[at]
    ]


class Batch:
    def __init__(self, checker, number, seeds):
        self.checker = checker
        self.is_cxx = number % 5 == 4
        self.vector_bits = [64, 256, 128][number % 3]
        self.cases = {seed: Case(seed, self.is_cxx) for seed in seeds}
        self.variants = {
            seed: [Variant(case.name, "the original", case.function())]
            for seed, case in self.cases.items()
        }
        self.prelude = PRELUDE + CXX_PRELUDE * self.is_cxx
        self.clang = "clang++" if self.is_cxx else "clang"

    def write(self, stem, text):
        path = self.checker.folder / (stem + (".cpp" if self.is_cxx else ".c"))
        path.write_text(text)
        return path

    def fault(self, seed, index, problem):
        original, variant = self.variants[seed][0], self.variants[seed][index]
        print(f"Case {seed}, with --vector-bits={self.vector_bits}:\n{original.text}")
        if index:
            print(f"Rewritten to {variant.description}:\n{variant.text}")
        self.checker.fault(f"FAULT in {variant.name}: {problem}")

    def rewrite(self, seed):
        """Adds its variants. A call for each case shows which is slow or crashes."""
        head = self.prelude + self.cases[seed].declarations()
        source = head + self.variants[seed][0].text
        path = self.write("nest", source)
        command = [self.checker.rewriter, f"--vector-bits={self.vector_bits}"]
        command += ["--unproved"] * self.checker.options.unproved
        command += [f"{path}:{line}" for line in innermost_loops(source)]
        limit = f"ulimit -S -t {MOST_SECONDS_FOR_A_NEST}"
        limited = ["sh", "-c", f'{limit} && exec "$@"', "sh"]
        done = run(*limited, *command, "--", self.clang, "-O2", path)
        if done.returncode == -signal.SIGXCPU:
            self.fault(seed, 0, f"the rewriter takes over {MOST_SECONDS_FOR_A_NEST} s")
        elif done.returncode:
            problem = f"the rewriter ends with {done.returncode}"
            self.fault(seed, 0, f"{problem}\n{done.stderr}")
        else:
            self.add_variants(seed, len(head), json.loads(done.stdout)["loops"])

    def add_variants(self, seed, function_offset, loops):
        seen = set()
        for rewrite in (each for loop in loops for each in loop["rewrites"]):
            is_known = (rewrite["offset"], rewrite["text"]) in seen
            if is_known or rewrite["safety"] == "rounding":
                continue
            seen.add((rewrite["offset"], rewrite["text"]))
            variants = self.variants[seed]
            original = variants[0]
            start = rewrite["offset"] - function_offset
            end = start + rewrite["length"]
            name = f"{original.name}_{len(variants)}"
            text = original.text[:start] + rewrite["text"] + original.text[end:]
            text = text.replace(original.name, name, 1)
            variants.append(Variant(name, rewrite["description"], text))
            self.checker.count(rewrite)

    def functions(self):
        """Compilers and sanitizers give a variant's name as that of its file."""
        text = self.prelude
        for seed, case in self.cases.items():
            text += case.declarations()
            for variant in self.variants[seed]:
                text += f'#line 1 "{variant.name}"\n{variant.text}'
        return text + '#line 1 "harness"\n'

    def program(self):
        text = self.functions() + harness.HEADER + harness.CXX_HEADER * self.is_cxx
        for seed, case in self.cases.items():
            text += harness.glue(case, [each.name for each in self.variants[seed]])
        return text + harness.table(self.cases.values())

    def compile(self, source, *command):
        """Reports and drops each case that the compiler rejects."""
        while True:
            done = run(*command, "-w", self.write("variants", source()))
            if not done.returncode:
                return
            error = re.search(r"^nest(\d+)_(\d+):.*error.*", done.stderr, re.M)
            if not error:
                sys.exit(f"{command[0]} rejects the generator's code:\n{done.stderr}")
            self.fault(int(error[1]), int(error[2]), f"{command[0]} says {error[0]}")
            del self.cases[int(error[1])]

    def execute(self, program):
        environment = dict(os.environ, ASAN_OPTIONS=SANITIZER_OPTIONS + ":symbolize=0")
        first = 0
        while True:
            done = run(program, str(first), env=environment)
            for inputs in re.findall(r"^passed \d+ (\d+)", done.stdout, re.M):
                self.checker.inputs += int(inputs)
            if not done.returncode:
                return
            found = re.search(r"^fault (\d+) (\d+) (.*)", done.stdout, re.M)
            if not found:
                sys.exit(f"the harness ends with {done.returncode}:\n{done.stderr}")
            report = "\n".join(done.stderr.strip("=\n").splitlines()[:3])
            self.fault(int(found[1]), int(found[2]), f"{report}\nInput: {found[3]}")
            first = int(found[1]) + 1

    def check(self):
        for seed in self.cases:
            self.rewrite(seed)
        self.checker.cases += len(self.cases)
        self.cases = {
            seed: case for seed, case in self.cases.items() if self.variants[seed][1:]
        }
        self.checker.rewritten += len(self.cases)
        self.compile(self.functions, "g++" if self.is_cxx else "gcc", "-fsyntax-only")
        program = self.checker.folder / "variants"
        flags = ["-O0", "-ffp-contract=off", *SANITIZERS, "-o", program]
        self.compile(self.program, self.clang, *flags, self.checker.main)
        self.execute(program)


class Checker:
    def __init__(self, options):
        self.options = options
        self.rewriter = options.rewriter.resolve()
        self.folder = options.folder.resolve()
        self.main = self.folder / "main.o"
        self.cases = self.rewritten = self.inputs = self.guarded = self.faults = 0
        self.descriptions = collections.Counter()

    def count(self, rewrite):
        self.guarded += rewrite["safety"] == "guarded"
        general = re.sub(r"`.*?`((,| and) `.*?`)*", "_", rewrite["description"])
        self.descriptions[re.sub(r"\d+", "N", general)] += 1

    def fault(self, message):
        print(message, end="\n\n", flush=True)
        self.faults += 1
        if not self.options.keep_going:
            sys.exit(1)

    def check(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        source = self.main.with_suffix(".c")
        source.write_text(harness.main_source())
        must_run("clang", "-O2", "-c", source, "-o", self.main)
        batches = collections.defaultdict(list)
        for seed in range(self.options.seed, self.options.seed + self.options.cases):
            batches[seed // BATCH].append(seed)
        for number, seeds in batches.items():
            Batch(self, number, seeds).check()

    def summarize(self):
        for description, count in self.descriptions.most_common():
            print(f"{count:6} {description}")
        print(
            f"{self.cases} cases, {self.rewritten} with a rewrite,"
            f" {self.descriptions.total()} rewrites ({self.guarded} guarded),"
            f" {self.inputs} inputs, {self.faults} faults"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rewriter", type=pathlib.Path, help="loopreport-rewrite")
    parser.add_argument("folder", type=pathlib.Path, help="for temporary files")
    parser.add_argument("--seed", type=int, default=0, help="the first case")
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument(
        "--unproved", action="store_true", help="turn the check of dependences off"
    )
    parser.add_argument(
        "--keep-going", action="store_true", help="do not stop at the first fault"
    )
    checker = Checker(parser.parse_args())
    checker.check()
    checker.summarize()
    if 3 * checker.rewritten < checker.cases:
        sys.exit("under a third of the cases got a rewrite")
    sys.exit(checker.faults > 0)


if __name__ == "__main__":
    main()
