// The other folder has a file of this name, with a static of this name.
static int gain = 6;
int right_tick(int step);

int right_tick(int step) {
  return gain += step;
}
