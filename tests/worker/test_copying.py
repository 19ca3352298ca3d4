import gzip
import json

import pytest
from sqlalchemy import select

from afterwit import InputError
from afterwit.server.accounts import Accounts
from afterwit.server.callers import Org
from afterwit.store import copying, schema
from afterwit.worker.duties import DUTIES
from afterwit.worker.schedule import Schedule
from afterwit.workflows.team import backups, moving, webhooks
from tests.memory.scenes import counters, practise


def furnish(here):
    shop = here.project()
    lesson = shop.add("Retry uploads on 503, 提交之前.")
    practise(shop, "retry uploads", lesson, 2)
    shop.create_prompt("desk", "Old")
    shop.edit_prompt("desk", "New")
    shop.start_experiment("desk", candidate=2)
    shop.feedback(shop.resolve("desk", user="ann").id, score=0.25)
    here.report(2)
    return lesson


def everything(database):
    with database.read() as connection:
        tables = schema.metadata.sorted_tables
        kept = {table.name: select(*(column for column in table.c if column.name != "erasures")) for table in tables}
        return {name: sorted(map(repr, connection.execute(query))) for name, query in kept.items()}


def test_a_store_goes_from_sqlite_to_either_database_and_back_unchanged(site, new_database, tmp_path):
    first, second, third = site("a"), site("b", database_url=new_database()), site("c")
    furnish(first)
    first.project("blog", "rival").add("Be brief.")
    webhooks.add(first.database, "https://example.invalid/hook")
    Accounts(first.database).issue_token(Org.of_operator("acme"), "shop", "reader")
    first.project().recall("retry uploads")
    for number, (source, target) in enumerate([(first, second), (second, third)]):
        backups.backup(source.tenants, path := tmp_path / f"{number}.gz")
        rows = backups.restore(target.tenants, path)
        assert everything(target.database) == everything(first.database)
        assert path.stat().st_mode & 0o777 == 0o600
    assert all(rows[name] for name in ("credentials", "webhooks", "vectors", "feedback", "assignments"))
    assert rows["episodes"] == 6
    second.project().add("Life goes on.")
    assert len(second.project().search("retry uploads")) == 1


def test_a_backup_shows_one_moment_and_holds_up_no_writer(site, new_database):
    here, copy = site(database_url=new_database()), site("copy")
    furnish(here)
    before, lines = everything(here.database), copying.dump_store(here.database)
    taken = [next(lines), next(lines)]
    here.project().add("Added meanwhile.")
    copying.load_store(copy.database, [*taken, *lines])
    assert everything(copy.database) == before


def test_an_index_from_after_the_backup_is_not_served_after_a_restore(site, new_database, tmp_path):
    here = site(database_url=new_database())
    here.project().add("Pin the lockfile.")
    backups.backup(here.tenants, tmp_path / "all.gz")
    here.project().add("Retry uploads on 503.")
    assert here.project().search("retry uploads")
    here.tenants.close()
    elsewhere = site("elsewhere", database_url=(url := new_database()))
    backups.restore(elsewhere.tenants, tmp_path / "all.gz")
    elsewhere.project().add("Be brief.")
    assert site(database_url=url).project().search("retry uploads") == []


def test_the_commands_refuse_what_would_lose_data(cli, tmp_path, monkeypatch):
    assert "is empty" in cli("backup", "all.gz").err
    cli("add", "Pin the lockfile.")
    assert [cli("backup", "all.gz").code for _ in range(2)] == [0, 2]
    assert "not empty" in cli("restore", "all.gz").err
    whole = (tmp_path / "work" / "all.gz").read_bytes()
    lines = gzip.decompress(whole).splitlines(keepends=True)
    newer = json.dumps({"afterwit": "backup", "format": 99}).encode()
    damaged = [whole[:-20], b"text", b"", *map(gzip.compress, (b"".join(lines[:-1]), b"[]", newer))]
    damaged.append(gzip.compress(b"".join(lines[:-2] + lines[-1:])))
    monkeypatch.setenv("AFTERWIT_HOME", str(tmp_path / "new"))
    for data in damaged:
        (tmp_path / "work" / "bad.gz").write_bytes(data)
        assert cli("restore", "bad.gz").code == 2
    assert cli("restore", "all.gz").code == 0
    assert [lesson["content"] for lesson in cli.json("patterns")["patterns"]] == ["Pin the lockfile."]


def test_a_project_moves_into_the_given_scope_without_its_models(site, new_database):
    source, target = site("a"), site("b", database_url=new_database())
    lesson = furnish(source)
    source.project().tune(top_k=3, background_model="openai:any", base_url="https://example.invalid", daily_cost=99)
    assert target.project("moved", "other").search("retry uploads") == []
    target.workspace()
    moving.load(target.workspace("moved", "other"), moving.dump(source.workspace()))
    moved, chosen = target.project("moved", "other"), target.workspace("moved", "other").settings()
    assert [hit.id for hit in moved.search("retry uploads")] == [lesson.id]
    assert counters(moved, lesson) == counters(source.project(), lesson)
    assert moved.experiments() == source.project().experiments()
    assert (chosen.top_k, chosen.background_model, chosen.base_url, chosen.daily_cost) == (3, None, None, 1)
    assert target.project().lessons() == []
    with pytest.raises(InputError, match="not empty"):
        moving.load(target.workspace("moved", "other"), moving.dump(source.workspace()))


def test_a_dump_with_foreign_tables_or_unfit_values_changes_nothing(site, new_database):
    source, target = site("a"), site("b", database_url=new_database())
    source.project().add("Pin the lockfile.")
    heading, *batches, total = map(json.loads, moving.dump(source.workspace()))
    text = next(batch for batch in batches if batch["table"] == "texts")["rows"][0]
    workspace = target.workspace()
    before = everything(target.database)
    faults = [{"id": "x" * 65}, {"body": 1}, {"body": None}, {"body": "\ud800"}, {"colour": "red"}]
    extras = [{"table": "texts", "rows": [text | fault]} for fault in faults]
    extras += [{"table": name, "rows": [{}]} for name in ("credentials", "webhooks", "quotas", "orgs")]
    for extra in extras:
        with pytest.raises(InputError, match="Nothing was changed"):
            moving.load(workspace, map(json.dumps, [heading, *batches, extra, {"total": total["total"] + 1}]))
    assert everything(target.database) == before


def test_an_odd_row_in_one_orgs_push_holds_up_no_other_orgs_work(site, postgres):
    source, target = site("a"), site("b", database_url=postgres(), background_model="any")
    furnish(source)
    lines = [json.loads(line) for line in moving.dump(source.workspace())]
    next(line for line in lines if line.get("table") == "experiments")["rows"][0]["plan"] = {"shadow": "perhaps"}
    moving.load(target.workspace("shop", "rival"), map(json.dumps, lines))
    target.report(1)
    assert ("acme", "reflect") in {(scope.org, duty.name) for scope, duty in Schedule(target.tenants, DUTIES).due()}
