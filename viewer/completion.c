#include "viewer/completion.h"

#include <ctype.h>

#include "viewer/sim/console_probe.h"

// How controllers/common/line.c brings in a list.
static const char* const LISTS[] = {"choose from: ", "takes one of: "};

typedef struct {
  Completion* out;
  Session* session;
  int device;
  const char* ending;
  const char* command;  // the last on the line
  const char* word;     // the last of that
  size_t verb_length;
} Typing;

// A board that had not started may answer later, so an answer lapses each time the run's age
// doubles.
static const char* ask(const Typing* typing, const char* question) {
  Session* session = typing->session;
  AUTO_FREE char* line = format_text("%s%s", question, typing->ending ? typing->ending : "");
  AUTO_FREE char* key =
      format_text("%d %d %s", typing->device, ilogb(1 + (double)session_time(session) / 1e9), line);
  if (!json_object_get(session->answers, key)) {
    AUTO_FREE char* answer = probe_answer(&session_run(session)->model, typing->device, line);
    json_object_set_new_nocheck(session->answers, key, json_string_nocheck(answer));
  }
  return json_string_value(json_object_get(session->answers, key));
}

static void offer(const Typing* typing, const char* before, const char* word, size_t length,
                  const char* after) {
  Completion* out = typing->out;
  char text[WORD_SIZE];
  if (!length || out->count == MOST_WORDS ||
      snprintf(text, sizeof text, "%s%.*s%s", before, (int)length, word, after) >= WORD_SIZE ||
      strncmp(text, typing->word, strlen(typing->word)) != 0) {
    return;
  }
  for (int i = 0; i < out->count; i++) {
    if (!strcmp(out->words[i], text)) return;
  }
  memcpy(out->words[out->count++], text, sizeof text);
}

static void offer_list(const Typing* typing, const char* before, const char* list,
                       const char* after) {
  while (*(list += strspn(list, ", |")) && *list != '\n') {
    const size_t length = strcspn(list, ", |\n");
    offer(typing, before, list, length, after);
    list += length;
  }
}

// Where the list in a supervisor's refusal starts, or NULL.
static const char* list_in(const char* answer) {
  for (int i = 0; i < COUNT_OF(LISTS); i++) {
    if (strstr(answer, LISTS[i])) return strstr(answer, LISTS[i]) + strlen(LISTS[i]);
  }
  return NULL;
}

// The first word of a command, or its other words if it has the verb that is being typed. Of a
// key=value only the key is offered, until that has been typed.
static void offer_known(const Typing* typing, const char* lines) {
  while (lines && *(lines += strspn(lines, " ;\r\n"))) {
    const char* end = lines + strcspn(lines, ";\r\n\\");
    const size_t verb = strcspn(lines, " ;\r\n\\{");
    const bool is_same = verb == typing->verb_length && !strncmp(lines, typing->command, verb);
    if (typing->word == typing->command) offer(typing, "", lines, verb, "");
    for (const char* at = lines + verb; typing->word > typing->command && is_same && at < end;) {
      at += strspn(at, " ");
      const size_t length = strcspn(at, " ;\r\n\\");
      const size_t key = strcspn(at, "=") + 1;
      const size_t offered = key <= length && !strchr(typing->word, '=') ? key : length;
      if (!memchr(at, '{', offered)) offer(typing, "", at, offered, "");
      at += length;
    }
    lines = *end == '\\' ? NULL : end;
  }
}

static bool names_device(const Source* source, const char* name) {
  return source->text && !strcmp(source->text, name);
}

