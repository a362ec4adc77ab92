#include "runner/transcript.h"

#include <stdlib.h>

#include "plugin/base/memory.h"
#include "plugin/jcbsim.h"
#include "runner/signals/lines.h"

enum { MOST_LINES = 1000 };

void transcript_open(Transcript* transcript, const mjModel* m, mjData* d) {
  const int count = jcbsim_device_count(m, d);
  lines_explain_crashes();
  *transcript = (Transcript){.speakers = allocate((size_t)count, sizeof(Speaker))};
  for (int i = 0; i < count; i++) {
    JcbsimBoard board;
    if (!jcbsim_board(&board, m, d, i) || !board.has_console) continue;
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

void transcript_flush(Transcript* transcript, int64_t time_ns) {
  for (int i = 0; i < transcript->speaker_count; i++) {
    end_line(transcript, &transcript->speakers[i], time_ns);
  }
}

bool transcript_update(Transcript* transcript, const Events* events, const char* model_path,
                       int64_t time_ns, Error* error) {
  const mjModel* m = events->signals->m;
  mjData* d = events->signals->d;
  for (int i = 0; i < transcript->speaker_count; i++) {
    Speaker* speaker = &transcript->speakers[i];
    char text[1024];
    const size_t length =
        jcbsim_console_read(text, sizeof text, &speaker->cursor, m, d, speaker->device);
    for (size_t j = 0; j < length; j++) {
      const bool ends = text[j] == '\n' || text[j] == '\r';
      if (!ends) speaker->line[speaker->length++] = text[j];
      if (ends || speaker->length == sizeof speaker->line) end_line(transcript, speaker, time_ns);
    }

    const char* reason = NULL;
    const int refused = jcbsim_console_refusal(&reason, m, d, speaker->device);
    if (!refused) continue;
    const Event* sender = events_sender(events, speaker->device, refused);
    const Source model = {.file = model_path};
    return FAIL_AT(error, sender ? &sender->spec->send : &model, "board '%s' refused %s",
                   speaker->name, reason);
  }
  return true;
}
