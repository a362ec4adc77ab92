#include "verbs/mutate/c_tokens.h"

#include <ctype.h>
#include <stdio.h>

#include "base/memory.h"

typedef struct {
  const char* at;
  const char* counted;  // `line` is that of this place
  int line;
  CToken* tokens;
  int count;
} Lexer;

bool c_token_is(const CToken* token, const char* list) {
  for (size_t length = 0; *list; list += length + (list[length] == ' ')) {
    length = strcspn(list, " ");
    if (length == (size_t)token->length && !strncmp(list, token->text, length)) return true;
  }
  return false;
}

static bool is_letter(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

// Of a backslash that joins two lines, or 0.
static int splice_length(const char* at) {
  return !strncmp(at, "\\\n", 2) ? 2 : !strncmp(at, "\\\r\n", 3) ? 3 : 0;
}

static const char* past(const char* at, const char* end) {
  const char* found = strstr(at, end);
  return found ? found + strlen(end) : at + strlen(at);
}

// Comments too, but not the end of a line.
static const char* past_blanks(const char* at) {
  for (;;) {
    if (!strncmp(at, "/*", 2)) {
      at = past(at + 2, "*/");
    } else if (!strncmp(at, "//", 2)) {
      while (*at && *at != '\n') at += splice_length(at) ? splice_length(at) : 1;
    } else if (splice_length(at)) {
      at += splice_length(at);
    } else if (*at != '\n' && isspace((unsigned char)*at)) {
      at++;
    } else {
      return at;
    }
  }
}

// An apostrophe under #if 0 need not have a partner, so the line's end counts as one.
static const char* past_quoted(const char* at) {
  const char quote = *at++;
  while (*at && *at != quote && *at != '\n') {
    at += splice_length(at) ? splice_length(at) : 1 + (*at == '\\' && at[1]);
  }
  return at + (*at == quote);
}

static const char* past_number(const char* at) {
  while (is_letter(*at) || *at == '.' || (*at == '\'' && isalnum((unsigned char)at[1])) ||
         ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]))) {
    at++;
  }
  return at;
}

static const char* past_token(CTokenKind* kind, const char* at) {
  if (isdigit((unsigned char)at[*at == '.'])) return *kind = C_NUMBER, past_number(at);
  if (*at == '"' || *at == '\'') return *kind = C_QUOTED, past_quoted(at);
  if (is_letter(*at)) {
    while (is_letter(*at)) at++;
    if (at[-1] != 'R' || *at != '"') return *kind = C_WORD, at;
    char end[20];  // of a raw string
    snprintf(end, sizeof end, ")%.*s\"", (int)strcspn(at + 1, "(\n"), at + 1);
    return *kind = C_QUOTED, past(at, end);
  }
  *kind = C_SYMBOL;
  for (int length = 3; length > 1; length--) {
    const CToken symbol = {.text = at, .length = length};
    if (c_token_is(&symbol,
                   "<<= >>= <=> -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ::"))
      return at + length;
  }
  return at + 1;
}

static CToken next_token(Lexer* lexer) {
  for (; lexer->counted < lexer->at; lexer->counted++) lexer->line += *lexer->counted == '\n';
  CToken token = {.kind = C_DIRECTIVE, .text = lexer->at, .line = lexer->line};
  if (!*lexer->at || *lexer->at == '\n') return token;
  const char* end = past_token(&token.kind, lexer->at);
  token.length = (int)(end - lexer->at);
  lexer->at = past_blanks(end);
  return token;
}

static void read_directive(Lexer* lexer) {
  next_token(lexer);
  CToken name = next_token(lexer);
  const bool defines = c_token_is(&name, "define");
  const bool selects = c_token_is(&name, "if ifdef ifndef elif elifdef elifndef else endif");
  name.kind = selects ? C_CONDITIONAL : C_DIRECTIVE;
  APPEND(lexer->tokens, lexer->count, name);

  // A macro's name and parameters are not part of its body.
  CToken token = next_token(lexer);
  if (token.text[token.length] == '(') {
    while (token.length && !c_token_is(&token, ")")) token = next_token(lexer);
  }
  for (token = next_token(lexer); token.length; token = next_token(lexer)) {
    token.in_macro = true;
    if (defines) APPEND(lexer->tokens, lexer->count, token);
  }
  if (defines) APPEND(lexer->tokens, lexer->count, token);
}

CToken* c_tokens_read(int* count, const char* text) {
  Lexer lexer = {
      .at = text + (strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3), .counted = text, .line = 1};
  APPEND(lexer.tokens, lexer.count, (CToken){.kind = C_DIRECTIVE, .text = text});
  while (*lexer.at) {
    lexer.at = past_blanks(lexer.at);
    if (*lexer.at == '#') read_directive(&lexer);
    while (*lexer.at && *lexer.at != '\n') {
      const CToken token = next_token(&lexer);
      APPEND(lexer.tokens, lexer.count, token);
    }
    lexer.at += *lexer.at == '\n';
  }
  const CToken end = next_token(&lexer);
  APPEND(lexer.tokens, lexer.count, end);
  *count = lexer.count;
  return lexer.tokens;
}
