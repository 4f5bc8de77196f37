"""The programs of kernels/ that the benchmark runs."""

from dataclasses import dataclass
from pathlib import Path

from .harness import ROOT, Bench, run


@dataclass(frozen=True)
class Program:
    source: str
    # For about half a second.
    timed: str
    # For Valgrind, which emulates FMA slowly. Innermost loops keep their trip
    # counts, except triad's, which is merely very long.
    counted: str

    @property
    def name(self) -> str:
        return Path(self.source).name

    @property
    def path(self) -> Path:
        return ROOT / "kernels" / f"{self.source}.c"

    @property
    def is_hard(self) -> bool:
        return self.source.startswith("hard/")

    def build(self, folder: Path, flags: list[str]) -> Path:
        folder.mkdir(parents=True)
        libraries = ["-lm"]
        if self.name == "library":
            libraries.append(str(folder / "library.so"))
            shared = ["-DLIBRARY", "-shared", "-fPIC"]
            run("clang-19", *flags, *shared, self.path, "-o", libraries[-1])
        run("clang-19", *flags, self.path, *libraries, "-o", folder / self.name)
        return folder / self.name


PROGRAMS = [
    Program("attention", "512 64 8 3", "512 64 1 3"),
    Program("nbody", "1024 130", "1024 16"),
    Program("qgemv", "1024 128 1500", "128 128 1500"),
    Program("spmv", "64 100", "24 300"),
    Program("stencil", "64 4000", "64 160"),
    Program("triad", "8000000 60", "250000 400"),
    Program("hard/short-loops", "12000", "600"),
    Program("hard/codec", "2000", "100"),
    Program("hard/interpreter", "35000", "5000"),
    Program("hard/tiny-functions", "50000", "8000"),
    Program("hard/recursion", "3000", "600"),
    Program("hard/library", "4000000", "300000"),
    Program("hard/threads", "10000", "800"),
]


def chosen(bench: Bench) -> list[Program]:
    return [each for each in PROGRAMS if not bench.names or each.name in bench.names]
