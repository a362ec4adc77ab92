// A program as a node on the buses, and at the boards' consoles.
#include "hal/abi.h"
#include "runner/library/handle.h"

enum { MOST_WAITING_FRAMES = 1 << 20, LAST_STANDARD_ID = 0x7FF };

#define SAME(a, b) (((a) ^ (b)) == 0)
_Static_assert(SAME(JCBSIM_FRAME_EXTENDED, HAL_CAN_EXTENDED) &&
                   SAME(JCBSIM_FRAME_REMOTE, HAL_CAN_REMOTE) &&
                   SAME(JCBSIM_FRAME_FD, HAL_CANFD_FORMAT) &&
                   SAME(JCBSIM_FRAME_SWITCH, HAL_CANFD_SWITCH),
               "the flags pass unchanged");

static const NetworkBus* find_bus(JcbsimRun* handle, const char* name, const char* verb) {
  return network_find_bus(&handle->loaded.run.network, &(Source){.text = name, .file = verb},
                          &handle->error);
}

//---------------------------------- Sending -------------------------------------------------------

static bool is_board(const JcbsimRun* handle, const char* name) {
  for (int i = 0; i < jcbsim_device_count(handle->m, handle->d); i++) {
    if (strcmp(jcbsim_device(handle->m, handle->d, i).name, name) != 0) continue;
    return jcbsim_board(&(JcbsimBoard){0}, handle->m, handle->d, i);
  }
  return false;
}

static bool type_lines(JcbsimRun* handle, const char* name, const JcbsimMessage* message) {
  Error* error = &handle->error;
  const int board =
      model_find_board(handle->m, handle->d, &(Source){.text = name, .file = "send"}, true, error);
  if (board < 0) return false;
  AUTO_FREE char* text =
      format_text("%.*s", message->length, message->length ? (const char*)message->data : "");
  if (message->address != -1 || message->can_flags || message->read_length ||
      strlen(text) != (size_t)message->length || !text[strspn(text, " \t\r\n;")]) {
    return FAIL(error, "send: '%s' is a board; give its console a line of text, and no more", name);
  }
  return jcbsim_console_send(handle->m, handle->d, board, text) >= 0 ||
         FAIL(error, "send: the console of '%s' is full; advance the run before you send more",
              name);
}

static bool send_on_bus(JcbsimRun* handle, const char* name, JcbsimMessage message) {
  static const char* const needs[] = {
      [BUS_CAN] = "an identifier, and up to 8 bytes; or on an FD bus, an FD frame's length",
      [BUS_UART] = "bytes, and no address",
      [BUS_I2C] = "an address of 7 bits, and bytes or a length to read",
      [BUS_SPI] = "a chip select as the address, and bytes",
      [BUS_FIELDBUS] = "a slave's address, and bytes"};
  Error* error = &handle->error;
  const NetworkBus* bus = find_bus(handle, name, "send");
  if (!bus) return false;
  if (bus->kind == BUS_CAN && message.address > LAST_STANDARD_ID) {
    message.can_flags |= HAL_CAN_EXTENDED;
  }
  const bool suits = (bus->kind == BUS_CAN || !message.can_flags) &&
                     (bus->kind == BUS_I2C || !message.read_length) &&
                     (bus->kind != BUS_UART || message.address == -1);
  const JcbsimSendResult result =
      suits ? jcbsim_bus_send(handle->m, handle->d, bus->device, &message) : JCBSIM_UNSUITABLE;
  if (result == JCBSIM_QUEUE_FULL) {
    return FAIL(error, "send: '%s' has no room for more; advance the run, or send less", name);
  }
  JcbsimBus limits;
  jcbsim_bus(&limits, handle->m, handle->d, bus->device);
  return result == JCBSIM_QUEUED ||
         FAIL(error, "send: this does not suit '%s', which takes %d bytes at most; give it %s",
              name, limits.max_length, needs[bus->kind]);
}

JcbsimStatus jcbsim_run_send(JcbsimRun* run, const char* to, int64_t address, const void* data,
                             int length, int flags, int read_length) {
  if (!handle_can_go_on(run)) return JCBSIM_BAD_INPUT;
  if (length < 0 || read_length < 0 || flags < 0 || flags >= 2 * JCBSIM_FRAME_SWITCH) {
    return status_of_input(FAIL(&run->error, "send: a length is negative, or a flag is unknown"));
  }
  const JcbsimMessage message = {.address = address,
                                 .data = data,
                                 .length = length,
                                 .read_length = read_length,
                                 .tag = ADAPTER_OF_CALLER,
                                 .can_flags = (uint8_t)flags};
  const bool ok = is_board(run, to) ? type_lines(run, to, &message) : send_on_bus(run, to, message);
  run->loaded.awaits_caller &= !ok;
  return status_of_input(ok);
}

