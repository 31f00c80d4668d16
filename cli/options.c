/* Reads the command line, and checks the options against one another. */
#include "option_rules.h"

#include <getopt.h>
#include <string.h>

static const char *const COMMANDS[] = {"view", "render", "info", "shader", "help", NULL};

/* The codes that getopt_long gives. A rule's is its index plus CODE_FIRST_RULE. */
enum {
    CODE_FILE = 1,
    CODE_FIRST_RULE = 256,
};

static const option_rule *rule_for(int code)
{
    if (code == 'o') return &RULES[0];
    return code >= CODE_FIRST_RULE ? &RULES[code - CODE_FIRST_RULE] : NULL;
}

static bool apply_rule(const option_rule *rule, const char *value, options *out)
{
    if (!(rule->commands & 1u << out->command)) {
        complain("'ochre %s' does not take --%s", COMMANDS[out->command], rule->name);
        return false;
    }
    if (rule->read(rule, value, out)) return true;
    complain("--%s takes %s, not '%s'", rule->name, rule->takes, value);
    return false;
}

/* `word` is the last argument that getopt_long has finished with. */
static bool apply_code(int code, const char *word, options *out)
{
    if (rule_for(code)) return apply_rule(rule_for(code), optarg, out);
    const option_rule *misused = rule_for(optopt);
    if (misused)
        complain("--%s takes %s", misused->name, misused->takes ? misused->takes : "no value");
    else if (optopt)
        complain("there is no option '-%c'; see 'ochre --help'", optopt);
    else
        complain("there is no option '%s'; see 'ochre --help'", word);
    return false;
}

/* Only `render` takes more than one. */
static bool take_files(char **files, uint32_t count, options *out)
{
    if (count == 1) out->dataset.model = files[0];
    if (count <= 1) return true;
    out->dataset.models = (const char *const *)files;
    out->dataset.model_count = count;
    if (out->command == COMMAND_RENDER) return true;
    complain("only one file can be given, but there are '%s' and '%s'", files[0], files[1]);
    return false;
}

/* The library checks the rest of what `render` is given. */
static bool check_together(const options *options)
{
    const ochre_shot *shot = &options->shot;
    const bool is_traced = options->studio.light == OCHRE_STUDIO_LIGHT_TRACED;
    const bool has_file = options->dataset.model || options->dataset.model_count;
    const char *problem = NULL;
    if (options->command == COMMAND_SHADER && !(options->dataset.model && options->dataset.output))
        problem = "'ochre shader' needs a file and -o OUT";
    else if (shot->camera && (shot->has_orbit || shot->has_target))
        problem = "--camera cannot go with --orbit or --target";
    else if (!has_file && (shot->camera || options->studio.clip || options->studio.variant || options->asset.scene))
        problem = "--camera, --clip, --variant and --scene need a file";
    else if (!is_traced && options->studio.samples > OCHRE_MAX_STUDIO_SAMPLES)
        problem = "--samples takes at most " TEXT_OF(OCHRE_MAX_STUDIO_SAMPLES) ", unless there is --light traced";
    else if (!is_traced && options->command == COMMAND_RENDER && (options->studio.bounces || options->studio.unbiased))
        problem = "--bounces and --denoise need --light traced";
    else if (options->overwrite && options->keep_existing)
        problem = "--overwrite cannot go with --keep-existing";
    if (problem) complain("%s", problem);
    return !problem;
}

bool options_read(int argc, char **argv, options *out)
{
    *out = (options){
        .command = COMMAND_HELP,
        .dataset = ochre_dataset_desc_default(),
        .studio = ochre_studio_desc_default(),
        .shot = ochre_shot_default(),
        .gfx.hooks = MESSAGE_HOOKS,
    };
    const char *first = argc > 1 ? argv[1] : "";
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) return true;
    int command = strcmp(first, "--version") == 0 ? COMMAND_VERSION : find_word(COMMANDS, first);
    if (command < 0) {
        complain("the command must be view, render, info or shader, not '%s'; see 'ochre --help'", first);
        return false;
    }
    out->command = (command_kind)command;
    if (command >= COMMAND_HELP) return true;
    if (command == COMMAND_VIEW) out->studio.compress_textures = OCHRE_STUDIO_COMPRESSION_AUTO;

    struct option names[MAX_RULES + 1] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; RULES[i].name; i++)
        names[i + 1] =
            (struct option){RULES[i].name, RULES[i].takes ? required_argument : no_argument, NULL, CODE_FIRST_RULE + i};
    argc--;
    argv++;
    uint32_t file_count = 0; /* they are gathered at the start of argv, which has been read */
    for (int code; (code = getopt_long(argc, argv, "-:ho:", names, NULL)) != -1;) {
        if (code == 'h') {
            out->command = COMMAND_HELP;
            return true;
        }
        if (code == CODE_FILE)
            argv[file_count++] = optarg;
        else if (!apply_code(code, argv[optind - 1], out))
            return false;
    }
    for (int i = optind; i < argc; i++)
        argv[file_count++] = argv[i];
    return take_files(argv, file_count, out) && check_together(out);
}
