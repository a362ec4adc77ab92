// Prints the table of the six joint-space controllers on the UR5e's benchmark, as Markdown.
#include <stdio.h>

#include "bench/trial.h"

int main(void) {
  static const char* const cases[] = {"nominal", "2 kg payload", "torque pulse", "torque limit"};
  puts("Errors in degrees, effort in N·m, and the law's time a cycle in µs (median / most).\n");
  puts(
      "| Case         | Law             | Ideal: RMS |    peak | effort | Full: RMS |    peak | "
      "effort |          Time |");
  puts(
      "|--------------|-----------------|-----------:|--------:|-------:|----------:|--------:|----"
      "---:|--------------:|");
  for (int kind = 0; kind < CASE_COUNT; kind++) {
    for (int law = 0; law < TRACKER_COUNT; law++) {
      const Score ideal = trial_ideal((TrackerKind)law, (Case)kind);
      const Score full = trial_full((TrackerKind)law, (Case)kind);
      printf("| %-12s | %-15s | %10.4f | %7.4f | %6.1f | %9.4f | %7.4f | %6.1f | %5.1f / %5.1f |\n",
             law ? "" : cases[kind], law_names[law], ideal.rms_error * 180 / PI,
             ideal.peak_error * 180 / PI, ideal.effort, full.rms_error * 180 / PI,
             full.peak_error * 180 / PI, full.effort, 1e6 * ideal.usual_time,
             1e6 * ideal.long_time);
      fflush(stdout);
    }
  }
  return 0;
}
