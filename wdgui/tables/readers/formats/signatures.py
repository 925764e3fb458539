"""Telling a format by a file's first bytes, and the formats that are refused by name rather than misread as text."""

import json
import re
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

from wdgui.errors import UserError
from wdgui.files import START_BYTES

EXPORT, UNPACK = "export its data as CSV", "unpack it and open what it holds"
BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # byte-order marks and space
JSON_VALUE = r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|null|NaN|true|false"
JSON_START = re.compile(rf"""\{{\s*["'}}]|(?:\[\s*)++(?:[]{{"]|(?:{JSON_VALUE})\s*[],])""")
JCAMP_LABEL = re.compile(rb"(?i)(^|[\r\n]) *## *(JCAMP[-_ ]?(DX|CS)|XYDATA|XYPOINTS|PEAK ?TABLE)\s*=")
MARKUP = re.compile(rb"<\?xml|<!--|<!doctype|<[\w:.-]+\s[^>]*xmlns", re.IGNORECASE)


def not_read(path: Path, what: str, advice: str = EXPORT) -> UserError:
    return UserError(f"{path.name} is {what}, which wdgui does not read; {advice}.")


def begins(pattern: bytes) -> Callable[[bytes], bool]:
    compiled = re.compile(pattern, re.DOTALL)
    return lambda start: bool(compiled.match(start))


def unpacked_start(start: bytes) -> bytes:
    """Return the first bytes of what a gzip file holds. Those of any other are returned as they are."""
    try:
        return zlib.decompressobj(31).decompress(start, START_BYTES) if start.startswith(b"\x1f\x8b") else start
    except zlib.error:
        return start


def is_matlab(start: bytes) -> bool:
    return start[124:128] in (b"\x00\x01IM", b"\x01\x00MI", b"\x00\x02IM")


def is_numpy(start: bytes) -> bool:
    """An .npz is a zip archive whose first member is an array."""
    first_member = start[30 : 30 + int.from_bytes(start[26:28], "little")]
    return start.startswith(b"\x93NUMPY") or (start.startswith(b"PK\x03\x04") and first_member.endswith(b".npy"))


def is_wavedump(start: bytes) -> bool:
    """No text begins with an event's size, board and channel."""
    size, board, _, channel = struct.unpack("<4I", start[:16].ljust(16, b"\xff"))
    return 24 < size < 2**26 and size % 2 == 0 and board < 2**16 and channel < 64


def is_spc(start: bytes) -> bool:
    """The second byte is the version, and the numbers of points and spectra and the codes of units are small."""
    if len(start) < 32 or start[1] not in b"KLM":
        return False
    if start[1:2] == b"M":
        exponent, points = struct.unpack_from("<hf", start, 2)
        return abs(exponent) <= 128 and 1 <= points < 2**24 and points.is_integer()
    technique, points, count, axis = struct.unpack_from(("<" if start[1:2] == b"K" else ">") + "2xBxI16xIB", start)
    return technique < 32 and points < 2**28 and count < 2**20 and (axis < 32 or axis == 255) and bool(points or count)


def is_jcamp(start: bytes) -> bool:
    """Other text has settings in the same form, so the version or a table's label has to be among them."""
    return b"##" in start and bool(JCAMP_LABEL.search(_text(start)))


def is_arff(start: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:%[^\r\n]*+\s*+)*+@relation\s", _text(start)))


def is_json(start: bytes) -> bool:
    """A table of text may begin with JSON too: a line of settings, or a time in brackets on each line."""
    text = _text(start).decode("latin-1")
    if not JSON_START.match(text):
        return False
    try:
        end = json.JSONDecoder().raw_decode(text)[1]
    except (ValueError, RecursionError):  # it goes on beyond the first bytes, or the reader will say what is wrong
        return True
    return bool(re.match(r"\s*$|\s*\{|[ \t]*[\r\n]\s*\[", text[end:]))


def _is_xml(start: bytes) -> bool:
    """Some tables of text have tags around their settings, so a file without a declaration must be tags throughout."""
    text = _text(start)
    if not text.startswith(b"<"):
        return False
    all_tags = b"</" in text and all(line.lstrip().startswith(b"<") for line in text.splitlines() if line.strip())
    return all_tags or bool(MARKUP.match(text))


def _text(start: bytes) -> bytes:
    """Dropping NUL characters serves UTF-16."""
    return start.replace(b"\0", b"").lstrip(BEFORE_TEXT)


