/*===- loopreport.h - Profile only part of a run ------------------*- C -*-===*\
|*
|*   read_input();
|*   loopreport_start();
|*   solve();
|*   loopreport_stop();
|*
|* Both act on all threads of the process, and may be called repeatedly. If the
|* first call is loopreport_start(), what came before it is left out.
|*
|* There is nothing to link. Without loopreport's runtime, each is a load and a
|* branch; with LOOPREPORT_DISABLE defined, each is nothing at all.
|*
\*===----------------------------------------------------------------------===*/

#ifndef LOOPREPORT_H
#define LOOPREPORT_H

/* NOLINTBEGIN: this is C89, under the names of a C library. */
#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__LP64__) &&      \
    defined(__linux__) && defined(__GNUC__) && !defined(__CUDA_ARCH__) &&      \
    !defined(__HIP_DEVICE_COMPILE__) && !defined(LOOPREPORT_DISABLE)

static __inline__ void loopreport_measure_(int on) {
  void (*measure)(int);
  /* In code that is not position-independent, the linker would make a plain
     weak reference null for good, and a preloaded runtime would be missed. */
#ifdef __aarch64__
  __asm__(".weak loopreport_measure_v1\n\t"
          "adrp %0, :got:loopreport_measure_v1\n\t"
          "ldr %0, [%0, :got_lo12:loopreport_measure_v1]"
          : "=r"(measure));
#else
  __asm__(".weak loopreport_measure_v1\n\t"
          "{movq loopreport_measure_v1@GOTPCREL(%%rip), %0"
          "|mov %0, QWORD PTR [rip + loopreport_measure_v1@GOTPCREL]}"
          : "=r"(measure));
#endif
  if (measure)
    measure(on);
}

static __inline__ void loopreport_start(void) { loopreport_measure_(1); }
static __inline__ void loopreport_stop(void) { loopreport_measure_(0); }

#else

#define loopreport_start() ((void)0)
#define loopreport_stop() ((void)0)

#endif
/* NOLINTEND */

#endif /* LOOPREPORT_H */
