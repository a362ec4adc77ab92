// The other folder has a file of this name, with a static of this name.
static int gain = 5;
int left_tick(int step);

int left_tick(int step) {
  return gain += step;
}
