#include "runner/signals/variable_tree.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_NAME = 4096, CHOICES_SHOWN = 8 };

// A part of a variable. Its own name is the first `length` bytes of a buffer that goes with it.
typedef struct {
  const Member* variable;
  const Type* type;
  uint64_t bit, bits;  // as in a Member, from the start of the variable
  size_t length;
  bool by_own_name;
} Part;

static size_t append(char* name, size_t length, const char* separator, const char* text) {
  if (length + strlen(separator) + strlen(text) >= MAX_NAME) return length;
  return (size_t)(stpcpy(stpcpy(name + length, separator), text) - name);
}

static Part member_of(Part part, const Member* member, char* name) {
  return (Part){part.variable ? part.variable : member,
                member->type,
                part.bit + member->bit,
                member->bits,
                append(name, part.length, part.variable ? "." : "", member->name),
                part.by_own_name};
}

// An array of one element has no index.
static Part element_of(Part part, uint64_t index, char* name) {
  char text[24] = "";
  if (part.type->count > 1) snprintf(text, sizeof text, "[%" PRIu64 "]", index);
  part.length = append(name, part.length, "", text);
  part.type = part.type->element;
  part.bit += 8 * index * part.type->size;
  return part;
}

static double choice_value(uint64_t word, uint64_t bits, ScalarKind kind) {
  return (double)scalar_read(&(Scalar){.kind = kind, .bits = (int)bits}, (const uint8_t*)&word);
}

// False if the optimiser has dropped it.
static bool scalar_of(Scalar* scalar, Part part, size_t ram_size) {
  const uint64_t bits = part.bits ? part.bits : 8 * part.type->size;
  const ScalarKind kind = part.type->number;
  for (int i = 0; bits <= 128 && i < part.variable->piece_count; i++) {
    const Piece* piece = &part.variable->pieces[i];
    const uint64_t bit = part.bit - piece->bit;
    if (bit >= piece->bits) continue;
    *scalar = (Scalar){kind, piece->offset + bit / 8, (int)(bit % 8), (int)bits, {0}, {0}};
    if (piece->is_choice) {
      if (bit || bits > 64) return false;
      *scalar = (Scalar){SCALAR_CHOICE, piece->offset, 0, 1, {0}, {0}};
      for (int j = 0; j < 2; j++) scalar->choices[j] = choice_value(piece->choices[j], bits, kind);
    }
    scalar->names = part.type->constants;
    return bit % 8 + bits <= 128 && scalar->offset + scalar_bytes(scalar) <= ram_size;
  }
  return false;
}

//---------------------------------- Finding -------------------------------------------------------

