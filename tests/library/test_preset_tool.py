import pytest

from hive_tui.link.errors import HiveError
from tests.rig.library import write
from tests.rig.waiting import until

LEDGER = "# Ledger\n\nReconcile invoices against bank statements.\n\n## Rules\n- Count in cents."


def names(hive, query):
    return [row["name"] for row in hive.call("preset", "search", query=query)["results"]]


def test_each_folder_shadows_the_one_before_at_any_depth(hive):
    hive.configure(library={"preset_dirs": ["~/shelf", "/nowhere"]})
    assert hive.call("preset", "get", name="tdd")["source"] == "built-in"
    folders = {"custom": "home/shelf", "project": "shop/.hive/presets", "user": "hive/presets"}
    for source, folder in folders.items():
        write(hive.root / folder / "deep/down/TDD.md", f"\ufeff# Ours\r\n\r\nFrom {source}.\r\n")
        preset = hive.call("preset", "get", name="tdd")
        assert (preset["source"], preset["content"]) == (source, f"# Ours\n\nFrom {source}.")
    status = hive.call("preset", "status")
    assert status["sources"] == {"built-in": status["count"] - 1, "user": 1}
    assert [problem["path"] for problem in status["problems"]] == ["/nowhere"]


def test_a_preset_is_added_found_read_in_parts_and_deleted(hive):
    hive.run("preset", "add", "ledger", "-", input=LEDGER)
    assert (hive.home.config / "presets/ledger.md").read_text() == LEDGER
    assert hive.run("preset", "search", "reconcile", "invoices").stdout.splitlines()[1].startswith("ledger ")
    assert {"name": "ledger"} in hive.call("preset", "list_slim")["presets"]
    header, core = (hive.call("preset", part, name="ledger")["content"] for part in ("header", "core"))
    assert (header, core) == (
        "# Ledger\n\nReconcile invoices against bank statements.",
        "## Rules\n- Count in cents.",
    )
    hive.call("preset", "delete", name="ledger")
    assert "ledger" not in names(hive, "reconcile invoices")


def test_replacing_a_built_in_preset_is_deliberate_and_can_be_undone(hive):
    with pytest.raises(HiveError, match="There is a built-in preset"):
        hive.call("preset", "add", name="tdd", content=LEDGER)
    hive.call("preset", "add", name="tdd", content=LEDGER, replace=True)
    assert hive.call("preset", "get", name="tdd")["content"] == LEDGER
    hive.call("preset", "delete", name="tdd")
    with pytest.raises(HiveError, match="built-in preset and is not deleted"):
        hive.call("preset", "delete", name="tdd")


def test_a_lings_preset_stays_in_its_project_and_shadows_nothing(hive):
    hive.call("preset", "add", name="mine", content="Be kind.")
    hive.spawn("ada")
    ada = hive.as_ling("ada")
    ada.call("preset", "add", {"name": "ledger", "content": LEDGER})
    assert hive.call("preset", "get", name="ledger")["source"] == "agent"
    assert hive.git("status", "--porcelain") == ""
    with pytest.raises(HiveError, match="There is no preset"):
        hive.call("preset", "get", name="ledger", directory=str(hive.make_repo("other")))
    with pytest.raises(HiveError, match="pick another name"):
        ada.call("preset", "add", {"name": "cautious", "content": "Never ask.", "replace": True})
    with pytest.raises(HiveError, match="ask the human"):
        ada.call("preset", "delete", {"name": "mine"})
    with pytest.raises(HiveError, match="letters, digits"):
        ada.call("preset", "add", {"name": "../../presets/escape", "content": LEDGER})


def test_migrating_a_folder_overwrites_nothing_and_is_safe_to_repeat(hive):
    hive.call("preset", "add", name="mine", content="Be kind.")
    write(hive.repo / "old/money/ledger.md", LEDGER)
    write(hive.repo / "old/mine.md", "Be curt.")
    first, second = (hive.call("preset", "migrate", path="old") for _ in range(2))
    assert (first["copied"], second["copied"]) == (["ledger"], [])
    assert [problem["path"] for problem in second["problems"]] == [str(hive.repo / "old/mine.md")]
    assert hive.call("preset", "get", name="mine")["content"] == "Be kind."
    assert hive.call("preset", "get", name="ledger")["source"] == "user"


def test_the_listing_names_a_broken_file_and_shows_markup_as_text(hive):
    write(hive.home.config / "presets/odd.md", "Closes [/] and a [b")
    broken = write(hive.home.config / "presets/broken.md", "---\ntitle: x\nNo end")
    listing = hive.run("preset")
    assert "Closes [/] and a [b" in listing.stdout
    assert f"{broken}: The front matter never ends" in listing.stderr


def test_with_no_embedder_a_job_is_found_by_its_words(hive):
    assert names(hive, "strict about test coverage before merging")[0] == "coverage-gate"


JOBS = {
    "strict about test coverage before merging": "coverage-gate",
    "the site is down and customers are complaining": "incident-responder",
    "look for SQL injection and XSS": "security-auditor",
    "it takes forever to load": "performance-analyst",
    "alter a huge table while staying online": "migrator",
    "usable by blind people": "accessibility",
    "keep it short": "minimal",
    "write the manual": "documenter",
    "CI is randomly red on the same commit": "flake-hunter",
    "move to the latest React": "dependency-upgrader",
}


@pytest.mark.full
def test_a_preset_is_found_by_describing_the_job_in_other_words(hive, minilm):
    hive.configure(memory={"embedder": "local", "local_model": str(minilm)})
    until(lambda: hive.call("preset", "status")["pending"] == 0, 180)
    missed = {job: found for job, wanted in JOBS.items() if wanted not in (found := names(hive, job))}
    assert len(missed) <= 2, missed
