/* What a training program runs: the model of a branch predictor, and the code
 * that adds the counts to the profile at exit.
 *
 * Each instrumented unit gets a private copy, after a prelude that defines SITES,
 * IDENTITY, description and the constants of the format. No header is included, so
 * that it compiles for any target. It calls the C library only, and its buffers are
 * static because the sanitizers know nothing of this code's stack. */

typedef unsigned char u8;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef __SIZE_TYPE__ size_t;
typedef struct FILE FILE;

void *calloc(size_t, size_t);
char *getenv(const char *);
FILE *fopen(const char *, const char *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *), strlen(const char *);
int fseek(FILE *, long, int), fflush(FILE *), fclose(FILE *), fileno(FILE *), flock(int, int);
long ftell(FILE *), write(int, const void *, size_t);
int pthread_atfork(void (*)(void), void (*)(void), void (*)(void));
enum { SEEK_SET = 0, SEEK_END = 2, LOCK_EX = 2, LOCK_UN = 8 };

/* The model is four predictors side by side, which differ in the history they
 * see. A site is credited with the best of them, as a processor's predictor picks,
 * for each branch, the length of history that serves it. */
enum { NO_HISTORY, SHORT_OWN, LONG_OWN, ALL_BRANCHES, PREDICTORS };
enum { TABLE_BITS = 15, GLOBAL_BITS = 14 };

/* The model sees a site's first executions, and after those a burst now and then:
 * seeing all would make training several times slower. The gaps are random, or a
 * program that repeats its input would show the same few bursts, and they would be
 * learnt by heart. After a gap, the history needs some outcomes to be true again. */
enum { OPENING = 8192, BURST = 1024, MAX_GAP = 32768, WARM_UP = 32 };

struct model {
  u64 seen, skipped; /* executions; all of the present gap counts as skipped */
  u64 scored, taken, misses[PREDICTORS];
  u32 history; /* the site's last outcomes, newest in bit 0 */
  u8 bias;
};

/* Every thread counts on its own, so none waits and no count is lost.
 * Instrumented code updates the first two members itself. */
struct state {
  u64 history; /* the last outcomes of all branches */
  long long gap[SITES]; /* executions left before the model is shown one */
  struct model models[SITES];
  u8 tables[PREDICTORS - 1][1 << TABLE_BITS];
  u32 random;
  struct state *next;
  void *owner; /* the address of its thread's `current` */
};

static struct state first;
static _Thread_local struct state *current;

