target_sources(jcbsim_runner PRIVATE compare.c compare_report.c contest.c judge.c statistics.c)
