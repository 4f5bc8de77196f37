"""The program that runs nests and their rewrites on the same inputs."""

from random_nests import ARRAYS

HEADER = f"""\
enum {{ ARRAYS = {len(ARRAYS)}, LIMIT = 1 << 20 }};
"""
HEADER += """\
/* Only arrays of one kind may overlap, and containers only by being the same. */
enum kind { UNUSED, POINTER, VLA, RESTRICT, VECTOR, MATRIX };
struct input {
  long sizes[3], first, rows[ARRAYS], lengths[ARRAYS];
  double alpha;
  void *arrays[ARRAYS];
};
typedef void (*function)(void);
struct test {
  int seed, element_size, is_float, is_signed;
  enum kind kinds[ARRAYS];
  void (*probe)(const struct input *);
  void (*call)(function, const struct input *);
  /* The original, its rewrites, and a null pointer. */
  const function *variants;
};
#ifdef __cplusplus
extern "C" {
#endif
extern const struct test tests[];
void touch(int array, double index, double column);
void point(int array, double index);
void require(int condition);
int is_spent(void);
#ifdef __cplusplus
}
#endif
#define UNCHECKED __attribute__((no_sanitize("address", "undefined"))) static
"""

CXX_HEADER = """\
struct Opener {
  template <typename T> static auto &cells(Matrix<T> &m) { return m.cells; }
  template <typename T> static auto &columns(Matrix<T> &m) { return m.columns; }
};
// Lends the arrays of an input as containers, and copies those back.
template <typename T> struct Containers {
  const input *in;
  Matrix<T> all[ARRAYS];

  Matrix<T> &matrix(int array) {
    for (int other = 0; other < array; other++)
      if (in->arrays[other] == in->arrays[array])
        return matrix(other);
    T *start = (T *)in->arrays[array];
    Opener::cells(all[array]) = std::vector<T>(start, start + in->lengths[array]);
    Opener::columns(all[array]) = in->rows[array];
    return all[array];
  }
  std::vector<T> &vector(int array) { return Opener::cells(matrix(array)); }
  ~Containers() {
    for (int array = 0; array < ARRAYS; array++)
      if (auto &cells = Opener::cells(all[array]); !cells.empty())
        __builtin_memcpy(in->arrays[array], cells.data(), cells.size() * sizeof(T));
  }
};
"""

