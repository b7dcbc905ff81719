function quoted(text) { return "'" escaped(text, "'", "'\\'") "'" }

function print_specifications(c,    o, f, n, flag, action) {
  for (o = 1; o <= count[c]; o++) {
    action = value[c, o] == "DIR" ? "_files -/" : value[c, o] == "FILE" ? "_files" : " "
    if (choices(c, o) != "") action = "(" choices(c, o) ")"
    action = value[c, o] == "" ? "" : ":" value[c, o] ":" action
    n = split(flags[c, o], flag, " ")
    for (f = 1; f <= n; f++) {
      if (help[c, o] ~ /repeatable/) flag[f] = "*" flag[f]
      printf " \\\n    %s", quoted(flag[f] "[" escaped(help[c, o], "[]:", "\\") "]" action)
    }
  }
}

END {
  print "#compdef willrun\n\nlocal context state state_descr line\ntypeset -A opt_args\nlocal -a subcommands=("
  for (c = 1; c <= commands; c++) print "  " quoted(name[c] ":" about[c])
  printf ")\n_arguments"
  print_specifications(0)
  print " \\\n    '1: :->command' '*:: :->arguments' && return\n"
  print "case $state,$line[1] in\n  command,*) _describe command subcommands ;;"
  for (c = 1; c <= commands; c++) {
    printf "  arguments,%s) _arguments", name[c]
    print_specifications(c)
    print " \\\n    " quoted(name[c] == "rules" ? "*:rule:(" rules ")" : "*:file:_files") " ;;"
  }
  print "esac"
}