__attribute__((noinline)) static struct state *attach(void) {
  /* calloc may be instrumented, and come back here. */
  current = &first;
  void *nobody = 0;
  if (__atomic_compare_exchange_n(&first.owner, &nobody, &current, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return current;
  /* A state whose owner lay at the same address belongs to a thread that has ended. */
  for (struct state *s = &first; s; s = __atomic_load_n(&s->next, __ATOMIC_ACQUIRE))
    if (s->owner == &current) return current = s;
  struct state *s = calloc(1, sizeof *s);
  if (!s) return current;
  s->owner = &current;
  s->next = __atomic_load_n(&first.next, __ATOMIC_ACQUIRE);
  while (!__atomic_compare_exchange_n(&first.next, &s->next, s, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {}
  return current = s;
}

/* Called on entry to a function. */
struct state *__specopt_state(void) { return current ? current : attach(); }

/* Moves a two-bit counter towards the outcome, and returns 1 if it pointed the other way. */
static u32 train(u8 *counter, u32 taken) {
  u32 c = *counter;
  *counter = c + (taken & (c < 3)) - (!taken & (c > 0));
  return (c >> 1) ^ taken;
}

static u32 slot(u32 site, u32 history) {
  return (history * 0x9E3779B1u + site * 0x85EBCA6Bu) >> (32 - TABLE_BITS);
}

/* Called when an execution takes its site's gap below zero. */
void __specopt_observe(struct state *s, int site, int taken) {
  struct model *m = &s->models[site];
  u32 missed[PREDICTORS] = {
      [NO_HISTORY] = train(&m->bias, taken),
      [SHORT_OWN] = train(&s->tables[0][slot(site, m->history & 0xFF)], taken),
      [LONG_OWN] = train(&s->tables[1][slot(site, m->history ^ m->history >> 15)], taken),
      [ALL_BRANCHES] = train(&s->tables[2][slot(site, s->history & ((1 << GLOBAL_BITS) - 1))], taken),
  };
  m->history = m->history << 1 | taken;
  u64 n = m->seen++;
  s->gap[site] = 0;
  if (m->seen >= OPENING && m->seen % BURST == 0) {
    s->random = s->random * 1664525 + 1013904223;
    m->skipped += s->gap[site] = (s->random >> 16) % MAX_GAP;
  }
  if (n >= OPENING && n % BURST < WARM_UP) return;
  m->scored++;
  m->taken += taken;
  for (int p = 0; p < PREDICTORS; p++) m->misses[p] += missed[p];
}

/* A child process starts from zero: its parent reports what came before. */
static void forget(void) {
  for (struct state *s = &first; s; s = s->next)
    for (int i = 0; i < SITES; i++)
      if (s->models[i].seen) s->gap[i] = 0, s->models[i] = (struct model){0};
}

__attribute__((constructor(101))) static void start(void) { pthread_atfork(0, 0, forget); }

static u64 get(const u8 *p) {
  u64 n = 0;
  for (int i = 8; i--;) n = n << 8 | p[i];
  return n;
}

static void put(u8 *p, u64 n) {
  for (int i = 0; i < 8; i++) p[i] = n >> 8 * i;
}

/* Scales a count among the scored executions to all of them. */
static u64 scale(u64 count, u64 scored, u64 executions) {
  if (count >= scored) return count ? executions : 0;
  return (double)count / scored * executions + 0.5;
}

static u64 fewest_misses(const struct model *m) {
  u64 misses = m->misses[NO_HISTORY];
  if (m->misses[SHORT_OWN] < misses) misses = m->misses[SHORT_OWN];
  if (m->misses[ALL_BRANCHES] < misses) misses = m->misses[ALL_BRANCHES];
  /* A table without tags half learns a repeated input that is far too long for
   * it, which a processor does not. So the long history must win clearly. */
  return m->misses[LONG_OWN] < misses / 2 ? m->misses[LONG_OWN] : misses;
}

static u8 header[HEADER_SIZE], head[RECORD_HEAD_SIZE], counts[SITES][COUNTS_SIZE];

static void add_counts(void) {
  for (struct state *s = &first; s; s = __atomic_load_n(&s->next, __ATOMIC_ACQUIRE))
    for (int i = 0; i < SITES; i++) {
      struct model m = s->models[i];
      if (!m.seen) continue;
      u64 n = m.seen + m.skipped - s->gap[i], misses = fewest_misses(&m);
      put(counts[i], get(counts[i]) + n);
      put(counts[i] + 8, get(counts[i] + 8) + scale(m.taken, m.scored, n));
      put(counts[i] + 16, get(counts[i] + 16) + scale(misses, m.scored, n));
    }
}

static int read_at(FILE *f, u64 at, void *p, size_t n) { return !fseek(f, at, SEEK_SET) && fread(p, 1, n, f) == n; }

static int write_at(FILE *f, u64 at, const void *p, size_t n) {
  return !fseek(f, at, SEEK_SET) && fwrite(p, 1, n, f) == n && !fflush(f);
}

/* Adds this unit's counts to the locked file f. Returns what went wrong, if anything. */
static const char *merge(FILE *f) {
  const char *damaged = "it is cut short or damaged", *unwritable = "it cannot be written";
  if (fseek(f, 0, SEEK_END)) return unwritable;
  u64 size = ftell(f);
  if (!size) {
    put(header, MAGIC), put(header + 8, VERSION), put(header + 16, size = HEADER_SIZE);
    if (!write_at(f, 0, header, HEADER_SIZE)) return unwritable;
  }
  if (!read_at(f, 0, header, HEADER_SIZE) || get(header) != MAGIC || get(header + 8) != VERSION)
    return "it is not a profile of this version of specopt";
  u64 length = get(header + 16);
  if (length < HEADER_SIZE || length > size) return damaged;

  u8 *bucket = header + 24 + IDENTITY % BUCKETS * 8;
  for (u64 at = get(bucket), limit = length; at; limit = at, at = get(head + 8)) {
    if (at < HEADER_SIZE || at >= limit || !read_at(f, at, head, sizeof head)) return damaged;
    if (get(head) != IDENTITY || get(head + 16) != sizeof description || get(head + 24) != SITES) continue;
    at += sizeof head + sizeof description;
    if (!read_at(f, at, counts, sizeof counts)) return damaged;
    add_counts();
    return write_at(f, at, counts, sizeof counts) ? 0 : unwritable;
  }

  /* A new record counts only once the header names it, so a failure before that harms nothing. */
  add_counts();
  put(head, IDENTITY), put(head + 8, get(bucket)), put(head + 16, sizeof description), put(head + 24, SITES);
  put(bucket, length), put(header + 16, length + sizeof head + sizeof description + sizeof counts);
  int written = write_at(f, length, head, sizeof head) &&
                write_at(f, length + sizeof head, description, sizeof description) &&
                write_at(f, length + sizeof head + sizeof description, counts, sizeof counts) &&
                write_at(f, 0, header, HEADER_SIZE);
  return written ? 0 : unwritable;
}

static void say(const char *text) { write(2, text, strlen(text)); }

/* Shared by the units of a program or library, so that it complains once. */
__attribute__((weak, visibility("hidden"))) int __specopt_complained;

/* The priority puts this after the program's own destructors. */
__attribute__((destructor(101))) static void finish(void) {
  const char *path = getenv("SPECOPT_PROFILE"), *problem = "it cannot be opened";
  if (!path || !*path) path = "specopt.profile";
  /* No mode of fopen both creates a file and lets its bytes be rewritten. */
  FILE *f = fopen(path, "ab");
  if (f && !fclose(f) && (f = fopen(path, "r+b"))) {
    /* A signal interrupts the wait for the lock. */
    int tries = 1000;
    while (flock(fileno(f), LOCK_EX) && --tries) {}
    problem = tries ? merge(f) : "it cannot be locked";
    /* A child that another thread has just forked would keep the lock alive. */
    flock(fileno(f), LOCK_UN);
    fclose(f);
  }
  if (problem && !__specopt_complained++)
    say("specopt: the counts of this run were not added to "), say(path), say(": "), say(problem), say("\n");
}
