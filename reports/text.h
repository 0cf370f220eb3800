/* Text from users, stores and compilers stays text, wherever we write it. */
#ifndef DT_REPORTS_TEXT_H
#define DT_REPORTS_TEXT_H

#include "core/base.h"

#include <stdio.h>

/* For a terminal, on one line: control codes and broken UTF-8 are spelled out as \xNN. */
void dt_put_text(FILE *out, const char *text);

/* The same, keeping line breaks; `indent` follows each. */
void dt_put_lines(FILE *out, const char *text, const char *indent);

/* For XML and HTML, inside an element or a quoted attribute. */
void dt_put_markup(FILE *out, const char *text);

/* As one word of a shell command. */
void dt_put_word(FILE *out, const char *text);

#endif
