"""Parquet files are found, protected and replaced as others are."""
import gzip
import io
import resource
import shutil
import signal
import time
from decimal import Decimal as D

from support import *


def parquet_files_of_a_pattern_have_their_own_schemas():
    os.mkdir("in")
    save({"id": [1], "price": pa.array([D("1.5")], pa.decimal128(5, 1))}, "in/a.parquet")
    save({"id": pa.array([], pa.int64()), "price": pa.nulls(0)}, "in/b.parquet")
    save({"new": [0.5, float("nan")], "price": pa.array([D("2.25")] * 2, pa.decimal128(9, 2)), "ID": [2, 3]},
         "in/c.parquet")
    Path("in/_SUCCESS").touch()
    says(mapwright("new", "in", "-o", "x.xml", status=1), "in is a folder", "in/*.parquet")
    node = inferred("in/*.parquet").replace("<source ", '<source file-name-port="origin" ')
    wanted = [{"id": 1, "price": D("1.5"), "new": None, "origin": "in/a.parquet"},
              {"id": 2, "price": D("2.25"), "new": D("0.5"), "origin": "in/c.parquet"}]
    same(read(node, status=3), wanted)
    (line, reason, row), = rejects()
    same((line, row), (2, "3,2.25,NaN"))
    says(reason, "in/c.parquet")
    Path("list").write_text("in/c.parquet\nin/a.parquet\n")
    same(column(read(source("id:integer", "list", 'format="parquet" list="true"')), "id"), [2, 3, 1])


def parquet_partitions_are_noted_with_a_way_to_get_them():
    pq.write_to_dataset(pa.table({"fiscal_year": [1, 2], "year": [2023, 2024], "v": [5, 6]}), "v=1",
                        partition_cols=["fiscal_year", "year"])
    said = mapwright("new", "v=1/*/*/*.parquet", "-o", "x.xml")
    same(said.count("only in the path"), 2)
    formula = "REG_EXTRACT(path, '(?:^|/)year=([^/]*)/', 1, 0)"
    says(" ".join(said.split()), "year=2023", 'file-name-port="path"', formula)
    run(source("v:integer", "v=1/*/*/*.parquet", 'format="parquet" file-name-port="path"') +
        f'<expression name="e"><input from="s"/><output name="year">{formula}</output></expression>' +
        JSON_TARGET.replace('"s"', '"e"'))
    same(column(json_rows(), "year"), ["2023", "2024"])


def parquet_names_are_only_names():
    os.mkdir("id=7")
    for name in "id=7/a'b.parquet", "a[1]*.parquet", "s3:x", "~":
        save({"id": [1]}, "./in.parquet")
        os.rename("in.parquet", name)
        run(source("id:integer") + PARQUET_TARGET, "--source", f"s={name}", "--target", f"t={name}.out")
        same(pq.read_table(io.BytesIO(Path(f"{name}.out").read_bytes())).to_pylist(), [{"id": 1}])
    says(inferred("s3:x"), 'format="parquet"')


def parquet_goes_through_pipes_and_gzip():
    save({"at": pa.array([1, 2], pa.timestamp("ns", "UTC")), "id": [1, 2]})
    mapping(source("id:integer at:datetime") + PARQUET_TARGET)
    data = Path("in.parquet").read_bytes()
    piped = subprocess.run([PROGRAM, "run", "m.xml", "--source", "s=-", "--target", "t=-"], input=data, check=True,
                           capture_output=True).stdout
    same(pq.read_table(io.BytesIO(piped))["id"].to_pylist(), [1, 2])
    Path("in.parquet.gz").write_bytes(gzip.compress(data))
    same(column(read(inferred("in.parquet.gz")), "id"), [1, 2])
    save({"id": [3]}, "in.parquet.gz", compression="gzip")
    same(read(inferred("in.parquet.gz")), [{"id": 3}])


