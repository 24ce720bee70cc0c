"""Damage, mistakes with the store's files, and the way back."""

import json
import os
import plistlib
import shutil
import signal
import sqlite3
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from threading import Event

import pytest
from harness import FIXTURES, IS_LONG, Server, backups, check_integrity, damage, morelists


@pytest.fixture
def backed_up(store):
    """A closed store with the lists Shop and Later, and the path of a backup that has only Shop."""
    morelists("import", "-", "--store", store, "--into", "Shop", input="Salt")
    with Server("--store", store) as server:
        server.add_list("Later")
        server.stop()
    (backup,) = backups(store)
    return backup.rename(backup.with_name("daily-2020-01-01.sqlite"))


def test_a_damaged_store_is_reported_and_costs_no_backup(store, backed_up, tmp_path):
    damage(store, "ZITEM")
    with Server("--store", store, stderr=subprocess.PIPE) as server:
        assert backed_up.name in server.process.stderr.readline()
        for path in ["/", "/books", "/settings"]:
            page = server.request("GET", path).body.decode()
            assert "The store is damaged" in page and backed_up.name in page
        export = server.request("GET", "/api/export")
        assert export.status == 503 and backed_up.name in export.json["message"]
    assert backups(store) == [backed_up]

    for words in [["backup", tmp_path / "copy"], ["export"]]:
        result = morelists(*words, "--store", store, check=False)
        assert result.returncode == 1 and "damaged" in result.stderr
        assert str(backed_up) in result.stderr and "morelists restore" in result.stderr
    assert not list(tmp_path.glob("copy*"))
    salvage = morelists("export", "--store", store, "--what", "books")
    assert '"books": []' in salvage.stdout and "may be missing" in salvage.stderr


def test_damage_to_any_page_is_found_before_a_copy_is_kept(store, tmp_path):
    rows = "\n".join(f"Item {number}" for number in range(1500))
    morelists("import", "-", "--store", store, input=rows)
    sound, whole = store.read_bytes(), morelists("export", "--store", store).stdout
    pages, refused = range(0, len(sound) // 4096, 1 if IS_LONG else 23), 0
    for page in pages:
        store.write_bytes(sound[: page * 4096] + bytes(4096) + sound[(page + 1) * 4096 :])
        copy = tmp_path / f"copy-{page}"
        if morelists("backup", copy, "--store", store, check=False).returncode == 1:
            refused += 1
            assert not copy.exists()
        else:
            assert morelists("export", "--store", copy).stdout == whole
        export = morelists("export", "--store", store, check=False)
        assert export.returncode == 1 or export.stdout == whole
    print(f"{len(pages)} pages zeroed in turn; {refused} backups refused, and the others whole")
    assert refused > len(pages) * 0.8


def test_a_failed_backup_shows_in_the_app(store):
    morelists("import", "-", "--store", store, input="Salt")
    store.with_suffix(".sqlite.backups").write_text("A file is in the way")
    with Server("--store", store, stderr=subprocess.DEVNULL) as server:
        assert b"The daily backup failed" in server.request("GET", "/").body
        store.with_suffix(".sqlite.backups").unlink()
        assert server.request("POST", "/api/backups").status == 204
        listing = server.get("/api/backups")
        assert listing["trouble"] is None
        assert [item["isSound"] for item in listing["items"]] == [True, True]


@pytest.mark.parametrize("mistake", ["deleted", "emptied"])
@pytest.mark.parametrize("trace", ["log", "backups"])
def test_a_lost_store_is_not_started_afresh(store, mistake, trace):
    with Server("--store", store) as server:
        server.add_list("Shop")
        if trace == "backups":
            server.stop()
            server.start()
            server.stop()
    store.unlink() if mistake == "deleted" else store.write_bytes(b"")

    def files():
        return {path: path.read_bytes() for path in store.parent.rglob("*") if path.is_file()}

    before = files()
    for words in [["--port", "0"], ["import", "-"], ["import", "-", "--dry-run"], ["export"]]:
        result = morelists(*words, "--store", store, input="Salt", check=False)
        assert result.returncode == 1 and "missing or empty" in result.stderr
        assert ("daily-" if trace == "backups" else "-wal") in result.stderr
    assert files() == before


def move_away(store, _):
    for file in [store, *store.parent.glob(f"{store.name}-*")]:
        file.rename(file.with_name(f"old-{file.name}"))


def swap(store, backup):
    move_away(store, backup)
    shutil.copy(backup, store)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda store, _: store.unlink(),
        lambda store, _: os.unlink(f"{store}-wal"),
        move_away,
        swap,
        lambda store, backup: shutil.copyfile(backup, store),
    ],
    ids=["deleted", "log deleted", "moved", "swapped", "overwritten"],
)
def test_no_write_is_confirmed_into_a_store_that_has_left(store, backed_up, mistake):
    with Server("--store", store, stderr=subprocess.DEVNULL) as server:
        server.add_list("Before")
        mistake(store, backed_up)
        for _ in range(2):
            answer = server.request("POST", "/api/lists", {"name": "Lost"})
            assert answer.status == 503 and "since it was opened" in answer.json["message"]
        assert b"nothing can be saved" in server.request("GET", "/settings").body

        morelists("restore", backed_up, "--store", store)
        server.add_list("After")
        assert server.get("/api/backups")["trouble"] is None
        server.stop(signal.SIGKILL)
        server.start()
        assert server.names("/api/lists") == ["After", "Shop"]
    check_integrity(store)


