#include "io/text/tokenizer.h"

#include <string.h>

trd_tokenizer trd_tokenizer_of(trd_input *input, const toroid_options *options)
{
    const bool point = trd_option_equals(options, TRD_OPTION_DECIMAL, "point");
    const bool comma = trd_option_equals(options, TRD_OPTION_DECIMAL, "comma");
    const int stated = trd_choice_index("comma|semicolon|tab|bar|space",
                                        trd_option_text(options, TRD_OPTION_SEPARATOR));
    return (trd_tokenizer){.lines = trd_lines_of(input),
                           .separator = ' ',
                           .stated_separator = (char)(stated >= 0 ? ",;\t| "[stated] : 0),
                           .mark = (char)(point   ? '.'
                                          : comma ? ','
                                                  : 0)};
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

/* A row that starts with "#N/A" or "#DIV/0!" is data, and must not vanish. */
static bool is_spreadsheet_error(const char *at, const char *end)
{
    const char *stop = at;
    while (stop < end && strchr(" \t,;|", *stop) == NULL) {
        stop++;
    }
    return trd_word_index((trd_span){at, stop - at},
                          "#n/a|#div/0!|#ref!|#value!|#num!|#name?|#null!") >= 0;
}

/* Also a Markdown fence, and the Ctrl-Z with which DOS ends a file. */
static bool starts_comment(const char *at, const char *end)
{
    switch (*at) {
    case '#':
        return !is_spreadsheet_error(at, end);
    case '%':
    case '!':
    case '\x1a':
        return true;
    case '/':
    case '`':
        return end - at >= 2 && at[1] == at[0];
    default:
        return false;
    }
}

/* As "sep=;", which tells Excel the separator. */
static bool is_hint(const trd_lines *lines, trd_span line)
{
    return lines->number == 1 && line.length == 5 && memcmp(line.start, "sep=", 4) == 0;
}

/* After data, a comment starts at a "#" that follows a blank, unless it is as in "row #3". */
static int64_t length_before_comment(trd_span line)
{
    const char *end = line.start + line.length;
    if (memchr(line.start, '#', (size_t)line.length) == NULL) {
        return line.length;
    }
    bool quoted = line.start[0] == '"';
    for (const char *at = line.start + 1; at < end; at++) {
        quoted ^= *at == '"';
        if (*at == '#' && !quoted && is_blank(at[-1]) && !(at + 1 < end && trd_is_digit(at[1])) &&
            !is_spreadsheet_error(at, end)) {
            return at - 1 - line.start;
        }
    }
    return line.length;
}

static inline const char *skip_padding(const char *at, const char *end, char separator)
{
    while (at < end && (*at == ' ' || (*at == '\t' && separator != '\t'))) {
        at++;
    }
    return at;
}

toroid_status trd_next_line_or_comment(trd_tokenizer *tokenizer, trd_line *line,
                                       toroid_error *error)
{
    for (trd_span *text = &line->text;;) {
        TRD_TRY(trd_lines_next(&tokenizer->lines, text, error));
        line->number = tokenizer->lines.number;
        line->comment = line->remark = false;
        if (text->start == NULL) {
            return TOROID_OK;
        }
        const char *end = text->start + text->length;
        const char *first = skip_padding(text->start, end, ' ');
        if (first < end && (starts_comment(first, end) || is_hint(&tokenizer->lines, *text))) {
            *line = (trd_line){{first, end - first}, line->number, .comment = true};
            return TOROID_OK;
        }
        if (first < end || trd_has_any(*text, "\t")) {
            text->length = length_before_comment(*text);
            line->remark = text->start + text->length < end;
            return TOROID_OK;
        }
    }
}

toroid_status trd_next_line(trd_tokenizer *tokenizer, trd_span *line, toroid_error *error)
{
    trd_line next;
    do {
        TRD_TRY(trd_next_line_or_comment(tokenizer, &next, error));
        *line = next.text;
    } while (line->start != NULL &&
             (next.comment || skip_padding(line->start, line->start + line->length, ' ') ==
                                  line->start + line->length));
    return TOROID_OK;
}

static inline trd_span trimmed(const char *start, const char *end)
{
    while (end > start && is_blank(end[-1])) {
        end--;
    }
    return (trd_span){start, end - start};
}

/* Returns the separator or end that follows, or NULL if the quotes do not enclose a whole field. A
 * doubled quote inside stays doubled. */
static const char *take_quoted(const char *open, const char *end, char separator, trd_span *field)
{
    const char *close = open + 1;
    while (close < end && (*close != *open || (close + 1 < end && close[1] == *open))) {
        close += *close == *open ? 2 : 1;
    }
    if (close >= end) {
        return NULL;
    }
    const char *next = separator == ' ' ? close + 1 : skip_padding(close + 1, end, separator);
    if (next < end && *next != separator && !(separator == ' ' && is_blank(*next))) {
        return NULL;
    }
    *field = trimmed(skip_padding(open + 1, close, ' '), close);
    return next;
}

/* A name such as NetworkX's "(0, 1)" or Slurm's "n[1,4]" is one field. */
static inline const char *find_separator(const char *at, const char *end, char separator)
{
    while (at < end && (trd_is_digit(*at) || *at == '.')) {
        at++;
    }
    const char also = (char)(separator == ' ' ? '\t' : separator);
    for (int64_t depth = 0; at < end && (depth > 0 || (*at != separator && *at != also)); at++) {
        depth += *at == '(' || *at == '[' || *at == '{';
        depth -= depth > 0 && (*at == ')' || *at == ']' || *at == '}');
    }
    return at;
}

bool trd_next_field(trd_span *rest, char separator, trd_span *field)
{
    if (rest->start == NULL) {
        return false;
    }
    const char *end = rest->start + rest->length;
    const char *first = skip_padding(rest->start, end, separator);
    if (first == end && separator == ' ') {
        *rest = (trd_span){0};
        return false;
    }
    const bool quoted = first < end && (*first == '"' || *first == '\'');
    const char *stop = quoted ? take_quoted(first, end, separator, field) : NULL;
    if (stop == NULL) {
        stop = find_separator(first, end, separator);
        *field = trimmed(first, stop);
    }
    *rest = stop < end ? (trd_span){stop + 1, end - stop - 1} : (trd_span){0};
    return true;
}

trd_span trd_field_of(trd_span line, char separator, int64_t index)
{
    for (trd_span field; trd_next_field(&line, separator, &field); index--) {
        if (index == 0) {
            return field;
        }
    }
    return trd_span_of("");
}

static const char *mark_name(char mark)
{
    return mark == '.' ? "point" : "comma";
}

toroid_status trd_read_token(trd_tokenizer *tokenizer, trd_span field, trd_numeral *token,
                             toroid_error *error)
{
    *token = trd_read_numeral(field, tokenizer->mark);
    if (tokenizer->mark != 0) {
        if (token->kind != TRD_TOKEN_WORD || !trd_is_numeral(field)) {
            return TOROID_OK;
        }
        if (tokenizer->mark_line == 0) {
            return TRD_REFUSE_LINE(tokenizer, error, "\"%s\" does not fit --decimal %s",
                                   trd_quote(field).text, mark_name(tokenizer->mark));
        }
        return TRD_REFUSE_LINE(
            tokenizer, error, "\"%s\" does not fit the decimal %s of line %" PRId64,
            trd_quote(field).text, mark_name(tokenizer->mark), tokenizer->mark_line);
    }
    trd_doubt *doubt = token->mark == '.' ? &tokenizer->point : &tokenizer->comma;
    if (token->mark == 0) {
        tokenizer->saw_whole |= token->kind == TRD_TOKEN_NUMBER;
    } else if (!token->doubtful) {
        tokenizer->mark = token->mark;
        tokenizer->mark_line = tokenizer->lines.number;
    } else if (doubt->line == 0) {
        *doubt = (trd_doubt){tokenizer->lines.number, trd_quote(field)};
    }
    return TOROID_OK;
}

toroid_status trd_tokenizer_finish(const trd_tokenizer *tokenizer, toroid_error *error)
{
    /* Doubtful marks were taken as decimal. A point needs no proof, except among whole numbers and
     * semicolons, which is how a spreadsheet set to German writes thousands. */
    const bool suspect_point =
        tokenizer->mark == ',' ||
        (tokenizer->mark == 0 && tokenizer->separator == ';' && tokenizer->saw_whole);
    const trd_doubt *doubt = NULL;
    if (tokenizer->comma.line > 0 && tokenizer->mark != ',') {
        doubt = &tokenizer->comma;
    } else if (tokenizer->point.line > 0 && suspect_point) {
        doubt = &tokenizer->point;
    } else {
        return TOROID_OK;
    }
    return TRD_REFUSE(error,
                      "line %" PRId64 ": \"%s\" could be a fraction or have a thousands separator; "
                      "name the decimal mark with --decimal point or --decimal comma",
                      doubt->line, doubt->text.text);
}
