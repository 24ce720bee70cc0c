"""Several servers on one PostgreSQL store, and the commands on such a store."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from uuid import uuid4

import pytest
from cluster import program
from harness import EXECUTABLE, FIXTURES, ROOT, Server, morelists
from test_devices import Device


def pith(*arguments, check=True, **options):
    command = [EXECUTABLE.with_name("pith"), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert not check or result.returncode == 0, result.stderr
    return result


def exported(store):
    archive = json.loads(morelists("export", "--store", store).stdout)
    return {key: value for key, value in archive.items() if isinstance(value, list)}


@pytest.fixture
def store(cluster):
    return cluster.new_store()


@pytest.fixture
def pair(store):
    """Two servers that demand a token, started at the same moment."""

    def start(_):
        return Server("--store", store, "--public-url", "http://lists.test", stderr=subprocess.PIPE)

    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        servers = [stack.enter_context(server) for server in pool.map(start, range(2))]
        (token,) = {each.process.stderr.readline().strip().split("token=")[1] for each in servers}
        yield *servers, token


def test_either_server_knows_every_device_and_invitation(pair):
    first, second, token = pair
    owner = Device(first, f"?token={token}")
    guest = Device(second, owner.invitation())
    owner.server, guest.server = second, first
    assert owner.is_signed_in() and guest.is_signed_in()

    with closing(first.connect()) as stream:
        stream.request("GET", "/api/events", headers=guest.headers)
        events = stream.getresponse()
        assert owner.ask(guest.path(), "DELETE").status == 204
        assert not guest.is_signed_in()
        assert events.read().startswith(b"data:")


def test_either_server_knows_each_sync_key_deletion_and_change(server, store):
    with Server("--store", store) as other, closing(other.connect()) as stream:
        stream.request("GET", "/api/events")
        events = stream.getresponse()
        before = int(events.readline()[5:])
        add = {"key": str(uuid4()), "method": "POST", "path": "/api/lists", "body": {"name": "A"}}
        answers = [
            each.request("POST", "/api/sync", {"since": None, "operations": [add]}).json
            for each in (server, other)
        ]
        assert [answer["results"][0]["status"] for answer in answers] == [201, 201]
        assert any(int(line[5:]) > before for line in events if line.strip())

        list_id = answers[0]["results"][0]["body"]["id"]
        server.request("DELETE", f"/api/lists/{list_id}")
        news = other.request("POST", "/api/sync", {"since": answers[0]["token"], "operations": []})
        assert news.json["deleted"] == [list_id] and not news.json["reset"]
        assert other.request("POST", f"/api/restore/{list_id}").status == 204
        assert server.names("/api/lists") == ["A"]


def test_a_store_of_the_first_release_moves_in_and_out(store, tmp_path):
    old = tmp_path / "old.sqlite"
    old.write_bytes((FIXTURES / "release-1-deletions.sqlite").read_bytes())
    pith("copy", old, store)
    assert "exists already" in pith("copy", old, store, check=False).stderr
    with Server("--store", store) as moved, Server("--store", old) as original:
        assert moved.get("/api/deletions") == original.get("/api/deletions")
    pith("copy", store, tmp_path / "back.sqlite")
    assert exported(store) == exported(old) == exported(tmp_path / "back.sqlite")
    histories = [
        pith("history", each, "--json").stdout for each in (store, tmp_path / "back.sqlite")
    ]
    assert histories[0] == histories[1]


def test_a_restore_sets_the_store_aside_and_the_server_follows(server, store, tmp_path):
    server.add_list("Before", "Milk")
    morelists("backup", tmp_path / "copy.sqlite", "--store", store)
    server.add_list("After")
    token = server.request("POST", "/api/sync", {"since": None, "operations": []}).json["token"]
    morelists("restore", "copy.sqlite", "--store", store, cwd=tmp_path)
    assert server.names("/api/lists") == ["Before"]
    assert server.request("POST", "/api/sync", {"since": token, "operations": []}).json["reset"]
    (replaced,) = tmp_path.glob("replaced-*.sqlite")
    assert sorted(entry["name"] for entry in exported(replaced)["lists"]) == ["After", "Before"]


def test_pg_dump_makes_a_whole_backup(server, store, cluster):
    server.add_list("Shop", "Milk")
    (schema,) = cluster.sql("SELECT current_schema()", store)
    dump = cluster.run("pg_dump", "-d", cluster.url, "-n", schema)
    cluster.sql("CREATE DATABASE restored")
    restored = store.replace("/postgres?", "/restored?")
    command = [program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", "-d", restored]
    subprocess.run(command, input=dump, text=True, check=True, capture_output=True)
    with Server("--store", restored) as other:
        assert exported(restored) == exported(store)
        other.add_list("More", "Jam")
    pith("check", restored)


def test_restoring_from_another_database_lets_no_device_back_in(pair, store, cluster, tmp_path):
    first, _, token = pair
    owner = Device(first, f"?token={token}")
    lost = Device(first, owner.invitation())
    earlier = cluster.new_store()
    pith("copy", store, earlier)
    assert owner.ask(lost.path(), "DELETE").status == 204
    morelists("restore", earlier, "--store", store, cwd=tmp_path)
    assert owner.is_signed_in() and not lost.is_signed_in()


@pytest.mark.parametrize("name", ["postgres.sqlite", "postgres:2030.sqlite", "./host=a.sqlite"])
def test_a_file_may_have_a_name_like_an_address(name, tmp_path):
    morelists("import", "-", "--store", name, input="Milk", cwd=tmp_path)
    assert [item["name"] for item in exported(tmp_path / name)["items"]] == ["Milk"]


def test_each_pith_command(store, cluster, tmp_path):
    versions = ROOT / "Sources/App/MoreListsCore/MoreLists.xcdatamodeld"
    assert "has no store" in pith("inspect", store, check=False).stderr
    pith("create", versions / "MoreLists.xcdatamodel", store)
    assert "exists already" in pith("create", versions, store, check=False).stderr
    assert "is added" in pith("migrate", store, "--to", versions, "--dry-run").stdout
    assert "Receipt" not in pith("model", store).stdout
    pith("migrate", store, "--to", versions, cwd=tmp_path)
    assert "Receipt" not in pith("model", next(tmp_path.glob("postgresql.backup-*"))).stdout

    morelists("import", "-", "--into", "Shop", "--store", store, input="Milk\nJam")
    counts = json.loads(pith("inspect", store, "--json").stdout)["entities"]
    assert {"name": "Item", "count": 2} in counts
    rows = pith("query", store, "Item", "--where", "name ==[c] 'milk'", "--format", "json").stdout
    assert [row["name"] for row in json.loads(rows)] == ["Milk"]
    pith("duplicates", store, "Item", "--by", "toLists", "--merge", cwd=tmp_path)
    assert (
        json.loads(pith("history", store, "--json").stdout)["transactions"][-1]["author"] == "pith"
    )
    assert pith("check", store).stdout == "No problems found.\n"
    cluster.sql("DELETE FROM lists", store)
    assert "dangling key" in pith("check", store, check=False).stdout


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:hunter2@/db?host=/nowhere",
        "postgresql:///db?host=/nowhere&password=hunter2",
        "postgresql://ann:x@hunter2@/db?host=/nowhere",
        "postgresql://ann:my hunter2@/db?host=/nowhere",
        "postgresql://ann:a/b hunter2@/db?host=/nowhere",
        "postgresql://[ann]:hunter2@/db?host=/nowhere",
        "postgresql:/ann:hunter2@/db?host=/nowhere",
        "POSTGRESQL://ann:hunter2@/db?host=/nowhere",
        " postgresql://ann:hunter2@/db?host=/nowhere",
        "jdbc:postgresql:///db?host=/nowhere&password=hunter2",
        "postgresql+psycopg2://ann@srv:hunter2@/db?host=/nowhere",
        "postgresql//ann:hunter2@/db?host=/nowhere",
        "DATABASE_URL='postgresql://ann:hunter2@/db?host=/nowhere'",
        "host=/nowhere user=ann Password = hunter2",
    ],
)
def test_no_command_shows_a_password(url, tmp_path):
    options = {"check": False, "cwd": tmp_path}
    results = [
        morelists("--store", url, "--port", 0, **options),
        morelists("export", "--store", url, **options),
        morelists("import", "-", "--store", url, input="Milk", **options),
        morelists("export", url, **options),
        morelists("restore", url, "--store", "lists.sqlite", **options),
        pith("inspect", url, **options),
        pith("model", url, **options),
    ]
    for result in results:
        assert result.returncode and result.stderr
        assert "hunter2" not in result.stdout + result.stderr
    assert not list(tmp_path.rglob("*hunter2*"))
