// DBC files as editors save them and as hands damage them, and the checksums' published values.
// tests/python/test_dbc.py holds the codec against cantools.
#include "runner/network/dbc.h"
#include "tests/support/command.h"

#define DBC SOURCE_DIR "/tests/fuzz/inputs/drive.dbc"

// All that was read, as text; or the error. The caller frees it.
static char* contents_of(const char* filter) {
  assert_int_equal(shell("{ %s; } <" DBC " >saved.dbc", filter)->status, 0);
  Messages messages = {0};
  Error error;
  char* text = NULL;
  size_t size = 0;
  FILE* out = open_memstream(&text, &size);
  const bool ok = dbc_read(&messages, &(uint64_t){0}, "saved.dbc", &error);
  if (!ok) fputs(error.text, out);
  for (int i = 0; ok && i < messages.count; i++) {
    const Message* m = &messages.items[i];
    fprintf(out, "%s %x x%d fd%d brs%d %d\n", m->name.text, (unsigned)m->id, m->extended, m->fd,
            m->brs, m->length);
    for (const MessageField* f = m->fields; f < m->fields + m->field_count; f++) {
      fprintf(out, " %s %d|%d@%d t%d (%g,%g) [%g|%g] '%s' =%d by %d:", f->name.text, f->position,
              f->bits, f->big_endian, f->type, f->scale, f->offset, f->min, f->max, f->unit,
              (int)f->initial, f->selector);
      for (int j = 0; j < f->range_count; j++) {
        fprintf(out, " %d-%d", (int)f->ranges[j].least, (int)f->ranges[j].most);
      }
      for (int j = 0; j < f->name_count; j++) {
        fprintf(out, " %g=%s", f->names[j].value, f->names[j].name);
      }
      fputc('\n', out);
    }
  }
  fclose(out);
  messages_free(&messages);
  return text;
}

TEST(it_reads_attributes_tables_and_nested_selectors) {
  char* text = contents_of("cat");
  assert_contains(text,
                  "Command 10 x0 fd0 brs0 8\n position 0|16@1 t1 (0.001,0) [-12.5|12.5] 'rad'");
  assert_contains(text, " speed 16|12@0 t0 (0.5,-1000) [-1000|1000] 'rpm' =2000 ");
  assert_contains(text, "'' =1 by -1: 0=Off 1=Hold 2=Follow 15=Not available\n gain 32|32@0 t2");
  assert_contains(text, "Paged 1234 x1 fd1 brs0 10\n");
  assert_contains(text, "'°' =0 by 0: 0-0 4-5\n");
  assert_contains(text, "'°C' =40 by 2: 3-9\n");
  assert_contains(text, " beats_since_the_drive_was_switched_on ");
  free(text);
}

TEST(it_reads_the_same_however_it_is_saved) {
  static const char* const filters[] = {
      "sed 's/$/\\r/' | iconv -f UTF-8 -t WINDOWS-1252",
      "iconv -f UTF-8 -t UTF-16",
      "printf '\\357\\273\\277'; cat",
      "tr '\\n' '\\r'",
      "sed 's/$/  \\n/'",
      "sed 's/^[ \\t]*//'",
      "sed '/^ SG_/s/ /\\t/g'",
      "sed '/^ SG_/s/ /\\xC2\\xA0/g'",
      "sed '/^ SG_/s/[|@,]/ & /g'",
      "sed 's/ : /:/; s/ ;$/;/'",
      "sed 's/;$//'",
      "sed 's/^BO_ 16 /\\/\\/ A note\\n&/'",
      "sed 1,11d",
      "iconv -f UTF-8 -t WINDOWS-1252 | LC_ALL=C sed '/^CM_/s/\"/&\\x81\\x40/'",  // GBK
      "head -c -1",
      "cat; printf '\\032'"};
  char* clean = contents_of("cat");
  for (int i = 0; i < COUNT_OF(filters); i++) {
    char* text = contents_of(filters[i]);
    require(!strcmp(text, clean), filters[i]);
    free(text);
  }
  free(clean);
}

TEST(an_error_says_where) {
  static const char* const cases[][2] = {
      {"sed '13s/SG_/SG/'", "saved.dbc:13:2: cannot read 'SG position"},
      {"sed '13s/0.001/0,001/'",
       ":13:31: cannot read ',0) [-12.5|12.5] \"rad\" Drive'; ')' should be there, and numbers "
       "take a decimal point"},
      {"sed '13s/|16/|0/'", ":13:19: cannot read '0@0-"},
      {"sed '13s/@0/@2/'", "the byte order, 0 or 1, should be there"},
      {"sed '13s/rad\"/rad/'", ":13:48: the unit's quotes do not close on its line"},
      {"sed 12d", ":12:6: the signal is in no message"},
      {"sed '18s/BO_/BO/'", ":18:1: cannot read 'BO 17"},
      {"head -c 130", "the file ends where"},
      {"sed 's/5\\\\\"/5\"/'", "after the comment of line 34; write a quote within it as"},
      {"sed 's/16 gain/16 speed/'", "'speed' has 12 bits, so it is no float"},
      {"sed 's/part page/part turns/'", "its selectors go in a circle"},
      {"sed 's/part page/part pages/'", "a signal of the same message should be there"},
      {"sed '/SG_MUL/d; s/page M/page/'", ":26:6: 'angle' is multiplexed, but its message has no"},
      {"sed 's/angle m0/angle x0/'", "':', M, or one like m2 should be there"},
      {"gzip", "this is not text"},
      {"head -c 17000000 /dev/zero", "larger than 16 MiB"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char* text = contents_of(cases[i][0]);
    assert_contains(text, cases[i][1]);
    free(text);
  }
}

// Those of the CRCs are the check values in the catalogue of CRC RevEng. The digits add up to
// 0x1DD.
TEST(each_checksum_of_123456789) {
  static const uint32_t expected[] = {0xDD,   0x22,   0x23,   0x31,   0xF4,   0xA1,      0x4B,
                                      0xFEE8, 0x4B37, 0x31C3, 0x29B1, 0x2189, 0xCBF43926};
  int count = 0;
  for (const Checksum* checksum = checksums; checksum->name; checksum++) {
    const uint32_t mask = UINT32_MAX >> (32 - (checksum->bits ? checksum->bits : 8));
    require(count < COUNT_OF(expected), checksum->name);
    assert_int_equal(checksum_of(checksum, (const uint8_t*)"123456789", 9) & mask,
                     expected[count++]);
  }
  assert_int_equal(count, COUNT_OF(expected));
}

RUN_TESTS(CASE(it_reads_attributes_tables_and_nested_selectors),
          CASE(it_reads_the_same_however_it_is_saved), CASE(an_error_says_where),
          CASE(each_checksum_of_123456789))
