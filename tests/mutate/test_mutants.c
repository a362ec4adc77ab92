// The changes that `jcbsim mutate` finds in a source.
#include <limits.h>
#include <stdio.h>

#include "base/noise.h"
#include "tests/support/sim.h"
#include "verbs/mutate/mutants.h"

// Each change as "from>to", with a space after it.
static void expect_changes(const char* text, const char* expected) {
  Mutants mutants = {0};
  mutants_add(&mutants, "a.c", text);
  char found[1024] = "";
  for (const Mutant* mutant = mutants.items; mutant < mutants.items + mutants.count; mutant++) {
    snprintf(found + strlen(found), sizeof found - strlen(found), "%.*s>%s ", mutant->length,
             text + mutant->offset, mutant->replacement);
  }
  free(mutants.items);
  assert_string_equal(found, expected);
}

TEST(operators_change_by_their_position) {
  expect_changes("int a = -b - c * d;", "-> ->+ *>/ ");
  expect_changes("bool a = !b && c <= d;", "!> &&>|| <=>< <=>> ");
  expect_changes("int f(void) { return -x[i]&y; }", "-> &>| ");
}

TEST(numbers_keep_their_type) {
  expect_changes("{0, 1u, 8, 100L, 0x7F, 0b100'0000}",
                 "0>1 1u>0u 1u>2u 8>16 8>9 100L>200L 0x7F>0xFE 0b100'0000>128 ");
  expect_changes("{0.0, 1.5f, .5, 1e-3}", "0.0>1.0 1.5f>3.0f .5>1.0 1e-3>0.002 ");
}

TEST(what_is_no_behaviour_is_left_alone) {
  expect_changes("// a + 1 \\\r\n b + 2\n/* c\n- 3 */ char* s = \"4 \\\" + 5\", c = '+';", "");
  expect_changes("#include <a-1.h>\n#if A > 1\n#pragma pack(1)\n#else // it's\n#endif", "");
  expect_changes("Pid* a; Pid &b = *c; int t[3][4]; static_assert(A > 1); void f(int *);", "");
  expect_changes("template <int N> Filter<Q<8>> f; auto s = R\"x(\" + 1)x\"; A operator+(A);", "");
}

TEST(a_macro_changes_in_its_body) {
  expect_changes("#define GAIN 40\n#define NEGATED(x) \\\n  -(x)\nint a;", "40>80 -> ");
}

TEST(statements_go_but_declarations_stay) {
  expect_changes(
      "int a = b; void f(void) { int c = d; Pid* p = q; if (c) g(c, (h)); else p->e = c; "
      "for (c = d; c; c = e) break; switch (c) { case A: *p = c; } return (int)g(c); }",
      "g(c, (h));>; p->e = c;>; break;>; *p = c;>; ");
}

TEST(a_mutant_keeps_the_lines_and_knows_its_stretch) {
  Mutants mutants = {0};
  mutants_add(&mutants, "a.c", "void f() {\n#if A\n  g(a,\n    b+-c);\n#endif\n  h();\n}\n");
  assert_int_equal(mutants.count, 4);
  const Mutant *removal = &mutants.items[0], *plus = &mutants.items[1], *last = &mutants.items[3];
  AUTO_FREE char* without = mutant_apply(removal);
  AUTO_FREE char* minus = mutant_apply(plus);
  assert_string_equal(without, "void f() {\n#if A\n   ; \n\n#endif\n  h();\n}\n");
  assert_contains(minus, "b - -c");
  assert_true(plus->line == 4 && plus->statement_line == 3);
  assert_true(plus->first_line == 2 && plus->last_line == 5);
  assert_true(last->first_line == 5 && last->last_line == INT_MAX);
  free(mutants.items);
}

// Code under #if 0 can be anything.
TEST(any_text_gives_mutants_within_it) {
  static const char* const PIECES[] = {"(",       ")",  "{",  "}", "[",  "]",  ";",  "\n", "#",
                                       "define ", "if", "\"", "'", "\\", "/*", "*/", "//", "<",
                                       ">",       "a ", "R",  "1", ".",  "e",  "-",  "="};
  for (int round = 0; round < 3000; round++) {
    char text[256] = "";
    char* end = stpcpy(text, round % 2 ? "f(){" : "");
    for (int i = 0; i < 24; i++)
      end = stpcpy(end, PIECES[noise_bits(1, (uint64_t)round, i) % COUNT_OF(PIECES)]);
    AUTO_FREE char* exact = format_text("%s", text);
    Mutants mutants = {0};
    mutants_add(&mutants, "a.c", exact);
    for (int i = 0; i < mutants.count; i++) {
      assert_true(mutants.items[i].offset + mutants.items[i].length <= end - text);
    }
    free(mutants.items);
  }
}

RUN_TESTS(CASE(operators_change_by_their_position), CASE(numbers_keep_their_type),
          CASE(what_is_no_behaviour_is_left_alone), CASE(a_macro_changes_in_its_body),
          CASE(statements_go_but_declarations_stay),
          CASE(a_mutant_keeps_the_lines_and_knows_its_stretch),
          CASE(any_text_gives_mutants_within_it))
