//===- main.c - What one gather costs -------------------------------------===//
//
// For `loopreport sweep`. Each step gathers ELEMS floats, from the indices IDX0
// to IDX7. By default those lie in LINES cache lines.
//
// Each step's data is OFFSET floats further on than the last one's. If that is
// 0, the caches are hot. Otherwise every line comes from memory.
//
//===----------------------------------------------------------------------===//

#include "marta_wrapper.h"

#include <immintrin.h>

#ifndef __AVX2__
#error "a gather needs AVX2: compile with -march=native, on a CPU that has it"
#endif

#ifndef ELEMS
#define ELEMS 8
#endif
#ifndef COLD
#define COLD 0
#endif
// Two pages and a line are beyond a prefetcher's reach.
#ifndef OFFSET
#define OFFSET (COLD ? 2064 : 0)
#endif
#ifndef LINES
#define LINES 1
#endif

// No two lines are neighbours, which a CPU would fetch together.
#define SPREAD(Lane) (((Lane) % LINES * 7 * 16) + (Lane))
#ifndef IDX0
#define IDX0 SPREAD(0)
#endif
#ifndef IDX1
#define IDX1 SPREAD(1)
#endif
#ifndef IDX2
#define IDX2 SPREAD(2)
#endif
#ifndef IDX3
#define IDX3 SPREAD(3)
#endif
#ifndef IDX4
#define IDX4 SPREAD(4)
#endif
#ifndef IDX5
#define IDX5 SPREAD(5)
#endif
#ifndef IDX6
#define IDX6 SPREAD(6)
#endif
#ifndef IDX7
#define IDX7 SPREAD(7)
#endif

enum { Lanes = 8 };

static const int Indices[Lanes] = {IDX0, IDX1, IDX2, IDX3,
                                   IDX4, IDX5, IDX6, IDX7};

/// Lanes from ELEMS on are 0.
static inline __m256 gather(const float *From) {
  __m256i Places =
      _mm256_setr_epi32(IDX0, IDX1, IDX2, IDX3, IDX4, IDX5, IDX6, IDX7);
  __m256i Used = _mm256_cmpgt_epi32(_mm256_set1_epi32(ELEMS),
                                    _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  // Or the compiler would make plain loads of indices that it knows.
  DO_NOT_TOUCH(Places);
  return _mm256_mask_i32gather_ps(_mm256_setzero_ps(), From, Places,
                                  _mm256_castsi256_ps(Used), sizeof(float));
}

static float valueAt(long Index) { return (float)((Index % 4093) + 1); }

MARTA_BENCHMARK_BEGIN(0);

const long Offset = OFFSET;
long Length = 0;
for (int Lane = 0; Lane < ELEMS; ++Lane)
  Length = Indices[Lane] < Length ? Length : Indices[Lane] + 1;
POLYBENCH_1D_ARRAY_DECL(Data, float, (Offset * TSTEPS) + Length,
                        (Offset * TSTEPS) + Length);
for (long Step = 0; Step < TSTEPS; ++Step)
  for (int Lane = 0; Lane < ELEMS; ++Lane)
    (*Data)[(Step * Offset) + Indices[Lane]] =
        valueAt((Step * Offset) + Indices[Lane]);
for (long Step = 0; Offset != 0 && Step < TSTEPS; ++Step)
  for (int Lane = 0; Lane < ELEMS; ++Lane)
    intel_clflush(*Data + (Step * Offset) + Indices[Lane], sizeof(float));

__m256 Got = _mm256_setzero_ps();
PROFILE_FUNCTION(Got = gather(*Data + (__marta_tsteps * Offset));
                 DO_NOT_TOUCH(Got));

for (int Lane = 0; Lane < Lanes; ++Lane)
  if (Got[Lane] !=
      (Lane < ELEMS ? valueAt(((TSTEPS - 1) * Offset) + Indices[Lane]) : 0)) {
    fprintf(stderr, "error: lane %d of the last gather is %g\n", Lane,
            Got[Lane]);
    return 1;
  }
POLYBENCH_FREE_ARRAY(Data);

MARTA_BENCHMARK_END;
