// Kernels that need no CUDA headers. Each thread reads in[] and writes one out[].
#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE static __attribute__((device))
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define INDEX (__nvvm_read_ptx_sreg_ctaid_x() * 256 + THREAD)

// The two votes look alike, but differ in which threads take part.
DEVICE __attribute__((noinline)) unsigned vote(unsigned x, unsigned side, int rounds) {
  for (int i = 0; i < rounds; i++) {
    unsigned mask = __nvvm_vote_ballot_sync(~0u, x >> i & side);
    if (x >> i & side)
      x = x * 5 + __nvvm_vote_ballot_sync(mask, x & 64);
    else
      x = x * 3 + __nvvm_vote_ballot_sync(~mask, x & 64);
  }
  return x;
}

KERNEL votes(const unsigned *in, unsigned *out) {
  static __attribute__((shared)) unsigned row[256];
  unsigned x = vote(in[INDEX], 1, 4) + vote(in[INDEX], 2, 4);
  for (int step = 128; step > 0; step /= 2) {
    row[THREAD] = x;
    __syncthreads();
    if (THREAD < step) x += row[THREAD + step];
    if (x & 1) x ^= 0x9e37;
    __syncthreads();
  }
  out[INDEX] = x;
}

// Guarded addresses that differ by a stride: once hoisted, each is one add from the last.
KERNEL strides(const unsigned *in, unsigned *out) {
  unsigned x = in[INDEX], sum = 0;
  for (int i = 0; i < 256; i++) {
    long base = x & 1023, stride = (x >> 10 & 7) + 1;
    if (x & 1 << 20) sum += in[(base + 1) * stride];
    if (x & 1 << 21) sum += in[(base + 2) * stride];
    if (x & 1 << 22) sum += in[(base + 3) * stride];
    if (x & 1 << 23) sum += in[(base + 4) * stride];
    x = x * 1664525 + 1013904223;
  }
  out[INDEX] = sum;
}
