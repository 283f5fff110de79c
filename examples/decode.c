// Small functions that give each pass something to decide. decode.ll is made
// from this file by the command in docs/explain.md.
typedef unsigned __int128 u128;

u128 read_bits(u128 acc, u128 next, unsigned n, unsigned have) {
  if (n > have) acc = acc * next + 1;
  return acc;
}

int clamp(int x, int limit) {
  if (x > limit) x = limit;
  return x;
}

unsigned average(unsigned sum, unsigned count) {
  if (count) sum /= count;
  return sum;
}

static int add(int a, int b) { return a + b; }
static int larger(int a, int b) { return a > b ? a : b; }

static int fold(const int *v, int n, int (*step)(int, int)) {
  int acc = 0;
  for (int i = 0; i < n; i++) acc = step(acc, v[i]);
  return acc;
}

int spread(const int *v, int n) { return fold(v, n, add) - fold(v, n, larger); }

static int scale(int x, int mode) { return mode ? x * 3 : x / 7; }

int mix(int x, int y) { return scale(x, 0) + scale(y, 1); }