// The first of a record's sorted names that is not before the first `length` bytes of `text`.
static const MemberName* first_name(const Type* record, const char* text, size_t length) {
  int low = 0;
  for (int high = record->name_count; low < high;) {
    const int middle = low + (high - low) / 2;
    if (strncmp(record->names[middle].text, text, length) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return record->names + low;
}

static bool name_is(const Type* record, const MemberName* name, const char* text, size_t length) {
  return name < record->names + record->name_count && !strncmp(name->text, text, length) &&
         !name->text[length];
}

typedef struct {
  char name[MAX_NAME];
  int count;  // of the parts that the path fits
  Part best;
  char* choices[CHOICES_SHOWN];  // the first is the name of `best`
  uint64_t beyond;               // the length of an array, if an index was past it
  const char* reason;            // of an unreadable type that the path ran into
} Search;

static void note_match(Search* search, Part part) {
  char* name = format_text("%.*s", (int)part.length, search->name);
  if (!search->count || part.by_own_name) {
    search->best = part;
    char* first = search->choices[0];
    search->choices[0] = name;
    name = first;
  }
  if (search->count && search->count < CHOICES_SHOWN) {
    search->choices[search->count] = name;
  } else {
    free(name);
  }
  search->count++;
}

static void search_part(Search* search, Part part, const char* path);

// A name may hold dots itself, so the path is cut at each in turn.
static void search_members(Search* search, Part part, const char* path) {
  const Type* record = part.type;
  for (size_t length = 1; record->name_count && path[length - 1]; length++) {
    if (path[length] && path[length] != '.' && path[length] != '[') continue;
    int last = -1;
    for (const MemberName* name = first_name(record, path, length);
         name_is(record, name, path, length); last = name++->member) {
      if (name->member == last) continue;
      const Member* member = &record->members[name->member];
      Part inner = member_of(part, member, search->name);
      inner.by_own_name &= !strcmp(member->name, name->text);
      search_part(search, inner, path + length);
    }
  }
}

static void search_elements(Search* search, Part part, const char* path) {
  char* end = NULL;
  const bool indexed = *path == '[' && isdigit((unsigned char)path[1]);
  const uint64_t index = indexed ? strtoull(path + 1, &end, 10) : 0;
  const int before = search->count;
  if (indexed && *end == ']' && index < part.type->count) {
    search_part(search, element_of(part, index, search->name), end + 1);
  }
  if (part.type->count == 1 && search->count == before) {
    search_part(search, element_of(part, 0, search->name), path);
  }
  if (indexed && index >= part.type->count && !search->beyond) search->beyond = part.type->count;
}

static void search_part(Search* search, Part part, const char* path) {
  const Type* type = part.type;
  if (type->kind == TYPE_ARRAY && (*path || type->count == 1)) {
    search_elements(search, part, path);
  } else if (!*path) {
    note_match(search, part);
  } else if (type->kind == TYPE_RECORD && *path == '.') {
    search_members(search, part, path + 1);
  } else if (type->kind == TYPE_RECORD && type->member_count == 1) {
    search_part(search, member_of(part, type->members, search->name), path);  // as std::array is
  } else if (type->kind == TYPE_UNREADABLE) {
    search->reason = type->reason;
  }
}

static void search_open(Search* search, const Type* record, const char* path) {
  search->count = 0;
  search->beyond = 0;
  search->reason = NULL;
  search->choices[0] = NULL;
  search_members(search, (Part){.type = record, .by_own_name = true}, path);
}

static void search_close(Search* search) {
  for (int i = 0; i < search->count && i < CHOICES_SHOWN; i++) free(search->choices[i]);
}

static void explain_none(Error* cause, const Search* search, const VariableTree* tree,
                         const char* path) {
  cause->text[0] = '\0';
  for (int i = 0; i < tree->absent_count; i++) {
    const size_t length = strlen(tree->absent[i]);
    if (strncmp(path, tree->absent[i], length) != 0 || !strchr(".[", path[length])) continue;

    // Link-time optimisation describes each variable once more, without its place.
    const Type* root = &tree->root;
    if (root->names && name_is(root, first_name(root, path, length), path, length)) continue;
    error_set(cause,
              "is not in RAM: it is constant, or was optimised away; make it volatile, and not "
              "const");
  }
  if (search->reason) error_set(cause, "goes through what %s", search->reason);
  if (search->beyond) {
    error_set(cause, "is past the end of an array; give an index from 0 to %" PRIu64,
              search->beyond - 1);
  }
}

static void explain_match(Error* cause, const Search* search) {
  static const char* const causes[] = {
      [TYPE_NUMBER] = "was optimised away; make it volatile",
      [TYPE_ARRAY] = "is an array; name one element, as with [0]",
      [TYPE_RECORD] = "is a struct or class; name one of its members"};
  const Type* type = search->best.type;
  if (search->count == 1 || search->best.by_own_name) {
    error_set(cause, "%s", type->kind == TYPE_UNREADABLE ? type->reason : causes[type->kind]);
    return;
  }
  error_set(cause, "is ambiguous; after the colon, write one of");
  for (int i = 0; i < search->count && i < CHOICES_SHOWN; i++) {
    error_append(cause, "%s '%s'", i ? "," : "", search->choices[i]);
  }
  if (search->count > CHOICES_SHOWN) {
    error_append(cause, " and %d more", search->count - CHOICES_SHOWN);
  }
}

char* variable_name_dotted(const char* name) {
  char* dotted = allocate(strlen(name) + 1, 1);
  int depth = 0;
  for (char* out = dotted; *name; name++, out++) {
    depth += (*name == '<') - (*name == '>');
    *out = *name;
    if (depth || strncmp(name, "::", 2) != 0) continue;
    *out = '.';
    name++;
  }
  return dotted;
}

char* variable_tree_find(Scalar* scalar, const VariableTree* tree, const char* name, Error* cause) {
  AUTO_FREE char* path = variable_name_dotted(name);
  AUTO(search_close) Search search;
  search_open(&search, &tree->root, path);
  char* own = NULL;
  if (search.count && (search.count == 1 || search.best.by_own_name) &&
      search.best.type->kind == TYPE_NUMBER && scalar_of(scalar, search.best, tree->ram_size)) {
    own = search.choices[0];
    search.choices[0] = NULL;
  } else if (cause && search.count) {
    explain_match(cause, &search);
  } else if (cause) {
    explain_none(cause, &search, tree, path);
  }
  return own;
}

//---------------------------------- Visiting ------------------------------------------------------

typedef struct {
  char name[MAX_NAME];
  size_t ram_size;
  uint64_t most_elements;
  ScalarVisitor* visitor;
  void* context;
} Visit;

static void visit_part(Visit* visit, Part part) {
  const Type* type = part.type;
  Scalar scalar;
  if (!type->has_numbers) return;
  if (type->kind == TYPE_NUMBER && scalar_of(&scalar, part, visit->ram_size)) {
    visit->name[part.length] = '\0';
    visit->visitor(visit->context, visit->name, &scalar);
  }
  for (int i = 0; i < type->member_count; i++) {
    visit_part(visit, member_of(part, &type->members[i], visit->name));
  }
  for (uint64_t i = 0; i < type->count && i < visit->most_elements; i++) {
    visit_part(visit, element_of(part, i, visit->name));
  }
}

void variable_tree_visit(const VariableTree* tree, const Member* variable, uint64_t most_elements,
                         ScalarVisitor* visitor, void* context) {
  Visit visit = {"", tree->ram_size, most_elements, visitor, context};
  visit_part(&visit, member_of((Part){0}, variable, visit.name));
}

//---------------------------------- Naming --------------------------------------------------------

void record_add_member(Type* record, Member member) {
  APPEND(record->members, record->member_count, member);
  record->has_numbers |= member.type->has_numbers;
}

void record_add_name(Type* record, const char* text, bool complete) {
  MemberName* name = APPEND_ZERO(record->names, record->name_count);
  *name = (MemberName){text, record->member_count - 1, 0, complete};
  if (name > record->names && name[-1].member == name->member) name->rank = name[-1].rank + 1;
}

static int by_text(const void* left, const void* right) {
  const MemberName* a = left;
  const MemberName* b = right;
  const int order = strcmp(a->text, b->text);
  return order ? order : a->member - b->member;
}

// Whether another member has a claim on the name that is as good, for itself or for a part of
// itself. A member claims its bare name, and if it is `qualified` all its others.
static bool is_contested(const Type* record, const MemberName* name, const bool* qualified) {
  const char* text = name->text;
  for (size_t length = 1; text[length - 1]; length++) {
    if (text[length] && text[length] != '.') continue;
    for (const MemberName* other = first_name(record, text, length);
         name_is(record, other, text, length); other++) {
      if (other->member == name->member || (other->rank && !qualified[other->member])) continue;
      if (!text[length]) {
        if (!name->rank || !other->rank || other->complete || !name->complete) return true;
        continue;
      }
      const Type* type = record->members[other->member].type;
      while (type->count == 1) type = type->element;
      Search search;
      search_open(&search, type, text + length + 1);
      search_close(&search);
      if (search.count) return true;
    }
  }
  return false;
}

static void number_the_rest(Type* record, Pile* kept) {
  const char* text = "";
  int number = 0;
  for (int i = 0, count = record->name_count; i < count; i++) {
    const MemberName bare = record->names[i];
    Member* member = &record->members[bare.member];
    if (bare.rank || member->name) continue;
    number = strcmp(bare.text, text) ? 1 : number + 1;
    text = bare.text;
    member->name = pile_keep(kept, format_text("%s#%d", text, number));
    APPEND(record->names, record->name_count, (MemberName){member->name, bare.member, 1, true});
  }
  if (number) qsort(record->names, (size_t)record->name_count, sizeof(MemberName), by_text);
}

void record_choose_names(Type* record, Pile* kept) {
  const int count = record->name_count;
  if (!count) return;
  const size_t size = (size_t)count * sizeof(MemberName);
  AUTO_FREE MemberName* in_order = memcpy(allocate(size, 1), record->names, size);
  AUTO_FREE bool* qualified = allocate((size_t)record->member_count, sizeof(bool));
  qsort(record->names, (size_t)count, sizeof(MemberName), by_text);

  // A class's own member has no other name, and hides those of its bases, as in C++.
  for (int i = 0; i < count; i++) {
    const MemberName* name = &in_order[i];
    const bool has_no_other = i + 1 == count || !in_order[i + 1].rank;
    if (name->rank || (!has_no_other && is_contested(record, name, qualified))) continue;
    record->members[name->member].name = name->text;
  }
  for (int i = 0; i < record->member_count; i++) qualified[i] = !record->members[i].name;
  for (const MemberName* name = in_order; name < in_order + count; name++) {
    Member* member = &record->members[name->member];
    if (!member->name && name->rank && !is_contested(record, name, qualified)) {
      member->name = name->text;
    }
  }
  number_the_rest(record, kept);
  pile_keep(kept, record->members);
  pile_keep(kept, record->names);
}

void variable_tree_free(VariableTree* tree) {
  free(tree->enums);
  free((void*)tree->absent);
  pile_free(&tree->kept);
  *tree = (VariableTree){0};
}
