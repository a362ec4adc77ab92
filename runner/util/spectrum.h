#ifndef JCBSIM_RUNNER_UTIL_SPECTRUM_H_
#define JCBSIM_RUNNER_UTIL_SPECTRUM_H_

#include <stddef.h>
#include <stdint.h>

// The frequency of the strongest component, in cycles a sample, once a straight line is taken out.
// NAN if nothing is left, or if that component has fewer than two cycles in the samples.
double spectrum_peak(const double* samples, size_t count);

// The amplitude of the sine at each of `*bins` even steps from 0 to half a cycle a sample, once a
// straight line is taken out. The caller frees it. NULL, with no bins, if nothing is left.
double* spectrum_amplitudes(size_t* bins, const double* samples, size_t count);

// The size of the Fourier transform at one frequency, in cycles a sample.
double spectrum_at(const double* windowed, size_t count, double frequency);

enum { SPECTRUM_BLOCK = 1 << 16, SPECTRUM_LONGEST = 1 << 30 };  // samples

// For more samples than a block, in fixed memory. It starts as zeros. Fast components show in the
// mean power of blocks that overlap by half (Welch's method), and slow ones in a thinned copy.
typedef struct {
  int64_t count;
  double recent[SPECTRUM_BLOCK];  // a ring
  double power[SPECTRUM_BLOCK];   // summed over the blocks, by cycles in two blocks
  double sums[SPECTRUM_BLOCK];    // of equal stretches of all samples, which double as it fills
} LongSpectrum;

void long_spectrum_add(LongSpectrum* spectrum, double sample);

// As spectrum_peak, for SPECTRUM_BLOCK to SPECTRUM_LONGEST samples.
double long_spectrum_peak(const LongSpectrum* spectrum);

#endif  // JCBSIM_RUNNER_UTIL_SPECTRUM_H_
