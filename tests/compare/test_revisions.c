// jcbsim-compare-revisions, on a repository whose "build" copies the ready-made images it names.
#include "tests/compare/rigs.h"

#define REVISIONS "jcbsim-compare-revisions --build 'sh build.sh' --images out "

// Its commits are tagged: base, noted, soft, scaled, broken.
static void make_repository(void) {
  write_rigs();
  setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
  unsetenv("GIT_DIR");
  unsetenv("GIT_INDEX_FILE");
  write_file("make.sh",
             "set -e; rm -rf repo; git init -q repo; cd repo; mkdir tests; cp ../pd.* tests\n"
             "git config user.name test; git config user.email test@invalid\n"
             "save() { git add -A; git commit -qm $1; git tag $1; }\n"
             "echo 'cp -R %s/builds/$(cat choice) out' >build.sh; echo base >choice; save base\n"
             "echo text >notes; save noted\n"
             "echo soft >choice; save soft\n"
             "sed -i \"s/'-0.5'/'-0.58'/; s/'0.5'/'0.58'/\" tests/pd.xml; save scaled\n"
             "echo none >choice; save broken\n",
             TEST_IMAGE_DIR);
  expect(shell("sh make.sh"), 0, "");
}

TEST(each_revision_brings_its_firmware_and_its_model) {
  make_repository();
  expect(shell("cd repo; " REVISIONS "base noted tests"), 0, "identical    tests/pd.yaml");
  const Output* output =
      shell("cd repo/tests; " REVISIONS "base soft pd.yaml --markdown ../../m.md");
  expect(output, 1, "worse        pd.yaml");
  expect(shell("cat m.md"), 0, "**B:** soft (");
  expect(shell("cd repo; " REVISIONS "soft scaled tests"), 1, "worse");
  expect(shell("cd repo; " REVISIONS "--same-scenarios soft scaled tests"), 0, "identical");
  assert_string_equal(shell("cd repo; git status --short; git describe --tags")->out, "broken\n");
}

TEST(a_dot_is_the_working_tree_and_it_is_left_alone) {
  make_repository();
  shell(
      "cd repo; git checkout -q base; echo soft >new; echo 'cp new choice' >first;"
      "cat first build.sh >b; mv b build.sh; git add first; git status --short >../before");
  expect(shell("cd repo; " REVISIONS "HEAD . tests"), 1, "Building B: the working tree");
  expect(shell("cd repo; git status --short | cmp - ../before && cat choice"), 0, "base");
}

TEST(submodules_and_shallow_clones_are_built_too) {
  make_repository();
  expect(shell("rm -rf outer; git init -q outer; cd outer; git clone -q ../repo lib;"
               "echo 'cd lib; sh build.sh; mv out ..' >build.sh;"
               "for tag in base soft; do git -C lib checkout -q $tag; git add -A;"
               "git -c user.name=t -c user.email=t@invalid commit -qm $tag; done;" REVISIONS
               "HEAD^ HEAD lib/tests"),
         1, "worse        lib/tests/pd.yaml");
  expect(shell("git clone -q --depth 2 -b soft \"file://$PWD/repo\" shallow; cd shallow;" REVISIONS
               "HEAD^ . tests"),
         1, "worse");
}

// outer/ has the submodule lib, which has the submodule repo. Its build is that of repo.
static void make_nested_repositories(void) {
  make_repository();
  write_file("nest.sh",
             "set -e; rm -rf lib outer; git -C repo checkout -q base\n"
             "git() { command git -c protocol.file.allow=always -c user.name=t -c "
             "user.email=t@invalid \"$@\"; }\n"
             "git init -q lib; cd lib; git submodule -q add ../repo; git commit -qm lib; cd ..\n"
             "git init -q outer; cd outer; git submodule -q add ../lib; cp -R ../repo/tests .\n"
             "git submodule -q update --init --recursive\n"
             "echo 'cd lib/repo; [ ! -f extra ] || cp extra choice; sh build.sh; mv out ../..' "
             ">build.sh\n"
             "git add -A; git commit -qm outer\n");
  expect(shell("sh nest.sh"), 0, "");
}

TEST(the_working_tree_has_the_changes_within_its_submodules) {
  LONG_CASE();
  make_nested_repositories();
  expect(shell("cd outer; " REVISIONS "HEAD . tests"), 0, "identical");
  expect(shell("cd outer; echo soft >lib/repo/extra; " REVISIONS "HEAD . tests"), 1, "worse");
  expect(shell("cd outer; mv lib/repo/extra lib/repo/choice;"
               "git -C lib/repo update-index --assume-unchanged choice;" REVISIONS "HEAD . tests"),
         1, "worse");
}

TEST(a_submodule_is_found_once_removed_and_refused_if_never_fetched) {
  make_nested_repositories();
  expect(shell("rm -rf bare; git clone -q outer bare; cd bare; " REVISIONS "HEAD HEAD tests"), 2,
         "git submodule update --init");
  expect(shell("cd bare; " REVISIONS ". HEAD tests"), 2, "git submodule update --init");
  expect(shell("cd outer; git rm -qf lib; echo 'cp -R ../../../../../soft out' >build.sh;" REVISIONS
               "HEAD . tests"),
         1, "worse");
}

