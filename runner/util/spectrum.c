#include "runner/util/spectrum.h"

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

// Removes the least-squares line and applies a Hann window. False if only rounding is left.
static bool prepare(double* out, const double* samples, size_t count) {
  const double n = (double)count;
  const double middle = (n - 1) / 2;
  double mean = 0;
  double slope = 0;
  for (size_t i = 0; i < count; i++) {
    const double change = samples[i] - samples[0];
    mean += change / n;
    slope += change * ((double)i - middle) / (n * (n * n - 1) / 12);
  }
  double left = 0;
  double size = 0;
  for (size_t i = 0; i < count; i++) {
    const double rest = samples[i] - samples[0] - mean - slope * ((double)i - middle);
    out[i] = rest * (1 - cos(M_PI * (double)i / middle));
    left = fmax(left, fabs(rest));
    size = fmax(size, fabs(samples[i]));
  }
  return left > 1e-12 * size;
}

// Radix 2, in place, by decimation in frequency: the result is in bit-reversed order.
static void transform(double complex* data, size_t size) {
  for (size_t half = size / 2; half > 0; half /= 2) {
    for (size_t k = 0; k < half; k++) {
      const double complex turn = cexp(-I * M_PI * (double)k / (double)half);
      for (size_t i = k; i < size; i += 2 * half) {
        const double complex difference = data[i] - data[i + half];
        data[i] += data[i + half];
        data[i + half] = difference * turn;
      }
    }
  }
}

static size_t reverse_bits(size_t index, size_t size) {
  size_t reversed = 0;
  for (size_t bit = 1; bit < size; bit *= 2) reversed = 2 * reversed + (index & bit ? 1 : 0);
  return reversed;
}

// The strongest frequency on a grid of 1/size.
static double coarse_peak(const double* windowed, size_t count, size_t size) {
  AUTO_FREE double complex* data = allocate(size, sizeof *data);
  for (size_t i = 0; i < count; i++) data[i] = windowed[i];
  transform(data, size);
  size_t best = 0;
  for (size_t i = 0; i < size; i++) {
    if (cabs(data[i]) > cabs(data[best])) best = i;
  }
  const size_t bin = reverse_bits(best, size);
  return (double)(bin <= size / 2 ? bin : size - bin) / (double)size;
}

// With at least as many zeros after the samples, a sine between two bins reads 4% low at most.
double* spectrum_amplitudes(size_t* bins, const double* samples, size_t count) {
  AUTO_FREE double* windowed = allocate(count, sizeof *windowed);
  *bins = 0;
  if (count < 8 || !prepare(windowed, samples, count)) return NULL;
  size_t size = 1;
  while (size < 2 * count) size *= 2;
  AUTO_FREE double complex* data = allocate(size, sizeof *data);
  for (size_t i = 0; i < count; i++) data[i] = windowed[i];
  transform(data, size);
  *bins = size / 2 + 1;
  double* amplitudes = allocate(*bins, sizeof *amplitudes);
  for (size_t bin = 0; bin < *bins; bin++) {
    amplitudes[bin] = 2 * cabs(data[reverse_bits(bin, size)]) / (double)count;
  }
  return amplitudes;
}

double spectrum_at(const double* windowed, size_t count, double frequency) {
  const double complex turn = cexp(2 * I * M_PI * frequency);
  double complex sum = 0;
  for (size_t i = 0; i < count; i++) sum = sum * turn + windowed[i];
  return cabs(sum);
}

// A ternary search between the neighbours of the strongest point of the grid.
static double fine_peak(const double* windowed, size_t count) {
  size_t size = 1;
  while (size < 2 * count) size *= 2;
  const double coarse = coarse_peak(windowed, count, size);
  double low = coarse - 1 / (double)size;
  double high = fmin(0.5, coarse + 1 / (double)size);
  for (int i = 0; i < 30; i++) {
    const double third = (high - low) / 3;
    if (spectrum_at(windowed, count, low + third) < spectrum_at(windowed, count, high - third)) {
      low += third;
    } else {
      high -= third;
    }
  }
  return (low + high) / 2;
}

double spectrum_peak(const double* samples, size_t count) {
  if (count < 8) return NAN;
  AUTO_FREE double* windowed = allocate(count, sizeof *windowed);
  const double peak = prepare(windowed, samples, count) ? fine_peak(windowed, count) : NAN;
  return peak * (double)count >= 1.9 ? peak : NAN;
}

