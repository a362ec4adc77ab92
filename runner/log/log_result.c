// How a run compares with its log, for result.json and the terminal.
#include <math.h>

#include "runner/log/log.h"
#include "runner/output/text.h"

static json_t* describe_match(const Column* column) {
  double sum = 0;
  double peak = 0;
  int count = 0;
  for (int i = 0; i < column->samples.count; i++) {
    const double miss = column->simulated[i] - column->samples.values[i];
    if (isnan(miss)) continue;
    sum += miss * miss;
    peak = fmax(peak, fabs(miss));
    count++;
  }
  const Unit* shown = column->unit.known ? &column->unit : &column->matches.unit;
  return json_pack("{so so si so so s{ss sf}}", "name", json_text(column->spec->name.text),
                   "matches", json_text(column->spec->matches.text), "samples", count, "rms",
                   json_finite(count ? sqrt(sum / count) : NAN), "peak",
                   json_finite(count ? peak : NAN), "display", "unit", shown->text, "scale",
                   shown->known ? shown->scale : 1.0);
}

json_t* log_result(const Log* log) {
  if (!log->path) return json_null();
  json_t* matches = json_array();
  for (int i = 0; i < log->count; i++) {
    if (log->columns[i].simulated) json_array_append_new(matches, describe_match(&log->columns[i]));
  }
  return json_pack("{so si sf sf sO so}", "file", json_text(log->path), "rows", log->rows, "rate",
                   1 / log->interval, "start", log->start, "notes", log->notes, "columns", matches);
}

void log_print(FILE* out, const json_t* result) {
  if (!json_is_object(result)) return;
  fputs("  log ", out);
  write_terminal(out, text_of(result, "file"));
  fprintf(out, ": %.0f rows at %.4g Hz\n", number_of(result, "rows"), number_of(result, "rate"));
  size_t i = 0;
  const json_t* item = NULL;
  json_array_foreach(json_object_get(result, "notes"), i, item) {
    fputs("    ", out);
    write_terminal(out, json_string_value(item));
    fputc('\n', out);
  }
  json_array_foreach(json_object_get(result, "columns"), i, item) {
    const json_t* display = json_object_get(item, "display");
    const double scale = number_of(display, "scale");
    const char* unit = text_of(display, "unit");
    fputs("    ", out);
    write_terminal(out, text_of(item, "name"));
    if (number_of(item, "samples") == 0) {
      fputs(": no row falls within the run\n", out);
      continue;
    }
    fprintf(out, ": the run is off by %.3g%s%s RMS, and %.3g at most\n",
            number_of(item, "rms") / scale, *unit ? " " : "", unit,
            number_of(item, "peak") / scale);
  }
}
