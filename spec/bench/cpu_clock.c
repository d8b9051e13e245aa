/* Prints the CPU seconds of a running process, with those of its threads that have ended.
   Usage: cpu_clock PID */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
  clockid_t clock;
  struct timespec time;
  if (argc != 2 || clock_getcpuclockid((pid_t)strtol(argv[1], NULL, 10), &clock) != 0) return 2;
  if (clock_gettime(clock, &time) != 0) return 2;
  printf("%lld.%09ld\n", (long long)time.tv_sec, time.tv_nsec);
  return 0;
}
