# Makes a table of files that OCHRE_KERNEL_STATISTICS named, each called after its GPU.
function smaller(a, b) { return a < b ? a : b }

# An Arc core has 16 vector engines of 8 threads each, and 128 KB of shared memory, which it deals out in powers of two.
function arc_waves(bytes, threads, width,    dealt) {
    if (bytes == 0) return 8
    for (dealt = 1024; dealt < bytes;) dealt *= 2
    return smaller(8, int(int(131072 / dealt) * int((threads + width - 1) / width) / 16))
}

BEGIN {
    FS = "\t"
    LEAST_WAVES = 4
    row = "%-6s %-28s %-9s %6s %6s %10s %7s %8s %6s%s\n"
    printf row, "GPU", "kernel", "features", "words", "width", "registers", "spills", "scratch", "waves", ""
}

{
    split("", field)
    for (i = 1; i <= NF; i++) {
        split($i, pair, "=")
        field[pair[1]] = pair[2]
    }
    # The length of the code tells a custom shader's version of a kernel from the built-in one.
    if (seen[FILENAME, field["kernel"], field["features"], field["words"], field["subgroup"]]++) next
    if ("VGPRs" in field) {
        registers = field["VGPRs"]
        spills = field["Spilled VGPRs"] + field["Spilled SGPRs"]
        scratch = field["Scratch size"]
        waves = field["Subgroups per SIMD"]
    } else {
        registers = field["Max live registers"]
        spills = field["Spill Count"]
        scratch = field["Scratch Memory Size"]
        waves = arc_waves(field["Workgroup Memory Size"], field["threads"], field["subgroup"])
    }
    is_bad = spills > 0 || waves < LEAST_WAVES
    bad += is_bad
    total++
    printf row, FILENAME, field["kernel"], field["features"], field["words"], field["subgroup"], registers, spills,
        scratch, waves, is_bad ? "  <--" : ""
}

END {
    printf "%d of %d spill or have fewer than %d waves\n", bad, total, LEAST_WAVES
    exit bad > 0 || total == 0
}