_IMAGE = "measure what you need in it, and save that as CSV"
_SIGNATURES = (
    ("a PDF file", "copy its table and paste it, or export the data as CSV", rb"%PDF-\d"),
    ("a PostScript or RTF document", EXPORT, rb"%!PS|\{\\rtf"),
    ("a PNG image", _IMAGE, rb"\x89PNG"),
    ("a JPEG image", _IMAGE, rb"\xff\xd8\xff"),
    ("a TIFF image", _IMAGE, rb"II[*+]\0.{3}[\0-\x08]|MM\0[*+]"),
    ("a GIF, BMP or WebP image", _IMAGE, rb"GIF8[79]a|BM.{4}\0{4}.\0?.\0\0|RIFF.{4}WEBP"),
    ("a DICOM image", _IMAGE, rb".{128}DICM\x02\0"),
    ("a sound or video file", EXPORT, rb"RIFF.{4}(WAVE|AVI )|fLaC[\0\x80]|OggS\0|ID3[\x02-\x04]|\0{3}.ftyp"),
    ("a tar archive", UNPACK, rb".{257}ustar[\0 ][0 ]"),
    ("a 7-Zip or RAR archive", UNPACK, rb"7z\xbc\xaf|Rar!\x1a"),
    ("a file packed with bzip2, xz, Zstandard or LZ4", UNPACK, rb"BZh\d1AY&SY|\xfd7zXZ|\(\xb5/\xfd|\x04\"M\x18"),
    (
        "a Python pickle",
        "opening one could run code, so save its data as CSV or Parquet",
        rb"\x80[\x02-\x05][\x95(\]}c]",
    ),
    ("an SQLite database", EXPORT, rb"SQLite format 3\0"),
    ("an Arrow or Feather file", "save it as Parquet", rb"ARROW1\0|FEA1\0"),
    ("an R data file", EXPORT, rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]"),
    ("an SPSS, Stata or SAS file", EXPORT, rb"\$FL[23]@|<stata_dta>|\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}"),
    ("a FITS file", EXPORT, rb"SIMPLE  = +T"),
    ("a netCDF file of version 5 (CDF-5)", "convert it to netCDF-4 with nccopy", rb"CDF\x05"),
    ("an HDF4 file", "convert it to HDF5", rb"\x0e\x03\x13\x01"),
    ("a GRIB file", "convert it to netCDF", rb"GRIB.{3}[\x01\x02]"),
    ("an Origin project", EXPORT, rb"CPYU?A \d"),
    ("an Axon recording (ABF)", EXPORT, rb"ABF[ 2].{0,12}\0"),
    ("a flow cytometry file (FCS)", EXPORT, rb"FCS[23]\.\d {4}"),
    ("an ASAM measurement file (MDF)", EXPORT, rb"(MDF {5}|UnFinMF )\d\."),
    ("a BioLogic binary file (.mpr)", "export it as text (.mpt)", rb"BIO-LOGIC MODULAR FILE"),
    ("a Thermo OMNIC file", "save it as SPC, JCAMP-DX or CSV", rb"Spectral (Data|Exte) File"),
    ("a Thermo mass spectrometry file", EXPORT, rb"\x01\xa1F\0i\0n\0n\0"),
    ("a PerkinElmer spectrum", "save it as JCAMP-DX or CSV", rb"PEPE2D|PEPE.{0,60}\0"),
    ("a Bruker or Rigaku diffraction file (.raw)", EXPORT, rb"RAW[124]\.0\d|RAW[ 2].{0,3}\0|FI\0\0"),
    ("an Avantes binary spectrum", EXPORT, rb"AVS8\d"),
    ("a Keysight or Rigol binary waveform", EXPORT, rb"(AG|RG)\d\d.{3}\0|\xa5\xa5\0\0|\x01\xff\xff\xff"),
    ("a Campbell binary table (TOB)", "convert it to TOA5 with CardConvert", rb'"TOB[123]"'),
    ("a PicoQuant file", EXPORT, rb"PQ(TTTR|HISTO)\0"),
    ("a Nanoscope or Gwyddion image", EXPORT, rb"\\\*(Force )?[Ff]ile list|GWY[PO]Gwy"),
    ("a program", "give a file of data", rb"\x7fELF|MZ\x90\0"),
)
# What a file is, what to do, and the test of its first bytes
REFUSED = (
    *((title, advice, begins(pattern)) for title, advice, pattern in _SIGNATURES),
    ("a web page (HTML)", "copy its table and paste it", lambda start: _is_xml(start) and b"<html" in start.lower()),
    ("an XML file", EXPORT, _is_xml),
)
