#include "verbs/mutate/mutants.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "verbs/mutate/c_tokens.h"

typedef enum { ANYWHERE, BINARY, UNARY } Position;

static const struct {
  const char *from, *to;
  Position position;
} SWAPS[] = {
    {"<", "<=", BINARY},
    {"<", ">=", BINARY},
    {"<=", "<", BINARY},
    {"<=", ">", BINARY},
    {">", ">=", BINARY},
    {">", "<=", BINARY},
    {">=", ">", BINARY},
    {">=", "<", BINARY},
    {"==", "!=", BINARY},
    {"!=", "==", BINARY},
    {"&&", "||", BINARY},
    {"||", "&&", BINARY},
    {"+", "-", BINARY},
    {"-", "+", BINARY},
    {"*", "/", BINARY},
    {"/", "*", BINARY},
    {"%", "/", BINARY},
    {"&", "|", BINARY},
    {"|", "&", BINARY},
    {"^", "|", BINARY},
    {"<<", ">>", BINARY},
    {">>", "<<", BINARY},
    {"+=", "-=", BINARY},
    {"-=", "+=", BINARY},
    {"*=", "/=", BINARY},
    {"/=", "*=", BINARY},
    {"&=", "|=", BINARY},
    {"|=", "&=", BINARY},
    {"^=", "|=", BINARY},
    {"<<=", ">>=", BINARY},
    {">>=", "<<=", BINARY},
    {"++", "--", ANYWHERE},
    {"--", "++", ANYWHERE},
    {"-", "", UNARY},
    {"!", "", UNARY},
    {"~", "", UNARY},
    {"true", "false", ANYWHERE},
    {"false", "true", ANYWHERE},
};

// An expression may follow these words, which are no values themselves.
static const char LEADING_WORDS[] = "return case else do sizeof operator and or not delete new";

// Counts, shifts and indices go up to this, and are worth getting wrong by one.
enum { LARGEST_COUNT = 32 };

typedef struct {
  Mutants* mutants;
  const char *path, *text;
  int first_line;
  int first_open;  // the first mutant whose last_line is not known yet

  int depth;                // of braces within a function
  int parentheses;          // that are open in the statement
  const CToken* statement;  // its first token, or NULL before that
} Walk;

static void add(Walk* walk, const CToken* first, const CToken* last, const char* replacement) {
  Mutant* mutant = APPEND_ZERO(walk->mutants->items, walk->mutants->count);
  const bool in_function = walk->depth && walk->statement && !first->in_macro;
  *mutant = (Mutant){.path = walk->path,
                     .text = walk->text,
                     .offset = (int)(first->text - walk->text),
                     .length = (int)(last->text - first->text) + last->length,
                     .line = first->line,
                     .statement_line = in_function ? walk->statement->line : 0,
                     .first_line = walk->first_line};
  snprintf(mutant->replacement, sizeof mutant->replacement, "%s", replacement);
}

static bool is_directive(const CToken* token) {
  return token->kind == C_DIRECTIVE || token->kind == C_CONDITIONAL;
}

//---------------------------------- Operators and numbers -----------------------------------------

static bool ends_value(const CToken* token) {
  if (token->kind == C_WORD) return !c_token_is(token, LEADING_WORDS);
  return token->kind == C_NUMBER || token->kind == C_QUOTED || c_token_is(token, ") ] ++ --");
}

static bool touches_next(const CToken* token) {
  return token->text + token->length == token[1].text;
}

// As in `Pid* pid`, `Pid &pid` and `(Pid *)`. People space a product the same on both sides.
static bool declares_pointer(const CToken* token) {
  return c_token_is(token, "* & &&") &&
         (c_token_is(token + 1, ") , > const") ||
          (token[-1].line == token[1].line && touches_next(token - 1) != touches_next(token)));
}

static void swap_operator(Walk* walk, const CToken* token) {
  if (declares_pointer(token) || c_token_is(token - 1, "operator")) return;
  const Position position = ends_value(token - 1) ? BINARY : UNARY;
  for (int i = 0; i < COUNT_OF(SWAPS); i++) {
    if (c_token_is(token, SWAPS[i].from) && (!SWAPS[i].position || SWAPS[i].position == position)) {
      add(walk, token, token, SWAPS[i].to);
    }
  }
}

// 0 becomes 1, and 1 becomes 0. Any other number is doubled, and a small integer also raised by 1.
static void change_number(Walk* walk, const CToken* token) {
  char digits[32] = "";
  if (token->length >= (int)sizeof digits) return;
  for (int i = 0, used = 0; i < token->length; i++) {
    if (token->text[i] != '\'') digits[used++] = token->text[i];
  }
  const int mark = *digits == '0' ? tolower((unsigned char)digits[1]) : 0;
  char* suffix = NULL;
  char text[64];
  if (strpbrk(digits, mark == 'x' ? "pP" : ".eE")) {
    const double value = strtod(digits, &suffix);
    const int length = snprintf(text, sizeof text, "%.12g", value == 0 ? 1 : 2 * value);
    snprintf(text + length, sizeof text - (size_t)length, "%s%s", strpbrk(text, ".e") ? "" : ".0",
             suffix);
    add(walk, token, token, text);
    return;
  }
  const unsigned long long value =
      mark == 'b' ? strtoull(digits + 2, &suffix, 2) : strtoull(digits, &suffix, 0);
  const unsigned long long others[] = {value < 2 ? !value : 2 * value, value + 1};
  for (int i = 0; i < (value && value <= LARGEST_COUNT ? 2 : 1); i++) {
    snprintf(text, sizeof text, mark == 'x' ? "0x%llX%s" : "%llu%s", others[i], suffix);
    add(walk, token, token, text);
  }
}