static void offer_sent(const Typing* typing) {
  const Session* session = typing->session;
  const Run* run = session_run(typing->session);
  const char* name = jcbsim_device(run->model.m, run->model.d, typing->device).name;
  for (int i = 0; i < run->events.count; i++) {
    const Event* event = &run->events.items[i];
    if (event->board == typing->device) offer_known(typing, event->spec->send.text);
    if (names_device(&event->spec->bus, name)) offer_known(typing, event->spec->text.text);
  }
  for (int i = 0; i < session->sliders.declared; i++) {
    const Slider* slider = &session->sliders.items[i];
    if (slider->target == typing->device) offer_known(typing, slider->line);
  }
  for (int i = 0; i < session->manual.count; i++) {
    const Action* action = &session->manual.items[i];
    if (action->target == typing->device && action->slider < 0) offer_known(typing, action->text);
  }
}

// Another firmware's help is a list after a colon, or has a line for each command.
static void read_help(const Typing* typing, const char* help) {
  const bool is_verb = typing->word == typing->command;
  if (!strchr(help, '\n')) {
    const char* colon = strrchr(help, ':');
    if (is_verb && colon && strpbrk(colon + 2 - !colon[1], ", |"))
      offer_list(typing, "", colon + 1, "");
    error_set(&typing->out->help, "%s", help);
    return;
  }
  for (const char* line = help; *line; line += strspn(line, "\n")) {
    const size_t length = strcspn(line, "\n");
    const char* verb = line + strspn(line, " \t-*");
    const size_t verb_length = strcspn(verb, " \t\n:<[(");
    const bool is_heading = line[length - 1] == ':';
    if (!is_heading && !strncmp(verb, typing->command, typing->verb_length) &&
        (is_verb || verb_length == typing->verb_length) &&
        (isalnum((unsigned char)*verb) || *verb == '?')) {
      if (is_verb) offer(typing, "", verb, verb_length, "");
      error_append(&typing->out->help, "%s%.*s", *typing->out->help.text ? "\n" : "", (int)length,
                   line);
    }
    line += length;
  }
}

// A supervisor refuses the key ? with a list of its keys, and the value ? with what the key takes.
static void ask_supervisor(const Typing* typing) {
  const char* equals = strchr(typing->word, '=');
  AUTO_FREE char* key =
      format_text("%.*s", equals ? (int)(equals + 1 - typing->word) : 0, typing->word);
  AUTO_FREE char* question = format_text("%.*s%s", (int)(typing->word - typing->command),
                                         typing->command, equals ? key : "?=");
  AUTO_FREE char* whole = format_text("%s?", question);
  const char* answer = ask(typing, whole);
  const bool is_of_keys = !strncmp(answer, "unknown key '?'; ", strlen("unknown key '?'; "));
  const char* list = list_in(answer);
  if (list &&
      (is_of_keys || (equals && strncmp(answer, "unknown key", strlen("unknown key")) != 0 &&
                      strncmp(answer, "unknown command", strlen("unknown command")) != 0))) {
    offer_list(typing, key, list, is_of_keys ? "=" : "");
  } else {
    error_set(&typing->out->help, "%s", answer + (is_of_keys ? strlen("unknown key '?'; ") : 0));
  }
}

void completion_find(Completion* completion, Session* session, int device, const char* ending,
                     const char* line) {
  const char* command = !ending && strrchr(line, ';') ? strrchr(line, ';') + 1 : line;
  command += strspn(command, " ");
  const char* word = strrchr(command, ' ') ? strrchr(command, ' ') + 1 : command;
  const Typing typing = {completion, session, device, ending, command, word, strcspn(command, " ")};
  *completion = (Completion){.start = (int)(word - line)};
  const char* help = ask(&typing, "help");
  if (!*help && ending) help = ask(&typing, "?");
  if (!list_in(help)) {
    read_help(&typing, help);
  } else if (word == command) {
    offer_list(&typing, "", list_in(help), "");
  } else {
    ask_supervisor(&typing);
  }
  offer_sent(&typing);
}

size_t completion_shared(const Completion* completion) {
  size_t length = completion->count ? strlen(completion->words[0]) : 0;
  for (int i = 1; i < completion->count; i++) {
    while (strncmp(completion->words[0], completion->words[i], length) != 0) length--;
  }
  return length;
}
