# What .ci/package, .ci/fetch and .ci/python share. It leaves the shell in a scratch folder that holds a copy of the user's project.
checkout=$(pwd -P)
deps=$(realpath .deps)
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cp .ci/user/* "$work"
cd "$work"

fail() {
    echo "$*" >&2
    exit 1
}

# configure FOLDER OPTION...
configure() {
    "$deps/bin/cmake" -S . -B "$@" -G Ninja -DCMAKE_MAKE_PROGRAM="$deps/bin/ninja" --log-level=WARNING
}

# check_names FOLDER: its libraries define the API's names, and no other that a user could meet.
check_names() {
    local library names
    for library in "$1"/libochre{,_app}.{so,a}; do
        local options=(--defined-only --extern-only --just-symbols)
        [[ $library == *.a ]] || options+=(--dynamic)
        names=$(nm "${options[@]}" "$library")
        grep -qxE 'ochre_(create|app_run)' <<<"$names" || fail "$library lacks the API"
        if grep -v '^ochre_' <<<"$names"; then fail "$library exports those names"; fi
    done
}

# Makes ochre.git of the working tree, not of its last commit.
snapshot() {
    git init --quiet --bare --initial-branch=main ochre.git
    git --git-dir=ochre.git --work-tree="$checkout" add --all
    git --git-dir=ochre.git --work-tree="$checkout" -c user.name=check -c user.email= commit --quiet --message=Snapshot
}
