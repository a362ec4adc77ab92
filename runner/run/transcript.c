#include "runner/run/transcript.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugin/base/memory.h"
#include "plugin/jcbsim.h"

enum { MOST_LINES = 1000 };

void transcript_open(Transcript* transcript, const mjModel* m, mjData* d) {
  const int count = jcbsim_device_count(m, d);
  *transcript = (Transcript){.m = m, .d = d, .speakers = allocate((size_t)count, sizeof(Speaker))};
  for (int i = 0; i < count; i++) {
    JcbsimBoard board;
    if (!jcbsim_board(&board, m, d, i) || !board.prints) continue;
    Speaker* speaker = &transcript->speakers[transcript->speaker_count++];
    speaker->device = i;
    speaker->name = jcbsim_device(m, d, i).name;
  }
}

void transcript_close(Transcript* transcript) {
  for (int i = 0; i < transcript->count; i++) free(transcript->lines[i].text);
  free(transcript->lines);
  free(transcript->speakers);
  *transcript = (Transcript){0};
}

static void end_line(Transcript* transcript, Speaker* speaker, int64_t time_ns) {
  if (speaker->length && transcript->count == MOST_LINES) {
    transcript->dropped++;
  } else if (speaker->length) {
    transcript->lines = grow(transcript->lines, transcript->count, sizeof(Utterance));
    transcript->lines[transcript->count++] = (Utterance){
        time_ns, speaker->name, format_text("%.*s", (int)speaker->length, speaker->line)};
  }
  speaker->length = 0;
}

static void listen(Transcript* transcript, Speaker* speaker, int64_t time_ns) {
  char text[1024];
  const uint64_t before = speaker->cursor;
  const size_t length = jcbsim_console_read(text, sizeof text, &speaker->cursor, transcript->m,
                                            transcript->d, speaker->device);
  for (size_t i = 0; i < length; i++) {
    const bool ends = text[i] == '\n' || text[i] == '\r';
    if (!ends) speaker->line[speaker->length++] = text[i];
    if (ends || speaker->length == sizeof speaker->line) end_line(transcript, speaker, time_ns);
  }
  if (speaker->cursor <= before + length) return;
  end_line(transcript, speaker, time_ns);
  speaker->length = (size_t)snprintf(speaker->line, sizeof speaker->line,
                                     "(%" PRIu64 " bytes are lost: a step holds %zu)",
                                     speaker->cursor - before - length, sizeof text);
  end_line(transcript, speaker, time_ns);
}

void transcript_flush(Transcript* transcript, int64_t time_ns) {
  for (int i = 0; i < transcript->speaker_count; i++) {
    listen(transcript, &transcript->speakers[i], time_ns);
    end_line(transcript, &transcript->speakers[i], time_ns);
  }
}

bool transcript_update(Transcript* transcript, const Events* events, const char* model_path,
                       int64_t time_ns, Error* error) {
  for (int i = 0; i < transcript->speaker_count; i++) {
    Speaker* speaker = &transcript->speakers[i];
    listen(transcript, speaker, time_ns);

    const char* reason = NULL;
    const int refused =
        jcbsim_console_refusal(&reason, transcript->m, transcript->d, speaker->device);
    if (!refused) continue;
    const Event* sender = events_sender(events, speaker->device, refused);
    const Source model = {.file = model_path};
    return FAIL_AT(error, sender ? &sender->spec->send : &model, "board '%s' refused %s",
                   speaker->name, reason);
  }
  return true;
}
