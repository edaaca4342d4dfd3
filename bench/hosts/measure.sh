#!/bin/bash
# Runs Debian's unmodified qjs, njs and nginx on our libqjs.so.0, and on Debian's for comparison.
# Fails on a wrong answer or an error. Speeds are only printed.
#
# usage: measure.sh BUILD_FOLDER [scripts|server|control|instructions]...
#
# The programs come from Debian's sid suite and are unpacked, never installed. nginx listens on a
# free port of the loopback interface.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
ours=$(cd "$1" && pwd)
shift
architecture=$(dpkg --print-architecture)
debian=${XDG_CACHE_HOME:-$HOME/.cache}/reheat/hosts-$architecture
if [[ ! -d $debian ]]; then
    "$here/../../scripts/fetch-debian.sh" sid "$architecture" "$debian" \
        qjs njs nginx libnginx-mod-http-js libqjs0 libc6 libgcc-s1 libedit2 libtinfo6 libbsd0 \
        libmd0 libpcre2-8-0 libssl3t64 libzstd1 zlib1g libcrypt1 libxml2-16
fi
theirs=$(echo "$debian"/usr/lib/*-linux-gnu)
loader=("$theirs"/ld-linux-*.so.*)
unset REHEAT_TIERS REHEAT_OPTIONS

scratch=$(mktemp -d)
master=
trap 'stop_nginx; rm -rf "$scratch"' EXIT

fail() {
    echo "measure.sh: $*" >&2
    exit 1
}

ratio() {
    awk -v over="$1" -v under="$2" 'BEGIN { printf "%.2f", over / under }'
}

# Sets `host` to what starts a program on a library: "debian", "none" or "jit". What follows is a
# tool to run it under.
choose_library() {
    local path=$ours:$theirs settings=()
    case $1 in
    debian) path=$theirs ;;
    none) settings=(REHEAT_TIERS=none) ;;
    esac
    host=(env "${settings[@]}" "${@:2}" "${loader[0]}" --inhibit-cache --library-path "$path")
}

# Takes a command. Each time is the least of three.
measure_script() {
    local library TIMEFORMAT=%U
    local -A seconds
    for library in debian none jit; do
        choose_library $library
        seconds[$library]=$(for _ in 1 2 3; do
            time "${host[@]}" "$debian/usr/bin/$1" "${@:2}" >"$scratch/$library.out" 2>&1
        done 2>&1 | sort -n | sed -n 1p) || fail "$1 failed: $(cat "$scratch/$library.out")"
        cmp "$scratch/debian.out" "$scratch/$library.out" || fail "$1 printed something else"
    done
    echo "$1: ${seconds[debian]} s on Debian's library, ${seconds[none]} s with no tiers," \
        "${seconds[jit]} s with the JIT: $(ratio "${seconds[none]}" "${seconds[jit]}")x"
}

measure_scripts() {
    measure_script qjs -m "$here/script.mjs"
    measure_script njs -n QuickJS -p "$here" -m "$here/script.mjs"
}

# Takes "on" or "off", for whether there is a master process apart from the workers, and optionally
# their number.
start_nginx() {
    local port user=
    port=$(node -e 'const server = net.createServer().listen(0, "127.0.0.1", () => {
        console.log(String(server.address().port));
        server.close();
    });')
    url=http://127.0.0.1:$port
    # As another user, a worker could not read a build that is in root's home.
    if ((EUID == 0)); then
        user="user root;"
    fi
    cat >"$scratch/nginx.conf" <<EOF
load_module "$debian/usr/lib/nginx/modules/ngx_http_js_module.so";
$user
daemon off;
master_process $1;
worker_processes ${2:-1};
pid nginx.pid;
error_log error.log warn;
events {}
http {
    access_log off;
    client_body_temp_path temp;
    fastcgi_temp_path temp;
    proxy_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    js_engine qjs;
    js_import work from "$here/work.mjs";
    server {
        listen 127.0.0.1:$port reuseport;
        location /busy { js_content work.busy; }
        location /trivial { js_content work.trivial; }
    }
}
EOF
    "${host[@]}" "$debian/usr/sbin/nginx" -p "$scratch" -c nginx.conf -e error.log &
    master=$!
    # nginx writes this file once the port is its own.
    until [[ -s $scratch/nginx.pid ]]; do
        kill -0 "$master" 2>/dev/null || fail "nginx did not start: $(cat "$scratch/error.log")"
        sleep 0.1
    done
}

stop_nginx() {
    if [[ -n $master ]] && kill "$master" 2>/dev/null; then
        # nginx overlooks a signal that comes just before it waits for events.
        while sleep 1 && kill "$master" 2>/dev/null; do :; done
        wait "$master"
    fi
    master=
}

finish_nginx() {
    stop_nginx
    [[ ! -s $scratch/error.log ]] || fail "nginx logged: $(cat "$scratch/error.log")"
}

fetch() {
    curl --noproxy '*' --fail --silent --show-error "$url/$1"
}

worker() {
    pgrep --parent "$master"
}

worker_kibibytes() {
    awk '/^VmRSS/ { print $2 }' "/proc/$(worker)/status"
}

# Takes seconds. Sets `requests` and `rate`, and fails unless each response is `expected`.
apply_load() {
    local report microseconds failures
    report=$(wrk -t 1 -c "${connections:-8}" -d "$1" -s "$here/responses.lua" "$url/busy" -- "$expected")
    read -r requests microseconds failures <<<"${report##*$'\n'}"
    ((requests > 0 && failures == 0)) || fail "$failures of $requests responses were wrong"
    rate=$((requests * 1000000 / microseconds))
}

endure() {
    local total=0 before old_worker
    before=$(worker_kibibytes)
    while ((total < 100000)); do
        apply_load 3
        total=$((total + requests))
    done
    echo "nginx: the worker had $before KiB, and $(worker_kibibytes) KiB $total requests later"

    old_worker=$(worker)
    kill -HUP "$master"
    while kill -0 "$old_worker" 2>/dev/null; do
        sleep 0.1
    done
    apply_load 3
    echo "nginx: $rate requests a second after a reload"
}

measure_server() {
    local library
    local -A rates
    expected=
    for library in debian none jit; do
        choose_library $library
        start_nginx on
        expected=${expected:-$(fetch busy)}
        apply_load 1
        apply_load 5
        rates[$library]=$rate
        if [[ $library == jit ]]; then
            endure
        fi
        finish_nginx
    done
    echo "nginx: ${rates[debian]} requests a second on Debian's library, ${rates[none]} with no" \
        "tiers, ${rates[jit]} with the JIT: $(ratio "${rates[jit]}" "${rates[debian]}")x"
}

# Takes the tiers in use, and fails unless both workers have those, and code to match.
check_workers() {
    # shellcheck disable=SC2016 # The template is JavaScript's.
    "$ours/reheat" control "$scratch/control" stats | node -e '
        const [tiers, ...workers] = process.argv.slice(1);
        const runtimes = JSON.parse(fs.readFileSync(0, "utf8"));
        for (const worker of workers) {
            const own = runtimes.filter((each) => each.pid === +worker && !each.swap_is_pending);
            assert(own.length > 0, `worker ${worker} has not swapped`);
            for (const each of own) assert.equal(each.tiers_in_use.join() || "none", tiers);
            assert.equal(own.some((each) => each.code_bytes > 0), tiers !== "none");
        }' "$1" "${workers[@]}" || fail "a worker is not on the tiers $1"
}

# Each swap comes one second into a load, and the rate is that of the next load.
measure_control() {
    local all=baseline,optimizing,regexp connections=32 tiers swapper workers
    choose_library jit "REHEAT_OPTIONS=control=$scratch/control"
    start_nginx on 2
    expected=$(fetch busy)
    apply_load 1
    mapfile -t workers < <(worker)
    for tiers in $all none baseline $all; do
        (sleep 1 && "$ours/reheat" control "$scratch/control" use "$tiers" >/dev/null) &
        swapper=$!
        apply_load 3
        wait "$swapper" || fail "reheat control could not swap to $tiers"
        apply_load 2
        check_workers "$tiers"
        echo "nginx under reheat control: $rate requests a second with the tiers $tiers"
    done
    finish_nginx
}

serve_trivial_requests() {
    start_nginx off
    fetch "trivial?[1-$1]" >/dev/null
    finish_nginx
}

make_runtimes() {
    "${host[@]}" "$scratch/runtimes" "$1"
}

# Takes a description, a function and a count. Counts the instructions of that many repeats, as the
# difference between a run with them and one without, both of which have a few more.
compare_instructions() {
    local library extra totals
    local -A each
    for library in debian jit; do
        choose_library $library \
            valgrind --quiet --tool=callgrind "--callgrind-out-file=$scratch/counts"
        totals=()
        for extra in 0 "$3"; do
            "$2" $((2 + extra))
            totals+=("$(awk '/^summary:/ { print $2 }' "$scratch/counts")")
        done
        each[$library]=$(((totals[1] - totals[0]) / $3))
    done
    echo "$1: ${each[debian]} instructions on Debian's library, ${each[jit]} on ours:" \
        "$(ratio "${each[jit]}" "${each[debian]}")x"
}

measure_instructions() {
    cc -O2 -I "$ours/engine/stock" -o "$scratch/runtimes" "$here/runtimes.c" "$ours/libqjs.so.0"
    compare_instructions "making and freeing a runtime" make_runtimes 100
    compare_instructions "a trivial request" serve_trivial_requests 5000
}

if (($# == 0)); then
    set -- scripts server control instructions
fi
for part in "$@"; do
    "measure_$part"
done
