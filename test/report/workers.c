// Thread or rank N makes N + 1 times the iterations of number 0, with both
// OpenMP runtimes and with Open MPI.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{threads} = %expect profile 'len(threads) == 2 and len(ranks) == 1' \
// DEFINE:   '1.3 < threads[1].loops_s / threads[0].loops_s < 3' \
// DEFINE:   '[part.self_s for part in loops[0].by_thread] \
// DEFINE:     == [row.hottest_loop_s for row in threads]' \
// DEFINE:   '1.1 < loops[0].imbalance < 1.5' \
// DEFINE:   'function("uneven").line in (42, 43) and function("uneven").threads == 2' \
// DEFINE:   'not any("omp" in row.name for row in functions if row.module == "app")'
// RUN: export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=active
// RUN: clang -O2 -fopenmp %flags %s -o app && loopreport run -o profile ./app && %{threads}
// RUN: loopreport profile --thread 1 --loop workers.c:46 | FileCheck %s -DPART=thread
// RUN: loopreport profile --threads | FileCheck %s --check-prefix=THREADS
// RUN: not loopreport profile --thread 2 2>&1 | grep 'no thread 2; --threads lists them'
// RUN: rm -r profile
// RUN: gcc -O2 -g -fopenmp %s -o app && loopreport run -o profile ./app && %{threads}
//
// RUN: rm -r profile && env OMPI_CC=clang mpicc -O2 -DMPI %flags %s -o app
// RUN: env LOOPREPORT_OUTPUT=profile %mpirun -n 2 ./app
// RUN: %expect profile '[row.rank for row in ranks] == [0, 1] and run.threads == 2' \
// RUN:   '1.3 < ranks[1].loops_s / ranks[0].loops_s < 3' \
// RUN:   'sum(row.wait_s for row in ranks) >= summary.categories_s.mpi - 1e-9 > 0' \
// RUN:   'loops[0].max_rank_s == loops[0].by_rank[1].self_s'
// RUN: loopreport profile --rank 1 --loop workers.c:46 | FileCheck %s -DPART=rank
// RUN: loopreport profile --ranks --format csv | grep -c '^[01],' | grep -x 2
//
// CHECK: [[PART]] 1 only
// CHECK: 1 entry, 1,000,000,000 iterations
// THREADS: Thread CPU Time In loops Waiting Off CPU {{.*}}Hottest loop
// THREADS-NEXT: 0 {{.*}} workers.c:46

#ifdef MPI
#include <mpi.h>
#define NUMBER Rank
#else
#include <omp.h>
#define NUMBER omp_get_thread_num()
#endif

__attribute__((noinline)) void uneven(int Rank) {
#pragma omp parallel
  {
    volatile double Value = 1;
    for (int I = 0, N = 500000000 * (NUMBER + 1); I < N; ++I)
      Value = Value * 0.5 + 1;
  }
}

int main(void) {
  int Rank = 0;
#ifdef MPI
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
#endif
  uneven(Rank);
#ifdef MPI
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
#endif
  return 0;
}
