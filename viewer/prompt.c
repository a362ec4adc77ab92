#include "viewer/prompt.h"

#include <GLFW/glfw3.h>
#include <string.h>

const LineEnding line_endings[LINE_ENDINGS] = {
    {"CR LF", "\\r\\n", "\r\n"}, {"CR", "\\r", "\r"}, {"LF", "\\n", "\n"}, {"no ending", "", ""}};

static bool is_uart(Session* session, int device) {
  const NetworkBus* bus = network_bus(&session_run(session)->network, device);
  return bus && bus->kind == BUS_UART;
}

bool prompt_is_for_uart(const Prompt* prompt, Session* session) {
  return is_uart(session, prompt->board);
}

int prompt_next_console(Session* session, int device) {
  const Model* model = &session_run(session)->model;
  const int count = jcbsim_device_count(model->m, model->d);
  for (int i = 1; i <= count; i++) {
    const int next = (mjMAX(device, -1) + i) % count;
    JcbsimBoard board;
    if (is_uart(session, next)) return next;
    if (jcbsim_board(&board, model->m, model->d, next) && board.has_console) return next;
  }
  return -1;
}

void prompt_reset(Prompt* prompt, Session* session) {
  prompt->kind = PROMPT_CLOSED;
  prompt->board = prompt_next_console(session, prompt->board - 1);
  prompt->match_count = 0;
}

static bool has_words(const char* name, const char* words) {
  char word[PROMPT_SIZE];
  for (int length = 0; sscanf(words, "%199s%n", word, &length) == 1; words += length) {
    if (!strcasestr(name, word)) return false;
  }
  return true;
}

static void find_words(Prompt* prompt, Session* session) {
  char before[PROMPT_SIZE];
  snprintf(before, sizeof before, "%.*s", prompt->cursor, prompt->text);
  completion_find(&prompt->completion, session, prompt->board,
                  prompt_is_for_uart(prompt, session) ? line_endings[prompt->ending].bytes : NULL,
                  before);
}

void prompt_next_ending(Prompt* prompt, Session* session) {
  prompt->ending = (prompt->ending + 1) % LINE_ENDINGS;
  find_words(prompt, session);
}

// A name typed in full comes first.
static void find_matches(Prompt* prompt, Session* session) {
  Signals* signals = &session_run(session)->signals;
  prompt->match_count = prompt->choice = 0;
  prompt->error.text[0] = '\0';
  if (prompt->kind == PROMPT_CONSOLE) find_words(prompt, session);
  if (prompt->kind != PROMPT_FINDER) return;
  const char* term = plot_last_term(prompt->text);
  signals_add_variables(signals);  // brings in the firmware's variables
  const Signal* exact = signals_find(signals, term);
  prompt->matches[0] = exact;
  prompt->match_count = exact != NULL;
  for (int i = 0; i < signals->count; i++) {
    const Signal* signal = signals->items[i];
    if (signal == exact || !has_words(signal->name, term)) continue;
    if (prompt->match_count < MOST_MATCHES) prompt->matches[prompt->match_count] = signal;
    prompt->match_count++;
  }
}

static void set_text(Prompt* prompt, Session* session, const char* text) {
  snprintf(prompt->text, sizeof prompt->text, "%s", text);
  prompt->cursor = (int)strlen(prompt->text);
  find_matches(prompt, session);
}

void prompt_open(Prompt* prompt, Session* session, PromptKind kind) {
  prompt->kind = kind;
  prompt->recalled = 0;
  set_text(prompt, session, "");
}

void prompt_type(Prompt* prompt, Session* session, const char* text) {
  const size_t length = strcspn(text, "\r\n");
  char* at = prompt->text + prompt->cursor;
  if (strlen(prompt->text) + length >= PROMPT_SIZE) return;
  memmove(at + length, at, strlen(at) + 1);
  memcpy(at, text, length);
  prompt->cursor += (int)length;
  find_matches(prompt, session);
}

// The start of the character before or after the cursor.
static int neighbour(const Prompt* prompt, int direction) {
  int at = prompt->cursor;
  if (direction < 0 ? at == 0 : !prompt->text[at]) return at;
  for (at += direction; at > 0 && (prompt->text[at] & 0xC0) == 0x80;) at += direction;
  return at;
}

