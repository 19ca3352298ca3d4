from afterwit import ScriptedModel
from afterwit.ace import AceFramework, Bullet


def test_an_erased_lesson_leaves_the_json_file_and_our_copy_of_it_for_good(tmp_path):
    ace = AceFramework(model=ScriptedModel(lambda _: "ok"), playbook_dir=tmp_path / "books")
    ace.playbook.add_bullet(Bullet("ctx-private", "The vault is behind the zebra.", "general"))
    ace.playbook.add_bullet(Bullet("ctx-public", "Knock first.", "general"))
    ace.save_playbook()

    ace.project.erase(lesson="ctx-private")
    ace.generate("Where is it?")

    assert [bullet.id for bullet in ace.playbook] == ["ctx-public"]
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"zebra" in path.read_bytes()]
