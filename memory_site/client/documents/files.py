"""The documents under some paths, and changing their chunks."""

import os
from collections.abc import Iterator
from pathlib import Path

from memory_site.client.config import repository_root
from memory_site.client.documents import knitr, notebook, record
from memory_site.client.documents.record import Found, Saved
from memory_site.client.types import Row
from memory_site.lib import limits
from memory_site.lib.answers import PROSE, REFUSED
from memory_site.lib.errors import Invalid

FORMATS = {".rmd": knitr, ".rmarkdown": knitr, ".qmd": knitr, ".ipynb": notebook}
_NOT_YOURS = {"node_modules", "renv", "site-packages", "_site", "_book", "_freeze"}
_BOM = "\ufeff"


def documents_under(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_YOURS)
            yield from (Path(folder, name) for name in sorted(names) if Path(name).suffix.lower() in FORMATS)


class Document:
    def __init__(self, path: Path) -> None:
        if path.stat().st_size > limits.MAX_DOCUMENT_BYTES:
            raise Invalid(f"It is over the limit of {limits.MAX_DOCUMENT_BYTES // 2**20} MiB.")
        if path.suffix.lower() not in FORMATS:
            raise Invalid("It is not an .Rmd, .qmd or .ipynb file.")
        self.path, self.format, self.raw = path, FORMATS[path.suffix.lower()], path.read_bytes()
        self.text = self.raw.decode(errors="replace")
        if "\0" in self.text or self.text.encode() != self.raw:
            raise Invalid("It is not UTF-8 text. Save it as UTF-8.")
        self.bom = _BOM if self.text.startswith(_BOM) else ""
        self.text = self.text.removeprefix(_BOM)
        self.chunks: list[Found] = self.format.find(self.text)

    @property
    def address(self) -> str:
        """Return the file's path in the repository, which is the same in every checkout."""
        path = self.path.parent.resolve() / self.path.name
        root = repository_root(path.parent) or Path.cwd()
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    def as_saved(self, chunk: Found, approval: Row) -> Saved:
        """Return what an approved revision becomes in this document."""
        if approval["form"] == REFUSED:
            raise Invalid(approval["why"])
        if approval["form"] == PROSE:
            language, body = record.MARKDOWN, record.inert(approval["text"])
        else:
            language, body = self.format.language_for(chunk, approval["language"]), approval["text"]
            if language not in record.LANGUAGES:
                raise Invalid(f"its code is {language}, and only {', '.join(sorted(record.LANGUAGES))} can be saved")
        seal = record.seal_of(language, body, chunk.prompt)
        return Saved(language, body, approval["revision"], approval["digest"], seal)

    def replacement(self, chunk: Found, saved: Saved) -> str:
        text = self.format.write(chunk, saved)
        if self.format is knitr and [each.saved for each in knitr.find(text)] != [saved]:
            raise Invalid("knitr would not read the approved code back exactly from this position")
        return text

    def with_replaced(self, replacements: list[tuple[Found, str]]) -> bytes:
        parts, position = [self.bom], 0
        for chunk, text in replacements:
            parts += [self.text[position : chunk.span[0]], text]
            position = chunk.span[1]
        return "".join([*parts, self.text[position:]]).encode()
