"""`@FILE` on the command line."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from senet._base.files import check_path


def expand(words: Sequence[str]) -> list[str]:
    """The words, with the arguments in each `@FILE` in its place. A seed may begin with `@`."""
    expanded: list[str] = []
    for word in words:
        is_file = word.startswith("@") and expanded[-1:] != ["--seed"]
        expanded += _arguments_in(check_path(word[1:], "the name after @")) if is_file else [word]
    return expanded


def _arguments_in(path: str) -> Iterator[str]:
    """A line is one argument, unless it begins with `-` or has quotes: then it is as in a shell."""
    from senet._contestants.system import split_command

    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise ValueError(f"{path} is not in UTF-8: save it again in that encoding") from None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith(("-", "'")) or ('"' in line and not line.startswith("#")):
            try:
                yield from split_command(line)
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
        elif line and not line.startswith("#"):
            yield line