def test_a_deleted_log_index_costs_neither_program_its_writes(server, store):
    server.add_list("Before")
    os.unlink(f"{store}-shm")
    morelists("import", "-", "--store", store, "--into", "By command", input="Salt")
    assert server.request("POST", "/api/lists", {"name": "Lost"}).status == 503
    server.stop()
    server.start()
    assert server.names("/api/lists") == ["Before", "By command"]


def test_a_store_that_an_earlier_release_has_open_is_left_to_it(store):
    shutil.copy(FIXTURES / "release-1.sqlite", store)
    with closing(sqlite3.connect(store)) as earlier:
        earlier.execute("SELECT * FROM ZLISTS").fetchall()
        for words in [
            ["import", "-"],
            ["restore", shutil.copy(FIXTURES / "release-1.sqlite", store.with_name("b"))],
        ]:
            result = morelists(*words, "--store", store, input="Salt", check=False)
            assert result.returncode == 1 and f"process {os.getpid()} has it open" in result.stderr
    assert not backups(store)
    morelists("import", "-", "--store", store, input="Salt")


def test_a_store_is_not_rekeyed_under_a_server_with_other_keys(store):
    morelists("import", "-", "--store", store, "--into", "Shop", input="Salt")
    with closing(sqlite3.connect(store)) as earlier:
        metadata = plistlib.loads(earlier.execute("SELECT Z_PLIST FROM Z_METADATA").fetchone()[0])
        metadata["MoreListsKeyRecipe"] += " of another build"
        with earlier:
            earlier.execute("UPDATE Z_METADATA SET Z_PLIST = ?", [plistlib.dumps(metadata)])
        result = morelists("import", "-", "--store", store, input="Oil", check=False)
        assert result.returncode == 1 and f"process {os.getpid()} has it open" in result.stderr
    morelists("import", "-", "--store", store, "--into", "Shop", input="SALT\nOil")
    assert len(json.loads(morelists("export", "--store", store).stdout)["items"]) == 2


def test_restore_takes_the_newest_sound_backup_and_sets_the_store_aside(store, backed_up):
    newer = shutil.copy(backed_up, backed_up.with_name("daily-2020-01-02.sqlite"))
    damage(newer, "ZITEM")
    damage(store, "ZITEM")
    damaged = store.read_bytes()
    assert "damaged" in morelists("restore", newer.name, "--store", store, check=False).stderr
    assert store.read_bytes() == damaged

    said = morelists("restore", "--store", store).stdout
    (aside,) = backups(store, "replaced")
    assert str(backed_up) in said and str(aside) in said and aside.read_bytes() == damaged
    assert "Salt" in morelists("export", "--store", store).stdout


def test_restore_without_a_backup_changes_nothing(store):
    result = morelists("restore", "--store", store, check=False)
    assert result.returncode == 1 and "no sound backup" in result.stderr and not store.exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act for another user")
def test_what_root_restores_belongs_to_the_stores_owner(store, backed_up):
    for file in [store, backed_up, backed_up.parent]:
        os.chown(file, 12345, 12345)
    morelists("restore", "--store", store)
    assert {file.stat().st_uid for file in store.parent.rglob("*")} == {12345}


def test_a_new_store_is_private(server, store):
    server.add_list("Shop")
    for file in [store, f"{store}-wal"]:
        assert stat.S_IMODE(os.stat(file).st_mode) == 0o600


def test_restoring_beside_busy_writers_loses_no_confirmed_write(store, backed_up):
    numbers, confirmed, over = count(), set(), Event()

    def write(server):
        while not over.is_set():
            name = f"List {next(numbers)}"
            assert server.request("POST", "/api/lists", {"name": name}).status == 201
            confirmed.add(name)

    restores = 50 if IS_LONG else 4
    with Server("--store", store) as server, ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, server) for _ in range(4)]
        try:
            for _ in range(restores):
                morelists("restore", backed_up.name, "--store", store)
        finally:
            over.set()
        for writer in writers:
            writer.result()

    kept = []
    for file in [store, *backups(store, "replaced")]:
        check_integrity(file)
        with closing(sqlite3.connect(file)) as database:
            kept += [name for (name,) in database.execute("SELECT ZNAME FROM ZLISTS")]
    print(f"{restores} restores; {len(confirmed)} confirmed writes, each in exactly one store")
    assert confirmed and sorted(name for name in kept if "List" in name) == sorted(confirmed)


def test_only_a_listed_backup_can_be_fetched(store, backed_up):
    with Server("--store", store) as server:
        assert (
            server.request("GET", f"/api/backups/{backed_up.name}").body == backed_up.read_bytes()
        )
        for name in ["none.sqlite", f"..%2F{store.name}", ".."]:
            assert server.request("GET", f"/api/backups/{name}").status == 404
