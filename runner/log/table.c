#include "runner/log/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "runner/log/csv.h"

enum { MAX_WIDTH = 10000, MAX_TITLES = 100 };

static bool is_number(const char* text) {
  double value = 0;
  return cell_number(&value, text, '.') || cell_number(&value, text, ',') ||
         cell_clock(&value, text);
}

// A spreadsheet's #DIV/0!, #NAME? or #N/A is none.
static bool is_comment(const char* text) {
  const size_t length = strspn(text, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
  const bool is_error = length > 3 && (!strcmp(text + length, "!") || !strcmp(text + length, "?"));
  return *text == '#' && !is_error && !cell_is_missing(text);
}

static bool has_numbers(const Csv* csv, const CsvRow* row, int wanted) {
  if (is_comment(csv_cell(csv, row, 0))) return false;
  for (int i = 0; i < row->count && wanted; i++) wanted -= is_number(csv_cell(csv, row, i));
  return !wanted;
}

// Up to its last cell with any text.
static int width_of(const Csv* csv, const CsvRow* row) {
  int width = row->count;
  while (width > 0 && !*csv_cell(csv, row, width - 1)) width--;
  return width;
}

// Even one that is commented out is no row of headings.
static bool looks_like_data(const Csv* csv, const CsvRow* row) {
  int numbers = 0;
  for (int i = 0; i < row->count; i++) numbers += is_number(csv_cell(csv, row, i));
  return is_number(csv_cell(csv, row, 0)) || 2 * numbers > width_of(csv, row);
}

// It has no text where the row below has numbers, though cells may be empty.
static bool is_like(const Csv* csv, const CsvRow* row, const CsvRow* below) {
  for (int i = 0; i < below->count; i++) {
    const char* cell = csv_cell(csv, row, i);
    if (is_number(csv_cell(csv, below, i)) && !is_number(cell) && !cell_is_missing(cell)) {
      return false;
    }
  }
  return row->count >= width_of(csv, below);
}

// The first of the rows that lead up to one of numbers, with any remarks between them.
static int extend_upwards(const Csv* csv, int first) {
  const CsvRow* numbers = &csv->rows[first];
  for (int i = first - 1; i >= 0; i--) {
    const CsvRow* row = &csv->rows[i];
    const bool adjacent = i + 1 == first;
    if ((adjacent && looks_like_data(csv, row)) ||
        (is_like(csv, row, numbers) && (adjacent || has_numbers(csv, row, 2)))) {
      first = i;
    } else if (width_of(csv, row) >= 2) {
      break;
    }
  }
  return first;
}

// A title may have numbers in it, but then headings follow it and not more numbers.
static int first_data_row(const Csv* csv) {
  for (int i = 0; i + 1 < csv->row_count; i++) {
    if (has_numbers(csv, &csv->rows[i], 2) && has_numbers(csv, &csv->rows[i + 1], 1)) {
      return extend_upwards(csv, i);
    }
  }
  return -1;
}

static bool is_unit_row(const Csv* csv, const CsvRow* row, const CsvRow* above) {
  int balance = 0;
  for (int i = 0; i < row->count; i++) {
    Unit unit;
    if (*csv_cell(csv, row, i)) balance += unit_of_heading(&unit, csv_cell(csv, row, i)) ? 1 : -1;
  }
  return balance >= 0 && width_of(csv, above) >= width_of(csv, row) && width_of(csv, above) > 1;
}

static void read_heading(CsvHeading* heading, const char* text, const char* below) {
  text += strspn(text, "#' ");
  const size_t length = cell_name_length(text);
  heading->text = text;
  heading->name = format_text("%.*s", (int)length, text);
  heading->spelled = text[length] ? text + length + strspn(text + length, " ") : below;
  if (!strcmp(heading->spelled, "-")) heading->spelled = "";
  if (*heading->spelled) {
    unit_of_heading(&heading->unit, heading->spelled);
  } else {
    heading->unit = unit_ending_name(heading->name);
  }
}

// They stand right above the numbers, or above a row of units.
static bool read_headings(CsvTable* table, int first, Error* error) {
  static const CsvRow none;
  const Csv* csv = &table->csv;
  const CsvRow* data = &csv->rows[first];
  const CsvRow* names = data;
  while (names > csv->rows && width_of(csv, names - 1) < 2) names--;
  names = names > csv->rows ? names - 1 : &none;
  const CsvRow* units = &none;
  if (names != &none && names > csv->rows && is_unit_row(csv, names, names - 1)) units = names--;

  // With spaces between the cells, the # of a heading line is a cell of its own.
  const int shift = !strcmp(csv_cell(csv, names, 0), "#") && csv->separator == ' ';
  const int width = width_of(csv, names == &none ? data : names) - shift;
  if (width > MAX_WIDTH) {
    return FAIL(error, "%s: it has over 10,000 columns; give each sample a row", table->path);
  }
  table->width = width;
  table->headings = allocate((size_t)width, sizeof(CsvHeading));
  for (int i = 0; i < width; i++) {
    read_heading(&table->headings[i], csv_cell(csv, names, i + shift), csv_cell(csv, units, i));
  }
  return true;
}

static bool same_cells(const Csv* csv, const CsvRow* a, const CsvRow* b) {
  for (int i = 0; i < a->count || i < b->count; i++) {
    if (strcmp(csv_cell(csv, a, i), csv_cell(csv, b, i)) != 0) return false;
  }
  return true;
}

// A row of text as wide as the table that is no repeat of one above its numbers. A comment counts
// only if it names some of the columns.
static bool changes_headings(const CsvTable* table, const CsvRow* row, int first) {
  const Csv* csv = &table->csv;
  int words = 0;
  int named = 0;
  for (int i = 0; row->count >= table->width && i < row->count; i++) {
    const char* cell = csv_cell(csv, row, i);
    cell += strspn(cell, "#' ");
    words += !cell_is_missing(cell);
    named += named < 2 && *cell && table_search(&(int){0}, table, cell);
  }
  const bool fits = width_of(csv, row) <= table->width && !is_comment(csv_cell(csv, row, 0));
  if (named < 2 && (!fits || words < 2)) return false;
  for (int i = first - 1; i >= 0 && i >= first - MAX_TITLES; i--) {
    if (same_cells(csv, row, &csv->rows[i])) return false;
  }
  return true;
}

// A row of another width may have its cells under the wrong headings.
static bool collect_rows(CsvTable* table, int first, Error* error) {
  const Csv* csv = &table->csv;
  table->rows = (const CsvRow**)allocate((size_t)csv->row_count, sizeof(CsvRow*));
  const CsvRow* other_headings = NULL;
  for (int i = first; i < csv->row_count; i++) {
    const CsvRow* row = &csv->rows[i];
    if (!has_numbers(csv, row, 1)) {
      if (!table->skipped++) table->first_skipped_line = row->line;
      if (!other_headings && changes_headings(table, row, first)) other_headings = row;
    } else if (other_headings) {
      return FAIL(error,
                  "%s:%d: these headings or units are not those at the top; give each table its "
                  "own file or, if the row is a remark, remove it",
                  table->path, other_headings->line);
    } else if (row->count < table->width && i + 1 == csv->row_count && csv->ends_open) {
      table->cut_line = row->line;
    } else if (row->count < table->width || width_of(csv, row) > table->width) {
      const bool commas = csv->separator == ',' && row->count > table->width;
      return FAIL(error, "%s:%d: the row has %d cells, and the table %d columns; %s", table->path,
                  row->line, row->count, table->width,
                  commas ? "if the numbers have decimal commas, separate the cells with semicolons"
                         : "mend or remove the row");
    } else {
      table->rows[table->count++] = row;
    }
  }
  return table->count >= 2 || FAIL(error, "%s: it has one row of numbers; give more", table->path);
}

// The mark with which alone a cell can be read, or 0. "1,234" can be read with both.
static char only_mark(bool* both, const char* cell) {
  double value = 0;
  const bool marked = strpbrk(cell, ".,");
  const bool point = marked && cell_number(&value, cell, '.');
  const bool comma = marked && cell_number(&value, cell, ',');
  *both = point && comma;
  return (char)(point == comma ? 0 : point ? '.' : ',');
}

// The first cell that tells decides. If none does, 1.234 has a decimal point, unless semicolons or
// other columns hint at a decimal comma.
bool table_choose_decimal(CsvTable* table, Error* error) {
  const Csv* csv = &table->csv;
  const char* doubtful = NULL;
  int line = 0;
  bool commas = csv->separator == ';';
  for (int i = 0; i < table->count; i++) {
    for (int j = 0; j < table->width; j++) {
      const char* cell = csv_cell(csv, table->rows[i], j);
      bool both = false;
      const char mark = only_mark(&both, cell);
      commas |= mark == ',';
      if (!table->headings[j].used) continue;
      if (mark) {
        table->decimal = mark;
        return true;
      }
      commas |= both && strchr(cell, ',');
      if (!both || doubtful) continue;
      doubtful = cell;
      line = table->rows[i]->line;
    }
  }
  return !doubtful || !commas ||
         FAIL(error,
              "%s:%d: '%s' may have a decimal mark or a thousands separator, and no other cell of "
              "the columns in use tells; save the file with no thousands separators and with four "
              "decimals",
              table->path, line, doubtful);
}

bool table_open(CsvTable* table, const char* path, Error* error) {
  *table = (CsvTable){.path = format_text("%s", path), .decimal = '.'};
  if (!csv_read(&table->csv, path, error)) return false;
  const int first = first_data_row(&table->csv);
  if (first < 0) {
    return FAIL(error,
                "%s: it has no table of numbers; give a row of headings, and then for each sample "
                "a row with its time and its values",
                path);
  }
  return read_headings(table, first, error) && collect_rows(table, first, error);
}

void table_free(CsvTable* table) {
  for (int i = 0; i < table->width; i++) free(table->headings[i].name);
  free(table->headings);
  free((void*)table->rows);
  free(table->path);
  csv_free(&table->csv);
  *table = (CsvTable){0};
}

int table_search(int* column, const CsvTable* table, const char* name) {
  int (*const comparisons[])(const char*, const char*) = {strcmp, strcasecmp};
  int found = 0;
  for (int pass = 0; !found && pass < COUNT_OF(comparisons); pass++) {
    for (int i = 0; i < table->width; i++) {
      const CsvHeading* heading = &table->headings[i];
      if (comparisons[pass](heading->text, name) && comparisons[pass](heading->name, name))
        continue;
      *column = i;
      found++;
    }
  }
  return found;
}

int table_find(const CsvTable* table, const char* name, Error* error) {
  int column = -1;
  const int found = table_search(&column, table, name);
  if (found == 1) return column;
  if (found > 1) {
    error_set(error, "%s has %d columns '%s'; rename them, or give a number, as in column: %d",
              table->path, found, name, column + 1);
    return -1;
  }
  char* end = NULL;
  const long number = strtol(name, &end, 10);
  if (!*end && number >= 1 && number <= table->width) return (int)number - 1;

  Suggestion suggestion = {.typed = name};
  for (int i = 0; i < table->width; i++) {
    if (*table->headings[i].name) suggestion_offer(&suggestion, table->headings[i].name);
  }
  error_set(error, "%s has no column '%s'", table->path, name);
  suggestion_append(error, &suggestion, "give a column's heading, or its number from 1");
  return -1;
}

double* table_numbers(const CsvTable* table, int column, bool* clock, Error* error) {
  double* values = allocate((size_t)table->count, sizeof(double));
  int first = 0;
  while (first + 1 < table->count &&
         cell_is_missing(csv_cell(&table->csv, table->rows[first], column))) {
    first++;
  }
  if (clock) *clock = cell_clock(values, csv_cell(&table->csv, table->rows[first], column));
  for (int i = 0; i < table->count; i++) {
    const char* cell = csv_cell(&table->csv, table->rows[i], column);
    if (clock && *clock ? cell_clock(&values[i], cell)
                        : cell_number(&values[i], cell, table->decimal)) {
      continue;
    }
    values[i] = !strcasecmp(cell, "true") ? 1 : !strcasecmp(cell, "false") ? 0 : NAN;
    if (!isnan(values[i]) || cell_is_missing(cell)) continue;
    error_set(error,
              "%s:%d: '%.40s' in column %d is no number with a decimal %s; mend it or leave the "
              "cell empty, and keep units in the heading",
              table->path, table->rows[i]->line, cell, column + 1,
              table->decimal == '.' ? "point" : "comma");
    free(values);
    return NULL;
  }
  return values;
}
