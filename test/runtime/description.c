// A process and its forked child each record the CPU, the program's age, their
// rank and the events asked for.

// RUN: %cc %s -o %t && touch -d '2020-02-03 04:05:06.789' %t
// RUN: %run %t && %python %inputs/records.py %t.profile %t | grep -x '2 checked'
// RUN: %expect
// EXPECT: not {"ranks", "hardware-counters"} & {x.id for x in checks}

// RUN: %run LOOPREPORT_COUNTERS='PAPI_TOT_CYC, b::c,' LOOPREPORT_PAPI=/none %t
// RUN: %expect EVENTS
// EVENTS: "not available: PAPI_TOT_CYC, b::c;" in failure("hardware-counters")

// RUN: %run OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=4 \
// RUN:   SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 %t && %expect RANK
// RUN: %run PMI_RANK=1 PMI_SIZE=4 %t && %expect RANK
// RUN: %run SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4 %t && %expect RANK
// RANK: "holds 1 of the job's 4 ranks and lacks 0, 2-3;" in failure("ranks")
// RUN: for RANK in 0 2 3; do \
// RUN:   LOOPREPORT_OUTPUT=%t.profile PMI_RANK=$RANK PMI_SIZE=4 %t; done
// RUN: %expect WHOLE
// WHOLE: failure("ranks") is None

// RUN: for RANK in 4 -1 1x 99999999999; do \
// RUN:   %run PMI_RANK=$RANK PMI_SIZE=4 %t && %expect || exit 1; done

#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  if (fork() != 0)
    wait(NULL);
}
