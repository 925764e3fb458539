"""Telling the names from the units, codes, settings and markers around them."""

import numpy as np
import pytest

from wdgui.tables.readers import read
from wdgui.tables.readers.text.delimited import parse
from wdgui.tables.writers.csv_file import write_csv
from wdgui.text.notes import table_warnings

X = [row + 0.5 for row in range(60)]
Y = [row * row - 7 for row in range(60)]


def rows(form):
    return "".join(form.format(x=x, y=y) + "\n" for x, y in zip(X, Y, strict=True))


def halved(form, between):
    return rows(form).replace("\n30.5", f"\n{between}\n30.5")


COMMAS, TABS, SPACES = rows("{x},{y}"), rows("{x}\t{y}"), rows("{x} {y}")
UNNAMED = "column_1|column_2"
# Each has X and Y as its first two columns of numbers, whose names and units follow.
FILES = {
    "units after a slash": ("P1\nOven\tFlow\t\n/°C\t/mW\t\n" + rows("{x}\t{y}\t"), "Oven:°C|Flow:mW"),
    "units after a word": ("Time;Force\nin s;in kN\n" + rows("{x};{y}"), "Time:s|Force:kN"),
    "units below an empty line": ("Time,Load\n\n(s),(kN)\n" + COMMAS, "Time:s|Load:kN"),
    "unknown units in brackets": ("Depth,Turbidity\n<m>,<FNU>\n" + COMMAS, "Depth:m|Turbidity:FNU"),
    "units with a label": ("Name,a,b\nUnit,V,mA\n" + rows("p,{x},{y}"), "a:V|b:mA"),
    "a remark above the units": ("No,Time,Load\n,,mean\n,[s],[N]\n" + rows("p,{x},{y}"), "Time:s|Load:N"),
    "a label before the names": (
        "Test:\tone\nData:\tRate\tStress\tState\n\t\t\t\n\t[1/s]\t[Pa]\t\n" + rows("\t{x}\t{y}\tok"),
        "Rate:1/s|Stress:Pa",
    ),
    "a key before the names": ("MIN=0\t-1\nDEF=t / s\tU / V\n" + TABS, "t / s:s|U / V:V"),
    "codes below the names": ("Field,Moment\n6:0,6:0\n" + COMMAS, "Field|Moment"),
    "types below the names": ("Field,Moment\nfloat,int32\n" + COMMAS, "Field|Moment"),
    "settings below the names": ("Left,Right\nGain=2,Gain=5\n" + COMMAS, "Left|Right"),
    "a logger's four rows": ('"TOA5","Site","CR1000"\n"T","RH"\n"Deg C","%"\n"Avg","Smp"\n' + COMMAS, "T:Deg C|RH:%"),
    "commas only in the header": ("Mon\n\n  Time,  Field\n  s,  T\n\n  6:0  6:0\n" + SPACES, "Time:s|Field:T"),
    "units with another separator": ("Time, Field\n(s), (T)\n" + TABS, "Time:s|Field:T"),
    "commented names and units": ("# Scan 4\n# Energy\tCounts\n# eV\tcps\n" + TABS, "Energy:eV|Counts:cps"),
    "commented names above a rule": ("# Energy\tCounts\n# ------\t------\n#\n" + TABS, "Energy|Counts"),
    "a column for each unit": ("Trace1,\nFreq,,Amp,,\n" + rows("{x},Hz,{y},dBm,"), "Freq|Amp"),
    "steps": ("v\tI\nStep: V=0  (Run: 1/2)\n" + halved("{x}\t{y}", "Step: V=1  (Run: 2/2)"), "v|I"),
    "padded steps": ("v,I\nStep 1,\n" + halved("{x},{y}", "Step 2,"), "v|I"),
    "settings above a marker": ("Length,60,\nMode,Detail,\nWaveform Data,\n" + rows("{x},{y},"), UNNAMED),
    "units among settings": ("Span,5\nTrace Name,Trace1\nX Axis,Hz\nY Axis,dBm\nDATA\n" + COMMAS, UNNAMED),
    "names above a marker": ("Time,Load\n[Data]\n" + COMMAS, "Time|Load"),
    "numbers above a marker": ("[Calibration]\n1,2\n3,4\n[Data]\n" + COMMAS, UNNAMED),
    "numbers below a marker": ("[Data]\nx,y\n" + COMMAS + "[Peaks]\n" + "1,2\n" * 9, "x|y"),
    "sections of one kind": ("[Run A]\nx,y\n" + halved("{x},{y}", "[Run B]"), "x|y"),
    "a spectrometer's markers": (
        "Pixels: 60\n>>>>>Begin Spectral Data<<<<<\n" + TABS + ">>>>>End Spectral Data<<<<<\n",
        UNNAMED,
    ),
    "settings, then XYDATA": (
        "TITLE\tfilm\nXUNITS\tNANOMETERS\nYUNITS\tABSORBANCE\nXYDATA\n" + TABS,
        "x:NANOMETERS|y:ABSORBANCE",
    ),
    "settings above an empty line": ("Model,DMM6500\nPoints,60\nMode,Fast\n\n" + COMMAS, UNNAMED),
    "settings with colons": ("Operator:,Ada\nSample:,film\n" + COMMAS, UNNAMED),
    "limits below the names": ("No,a,b\nMin,0,0\nMax,9,9\nUnit,V,A\n" + rows("{x},{y},1"), "No|a:V"),
    "a row of statistics below": ("t,U\n" + COMMAS + "\nMin,-7\nMax,3474\n", "t|U"),
    "a thermal analyser": (
        "#FORMAT:;NETZSCH5\n#MASS /mg:;5.2\n\n##Temp./°C;DSC/(mW/mg)\n" + rows("{x};{y}"),
        "Temp./°C:°C|DSC/(mW/mg):mW/mg",
    ),
    "a count above the data": ("Film on glass\n60\n" + SPACES, UNNAMED),
    "names after an exclamation mark": ("! Analyser\n! Freq\tS11\n" + TABS, "Freq|S11"),
    "names among settings": ("Sample,film\nScans,4\nWavelength,Abs\n\n" + COMMAS, "Wavelength|Abs"),
    "a message in brackets": ("[Info]\nt,T\n" + halved("{x},{y}", "[Paused]"), "t|T"),
    "a message like a marker": ("Raw Data\nt,T\n" + COMMAS.replace("\n2.5", "\nMissing data\n2.5"), "t|T"),
    "a padded setting": ("t,T,P\n" + halved("{x},{y},1", "Segment,2,"), "t|T"),
    "signs set apart": ("t,T\n" + rows("+ {x},{y}").replace(",-", ",-  "), "t|T"),
    "remarks after an exclamation mark": ("! a b c\n" + rows("{x} {y} 1"), UNNAMED),
    "mostly unknown units": ("Time,Load\ns,Stone\n" + COMMAS, "Time|Load"),
    "an end marker": ("BEGIN CH1_DATA\nFreq(Hz),S21(dB)\n" + COMMAS + "END\n", "Freq(Hz):Hz|S21(dB):dB"),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_names_and_units_are_found(kind):
    file, headings = FILES[kind]
    columns = [column for column in parse(file, "run7.csv").columns if column.kind == "number"][:2]
    assert "|".join(f"{column.name}:{column.unit}".rstrip(":") for column in columns) == headings
    assert [column.values.tolist() for column in columns] == [X, Y]


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("<<SPECTRUM>>\nGAIN - 2\n<<ROI>>\n200 210\n300 310\n<<DATA>>\n", "<<END>>\n"),
        ("$SPEC_ID:\nCs-137\n$MEAS_TIM:\n300 301\n$DATA:\n0 59\n", "$ROI:\n0\n$PRESETS:\nNone\n0\n0\n"),
    ],
)
def test_a_spectrum_lies_between_its_markers(above, below):
    (column,) = parse(above + rows("{y}") + below, "run7.mca").columns
    assert (column.name, column.values.tolist()) == ("column_1", Y)