//---------------------------------- Long signals --------------------------------------------------

// The samples in each of the sums, once there are `count` samples.
static int64_t stretch_for(int64_t count) {
  int64_t stretch = 1;
  while (count > stretch * SPECTRUM_BLOCK) stretch *= 2;
  return stretch;
}

static void add_last_block(double* power, const LongSpectrum* spectrum) {
  const size_t size = 2 * (size_t)SPECTRUM_BLOCK;
  AUTO_FREE double* block = allocate(size, sizeof *block);
  double* windowed = block + SPECTRUM_BLOCK;
  for (int64_t i = 0; i < SPECTRUM_BLOCK; i++) {
    block[i] = spectrum->recent[(spectrum->count + i) % SPECTRUM_BLOCK];
  }
  if (!prepare(windowed, block, SPECTRUM_BLOCK)) return;
  AUTO_FREE double complex* data = allocate(size, sizeof *data);
  for (size_t i = 0; i < SPECTRUM_BLOCK; i++) data[i] = windowed[i];
  transform(data, size);
  for (size_t i = 0; i < SPECTRUM_BLOCK; i++) {
    const double complex value = data[reverse_bits(i, size)];
    power[i] += creal(value * conj(value));
  }
}

void long_spectrum_add(LongSpectrum* spectrum, double sample) {
  const int64_t at = spectrum->count++;
  const int64_t stretch = stretch_for(spectrum->count);
  double* sums = spectrum->sums;
  if (stretch != stretch_for(at)) {
    for (size_t i = 0; i < SPECTRUM_BLOCK; i++) {
      sums[i] = i < SPECTRUM_BLOCK / 2 ? sums[2 * i] + sums[2 * i + 1] : 0;
    }
  }
  sums[at / stretch] += sample;
  spectrum->recent[at % SPECTRUM_BLOCK] = sample;
  if (spectrum->count >= SPECTRUM_BLOCK && spectrum->count % (SPECTRUM_BLOCK / 2) == 0) {
    add_last_block(spectrum->power, spectrum);
  }
}

// These two return a frequency, and the size of its component.
static double fast_peak(double* size, const LongSpectrum* spectrum) {
  AUTO_FREE double* power = allocate(SPECTRUM_BLOCK, sizeof *power);
  memcpy(power, spectrum->power, sizeof spectrum->power);
  int64_t blocks = spectrum->count / (SPECTRUM_BLOCK / 2) - 1;
  if (spectrum->count % (SPECTRUM_BLOCK / 2)) {
    add_last_block(power, spectrum);
    blocks++;
  }
  int best = 0;
  for (int i = 4; i < SPECTRUM_BLOCK - 1; i++) {
    const bool top = power[i] > power[i - 1] && power[i] >= power[i + 1];
    if (top && (!best || power[i] > power[best])) best = i;
  }
  *size = 0;
  if (!best) return NAN;

  // Near its top, the logarithm of a Hann window's lobe is a parabola.
  const double left = log(power[best - 1] / power[best]);
  const double right = log(power[best + 1] / power[best]);
  const double shift = (left - right) / (2 * (left + right));
  *size =
      sqrt(power[best] * exp((right - left) * shift / 4) / (double)blocks) / (double)SPECTRUM_BLOCK;
  return (best + shift) / (2 * SPECTRUM_BLOCK);
}

static double slow_peak(double* size, const LongSpectrum* spectrum) {
  const int64_t stretch = stretch_for(spectrum->count);
  const size_t count = (size_t)(spectrum->count / stretch);
  AUTO_FREE double* windowed = allocate(count, sizeof *windowed);
  *size = 0;
  if (!prepare(windowed, spectrum->sums, count)) return NAN;
  const double peak = fine_peak(windowed, count);
  *size = spectrum_at(windowed, count, peak) / (double)count / (double)stretch;
  return peak * (double)count >= 1.9 ? peak / (double)stretch : NAN;
}

// The thinned copy is the finer, so it takes a component that both see.
double long_spectrum_peak(const LongSpectrum* spectrum) {
  double fast_size = 0;
  double slow_size = 0;
  const double fast = fast_peak(&fast_size, spectrum);
  const double slow = slow_peak(&slow_size, spectrum);
  return slow_size >= fast_size || fabs(slow - fast) * (double)SPECTRUM_BLOCK < 1 ? slow : fast;
}
