/*===- marta_wrapper.h - Marks the region that a sweep measures ---*- C -*-===*\
 *
 * For C and C++, with GCC or Clang. The names are those that MARTA's kernels
 * use. A sweep's features are macros too, so every name of our own has a
 * prefix.
 *
 *   MARTA_BENCHMARK_BEGIN(0);
 *   POLYBENCH_1D_ARRAY_DECL(x, DATA_TYPE, N, N);
 *   init_1darray(N, POLYBENCH_ARRAY(x));
 *   PROFILE_FUNCTION(kernel(POLYBENCH_ARRAY(x)));
 *   MARTA_BENCHMARK_END;
 *
\*===----------------------------------------------------------------------===*/

#ifndef LOOPREPORT_MARTA_WRAPPER_H
#define LOOPREPORT_MARTA_WRAPPER_H
/* NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses) */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

/* Kernels count on these. */
#include <assert.h>
#include <math.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif
void loopreport_events_begin(void);
void loopreport_region_begin(void);
int loopreport_region_is_short(void);
void loopreport_region_end(long);
void loopreport_events_end(void);
void loopreport_region_settle(long);
void *loopreport_allocate(unsigned long);
int loopreport_keep(int, ...);
void loopreport_flush_range(const volatile void *, unsigned long);
void loopreport_flush_caches(void);
#ifdef __cplusplus
}
#endif

#include "marta_arrays.h"

#ifndef TSTEPS
#define TSTEPS 1000
#endif
#ifndef restrict
#define restrict __restrict
#endif
#define INLINE_PREFIX __attribute__((always_inline)) inline
#define LOOPREPORT_QUOTE(...) #__VA_ARGS__
#define TO_STRING(...) LOOPREPORT_QUOTE(__VA_ARGS__)

/* Opening and closing main. */

#define MARTA_NO_HEADER 0
#define MARTA_CSV_HEADER 1
#define MARTA_BENCHMARK_BEGIN(loopreport_header)                               \
  int main(int argc, char **argv) {                                            \
    loopreport_keep(argc, argv);
#define MARTA_BENCHMARK_END                                                    \
  return 0;                                                                    \
  }

/* Keeping the optimizer from removing the work. */

#define CLOBBER_MEMORY __asm__ volatile("" : : : "memory")
/* The variable is read and changed: in a vector register, which holds no char
 * or short, or in a general one. */
#define DO_NOT_TOUCH(loopreport_it) __asm__ volatile("" : "+x"(loopreport_it));
#define DO_NOT_TOUCH_READ(loopreport_it)                                       \
  __asm__ volatile("" : "+r"(loopreport_it))
/* The value is needed, as is all that it may point to. */
#define DO_NOT_TOUCH_WRITE(loopreport_it)                                      \
  __asm__ volatile("" : : "g"(loopreport_it) : "memory")
#define MARTA_AVOID_DCE(...) loopreport_keep(0, __VA_ARGS__);
#define polybench_prevent_dce(...)                                             \
  if (loopreport_keep(0))                                                      \
  __VA_ARGS__

/* Cold caches. */

#define intel_clflush loopreport_flush_range
#define polybench_flush_cache loopreport_flush_caches
#if (defined(MARTA_FLUSH_DATA) && MARTA_FLUSH_DATA) ||                         \
    (defined(MARTA_INTEL_FLUSH_DATA) && MARTA_INTEL_FLUSH_DATA)
#define MARTA_FLUSH_CACHE loopreport_flush_caches();
#else
#define MARTA_FLUSH_CACHE
#endif

/* The measured region. */

#ifdef _OPENMP
#define LOOPREPORT_EACH_THREAD _Pragma("omp parallel")
#else
#define LOOPREPORT_EACH_THREAD
#endif

/* A profile needs more time than a measurement. */
#ifdef LOOPREPORT_PROFILED
#define LOOPREPORT_AGAIN loopreport_region_is_short()
#else
#define LOOPREPORT_AGAIN 0
#endif

/* A symbol that shows where a step's code is. No load or store crosses it, so
 * each step does its own. */
#define LOOPREPORT_MARK(loopreport_edge)                                       \
  __asm__ volatile("loopreport_step_" loopreport_edge                          \
                   "_" TO_STRING(__LINE__) "_%=:"                              \
                   :                                                           \
                   :                                                           \
                   : "memory")

#define LOOPREPORT_MEASURE(loopreport_steps, ...)                              \
  {                                                                            \
    MARTA_FLUSH_CACHE                                                          \
    LOOPREPORT_EACH_THREAD loopreport_events_begin();                          \
    loopreport_region_begin();                                                 \
    do {                                                                       \
      _Pragma("GCC unroll 1") for (int __marta_tsteps = 0;                     \
                                   __marta_tsteps < (loopreport_steps);        \
                                   ++__marta_tsteps) {                         \
        LOOPREPORT_MARK("begin");                                              \
        __VA_ARGS__;                                                           \
        LOOPREPORT_MARK("end");                                                \
      }                                                                        \
    } while (LOOPREPORT_AGAIN);                                                \
    loopreport_region_end(loopreport_steps);                                   \
    LOOPREPORT_EACH_THREAD loopreport_events_end();                            \
    loopreport_region_settle(loopreport_steps);                                \
  }

#define PROFILE_FUNCTION(...) LOOPREPORT_MEASURE(TSTEPS, __VA_ARGS__)
#define PROFILE_FUNCTION_LOOP PROFILE_FUNCTION
#define PROFILE_FUNCTION_NO_LOOP(...) LOOPREPORT_MEASURE(1, __VA_ARGS__)

/* NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses) */
#endif /* LOOPREPORT_MARTA_WRAPPER_H */