# Built without the sanitizers' checks, and linked with their allocator.
MAIN = r"""
#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { INPUTS = 48, ATTEMPTS = 400, MOST_ITERATIONS = 70000, POOL = 4099 };

static const struct test *test;
static struct input in;
static int variant;
/* The elements that the nest uses, and the end of its longest row. */
static struct extent { long from, to, columns; } used[ARRAYS];
static long iterations;
static int is_valid;
/* If host is not -1, guest starts `shift` elements after it. */
static int host, guest;
static long shift;

static unsigned long state;
static unsigned long next(void) {
  unsigned long z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}
static long between(long low, long high) { return low + next() % (high - low + 1); }
static long min(long a, long b) { return a < b ? a : b; }
static long max(long a, long b) { return a > b ? a : b; }

void require(int condition) { is_valid &= condition; }
int is_spent(void) {
  require(++iterations < MOST_ITERATIONS);
  return !is_valid;
}
/* Indices come as doubles, so that one that wrapped around stays huge. */
void point(int array, double index) {
  require(index > -LIMIT && index < LIMIT);
  require(index >= 0 || test->kinds[array] < VECTOR);
  if (is_valid) {
    used[array].from = min(used[array].from, index);
    used[array].to = max(used[array].to, index);
  }
}
void touch(int array, double index, double column) {
  point(array, index);
  point(array, index + 1);
  require(column < LIMIT && (column >= 0 || test->kinds[array] != VLA));
  if (is_valid)
    used[array].columns = max(used[array].columns, column + 1);
}
static int probe(void) {
  memset(used, 0, sizeof used);
  iterations = 0;
  is_valid = 1;
  test->probe(&in);
  return is_valid;
}

static void choose_sizes(int attempt) {
  static const long blocks[] = {4, 4, 6, 8, 8, 12, 16, 24, 32};
  static const long wide[] = {16, 24, 32, 48, 64};
  for (int at = 0; at < 3; at++)
    in.sizes[at] = attempt < 4       ? attempt
                   : attempt % 3 == 0 ? between(-test->is_signed, 9)
                                      : blocks[next() % 9] + between(-1, 3);
  if (attempt >= 4 && attempt % 8 < 2) {
    int at = between(0, 2), other = (at + between(1, 2)) % 3;
    in.sizes[at] = attempt % 8 ? wide[next() % 5] * between(1, 2) + between(-1, 3)
                               : 256 * between(2, 4) / 2 + between(-1, 3);
    in.sizes[other] = between(4, 8);
  }
  if (attempt % 8 == 7)
    in.sizes[1] = in.sizes[2] = in.sizes[0];
  in.first = between(test->is_signed && next() % 4 == 0 ? -2 : 0, 3);
  in.alpha = next() % 8 == 0 ? 0 : test->is_float ? 0.3 : between(1, 200);
}

static void choose_pair(void) {
  host = guest = -1;
  for (int tries = next() % 5 < 2 ? 30 : 0; tries--;) {
    int one = next() % ARRAYS, other = next() % ARRAYS;
    enum kind a = test->kinds[one], b = test->kinds[other];
    if (one != other && a && b && a != RESTRICT && (a == b || max(a, b) <= VLA))
      host = one, guest = other;
  }
}

/* Returns whether the original is free of undefined behaviour on it. */
static int choose_input(int attempt) {
  memset(&in, 0, sizeof in);
  choose_sizes(attempt);
  choose_pair();
  if (!probe())
    return 0;
  int rows_collide = next() % 4 == 0;
  for (int at = 0; at < ARRAYS; at++) {
    long columns = used[at].columns;
    in.rows[at] = max(columns, 1) + (next() % 3 ? 0 : between(1, 3));
    if (rows_collide && test->kinds[at] != VLA && next() % 2)
      in.rows[at] = next() % 2 ? max(columns - 1, 0)
                               : between(test->is_signed ? -columns : 0, columns);
  }
  if (host >= 0 && test->kinds[host] == MATRIX)
    in.rows[guest] = in.rows[host];
  if (!probe())
    return 0;
  shift = 0;
  if (host >= 0 && test->kinds[host] <= VLA) {
    long apart = used[host].to - used[guest].from;
    long shifts[] = {0, between(1, 3), between(0, apart), apart - 1, apart - 1,
                     apart - between(0, 4)};
    shift = shifts[next() % 6];
  }
  if (host >= 0) {
    used[host].from = min(used[host].from, used[guest].from + shift);
    used[host].to = max(used[host].to, used[guest].to + shift);
  }
  return 1;
}

static void report(void) {
  printf("fault %d %d n=%ld m=%ld p=%ld first=%ld alpha=%g", test->seed, variant,
         in.sizes[0], in.sizes[1], in.sizes[2], in.first, in.alpha);
  for (int at = 0; at < ARRAYS; at++)
    if (test->kinds[at] && at == guest)
      printf(", %s = %s + %ld (ld %ld)", names[at], names[host], shift, in.rows[at]);
    else if (test->kinds[at])
      printf(", %s[%ld:%ld] (ld %ld)", names[at], used[at].from, used[at].to,
             in.rows[at]);
  puts("");
  fflush(stdout);
}
static void give_up(int signal) {
  fputs("it does not end\n", stderr);
  report();
  _exit(1);
}

static char pool[POOL * 8];
static void fill_pool(void) {
  for (int at = 0; at < POOL; at++) {
    unsigned long bits = next();
    double value = (long)bits / 0x1p63;
    if (!test->is_float)
      memcpy(pool + at * 8, &bits, 8);
    else if (test->element_size == 4)
      ((float *)pool)[at] = value;
    else
      ((double *)pool)[at] = value;
  }
}
static long bytes_of(int array) {
  return (used[array].to - used[array].from) * test->element_size;
}

/* Runs the current variant on new arrays of exactly the size that is used. */
static void run(char **blocks) {
  long size = test->element_size;
  for (int at = 0; at < ARRAYS; at++) {
    blocks[at] = NULL;
    if (!test->kinds[at] || at == guest)
      continue;
    long bytes = bytes_of(at), part = (POOL - 97 * at) * size;
    blocks[at] = malloc(bytes);
    if (!bytes)
      __asan_poison_memory_region(blocks[at], 1);
    for (long done = 0; done < bytes; done += part)
      memcpy(blocks[at] + done, pool + 97 * at * size, min(part, bytes - done));
    in.arrays[at] = blocks[at] - used[at].from * size;
    in.lengths[at] = used[at].to;
  }
  if (host >= 0) {
    in.arrays[guest] = (char *)in.arrays[host] + shift * size;
    in.lengths[guest] = in.lengths[host] - shift;
  }
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = 3}, NULL);
  test->call(test->variants[variant], &in);
}

/* C does not say which NaN an operation gives. */
static int is_nan(const char *element) {
  if (!test->is_float)
    return 0;
  return test->element_size == 4 ? __builtin_isnan(*(const float *)element)
                                 : __builtin_isnan(*(const double *)element);
}
static void compare(int array, const char *want, const char *got) {
  long size = test->element_size;
  if (!want || !memcmp(want, got, bytes_of(array)))
    return;
  for (long at = 0; at < bytes_of(array); at += size)
    if (memcmp(want + at, got + at, size) && !(is_nan(want + at) && is_nan(got + at))) {
      fprintf(stderr, "%s[%ld] differs\n", names[array], used[array].from + at / size);
      report();
      _exit(1);
    }
}

static void check_variants(void) {
  char *want[ARRAYS], *got[ARRAYS];
  variant = 0;
  run(want);
  while (test->variants[++variant]) {
    run(got);
    for (int at = 0; at < ARRAYS; at++) {
      compare(at, want[at], got[at]);
      free(got[at]);
    }
  }
  for (int at = 0; at < ARRAYS; at++)
    free(want[at]);
}

/* Runs the tests from the seed in argv[1] on, until one fails. */
int main(int argc, char **argv) {
  __sanitizer_set_death_callback(report);
  signal(SIGVTALRM, give_up);
  for (test = tests; test->variants; test++) {
    if (test->seed < atoi(argv[1]))
      continue;
    state = test->seed;
    fill_pool();
    int inputs = 0;
    for (int attempt = 0; attempt < ATTEMPTS && inputs < INPUTS; attempt++)
      if (choose_input(attempt)) {
        check_variants();
        inputs++;
      }
    printf("passed %d %d\n", test->seed, inputs);
  }
}
"""


