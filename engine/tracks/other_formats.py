"""Names the kinds of file that hold tracks but no table, each with a way to convert it."""

from contextlib import suppress
from pathlib import Path

UNPACK = "Unpack it, and name the table that is in it"
_BY_MOVEMENT = (
    "Load it with the Python package movement, as in movement.io.load_dataset(FILE, "
    'source_software="DeepLabCut", fps=RATE), save that with .to_netcdf("tracks.nc"), and read this'
)
DEEPLABCUT = f"it is a table of DeepLabCut. {_BY_MOVEMENT}."
_IDTRACKER = (
    "it is HDF5, as idtracker.ai writes it. In Python, convert it with xarray.DataArray(h5py.File("
    'FILE)["trajectories"][:], dims=["time", "bird", "space"]).to_netcdf("tracks.nc"), and read '
    "that with rate, scale and y_down."
)
_BY_GPSBABEL = (
    "Convert each bird's file with the program GPSBabel, as in "
    "`gpsbabel -t -i {} -f FILE{} -o unicsv,utc=0 -F bird.csv`"
)
_IN_PYTHON = "Load it in Python, and give read_tracks a table with a row for each fix"
_FORMATS = {
    ".gpx": (
        "GPX",
        'Convert each bird\'s file in Python, with pandas.read_xml(FILE, xpath=".//{*}trkpt", '
        'parser="etree").to_csv("bird.csv")',
    ),
    ".igc": ("an IGC flight log", _BY_GPSBABEL.format("igc", " -x track,name=GNSSALTTRK")),
    ".kml": ("KML", f"It needs a time for each point. {_BY_GPSBABEL.format('kml', '')}"),
    ".kmz": ("packed KML", "Unpack it as a zip, and convert the .kml that is in it"),
    ".json .geojson": (
        "JSON",
        "Convert it in Python, with pandas.json_normalize(json.load(open(FILE)), KEY)"
        '.to_csv("bird.csv"), where KEY names its list of fixes, or is None if it is that list',
    ),
    ".xml .tcx": ("XML", "Read its fixes with pandas.read_xml, and give read_tracks the table"),
    ".mat": ("a MATLAB file", 'In MATLAB, save a table of it with writetable(T, "tracks.csv")'),
    ".h5 .hdf5 .slp": (
        "HDF5",
        f"If it is from DeepLabCut or SLEAP: {_BY_MOVEMENT}. If not: {_IN_PYTHON}",
    ),
    ".npy .npz": ("a NumPy file", _IN_PYTHON),
    ".pkl .pickle": ("a Python pickle", _IN_PYTHON),
    ".rds .rdata .rda": ("an R file", 'In R, save it with write.csv(tracks, "tracks.csv")'),
    ".xls .xlsb .xlsm .ods .numbers": (
        "a workbook of another kind than .xlsx",
        "Save it as .xlsx or CSV",
    ),
    ".parquet .feather": ("an Arrow file", "Read it with pandas, and give read_tracks the table"),
    ".tar .tgz .7z .rar .bz2 .xz": ("an archive of another kind than .zip or .gz", UNPACK),
}


def other_format(suffix: str) -> str:
    """What a file with this suffix is and how to convert it, or "" if it may be a table."""
    for suffixes, (name, advice) in _FORMATS.items():
        if suffix.lower() in suffixes.split():
            return f"it is {name}. {advice}."
    return ""


def other_format_of_file(path: Path) -> str:
    """What `other_format` says of a file, but HDF5 files are told apart by what they hold."""
    if path.suffix.lower() in (".h5", ".hdf5"):
        import h5py  # slow to import

        with suppress(OSError), h5py.File(path) as file:
            if "trajectories" in file:
                return _IDTRACKER
    return other_format(path.suffix)
