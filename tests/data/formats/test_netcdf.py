"""Variables as netCDF's library stores them. The expected values follow its attribute conventions."""

import h5py
import numpy as np
import pytest

from wdgui import read
from wdgui.text.notes import sentences

GAP = np.nan
FILL = 9.969209968386869e36


@pytest.fixture
def load(tmp_path):
    def load(values, is_netcdf=True, **attributes):
        with h5py.File(tmp_path / "a.nc", "w") as file:
            if is_netcdf:
                file.attrs["_NCProperties"] = np.bytes_("version=2,netcdf=4.9.2")
            file.create_dataset("v", data=values).attrs.update(attributes)
        return read(tmp_path / "a.nc")

    return load


@pytest.mark.parametrize(
    ("stored", "attributes", "expected"),
    [
        (np.float32([1, FILL]), {}, [1, GAP]),
        (np.array([1, FILL], ">f8"), {"missing_value": -1.0}, [1, GAP]),
        (np.int16([2, -32767]), {"scale_factor": 0.5}, [1, GAP]),
        (np.uint16([1, 65535]), {}, [1, GAP]),
        (np.int32([1, -2147483647]), {}, [1, GAP]),
        (np.int64([1, -(2**63) + 2]), {}, [1, GAP]),
        (np.uint64([1, 2**64 - 2]), {}, [1, GAP]),
        (np.uint8([1, 255]), {}, [1, 255]),
        (np.int8([1, -127]), {}, [1, -127]),
        (np.int16([-1, -32767]), {"_FillValue": np.int16([-1])}, [GAP, -32767]),
        (np.float32([1, 1e20]), {"missing_value": 1e20}, [1, GAP]),
        (np.array([-25536, -1, -32767], ">i2"), {"_Unsigned": "true", "_FillValue": np.int16(-1)}, [40000, GAP, 32769]),
        (np.int8([-56, -2]), {"_Unsigned": np.bytes_("True"), "valid_range": np.int8([0, -6])}, [200, GAP]),
        (np.int8([-56, 3]), {"valid_range": np.int16([0, 255])}, [200, 3]),
        (np.int16([-1, 0, 100, 101]), {"valid_range": np.int16([0, 100]), "add_offset": 5.0}, [GAP, 5, 105, GAP]),
        (np.int16([100, 300]), {"valid_range": np.float32([0, 2]), "scale_factor": 0.01}, [1, GAP]),
        (np.float32([0.1, 0.2]), {"valid_max": 0.1}, [np.float32(0.1), GAP]),
        (np.float32([-1, 0]), {"valid_min": 0}, [GAP, 0]),
        (np.float32([-1, 7]), {"valid_range": "0 to 5"}, [-1, 7]),
    ],
)
def test_conventions(load, stored, attributes, expected):
    np.testing.assert_array_equal(load(stored, **attributes).columns[0].values, expected)


def test_invalid_values_are_counted(load):
    table = load(np.float32([1, 7, 8, FILL]), valid_max=np.float32(5))
    assert tuple(sentences(table.notes)) == ('Counted 2 values of "v" as missing: outside its valid range.',)


def test_a_saturated_reading_in_plain_hdf5_is_no_fill(load):
    assert load(np.uint16([1, 65535]), is_netcdf=False).columns[0].values.tolist() == [1, 65535]


def test_a_variable_may_stop_short_of_its_unlimited_dimension(tmp_path):
    with h5py.File(tmp_path / "a.nc", "w") as file:
        for name, values, dimension in (("t", [0, 1, 2], 0), ("y", [5], 0), ("other", [1, 2], 1)):
            file.create_dataset(name, data=values, maxshape=(None,)).attrs["_Netcdf4Coordinates"] = [dimension]
    table = read(tmp_path / "a.nc")
    np.testing.assert_array_equal([column.values for column in table.columns], [[0, 1, 2], [5, GAP, GAP]])
