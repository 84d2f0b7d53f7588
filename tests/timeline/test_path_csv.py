import pytest

from shotcaller import InputError
from shotcaller.timeline.path_csv import read_path

CLEAN = "frame,time,yaw,pitch,roll,fov\n0,0,-10.5,2,0,70\n9,0.3,20.25,-3,0,80\n"


def read(folder, content):
    (folder / "path.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_path(folder / "path.csv")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "frame;yaw;pitch;fov\n0;-10,500;2,000;70,000\n9;20,250;-3,000;80,000\n",
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.upper().replace(",", ", ") + ",,,,,\n\n",
        'fov,pitch,yaw,frame,note\n80,-3,"20.25",9,end\n\n70,2,−10.5,0\n',
    ],
)
def test_a_path_saved_by_a_spreadsheet_reads_the_same(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, CLEAN)


@pytest.mark.parametrize("cell", ["1,080.25", "1.080,25", "1\u00a0080,25", "1'080.25"])
def test_marks_for_thousands_are_read_where_they_can_be_nothing_else(tmp_path, cell):
    assert read(tmp_path, f"frame;yaw;pitch\n0;{cell};0\n")[0][0].yaw == 0.25


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("70", "70°").encode("cp1252"), "save it as UTF-8"),
        ('frame,yaw,pitch,note\n0,0,0,"left\n1,5,0,right\n', "line 2: not CSV; check its quotes"),
        ("frame,yaw,pitch\n0,0,0\n#N/A,5,0\n", "line 3: frame '#N/A' is not a number"),
        ('frame,yaw,pitch\n0,10.5,0\n1,"1,080",0\n', "line 3: yaw '1,080' is ambiguous"),
        ("frame;yaw;pitch\n0;10,5;0\n1;1.080;0\n", "line 3: yaw '1.080' is ambiguous"),
        ("frame,yaw\n0,1\n", "no header row"),
        ("frame,yaw,pitch\n", "no rows"),
        ("frame,yaw,pitch\n0,left,0\n", "line 2: yaw 'left' is not a number"),
        ("frame,yaw,pitch\n0,nan,0\n", "line 2: yaw"),
        ("frame,yaw,pitch\n0,0,0\n0,1,1\n", "line 3: frame '0' appears twice"),
        ("frame,yaw,pitch\n0,0,120\n", "from -90 to 90"),
        ("frame,yaw,pitch\n0,10,5,2,5\n", "more cells"),
        ("frame;yaw;pitch\n1.200;0;0\n", "ambiguous"),
    ],
)
def test_a_faulty_path_is_refused_with_its_line(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"path.csv.*{cause}"):
        read(tmp_path, content)
