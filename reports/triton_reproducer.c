#include "reports/triton_reproducer.h"

#include "core/answer.h"
#include "core/case.h"
#include "core/draft.h"
#include "core/families/kernel.h"
#include "core/json.h"
#include "reports/explain.h"

#include <string.h>

static const char script[] =
    "\n"
    "os.environ[\"TRITON_DISABLE_LINE_INFO\"] = \"1\"\n"
    "options = {\"num_warps\": NUM_WARPS, \"ptx_version\": 84, **OPTIONS}\n"
    "for name in OPTIONS:\n"
    "    if name.startswith(\"use_\"):\n"
    "        setattr(triton.knobs.amd, name, bool(options.pop(name)))\n"
    "backend = make_backend(TARGET)\n"
    "options = backend.parse_options(options)\n"
    "context = ir.context()\n"
    "ir.load_dialects(context)\n"
    "backend.load_dialects(context)\n"
    "with tempfile.NamedTemporaryFile(\"wb\") as file:\n"
    "    file.write(KERNEL.encode())\n"
    "    file.flush()\n"
    "    module = ir.parse_mlir_module(file.name, context)\n"
    "module.context = context\n"
    "stages, metadata = {}, {\"target\": TARGET, **vars(options)}\n"
    "backend.add_stages(stages, options, Language.TRITON)\n"
    "for name in STAGES:\n"
    "    module = stages[name](module, metadata)\n"
    "    print(f\"// ---- {name}\\n{module if name == 'llir' else module.str_nodebug()}\")\n"
    "if zlib.adler32(module.encode()) == WRONG_LLVM_CHECKSUM:\n"
    "    sys.exit(f\"Triton {triton.__version__} emits the very code that is wrong.\")\n"
    "print(f\"Triton {triton.__version__} emits other code, which may be right.\", "
    "file=sys.stderr)\n";

struct stored {
    const struct dt_kernel_case *kernel;     /* NULL if the finding has none */
    const struct dt_kernel_program *program; /* NULL if Triton made none */
};

static struct stored stored_in(const struct dt_finding *finding, struct dt_arena *arena) {
    struct dt_error error;
    const struct dt_case *any = dt_case_parse(finding->shrunk_case, arena, &error);
    if (any == NULL) return (struct stored){0};
    const struct dt_answer answer =
        dt_answer_parse(any->family, finding->answer, strlen(finding->answer), arena);
    if (answer.restated != NULL) any = answer.restated;
    if (any->family != &dt_kernel_family) return (struct stored){0};
    return (struct stored){(const struct dt_kernel_case *)any, answer.program};
}

bool dt_is_kernel_finding(const struct dt_finding *finding, struct dt_arena *arena) {
    return stored_in(finding, arena).kernel != NULL;
}

static uint32_t adler32(const char *text) {
    enum { MODULUS = 65521 };
    uint32_t low = 1, high = 0;
    for (; *text != '\0'; text++) {
        low = (low + (unsigned char)*text) % MODULUS;
        high = (high + low) % MODULUS;
    }
    return high << 16 | low;
}

/* A literal that no text can end early. */
static void put_string(FILE *out, const char *text, const char *quotes) {
    fputs(quotes, out);
    const bool is_long = quotes[1] != '\0';
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (*at == '\\' || *at == '\'')
            fprintf(out, "\\%c", *at);
        else
            fprintf(out, *at < ' ' && !(*at == '\n' && is_long) ? "\\x%02x" : "%c", *at);
    }
    fputs(quotes, out);
}

static void put_heading(FILE *out, const struct dt_finding *finding, struct dt_arena *arena) {
    fputs("# Compiles one kernel and prints each stage. It needs Triton, and no GPU.\n"
          "# MLIR_ENABLE_DUMP=1 shows the kernel before each pass.\n#\n",
          out);
    struct dt_page page = {.arena = arena};
    dt_page_say(&page, "finding", "%s, as difftest saw it on %s %s",
                dt_signature_id(&finding->signature).text, finding->signature.target,
                finding->target_version);
    dt_explain_finding(&page, finding);
    size_t kept = 0;
    for (size_t i = 0; i < page.sections.count; i++) /* the kernel follows, whole */
        if (strcmp(page.sections.at[i].label, "kernel") != 0)
            page.sections.at[kept++] = page.sections.at[i];
    page.sections.count = kept;
    struct dt_draft draft;
    dt_put_page(dt_draft_open(&draft), &page, false);
    for (char *text = dt_draft_close(&draft, arena); text != NULL && text[0] != '\0';)
        fprintf(out, "# %s\n", strsep(&text, "\n"));
}

static void put_settings(FILE *out, const struct dt_kernel_case *kernel, struct dt_arena *arena) {
    const struct dt_kernel_device *device = &kernel->device;
    if (device->vendor == DT_KERNEL_AMD)
        fprintf(out, "TARGET = GPUTarget('hip', '%s', %" PRId64 ")\n", device->head.name,
                device->lanes);
    else
        fprintf(out, "TARGET = GPUTarget('cuda', %s, 32)\n", device->head.name + strlen("sm"));
    fprintf(out, "STAGES = [%s'llir']\nNUM_WARPS = %" PRId64 "\nOPTIONS = {",
            dt_kernel_is_ttgir(kernel->ir) ? "" : "'ttir', 'ttgir', ", kernel->waves);
    for (size_t i = 0; i < kernel->options.count; i++) {
        const struct dt_kernel_option *option = &kernel->options.at[i];
        fputs(i > 0 ? ", " : "", out);
        put_string(out, option->name, "'");
        if (option->is_switch)
            fputs(option->value ? ": True" : ": False", out);
        else
            fprintf(out, ": %" PRId64, option->value);
    }
    fputs("}\n", out);
    json_t *arguments = dt_arguments_write(&kernel->arguments);
    if (arguments == NULL) return;
    fputs("# To launch it: `value` is a scalar, `values` a buffer, `elements` an output's size.\n"
          "ARGUMENTS_JSON = ",
          out);
    put_string(out, dt_json_in_arena(arguments, arena), "'");
    fputc('\n', out);
}

void dt_put_triton_reproducer(FILE *out, const struct dt_finding *finding, struct dt_arena *arena) {
    const struct stored stored = stored_in(finding, arena);
    if (stored.kernel == NULL) return;
    put_heading(out, finding, arena);
    fputs("\nimport os\nimport sys\nimport tempfile\nimport zlib\n\nimport triton\n"
          "from triton._C.libtriton import ir\n"
          "from triton.backends.compiler import GPUTarget, Language\n"
          "from triton.compiler.compiler import make_backend\n\nKERNEL = ",
          out);
    put_string(out, stored.kernel->ir, "'''");
    fputc('\n', out);
    put_settings(out, stored.kernel, arena);
    if (stored.program != NULL)
        fprintf(out, "WRONG_LLVM_CHECKSUM = %" PRIu32 "\n", adler32(stored.program->llvm));
    else
        fputs("WRONG_LLVM_CHECKSUM = None\n", out);
    fputs(script, out);
}