//---------------------------------- What is left alone --------------------------------------------

// The bracket that closes the one at `token`, or else the last token before a directive.
static const CToken* closing(const CToken* token) {
  for (int depth = 0;; token++) {
    depth += c_token_is(token, "( [ {") - c_token_is(token, ") ] }");
    if (depth <= 0 || is_directive(token + 1)) return token;
  }
}

// The `>` of a template's arguments, or `token` if that is a comparison.
static const CToken* template_end(const CToken* token) {
  int depth = 0;
  for (const CToken* at = token; !is_directive(at) && !c_token_is(at, "; { ( ) && || ? ="); at++) {
    depth += c_token_is(at, "<") - c_token_is(at, ">") - 2 * c_token_is(at, ">>");
    if (depth <= 0) return depth ? token : at;
  }
  return token;
}

// The last token of what is no behaviour and starts here: an assertion, an attribute, a template's
// arguments, or the size of an array. NULL if there is none.
static const CToken* end_of_unchanged(const CToken* token) {
  if (c_token_is(token, "assert static_assert _Static_assert __attribute__ alignas _Alignas") &&
      c_token_is(token + 1, "(")) {
    return closing(token + 1);
  }
  if (c_token_is(token, "<") && (touches_next(token - 1) || c_token_is(token - 1, "template"))) {
    return template_end(token) == token ? NULL : template_end(token);
  }
  if (token->kind != C_WORD || !c_token_is(token + 1, "[") || token[-1].kind != C_WORD ||
      !ends_value(token - 1)) {
    return NULL;
  }
  while (c_token_is(token + 1, "[")) token = closing(token + 1);
  return token;
}

//---------------------------------- Statements ----------------------------------------------------

// An assignment, a call or a jump, but no declaration.
static bool is_removable(const CToken* first) {
  if (c_token_is(first, "return break continue")) return c_token_is(first + 1, ";");
  if (first->kind != C_WORD) return c_token_is(first, "* ++ --");
  return !c_token_is(first, "if for while switch case else do") && !end_of_unchanged(first) &&
         c_token_is(first + 1, "( [ . -> :: ++ -- = += -= *= /= %= &= |= ^= <<= >>=");
}

static void remove_statement(Walk* walk, const CToken* first) {
  if (!is_removable(first)) return;
  const CToken* last = first;
  while (!is_directive(last) && !c_token_is(last, "; ) ] }")) last = closing(last) + 1;
  if (c_token_is(last, ";")) add(walk, first, last, ";");
}

static void follow_statements(Walk* walk, const CToken* token) {
  if (!walk->depth) {
    walk->depth = c_token_is(token, "{") && c_token_is(token - 1, ") const override noexcept");
    walk->parentheses = 0;
    return;
  }
  if (!walk->statement) {
    walk->statement = token;
    remove_statement(walk, token);
  }
  walk->depth += c_token_is(token, "{") - c_token_is(token, "}");
  walk->parentheses += c_token_is(token, "(") - c_token_is(token, ")");
  const bool ends = c_token_is(token, "; { } else do") ||
                    (c_token_is(token, ")") && c_token_is(walk->statement, "if for while")) ||
                    (c_token_is(token, ":") && c_token_is(walk->statement, "case default"));
  if ((ends && !walk->parentheses) || !walk->depth) walk->statement = NULL;
}

static void end_stretch(Walk* walk, int line) {
  for (; walk->first_open < walk->mutants->count; walk->first_open++) {
    walk->mutants->items[walk->first_open].last_line = line;
  }
  walk->first_line = line;
}

void mutants_add(Mutants* mutants, const char* path, const char* text) {
  int count = 0;
  AUTO_FREE CToken* tokens = c_tokens_read(&count, text);
  Walk walk = {mutants, path, text, .first_line = 1, .first_open = mutants->count};
  const CToken* unchanged = tokens;  // up to here
  for (const CToken* token = tokens + 1; token < tokens + count; token++) {
    if (token->kind == C_CONDITIONAL) end_stretch(&walk, token->line);
    if (is_directive(token)) continue;
    if (!token->in_macro) follow_statements(&walk, token);
    if (token > unchanged && end_of_unchanged(token)) unchanged = end_of_unchanged(token);
    if (token > unchanged) (token->kind == C_NUMBER ? change_number : swap_operator)(&walk, token);
  }
  end_stretch(&walk, INT_MAX);
}

char* mutant_apply(const Mutant* mutant) {
  const char* old = mutant->text + mutant->offset;
  AUTO_FREE char* breaks = allocate((size_t)mutant->length + 1, 1);
  for (int i = 0, used = 0; i < mutant->length; i++) {
    if (old[i] == '\n') breaks[used++] = '\n';
  }

  // The spaces keep `a+-b` from becoming `a--b`.
  return format_text("%.*s %s %s%s", mutant->offset, mutant->text, mutant->replacement, breaks,
                     old + mutant->length);
}

int mutant_line_offset(const Mutant* mutant) {
  int offset = mutant->offset;
  while (offset && mutant->text[offset - 1] != '\n') offset--;
  return offset;
}