def main_source():
    names = ", ".join(f'"{name}"' for name in ARRAYS)
    return f"{HEADER}static const char *const names[] = {{{names}}};{MAIN}"


def kind_of(case, name):
    if name not in case.arrays:
        return "UNUSED"
    layout = case.arrays[name].layout
    if layout in ("vla", "vector", "matrix"):
        return layout.upper()
    return "RESTRICT" if case.has_restrict else "POINTER"


def argument(case, array):
    address = f"in->arrays[{array.index}]"
    if array.layout in ("vector", "matrix"):
        return f"containers.{array.layout}({array.index})"
    if array.layout == "view":
        return f"{{({case.type} *){address}, (int){array.row}}}"
    return f"({case.type} *){address}" if case.is_cxx else address


def glue(case, names):
    """The probe of a case, and what calls its variants."""
    integers = case.integers()
    setup = [f"{case.size_type} {name} = {at};" for name, at in integers.items()]
    arguments = list(integers)
    if case.declarations():
        setup.append(f"struct shape{case.seed} sizes = {{n, m, p}}, *shape = &sizes;")
        arguments.append("shape")
    arguments.append("in->alpha")
    arguments += [argument(case, array) for array in case.arrays.values()]
    probe = [line for code in [case.nest, *case.epilogue] for line in code.probe]
    variants = "".join(f"(function){name}, " for name in names)
    return "\n".join(
        [
            f"UNCHECKED void probe{case.seed}(const struct input *in) {{",
            *setup,
            *case.before,
            *probe,
            "}",
            f"UNCHECKED void call{case.seed}(function f, const struct input *in) {{",
            *setup,
            f"Containers<{case.type}> containers{{in}};" * case.is_cxx,
            f"((__typeof__({case.name}) *)f)({', '.join(arguments)});",
            "}",
            f"static const function variants{case.seed}[] = {{{variants}0}};\n",
        ]
    )


def table(cases):
    rows = ""
    for case in cases:
        kinds = ", ".join(kind_of(case, name) for name in ARRAYS)
        is_signed = case.size_type in ("int", "long")
        rows += (
            f"{{{case.seed}, sizeof({case.type}), {case.is_float:d}, {is_signed:d},"
            f" {{{kinds}}}, probe{case.seed}, call{case.seed}, variants{case.seed}}},\n"
        )
    return f"const struct test tests[] = {{\n{rows}{{0}}}};\n"