//---------------------------------- Receiving -----------------------------------------------------

static Inbox* inbox_of(const Loaded* loaded, int device) {
  for (int i = 0; i < loaded->inbox_count; i++) {
    if (loaded->inboxes[i].device == device) return &loaded->inboxes[i];
  }
  return NULL;
}

static void join_if_can(const Run* run, int device) {
  if (network_bus(&run->network, device)->kind != BUS_CAN) return;
  jcbsim_bus_join(run->model.m, run->model.d, device);
}

JcbsimStatus jcbsim_run_listen(JcbsimRun* run, const char* bus) {
  Loaded* loaded = &run->loaded;
  const NetworkBus* found = handle_is_loaded(run) ? find_bus(run, bus, "listen") : NULL;
  if (!found) return JCBSIM_BAD_INPUT;
  if (!inbox_of(loaded, found->device)) {
    APPEND(loaded->inboxes, loaded->inbox_count, (Inbox){.device = found->device});
  }
  join_if_can(&loaded->run, found->device);
  return JCBSIM_OK;
}

void handle_restart_listening(Loaded* loaded) {
  for (Inbox* inbox = loaded->inboxes; inbox && inbox < loaded->inboxes + loaded->inbox_count;
       inbox++) {
    free(inbox->frames);
    free(inbox->bytes);
    *inbox = (Inbox){.device = inbox->device};
    join_if_can(&loaded->run, inbox->device);
  }
}

static void keep_bytes(Inbox* inbox, const uint8_t* bytes, size_t size) {
  if (!size) return;
  if (inbox->size + size > inbox->capacity) {
    inbox->capacity = 2 * (inbox->size + size);
    uint8_t* larger = allocate(inbox->capacity, 1);
    if (inbox->bytes) memcpy(larger, inbox->bytes, inbox->size);
    free(inbox->bytes);
    inbox->bytes = larger;
  }
  memcpy(inbox->bytes + inbox->size, bytes, size);
  inbox->size += size;
}

// A UART shows a device's byte twice, and this keeps it as a receiver gets it.
void handle_hear(Loaded* loaded, const JcbsimFrame* frame) {
  Inbox* inbox = inbox_of(loaded, frame->device);
  if (!inbox) return;
  const Run* run = &loaded->run;
  const BusKind kind = network_bus(&run->network, frame->device)->kind;
  const bool own = frame->sender == JCBSIM_HOST;
  if (kind == BUS_UART && frame->direction != (own ? JCBSIM_WRITE : JCBSIM_READ)) return;
  inbox->overflowed |= inbox->count == MOST_WAITING_FRAMES;
  if (inbox->overflowed) return;
  JcbsimRunFrame kept = {.time = (double)frame->end_ns / 1e9,
                         .address = frame->address,
                         .error = frame->error,
                         .length = frame->length,
                         .flags = frame->can_flags,
                         .is_read = kind >= BUS_I2C && frame->direction == JCBSIM_READ};
  if (own) kept.sender = "host";
  if (frame->sender >= 0)
    kept.sender = jcbsim_device(run->model.m, run->model.d, frame->sender).name;
  if (!kept.error && !frame->answered && kind != BUS_UART) kept.error = "unanswered";
  if (frame->dropped) kept.error = "dropped";
  keep_bytes(inbox, frame->data, (size_t)frame->length);
  APPEND(inbox->frames, inbox->count, kept);
}

JcbsimStatus jcbsim_run_receive(JcbsimRun* run, const char* bus, const JcbsimRunFrame** frames,
                                int* count) {
  const NetworkBus* found = handle_is_loaded(run) ? find_bus(run, bus, "receive") : NULL;
  if (!found) return JCBSIM_BAD_INPUT;
  Inbox* inbox = inbox_of(&run->loaded, found->device);
  if (!inbox) {
    return status_of_input(
        FAIL(&run->error, "receive: nothing of '%s' has been kept; listen to it first", bus));
  }
  const Inbox taken = *inbox;
  *inbox = (Inbox){.device = taken.device};
  Pile* given = &run->loaded.given_frames;
  pile_free(given);
  const uint8_t* bytes = pile_keep(given, taken.bytes);
  *frames = pile_keep(given, taken.frames);
  *count = taken.count;
  for (int i = 0; bytes && i < taken.count; i++) {
    taken.frames[i].data = bytes;
    bytes += taken.frames[i].length;
  }
  return status_of_input(!taken.overflowed ||
                         FAIL(&run->error,
                              "receive: over %d frames of '%s' were waiting, and are "
                              "lost; receive more often",
                              MOST_WAITING_FRAMES, bus));
}