TEST(attributes_and_filters_leave_a_revision_whole) {
  make_repository();
  expect(
      shell(
          "cd repo; git checkout -q base; echo 'choice export-ignore filter=coded' >.gitattributes;"
          "git config filter.coded.clean 'tr a-z b-za'; git config filter.coded.smudge 'tr b-za "
          "a-z';"
          "echo soft >choice; git add -A; git commit -qm coded;" REVISIONS "base HEAD tests"),
      1, "worse");
}

TEST(no_image_reaches_a_side_from_the_other_or_from_an_earlier_build) {
  make_repository();
  expect(shell("cd repo; jcbsim-compare-revisions --images ../images --build "
               "'sh build.sh; mkdir -p ../images; cp out/* ../images' base soft tests"),
         1, "worse");
  expect(shell("cd repo; jcbsim-compare-revisions --images out --build \"ln -s $PWD/../base out\" "
               "base soft tests"),
         2, "where the other side's may be too");
  expect(shell("cd repo; jcbsim-compare-revisions --images out --build \"sh $PWD/build.sh\" "
               "base soft tests"),
         2, "which is neither revision's");
  expect(shell("cd repo; git checkout -q base; cp -R ../base out; echo true >build.sh;" REVISIONS
               "HEAD . tests"),
         2, "made no out/NAME.so");

  // The same sources give other images when the environment changes.
  shell("cd repo; rm -r out; echo 'cp -R $PICK out' >build.sh");
  expect(shell("cd repo; PICK=$PWD/../base " REVISIONS "HEAD . tests"), 0, "identical");
  expect(shell("cd repo; PICK=$PWD/../soft " REVISIONS "HEAD . tests"), 1, "worse");
}

TEST(a_revision_cannot_lead_back_into_the_checkout_or_bring_its_images) {
  static const char* const cases[][2] = {
      {"ln -s $PWD/choice link", "the link link names"},
      {"sed -i \"s|pd.xml|$PWD/tests/pd.xml|\" tests/pd.yaml", "tests/pd.yaml names"},
      {"cp -R ../base out; echo true >build.sh", "made no out/NAME.so"}};
  make_repository();
  for (int i = 0; i < COUNT_OF(cases); i++) {
    expect(shell("cd repo; git checkout -q base; %s; git add -A; git commit -qm more;" REVISIONS
                 "HEAD . tests",
                 cases[i][0]),
           2, cases[i][1]);
  }
}

TEST(no_report_of_the_last_time_outlasts_an_early_stop) {
  make_repository();
  expect(shell("cd repo; run() { " REVISIONS
               "base $1 tests --junit ../j --markdown=../m --out ../o; };"
               "run noted && ls ../j ../m ../o/report.html && ! run mistyped &&"
               "! ls ../j && ! ls ../m && ! ls ../o/report.html"),
         0, "is no revision");
}

TEST(git_bisect_finds_the_commit) {
  make_repository();
  expect(shell("cd repo; git bisect start broken base; git bisect run " REVISIONS
               "base HEAD tests >/dev/null; echo bad: $(git describe --tags refs/bisect/bad)"),
         0, "bad: soft");
  expect(shell("cd repo; " REVISIONS "base soft tests --seeds 1..2"), 125, "inconclusive");
  expect(shell("cd repo; " REVISIONS "base soft mistyped"), 125, "mistyped");
}

TEST(mistakes_are_explained) {
  make_repository();
  static const char* const cases[][2] = {
      {"base soft", "give two revisions and a scenario"},
      {"base sofa tests", "'sofa' is no revision"},
      {"--seed 1 base soft tests", "go after the paths"},
      {"--images there base soft tests", "made no there"},
      {"--images /out base soft tests", "both sides would use that one folder"},
      {"broken base tests", "does not build"},
      {"base soft nothing", "nothing"},
  };
  for (int i = 0; i < COUNT_OF(cases); i++) {
    expect(shell("cd repo; " REVISIONS "%s", cases[i][0]), 2, cases[i][1]);
  }
  expect(shell("cd repo; " REVISIONS "base broken tests"), 125, "does not build");
  expect(shell(REVISIONS "base soft tests"), 2, "inside a git checkout");
}

RUN_TESTS(CASE(each_revision_brings_its_firmware_and_its_model),
          CASE(a_dot_is_the_working_tree_and_it_is_left_alone),
          CASE(submodules_and_shallow_clones_are_built_too),
          CASE(the_working_tree_has_the_changes_within_its_submodules),
          CASE(a_submodule_is_found_once_removed_and_refused_if_never_fetched),
          CASE(attributes_and_filters_leave_a_revision_whole),
          CASE(no_image_reaches_a_side_from_the_other_or_from_an_earlier_build),
          CASE(a_revision_cannot_lead_back_into_the_checkout_or_bring_its_images),
          CASE(no_report_of_the_last_time_outlasts_an_early_stop),
          CASE(git_bisect_finds_the_commit), CASE(mistakes_are_explained))
