"""Tell a file's format from its extension or, failing that, from how it opens."""

import re
from pathlib import PurePath

from infostatus.errors import InputError
from infostatus.formats import FORMATS, Format, format_of
from infostatus.formats.source import Source

# The kinds of document that cannot be read, under what to do about them.
_FOREIGN = {
    "save it as .docx or .txt": ".doc .docm .dot .dotx .rtf .odt .pages .wpd .wps",
    "save it as .csv": ".xls .xlsx .xlsm .ods .numbers .parquet .sav .dta",
    "save it as .pdf or .txt": ".ppt .pptx .odp .epub .mobi .djvu .ps",
    "unpack it first": ".zip .tar .tgz .7z .rar .bz2 .xz .zst",
    "its markup would be taken for text, so save its text as .txt": (
        ".xml .tei .sgml .tex .rst .eml .msg .mht .mhtml .srt .vtt .cha .eaf .textgrid .ipynb"
    ),
}
_ADVICE = {extension: advice for advice, kinds in _FOREIGN.items() for extension in kinds.split()}
_SIGNATURES = {b"%PDF-": "pdf", b"PK\x03\x04": "docx"}
# The first closing bracket that is not escaped, nor that of a mention with no label, has a label.
_LABELLED = r"(?:[^\]\\]|\\.|\]\{\d+\})*+\]\{(?:\d+ )?(?:old|new|mediated/|giv:|acc:)"
_OPENINGS = {
    "jsonl": r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
    "html": r"(?is)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)",
    "xmi": r"\s*(?:<\?xml[^>]*>\s*)?<xmi:XMI",
    "conllu": r"\s*(?:# (?:newdoc|sent_id|global\.)|(?:#.*\n)*1(?:-\d+)?(?:\t[^\t\n]+){9}\r?\n)",
    "brackets": f"# id: |{_LABELLED}",
}


def recognise(source: Source) -> Format:
    extension = PurePath(source.name.lower().removesuffix(".gz")).suffix
    head = source.head()
    if head.startswith(b"{\\rtf"):
        extension = ".rtf"
    elif head.startswith(b"\xd0\xcf\x11\xe0") and extension not in _ADVICE:
        raise InputError(
            "this is an old or a password-protected Office file: "
            "save it as .docx or .csv, without a password"
        )
    opening = head.decode("utf-8-sig", errors="replace")
    apparent = next((name for name, start in _OPENINGS.items() if re.match(start, opening)), None)
    if extension == ".zip" and not source.folder:  # As INCEpTION exports a document.
        return FORMATS["xmi"]
    if extension in _ADVICE and apparent not in ("html", "xmi"):
        raise InputError(f"{extension} files cannot be read: {_ADVICE[extension]}")
    if signed := next((name for start, name in _SIGNATURES.items() if head.startswith(start)), ""):
        return FORMATS[signed]
    if named := format_of(source.name):
        # `tag -o result.txt` writes brackets.
        is_result = named.name == "text" and re.match(_LABELLED, opening)
        return FORMATS["brackets"] if is_result else named
    if source.folder and extension[1:].isalpha() and not apparent:
        raise InputError(
            f"{extension} is not a known kind of file: name it by itself to read it as text, "
            "or give --input-format"
        )
    return FORMATS[apparent or "text"]
