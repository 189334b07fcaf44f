"""generate.py LIBRARY FOLDER: writes c.md from the headers, and options.md from libtoroid."""

from __future__ import annotations

import ctypes
import itertools
import re
import sys
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include/toroid"
# These come first, and then the others by name.
FIRST = ["toroid", "base", "options", "plan", "verify", "grid", "partition"]
NOTICE = "<!-- Written by `./dev reference` from {}. Make any change there. -->\n"
PLUMBING = re.compile(r"#(if|else|endif|include|define TOROID_(\w+_H|VISIBLE|\w*API)\b)")
COMMENT = re.compile(r"^/\*(.*?)\*/\n", re.S | re.M)


def escaped(text: str) -> str:
    """Outside code, Markdown would take these for emphasis, tags or lists."""
    pieces = text.split("`")
    pieces[::2] = [re.sub(r"(?m)([*<]|^[-+#>])", r"\\\1", piece) for piece in pieces[::2]]
    return "`".join(pieces)


def prose(comment: str) -> str:
    """Indented lines keep their layout."""
    lines = [line.rstrip() for line in re.sub(r"\n \* ?", "\n", comment.strip()).split("\n")]
    blocks = []
    for indented, run in itertools.groupby(lines, lambda line: line.startswith(" ")):
        text = "\n".join(run).strip("\n")
        blocks.append(f"```text\n{text}\n```" if indented else escaped(text))
    return "\n\n".join(blocks)


def declarations(code: str) -> str:
    """Takes the marks of export away, and keeps the arguments aligned."""
    lines, cut = [], 0
    for line in code.split("\n"):
        if mark := re.match(r"TOROID_(MPI_)?API ", line):
            cut = 0 if line.endswith("(") else mark.end()
            lines.append(line[mark.end() :])
        elif not PLUMBING.match(line):
            lines.append(line[cut:] if line.startswith(" " * cut) else line)
            cut = 0 if line.endswith(";") else cut
    return "\n".join(lines).strip()


def entry(header: Path, comment: str, code: str) -> str:
    calls = re.findall(r"^TOROID_\w*API [^(]*\b(toroid_\w+)\(", code, re.M)
    # Only the twins for Fortran share a comment.
    for call in calls if not comment else calls[1:]:
        if not call.endswith("_f"):
            sys.exit(f"{header}: {call} has no comment")
    text = declarations(code)
    if not text:
        return ""
    name = re.search(r"\b(toroid|TOROID)_\w+", text)
    assert name is not None, text
    title = "The calls ending in _f" if len(calls) > 1 else f"`{calls[0] if calls else name[0]}`"
    return f"### {title}\n\n```c\n{text}\n```\n\n{prose(comment)}\n"


def section(header: Path) -> list[str]:
    _, summary, start, *rest = COMMENT.split(header.read_text())
    entries = [entry(header, *pair) for pair in [("", start), *zip(rest[::2], rest[1::2])]]
    return [f"## {header.name}\n\n{prose(summary)}\n", *filter(None, entries)]


def c_page() -> str:
    names = dict.fromkeys([*FIRST, *sorted(path.stem for path in HEADERS.glob("*.h"))])
    links = ", ".join(f"[{name}.h](#{name}h)" for name in names)
    opening = [
        NOTICE.format("include/toroid") + "# The C calls\n",
        "This page lists all that the headers declare. [The C library](../api.md) shows how to use"
        " it.\n`<toroid/toroid.h>` includes every header but `<toroid/mpi.h>`.\n",
        f"The headers are {links}.\n",
    ]
    return "\n".join(opening + [part for name in names for part in section(HEADERS / f"{name}.h")])


def option_rows(library: str) -> list[dict[str, str]]:
    info = ctypes.CDLL(library).toroid_option_info
    info.restype, info.argtypes = (
        ctypes.c_char_p,
        [ctypes.c_char_p, ctypes.c_int64, ctypes.c_char_p],
    )
    fields = ("name", "value", "default", "group", "help", "jobs")
    rows = itertools.takewhile(lambda at: info(b"", at, b"name"), itertools.count())
    return [{field: info(b"", at, field.encode()).decode() for field in fields} for at in rows]


def option_line(row: dict[str, str]) -> str:
    cells = [
        f"`{row['name']}`",
        ", ".join(f"`{value}`" for value in row["value"].split("|"))
        if row["value"]
        else "a switch",
        f"`{row['default']}`" if row["default"] and row["value"] else "",
        row["jobs"].replace("|", ", "),
        escaped(row["help"]).replace("|", "\\|"),
    ]
    return f"| {' | '.join(cells)} |\n"


def options_page(library: str) -> str:
    rows = option_rows(library)
    page = NOTICE.format("src/base/option_list.inc") + (
        "# The options\n\n"
        "An option has one name everywhere. `min-width` is `--min-width` on the command line,\n"
        '`"min-width"` in C and Fortran, and `min_width` in Python. A switch is off by default.\n'
        "Where no default is shown, the job works one out or does without the option.\n"
        "An option that means different things to different jobs has a row for each.\n\n"
        'Among the jobs, "machine" stands for the calls that make a machine, and "mpi" for those\n'
        "that partition a spread grid. The flags that name a job's inputs and outputs, such as\n"
        "`--parts` and `-o`, belong to the program alone, and `toroid JOB --help` lists them.\n"
        "If a flag is given twice, the last value counts, but a second, different list of\n"
        "nodes, links or names is refused.\n"
    )
    for group in dict.fromkeys(row["group"] for row in rows):
        page += f"\n## {group}\n\n| Option | Value | Default | Jobs | Meaning |\n{'|---' * 5}|\n"
        page += "".join(option_line(row) for row in rows if row["group"] == group)
    return page


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    library, folder = sys.argv[1:]
    Path(folder, "c.md").write_text(c_page())
    Path(folder, "options.md").write_text(options_page(library))


if __name__ == "__main__":
    main()
