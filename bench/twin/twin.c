// The draws of bench/calls.go, made from C with the fewest engine calls that give them:
// no spans, and a boolean before each element only where the length varies.
//
// It reads lines of "<property> <runs>" and answers each with the nanoseconds that took.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef void *H;
typedef struct { const char *data; size_t size; } Str;

H hegel_context_new(void);
int hegel_settings_new(H, H *), hegel_settings_free(H, H), hegel_settings_set_seed(H, H, uint64_t, bool),
    hegel_settings_set_test_cases(H, H, uint64_t), hegel_settings_set_database(H, H, const Str *),
    hegel_run_start(H, H, void *, void *, H *), hegel_run_free(H, H), hegel_next_test_case(H, H, H *),
    hegel_run_result(H, H, H *), hegel_run_result_status(H, H, uint32_t *), hegel_run_result_free(H, H),
    hegel_mark_complete(H, H, uint32_t, const Str *), hegel_test_case_free(H, H),
    hegel_start_span(H, H, uint64_t), hegel_stop_span(H, H, bool),
    hegel_generate_boolean(H, H, double, bool, bool, bool *), hegel_generate_integer(H, H, int64_t, int64_t, int64_t *),
    hegel_generate_float(H, H, uint32_t, double, double, bool, bool, bool, bool, double, double *),
    hegel_generate_string(H, H, H, Str *), hegel_owned_string_free(H, Str *),
    hegel_generate_bytes(H, H, uint64_t, uint64_t, Str *), hegel_generate_bytes_result_free(H, Str *),
    hegel_string_generator_text(H, uint64_t, uint64_t, const Str *, uint32_t, uint32_t, const Str *, size_t,
                                const Str *, size_t, Str, Str, H *),
    hegel_new_state_machine(H, H, int64_t, int64_t, int64_t, H *), hegel_state_machine_free(H, H),
    hegel_state_machine_add_rule(H, H, H, Str, double, const int64_t *, size_t), hegel_state_machine_start(H, H, H, int64_t *),
    hegel_state_machine_next_group(H, H, H, int64_t *, int64_t *), hegel_state_machine_next_rule(H, H, H, int64_t, int64_t *);

enum { VALID, INVALID, OVERRUN, INTERESTING };

static H ctx, tc, text;
static int64_t n, list[1 << 16];
static int length;

static void must(int code) {
  if (code) fprintf(stderr, "twin: the engine returned %d\n", code), exit(1);
}

#define DRAW(call) do { int code = (call); if (code == -1) return OVERRUN; must(code); } while (0)

static int one_integer(void) {
  DRAW(hegel_generate_integer(ctx, tc, INT64_MIN, INT64_MAX, &n));
  return VALID;
}

static int mixed(void) {
  for (int i = 0; i < 6; i++) {
    bool b;
    double f;
    Str s;
    DRAW(hegel_generate_integer(ctx, tc, INT64_MIN, INT64_MAX, &n));
    DRAW(hegel_generate_integer(ctx, tc, 0, 100, &n));
    DRAW(hegel_generate_boolean(ctx, tc, 0.5, false, false, &b));
    DRAW(hegel_generate_float(ctx, tc, 64, -INFINITY, INFINITY, true, true, false, false, 5e-324, &f));
    DRAW(hegel_generate_string(ctx, tc, text, &s));
    hegel_owned_string_free(ctx, &s);
    DRAW(hegel_generate_bytes(ctx, tc, 1, 8, &s));
    hegel_generate_bytes_result_free(ctx, &s);
  }
  return VALID;
}

static int any_list(void) {
  bool more;
  for (length = 0;; length++) {
    DRAW(hegel_generate_boolean(ctx, tc, 5.0 / 6, false, false, &more));
    if (!more) break;
    DRAW(hegel_generate_integer(ctx, tc, INT64_MIN, INT64_MAX, &list[length]));
  }
  if (length == 0) DRAW(hegel_generate_boolean(ctx, tc, 0.5, false, false, &more)); // nil or empty
  return VALID;
}

static int list_of_800(void) {
  for (int i = 0; i < 800; i++) DRAW(hegel_generate_integer(ctx, tc, INT64_MIN, INT64_MAX, &list[i]));
  return VALID;
}

static int failing_list(void) {
  int status = any_list(), large = 0;
  for (int i = 0; i < length; i++) large += list[i] > 1000;
  return status == VALID && large >= 3 ? INTERESTING : status;
}

static int run_machine(H machine) {
  int64_t group = 0, workers, rule;
  for (int i = 0; i < 3; i++) DRAW(hegel_state_machine_add_rule(ctx, tc, machine, (Str){&"abc"[i], 1}, 1, &group, 1));
  DRAW(hegel_state_machine_start(ctx, tc, machine, &workers));
  for (;;) {
    DRAW(hegel_start_span(ctx, tc, 1)); // the protocol asks for one
    DRAW(hegel_state_machine_next_group(ctx, tc, machine, &group, &workers));
    if (group == INT64_MIN) return VALID;
    DRAW(hegel_state_machine_next_rule(ctx, tc, machine, 0, &rule));
    DRAW(hegel_generate_integer(ctx, tc, 0, 100, &n));
    DRAW(hegel_stop_span(ctx, tc, false));
  }
}

static int machine(void) {
  H m;
  DRAW(hegel_new_state_machine(ctx, tc, 1, 1, 50, &m));
  int status = run_machine(m);
  hegel_state_machine_free(ctx, m);
  return status;
}

static void run(int (*property)(void), uint64_t seed) {
  H settings, run, result;
  uint32_t status;
  must(hegel_settings_new(ctx, &settings));
  must(hegel_settings_set_seed(ctx, settings, seed, true));
  must(hegel_settings_set_test_cases(ctx, settings, 100));
  must(hegel_settings_set_database(ctx, settings, &(Str){"", 0}));
  must(hegel_run_start(ctx, settings, NULL, NULL, &run));
  while (must(hegel_next_test_case(ctx, run, &tc)), tc) {
    must(hegel_mark_complete(ctx, tc, property(), &(Str){"twin", 4}));
    hegel_test_case_free(ctx, tc);
  }
  must(hegel_run_result(ctx, run, &result));
  must(hegel_run_result_status(ctx, result, &status));
  must(status != (property == failing_list));
  hegel_run_result_free(ctx, result);
  hegel_run_free(ctx, run);
  hegel_settings_free(ctx, settings);
}

static long long now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000LL + t.tv_nsec;
}

int main(void) {
  // In the order of callProperties.
  int (*properties[])(void) = {one_integer, mixed, any_list, list_of_800, failing_list, machine};
  ctx = hegel_context_new();
  must(hegel_string_generator_text(ctx, 0, UINT64_MAX, NULL, 0, UINT32_MAX, NULL, 0, NULL, 0, (Str){0}, (Str){0}, &text));
  for (int property, runs; scanf("%d %d", &property, &runs) == 2; fflush(stdout)) {
    long long start = now();
    for (int seed = 0; seed < runs; seed++) run(properties[property], seed);
    printf("%lld\n", now() - start);
  }
}
