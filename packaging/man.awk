function roff(text) { return "\\&" escaped(text, "-", "\\") }

function print_options(c,    o, shown) {
  for (o = 1; o <= count[c]; o++) {
    if (c > 0 && flags[c, o] ~ /--help|^-C$/) continue
    shown = flags[c, o]
    gsub(/ /, ", ", shown)
    print ".TP\n\\fB" roff(shown) "\\fR" (value[c, o] == "" ? "" : " \\fI" value[c, o] "\\fR")
    print roff(help[c, o])
  }
}

function entry(term, text) { printf ".TP\n.B %s\n%s\n", term, roff(text) }

END {
  printf ".TH WILLRUN 1 \"\" \"willrun %s\" \"User Commands\"\n", version
  print ".SH NAME\nwillrun \\- linter and trigger analyzer for GitHub Actions"
  print ".SH SYNOPSIS\n" roff(usage[0]) "\n.SH DESCRIPTION\n" roff(about[0])
  print "It reads a repository's workflows and the scripts that they run, and never runs them."
  print ".SH OPTIONS"
  print_options(0)
  print ".SH COMMANDS"
  for (c = 1; c <= commands; c++) {
    print ".SS " roff(usage[c]) "\n" roff(about[c]) "."
    print_options(c)
  }
  print ".SH EXIT STATUS"
  entry(0, "Nothing at the failing level.")
  entry(1, "Findings.")
  entry(2, "It could not run; standard error says why.")
  print ".SH ENVIRONMENT"
  entry("NO_COLOR", "Turns colour off.")
  entry("GITHUB_REPOSITORY, GITHUB_EVENT_PATH", "The repository's name and the pull request, in GitHub Actions.")
  entry("GITHUB_API_URL, GITHUB_STEP_SUMMARY", "Where comment --post writes. The token is gh's.")
  print ".SH FILES"
  entry(".github/willrun.yml", "The optional configuration.")
  print ".SH EXAMPLES\n.nf"
  for (e = 1; e <= example_count; e++) {
    sub(/   */, "\n    ", examples[e])
    print roff(examples[e])
  }
  print ".fi\n.SH SEE ALSO\n.BR git (1),\n.BR gh (1).\nThe manual is installed in share/doc/willrun/docs."
}