static void erase(Prompt* prompt, Session* session, int from, int to) {
  memmove(prompt->text + from, prompt->text + to, strlen(prompt->text + to) + 1);
  prompt->cursor = from;
  find_matches(prompt, session);
}

// As far as all the words agree. A whole word gets a space after it, unless it waits for a value.
static void complete(Prompt* prompt, Session* session) {
  const Completion* completion = &prompt->completion;
  const int shared = (int)completion_shared(completion);
  const int typed = prompt->cursor - completion->start;
  if (!completion->count || shared < typed) return;
  const bool ends = completion->count == 1 && completion->words[0][shared - 1] != '=';
  char rest[WORD_SIZE + 1];
  snprintf(rest, sizeof rest, "%.*s%s", shared - typed, completion->words[0] + typed,
           ends ? " " : "");
  prompt_type(prompt, session, rest);
}

static void console_key(Prompt* prompt, Session* session, int key) {
  const int recalled = prompt->recalled + (key == GLFW_KEY_UP) - (key == GLFW_KEY_DOWN);
  if (recalled != prompt->recalled && recalled >= 0 && recalled <= HISTORY_LINES &&
      (!recalled || *prompt->history[recalled - 1])) {
    prompt->recalled = recalled;
    set_text(prompt, session, recalled ? prompt->history[recalled - 1] : "");
  }
  if (key == GLFW_KEY_TAB && !*prompt->text) {
    prompt->board = prompt_next_console(session, prompt->board);
  }
  if (key != GLFW_KEY_ENTER) find_words(prompt, session);
  if (key == GLFW_KEY_TAB && *prompt->text) complete(prompt, session);
  if (key != GLFW_KEY_ENTER) return;
  prompt->kind = PROMPT_CLOSED;

  // A menu on a UART may wait for Enter alone.
  const bool uart = prompt_is_for_uart(prompt, session);
  Action action = {.kind = uart ? ACTION_UART : ACTION_SEND, .target = prompt->board, .slider = -1};
  snprintf(action.text, sizeof action.text, "%s%s", prompt->text,
           uart ? line_endings[prompt->ending].escapes : "");
  if (!action.text[uart ? 0 : strspn(action.text, " ;")]) return;
  session_act(session, action);
  if (!*prompt->text) return;
  memmove(prompt->history[1], prompt->history[0], sizeof prompt->history - PROMPT_SIZE);
  memcpy(prompt->history[0], prompt->text, PROMPT_SIZE);
}

// Text that no name matches may still be an expression.
static void finder_key(Prompt* prompt, Session* session, int key) {
  const int shown = prompt->match_count < MOST_MATCHES ? prompt->match_count : MOST_MATCHES;
  const char* term = plot_last_term(prompt->text);
  AUTO_FREE char* chosen = format_text("%.*s%s", (int)(term - prompt->text), prompt->text,
                                       shown ? prompt->matches[prompt->choice]->name : term);
  if (key == GLFW_KEY_UP && prompt->choice > 0) prompt->choice--;
  if (key == GLFW_KEY_DOWN && prompt->choice + 1 < shown) prompt->choice++;
  if (key == GLFW_KEY_TAB && shown) set_text(prompt, session, chosen);
  if (key == GLFW_KEY_ENTER &&
      session_add_plot(session, &(Source){.text = chosen, .file = "plot"}, &prompt->error)) {
    prompt->kind = PROMPT_CLOSED;
  }
}

void prompt_key(Prompt* prompt, Session* session, int key) {
  if (key == GLFW_KEY_ESCAPE) prompt->kind = PROMPT_CLOSED;
  if (key == GLFW_KEY_LEFT) prompt->cursor = neighbour(prompt, -1);
  if (key == GLFW_KEY_RIGHT) prompt->cursor = neighbour(prompt, 1);
  if (key == GLFW_KEY_HOME) prompt->cursor = 0;
  if (key == GLFW_KEY_END) prompt->cursor = (int)strlen(prompt->text);
  if (key == GLFW_KEY_BACKSPACE) erase(prompt, session, neighbour(prompt, -1), prompt->cursor);
  if (key == GLFW_KEY_DELETE) erase(prompt, session, prompt->cursor, neighbour(prompt, 1));
  if (prompt->kind == PROMPT_CONSOLE) console_key(prompt, session, key);
  if (prompt->kind == PROMPT_FINDER) finder_key(prompt, session, key);
}