def parquet_that_is_cut_or_damaged_changes_nothing():
    count = 50_000
    for as_int96 in False, True:
        save({"id": range(count), "at": pa.array(range(count), pa.timestamp("ns"))}, row_group_size=10_000,
             use_deprecated_int96_timestamps=as_int96)
        node, whole = inferred(), Path("in.parquet").read_bytes()
        page = pq.read_metadata("in.parquet").row_group(3).column(0).data_page_offset
        footer = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
        Path("t.jsonl").write_text("as it was")
        for spoilt, cause in ((b"", "empty"), (whole[:3], "cut short"), (whole[:len(whole) // 2], "cut short"),
                              (whole[:-1], "cut short"), (whole[:page] + whole[footer:], "damaged"),
                              (whole[:page] + b"\xff" * 40 + whole[page + 40:], "damaged"),
                              (whole[:page] + bytes(40) + whole[page + 40:], "damaged"),
                              (whole[:footer] + b"\xff" * 40 + whole[footer + 40:], "damaged"),
                              (whole[:-8] + b"\xff\xff\xff\x7fPAR1", "damaged"), (b"id,at\n1,2\n", "no Parquet file"),
                              (b"PARE" + whole[4:-4] + b"PARE", "encrypted")):
            Path("in.parquet").write_bytes(spoilt)
            said = run(node + JSON_TARGET, status=1)
            says(said, "in.parquet", cause)
            assert "/proc" not in said, said
            same(Path("t.jsonl").read_text(), "as it was")


def parquet_pages_are_held_to_their_checksums():
    count = 9000
    table = {"id": range(count), "at": pa.array(range(count), pa.timestamp("ns")),
             "nested": [{"a": i, "b": [str(i)]} for i in range(count)], "long": ["x" * 3000] * count}
    for options in ({"use_dictionary": False}, {"use_deprecated_int96_timestamps": True},
                    {"use_dictionary": False, "data_page_version": "2.0", "compression": "zstd"}):
        save(table, write_page_checksum=True, row_group_size=4000, data_page_size=2000,
             **{"compression": "none", **options})
        node, whole, about = inferred(), Path("in.parquet").read_bytes(), pq.read_metadata("in.parquet")
        run(node + PARQUET_TARGET)
        written = Path("t.parquet").read_bytes()
        for group, leaf, name in (0, 0, "id"), (2, 1, "at"), (1, 3, "nested"), (2, 4, "long"):
            chunk = about.row_group(group).column(leaf)
            end = (chunk.dictionary_page_offset or chunk.data_page_offset) + chunk.total_compressed_size
            for after in {end, chunk.data_page_offset if chunk.has_dictionary_page else end}:
                Path("in.parquet").write_bytes(whole[:after - 1] + bytes([whole[after - 1] ^ 1]) + whole[after:])
                said = run(node + PARQUET_TARGET, status=1)
                says(said, "in.parquet: the file is damaged")
                if "DuckDB says" not in said or name == "id" and "compression" not in options:
                    says(said, name, "does not match its checksum")
                assert Path("t.parquet").read_bytes() == written
        same(column(read(source("id:integer")), "id"), list(range(count)))


def parquet_is_held_to_its_count_of_rows():
    save({"id": range(50)}, write_statistics=False)
    whole = Path("in.parquet").read_bytes()
    footer = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
    fifty, sixty = b"\x16\x64", b"\x16\x78"
    for times in 1, -1:
        Path("in.parquet").write_bytes(whole[:footer] + whole[footer:].replace(fifty, sixty, times))
        says(run(source("id:integer") + JSON_TARGET, status=1), "damaged")


def parquet_sources_are_protected():
    save({"id": range(300_000)})
    says(run(source("id:integer") + PARQUET_TARGET, "--target", "t=in.parquet", status=1), "reads")
    mapping(source("id:integer") + JSON_TARGET)
    with subprocess.Popen([PROGRAM, "run", "m.xml", "--target", "t=-", "--threads", "1"], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as running:
        running.stdout.read(1)
        with open("in.parquet", "r+b") as file:
            file.write(b"PAR1")
        says(running.communicate()[1].decode(), "while it was being read")
    same(running.returncode, 1)


def parquet_leaves_nothing_behind():
    for folder in "home", "tmp":
        os.mkdir(folder)
    own = {**os.environ, "HOME": os.path.abspath("home"), "TMPDIR": os.path.abspath("tmp")}
    save({"id": range(2_000_000), "at": pa.array(range(2_000_000), pa.timestamp("ns", "UTC"))})
    mapping(source("id:integer at:datetime") + PARQUET_TARGET)
    Path("t.parquet").write_text("as it was")
    before = sorted(os.listdir())

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    def heed_interrupts():  # a shell's background job ignores them, and a run keeps to that
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    says(mapwright("run", "m.xml", status=1, env=own, preexec_fn=limit_files), "File too large")
    with subprocess.Popen(
        [PROGRAM, "run", "m.xml"], env=own, stderr=subprocess.DEVNULL, preexec_fn=heed_interrupts
    ) as running:
        while sorted(os.listdir()) == before and running.poll() is None:
            time.sleep(0.005)
        running.send_signal(signal.SIGINT)
    assert running.returncode != 0
    same((sorted(os.listdir()), Path("t.parquet").read_text()), (before, "as it was"))
    mapwright("run", "m.xml", env=own)
    same((sorted(os.listdir()), os.listdir("home"), os.listdir("tmp")), (before, [], []))


def parquet_finds_the_library_that_is_named():
    save({"id": [1]})
    library = Path(shutil.which("duckdb")).resolve().parents[1] / "lib/libduckdb.so"
    run(source("id:integer") + PARQUET_TARGET, env={"MAPWRIGHT_DUCKDB": str(library)})
    same(pq.read_table("t.parquet").to_pylist(), [{"id": 1}])


def parquet_sample_writes_what_it_expects():
    shutil.copytree(PROJECT / "samples/trip_fares", "sample", ignore=shutil.ignore_patterns("out"))
    mapwright("run", "sample/trip_fares.xml")
    same(Path("sample/out/fares.csv").read_text(), Path("sample/expected/fares.csv").read_text())
    assert pq.read_table("sample/out/card_trips.parquet").equals(pq.read_table("sample/expected/card_trips.parquet"))
