# Prints the columns of a CSV that the variable "names" lists, between tabs and without the header.

function split_cells(line, cells,    count) {
  for (line = line ","; match(line, /^("([^"]|"")*"|[^,"]*),/); line = substr(line, RLENGTH + 1)) {
    cells[++count] = substr(line, 1, RLENGTH - 1)
    if (gsub(/^"|"$/, "", cells[count])) gsub(/""/, "\"", cells[count])
    gsub(/\t/, " ", cells[count])
  }
  return count
}

NR == 1 {
  for (i = split_cells($0, cells); i > 0; i--) place[cells[i]] = i
  wanted = split(names, name, " ")
  for (i = 1; i <= wanted; i++) {
    if (name[i] in place) continue
    print "reverb-collect has no column " name[i] "; rebuild it" > "/dev/stderr"
    exit 1
  }
  next
}

{
  split_cells($0, cells)
  for (i = 1; i <= wanted; i++) printf "%s%s", cells[place[name[i]]], (i < wanted ? "\t" : "\n")
}
