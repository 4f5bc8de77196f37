/*===- marta_arrays.h - The arrays of a sweep's kernel ------------*- C -*-===*\
 *
 * A part of marta_wrapper.h, with the names that MARTA's kernels know from
 * PolyBench. Each extent is given twice: as a constant, and as a variable.
 * Arrays are on the heap, and start on a page.
 *
\*===----------------------------------------------------------------------===*/

#ifndef LOOPREPORT_MARTA_ARRAYS_H
#define LOOPREPORT_MARTA_ARRAYS_H
/* NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses) */

/* Kernels that are given neither count on these. */
#if !defined(M) && !defined(N)
#define M 1900
#define N 2100
#endif

#if defined(DATA_TYPE)
#define SCALAR_VAL(x) ((DATA_TYPE)(x))
#elif defined(DATA_TYPE_IS_INT)
#define DATA_TYPE int
#define DATA_PRINTF_MODIFIER "%d "
#define SCALAR_VAL(x) ((int)(x))
#elif defined(DATA_TYPE_IS_FLOAT)
#define DATA_TYPE float
#define SCALAR_VAL(x) ((float)(x))
#define SQRT_FUN sqrtf
#define EXP_FUN expf
#define POW_FUN powf
#else
#define DATA_TYPE double
#define SCALAR_VAL(x) ((double)(x))
#endif
#ifndef DATA_PRINTF_MODIFIER
#define DATA_PRINTF_MODIFIER "%0.2f "
#endif
#ifndef SQRT_FUN
#define SQRT_FUN sqrt
#define EXP_FUN exp
#define POW_FUN pow
#endif

#ifdef POLYBENCH_USE_SCALAR_LB
#define POLYBENCH_LOOP_BOUND(constant, variable) constant
#else
#define POLYBENCH_LOOP_BOUND(constant, variable) variable
#endif
#define _PB_M POLYBENCH_LOOP_BOUND(M, m)
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#ifndef POLYBENCH_PADDING_FACTOR
#define POLYBENCH_PADDING_FACTOR 0
#endif
#ifdef POLYBENCH_USE_C99_PROTO
#define LOOPREPORT_EXTENT(constant, variable)                                  \
  (variable) + POLYBENCH_PADDING_FACTOR
#else
#define LOOPREPORT_EXTENT(constant, variable)                                  \
  (constant) + POLYBENCH_PADDING_FACTOR
#endif

#define LOOPREPORT_DECLARE(x, ...)                                             \
  __VA_ARGS__;                                                                 \
  x = (__typeof__(x))loopreport_allocate(sizeof(*x));

#define POLYBENCH_1D(x, a1, b1) x[LOOPREPORT_EXTENT(a1, b1)]
#define POLYBENCH_2D(x, a1, a2, b1, b2)                                        \
  x[LOOPREPORT_EXTENT(a1, b1)][LOOPREPORT_EXTENT(a2, b2)]
#define POLYBENCH_3D(x, a1, a2, a3, b1, b2, b3)                                \
  x[LOOPREPORT_EXTENT(a1, b1)][LOOPREPORT_EXTENT(a2, b2)]                      \
   [LOOPREPORT_EXTENT(a3, b3)]
#define POLYBENCH_4D(x, a1, a2, a3, a4, b1, b2, b3, b4)                        \
  x[LOOPREPORT_EXTENT(a1, b1)][LOOPREPORT_EXTENT(a2, b2)]                      \
   [LOOPREPORT_EXTENT(a3, b3)][LOOPREPORT_EXTENT(a4, b4)]
#define POLYBENCH_5D(x, a1, a2, a3, a4, a5, b1, b2, b3, b4, b5)                \
  x[LOOPREPORT_EXTENT(a1, b1)][LOOPREPORT_EXTENT(a2, b2)][LOOPREPORT_EXTENT(   \
      a3, b3)][LOOPREPORT_EXTENT(a4, b4)][LOOPREPORT_EXTENT(a5, b5)]

#define POLYBENCH_1D_ARRAY_DECL(x, type, a1, b1)                               \
  LOOPREPORT_DECLARE(x, type POLYBENCH_1D((*x), a1, b1))
#define POLYBENCH_2D_ARRAY_DECL(x, type, a1, a2, b1, b2)                       \
  LOOPREPORT_DECLARE(x, type POLYBENCH_2D((*x), a1, a2, b1, b2))
#define POLYBENCH_3D_ARRAY_DECL(x, type, a1, a2, a3, b1, b2, b3)               \
  LOOPREPORT_DECLARE(x, type POLYBENCH_3D((*x), a1, a2, a3, b1, b2, b3))
#define POLYBENCH_4D_ARRAY_DECL(x, type, a1, a2, a3, a4, b1, b2, b3, b4)       \
  LOOPREPORT_DECLARE(x, type POLYBENCH_4D((*x), a1, a2, a3, a4, b1, b2, b3, b4))
#define POLYBENCH_5D_ARRAY_DECL(x, type, a1, a2, a3, a4, a5, b1, b2, b3, b4,   \
                                b5)                                            \
  LOOPREPORT_DECLARE(                                                          \
      x, type POLYBENCH_5D((*x), a1, a2, a3, a4, a5, b1, b2, b3, b4, b5))

#define POLYBENCH_ARRAY(x) *x
#define POLYBENCH_FREE_ARRAY(x) free((void *)x);

#define LOOPREPORT_UP_TO(index, count)                                         \
  for (long index = 0; index < (count); ++index)

#define init_1darray(count, x)                                                 \
  do {                                                                         \
    LOOPREPORT_UP_TO(loopreport_i, count) { (x)[loopreport_i] = 42; }          \
  } while (0)

#define init_2darray(count, x)                                                 \
  do {                                                                         \
    LOOPREPORT_UP_TO(loopreport_row, count) {                                  \
      init_1darray(count, (x)[loopreport_row]);                                \
    }                                                                          \
  } while (0)

#define marta_print_1darray(name, count, x)                                    \
  do {                                                                         \
    LOOPREPORT_UP_TO(loopreport_i, count) {                                    \
      fprintf(stderr, "%s[%ld] = %g\n", name, loopreport_i,                    \
              (double)(x)[loopreport_i]);                                      \
    }                                                                          \
  } while (0)

#define marta_print_2darray(name, count, x)                                    \
  do {                                                                         \
    LOOPREPORT_UP_TO(loopreport_row, count) {                                  \
      marta_print_1darray(name, count, (x)[loopreport_row]);                   \
    }                                                                          \
  } while (0)

/* NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses) */
#endif /* LOOPREPORT_MARTA_ARRAYS_H */
