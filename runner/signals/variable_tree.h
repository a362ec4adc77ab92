// A firmware's variables as a tree of types and members, and the names by which they are found.
//
// The variables are the members of one record, the root. A member has several names, from the bare
// one to the one that spells out its file and every scope. The shortest that no other member can
// claim is its own. An array is never spelled out, so a long one costs nothing.
#ifndef JCBSIM_RUNNER_SIGNALS_VARIABLE_TREE_H_
#define JCBSIM_RUNNER_SIGNALS_VARIABLE_TREE_H_

#include <stdbool.h>

#include "base/error.h"
#include "base/memory.h"
#include "runner/signals/scalar.h"

typedef struct Type Type;

// Where a stretch of a variable is. An optimiser may split a variable, or drop parts of it.
typedef struct {
  uint64_t bit, bits;  // in the variable
  size_t offset;       // in RAM
  bool is_choice;      // see SCALAR_CHOICE
  uint64_t choices[2];
} Piece;

typedef struct {
  const char* name;  // its own, from record_choose_names
  const Type* type;
  uint64_t bit;         // in the record
  uint64_t bits;        // of a bit-field; else 0
  const Piece* pieces;  // only in the root, and in place of `bit`
  int piece_count;
} Member;

typedef struct {
  const char* text;
  int member;
  int rank;       // among the member's names; 0 for the bare one
  bool complete;  // it leaves out no namespace or class
} MemberName;

typedef enum { TYPE_UNREADABLE, TYPE_NUMBER, TYPE_ARRAY, TYPE_RECORD } TypeKind;

struct Type {
  TypeKind kind;
  uint64_t size;
  bool has_numbers;

  const char* reason;  // why it is unreadable, as in "is a pointer"
  ScalarKind number;
  Enumeration constants;  // of an enum

  const Type* element;
  uint64_t count;

  Member* members;
  int member_count;
  MemberName* names;
  int name_count;
};

typedef struct {
  Type root;
  size_t ram_size;
  const char** absent;  // the bare names of variables that are not in RAM
  int absent_count;
  Enumeration* enums;  // all that the image describes, whether or not a variable has their type
  int enum_count;
  Pile kept;
} VariableTree;

//---------------------------------- Building ------------------------------------------------------

// Add a member, and then its names from the shortest to the longest.
void record_add_member(Type* record, Member member);
void record_add_name(Type* record, const char* text, bool complete);

// After the last member. Members that no name tells apart are numbered in order: `count#2`.
void record_choose_names(Type* record, Pile* kept);

void variable_tree_free(VariableTree* tree);

//---------------------------------- Reading -------------------------------------------------------

// Finds a number by any name that fits it alone, and returns its own name, which the caller frees.
// Otherwise NULL, with what is wrong in `cause`, as in "is a pointer", or "" if nothing has the
// name. `cause` may be NULL.
char* variable_tree_find(Scalar* scalar, const VariableTree* tree, const char* name, Error* cause);

typedef void ScalarVisitor(void* context, const char* name, const Scalar* scalar);

// Each number of one variable in the order of the source, by its own name. It looks at no more
// than `most_elements` of an array.
void variable_tree_visit(const VariableTree* tree, const Member* variable, uint64_t most_elements,
                         ScalarVisitor* visitor, void* context);

// With a dot for each :: outside a template's arguments. The caller frees it.
char* variable_name_dotted(const char* name);

#endif  // JCBSIM_RUNNER_SIGNALS_VARIABLE_TREE_H_
