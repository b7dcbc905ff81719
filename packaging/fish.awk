function quoted(text) { return "'" escaped(text, "'\\", "\\") "'" }

END {
  for (c = 1; c <= commands; c++) names = names " " name[c]
  for (c = 0; c <= commands; c++) {
    condition = c ? "__fish_seen_subcommand_from " name[c] : "not __fish_seen_subcommand_from" names
    start[c] = "complete -c willrun -n " quoted(condition)
    if (c) print start[0] " -f -a " name[c] " -d " quoted(about[c])
    if (name[c] == "rules") print start[c] " -f -a " quoted(rules)
    for (o = 1; o <= count[c]; o++) {
      line = start[c]
      n = split(flags[c, o], flag, " ")
      for (f = 1; f <= n; f++) line = line (flag[f] ~ /^--/ ? " -l " substr(flag[f], 3) : " -s " substr(flag[f], 2))
      if (value[c, o] != "") line = line (value[c, o] ~ /^(DIR|FILE)$/ ? " -r -F" : " -x")
      if (choices(c, o) != "") line = line " -a " quoted(choices(c, o))
      print line " -d " quoted(help[c, o])
    }
  }
}
