END {
  for (c = 1; c <= commands; c++) names = names (c > 1 ? " " : "") name[c]
  pattern = names
  gsub(/ /, " | ", pattern)
  print "# shellcheck shell=bash\n_willrun() {"
  print "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' words='' word"
  print "  for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do"
  print "    case $word in " pattern ") command=${command:-$word} ;; esac\n  done"
  print "  case $command,$previous,$current in"
  for (c = 0; c <= commands; c++) {
    all = ""
    for (o = 1; o <= count[c]; o++) {
      all = all (o > 1 ? " " : "") flags[c, o]
      if (value[c, o] == "") continue
      n = split(flags[c, o], flag, " ")
      for (f = 1; f <= n; f++) printf "    %s,%s,*) words='%s' ;;\n", name[c], flag[f], choices(c, o)
    }
    printf "    %s,*,-*) words='%s' ;;\n", name[c], all
  }
  printf "    rules,*) words='%s' ;;\n    ,*) words='%s' ;;\n  esac\n", rules, names
  print "  COMPREPLY=()\n  for word in $words; do"
  print "    [[ $word != \"$current\"* ]] || COMPREPLY+=(\"$word\")\n  done\n}"
  print "complete -o default -F _willrun willrun"
}
