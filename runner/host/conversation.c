#include "runner/host/conversation.h"

#include "base/hash.h"
#include "base/memory.h"
#include "runner/util/json.h"

void conversation_open(Conversation* conversation, const char* command, double timeout,
                       bool forgets) {
  *conversation = (Conversation){.command = command, .timeout = timeout, .forgets = forgets};
  APPEND(conversation->turns, conversation->count, (Turn){.hash = HASH_START});
}

static void turn_free(Turn* turn) {
  free(turn->told);
  free(turn->answer);
  free(turn->printed);
}

void conversation_close(Conversation* conversation) {
  host_process_stop(&conversation->process);
  free(conversation->process.printed.text);
  for (int i = 0; i < conversation->count; i++) turn_free(&conversation->turns[i]);
  free(conversation->turns);
  *conversation = (Conversation){0};
}

static const Turn* add_turn(Conversation* conversation, Turn turn) {
  if (conversation->forgets && conversation->at) {
    turn_free(&conversation->turns[--conversation->count]);
    conversation->at = 0;
  }
  turn.parent = conversation->at;
  if (!conversation->forgets) {
    turn.hash = hash_text(conversation->turns[turn.parent].hash, turn.told ? turn.told : "");
    conversation->turns[turn.parent].child = conversation->count;
  }
  conversation->at = conversation->count;
  APPEND(conversation->turns, conversation->count, turn);
  return &conversation->turns[conversation->at];
}

// The turns from the first up to the run's last. The caller frees it.
static int* path_of(int* length, const Conversation* conversation) {
  *length = 0;
  for (int at = conversation->at; at; at = conversation->turns[at].parent) ++*length;
  int* path = allocate((size_t)*length, sizeof(int));
  for (int at = conversation->at, i = *length; i; at = conversation->turns[at].parent) {
    path[--i] = at;
  }
  return path;
}

static void keep_tail(Conversation* conversation) {
  const HostText* printed = &conversation->process.printed;
  if (!printed->length) return;
  AUTO_FREE char* both = format_text("%s%s", conversation->tail, printed->text);
  const size_t length = strlen(both);
  const char* start = length > HOST_TAIL ? both + length - HOST_TAIL : both;
  const char* line = start > both ? strchr(start, '\n') : NULL;
  snprintf(conversation->tail, sizeof conversation->tail, "%s", line && line[1] ? line + 1 : start);
}

static HostReply exchange(char** answer, Conversation* conversation, const char* told,
                          Error* error) {
  const HostReply reply =
      host_process_exchange(answer, &conversation->process, told, conversation->timeout, error);
  keep_tail(conversation);
  return reply;
}

// Brings a process to the run's last turn.
static HostReply catch_up(Conversation* conversation, Error* error) {
  if (conversation->process.keeper && conversation->live == conversation->at) return HOST_ANSWERED;
  host_process_stop(&conversation->process);
  conversation->tail[0] = '\0';
  if (!host_process_start(&conversation->process, conversation->command, error)) {
    return HOST_UNUSABLE;
  }
  int length = 0;
  AUTO_FREE int* path = path_of(&length, conversation);
  for (int i = 0; i < length; i++) {
    const Turn* turn = &conversation->turns[path[i]];
    AUTO_FREE char* answer = NULL;
    const HostReply reply = exchange(&answer, conversation, turn->told, error);
    if (reply > HOST_FINISHED) return reply;
    if (answer && turn->answer && !strcmp(answer, turn->answer)) continue;
    host_process_stop(&conversation->process);
    error_set(error,
              "was started again to catch up, and its answer number %d was not as before; it has "
              "changed, or depends on more than the run tells it: run from the start",
              i + 1);
    return HOST_UNUSABLE;
  }
  return HOST_ANSWERED;
}

const Turn* conversation_take_turn(Conversation* conversation, char* told) {
  const int next = conversation->turns[conversation->at].child;
  const char* before = conversation->turns[next].told;
  if (next && (told && before ? !strcmp(told, before) : told == before)) {
    free(told);
    conversation->at = next;
    return &conversation->turns[next];
  }
  Error error = {""};
  Turn turn = {.told = told, .reply = catch_up(conversation, &error)};
  if (turn.reply == HOST_ANSWERED) {
    const HostText* printed = &conversation->process.printed;
    turn.reply = exchange(&turn.answer, conversation, told, &error);
    if (printed->length) turn.printed = format_text("%s", printed->text);
  }
  if (turn.reply > HOST_FINISHED) {
    free(turn.answer);
    turn.answer = format_text("%s", error.text);
  }
  const Turn* added = add_turn(conversation, turn);
  conversation->live = conversation->at;
  return added;
}

json_t* conversation_save(const Conversation* conversation, bool whole) {
  json_t* state = json_pack("{si so}", "turn", conversation->at, "hash",
                            json_hash(conversation->turns[conversation->at].hash));
  if (!whole) return state;
  int length = 0;
  AUTO_FREE int* path = path_of(&length, conversation);
  json_t* turns = json_array();
  for (int i = 0; i < length; i++) {
    const Turn* turn = &conversation->turns[path[i]];
    json_array_append_new(turns, json_pack("[oo]", json_text(turn->told), json_text(turn->answer)));
  }
  json_object_set_new(state, "turns", turns);
  return state;
}

static char* copy_of(const json_t* text) {
  return json_is_string(text) ? format_text("%s", json_string_value(text)) : NULL;
}

// Turns from another run lack what was printed, so a run from the start does not follow them.
bool conversation_restore(Conversation* conversation, const json_t* state) {
  const json_t* turns = json_object_get(state, "turns");
  const double at = number_of(state, "turn");
  if (turns) {
    conversation->forgets = false;
    conversation->at = 0;
    FOR_EACH(turn, turns) {
      add_turn(conversation, (Turn){.told = copy_of(json_array_get(turn, 0)),
                                    .answer = copy_of(json_array_get(turn, 1))});
    }
    conversation->turns[0].child = 0;
  } else if (at >= 0 && at < conversation->count && !conversation->forgets) {
    conversation->at = (int)at;
  } else {
    return false;
  }
  json_auto_t* hash = json_hash(conversation->turns[conversation->at].hash);
  return json_equal(hash, json_object_get(state, "hash"));
}
