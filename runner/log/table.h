// The table in a CSV file: its headings and its rows of numbers, without the titles, comments and
// notes around them. What could be read in two ways is an error.
#ifndef JCBSIM_RUNNER_LOG_TABLE_H_
#define JCBSIM_RUNNER_LOG_TABLE_H_

#include "runner/input/units.h"
#include "runner/log/csv.h"

typedef struct {
  const char* text;     // as written; "" if the file has no headings
  char* name;           // without a unit in brackets
  const char* spelled;  // that unit, or the one in the row below; "" if there is none
  Unit unit;            // unknown if there is none, or if it is none that we know
  bool used;            // for the caller to set, before table_choose_decimal
} CsvHeading;

typedef struct {
  char* path;
  Csv csv;
  CsvHeading* headings;
  int width;
  const CsvRow** rows;  // of numbers; at least two
  int count;
  char decimal;
  int skipped, first_skipped_line;  // rows of text among and after the numbers
  int cut_line;                     // the last one, if it ends half-way and is left out; or 0
} CsvTable;

// Call table_free even on failure.
bool table_open(CsvTable* table, const char* path, Error* error);
void table_free(CsvTable* table);

// Finds the decimal mark from the columns that are used. Another may hold a version, such as 2.1.
bool table_choose_decimal(CsvTable* table, Error* error);

// How many columns have this name or heading, in any case unless one matches exactly, and the last
// of them in `column`.
int table_search(int* column, const CsvTable* table, const char* name);

// The one column with this name, heading or number from 1; or -1 with an error.
int table_find(const CsvTable* table, const char* name, Error* error);

// A column's `count` numbers, with NAN for a missing one, which the caller frees. NULL with an
// error if a cell is anything else. If `clock` is not NULL, times of day are read too, and set it.
double* table_numbers(const CsvTable* table, int column, bool* clock, Error* error);

#endif  // JCBSIM_RUNNER_LOG_TABLE_H_