def test_a_doubtful_choice_of_names_is_a_warning():
    (warning,) = table_warnings(parse("Left,Right\nnear,far\n" + COMMAS, "run7.csv"))
    assert 'took line 2 as the names; if line 1 ("Left Right") holds them' in warning.text
    assert parse("Left,Right\n" + COMMAS, "run7.csv").notes == ()


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        ("99:59:59|100:00:55", [359_999, 360_055]),
        ("23:00:00|1.01:00:00", [82_800, 90_000]),
        ("0 days 00:00:01|2d 00:00:00", [1, 172_800]),
        ("59:58.5|61:00.0", [3598.5, 3660]),
        ("00:00:01:250|00:00:01:500", [1.25, 1.5]),
    ],
)
def test_durations_are_seconds(cells, seconds):
    table = parse("t,y\n" + "".join(f"{cell},1\n" for cell in cells.split("|")), "run7.csv")
    assert (table.column("t").values.tolist(), table.column("t").unit) == (seconds, "s")


def test_another_encoding_keeps_its_numbers(tmp_path):
    path = tmp_path / "scan.ras"
    path.write_bytes(b"x,y,part\n" + rows("{x},{y},検出器モノクロメータ").encode("shift_jis"))
    assert read(path).column("y").values.tolist() == Y


def test_a_written_table_and_its_original_find_each_other_s_columns(tmp_path):
    original = parse("t,U\n[1],mV\n" + COMMAS, "run7.csv")
    write_csv(original, tmp_path / "plain.csv")
    written = read(tmp_path / "plain.csv")
    assert written.names == ("t [1]", "U [mV]")
    for one, other in ((original, written), (written, original)):
        np.testing.assert_array_equal([other.column(name).values for name in one.names], [X, Y])
    assert original.find("U [V]") is None
    assert parse("U [V],U [mV]\n1,2\n", "run7.csv").find("U") is None


@pytest.mark.parametrize("curves", [3, 12])
def test_evenly_spaced_standards_under_the_names_are_not_the_names(curves):
    names = ["nm", *(f"s{n}" for n in range(curves))]
    lines = [names, ["conc", *(1.5 * np.arange(curves))], *([x, *(x * np.arange(curves)).round(2)] for x in X)]
    assert list(parse("".join(",".join(map(str, line)) + "\n" for line in lines), "a.csv").names) == names
