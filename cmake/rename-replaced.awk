# Makes room for the functions that host-shim/engine defines in place of the engine's. The engine's
# definition of NAME becomes a declaration, followed by a static stock_NAME that has its body. Every
# line keeps its number.
#
# usage: awk -f rename-replaced.awk functions.txt quickjs.c

FNR == NR {
    if ($2 == "replaced")
        wanted[$1] = 1
    next
}

name == "" && /^[a-zA-Z][^;(]*[ *][a-zA-Z0-9_]+\(/ {
    candidate = $0
    sub(/\(.*/, "", candidate)
    sub(/.*[ *]/, "", candidate)
    if (candidate in wanted)
        name = candidate
}

name == "" {
    print
    next
}

{
    head = head $0 "\n"
}

/[;{]$/ {
    if (/[{]$/) {
        declaration = head
        gsub(/[{\n]/, " ", declaration)
        sub(/^static /, "", head)
        sub(name "\\(", "stock_&", head)
        head = declaration "; static __attribute__((unused, noinline)) " head
        renamed[name] = 1
    }
    printf "%s", head
    name = head = ""
}

END {
    for (name in wanted) {
        if (!(name in renamed)) {
            print "the engine defines no " name " to replace" >"/dev/stderr"
            exit 1
        }
    }
}
