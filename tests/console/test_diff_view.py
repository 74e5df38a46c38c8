from pathlib import Path

import pytest

from tests.rig.puppets import Puppets

CART = "def total(items):\n    return sum(items)\n"


def commit(hive, name, text):
    (hive.repo / name).write_text(text)
    hive.git("add", ".")
    hive.git("commit", "-qm", f"Write {name}")


def at_work(hive):
    commit(hive, "cart.py", CART)
    puppets = Puppets(hive)
    puppets.spawn("ada", worktree=True)
    tree = Path(hive.wait_state("ada", "idle")["worktree"])
    (tree / "cart.py").write_text(CART.replace("sum(items)", "round(sum(items))"))
    return puppets, tree


@pytest.mark.full
async def test_comments_go_back_and_only_the_work_that_was_seen_is_merged(hive, console):
    puppets, tree = at_work(hive)
    (tree / "notes [b].txt").write_text("[/] \x1b[2J" + "long " * 30 + "THE-END\n")
    async with console() as ui:
        await ui.sees("ada")
        await ui.press("d")
        await ui.sees(
            "2 +     return round(sum(items))", "notes [b].txt", "[/] \\x1b[2J", "THE-END", within="Patch"
        )
        keyword = ui.app.ink.magenta.color
        await ui.until(
            lambda: any(s.text == "def" and s.style.color == keyword for line in ui.strips() for s in line)
        )
        await ui.press("j", "j", "j", "j", "c")
        await ui.type("Round half up [/]")
        await ui.press("enter")
        await ui.sees("┃ Round half up [/]")
        await ui.press("escape", "d")
        await ui.sees("1 comment to send")
        await ui.press("s", "enter")
        await ui.sees("Sent to ada")
        assert "cart.py:2\n> return round(sum(items))\nRound half up [/]" in puppets.prompts("ada", 1)[0]

        await ui.until(lambda: len(ui.app.screen_stack) == 1)
        await ui.press("d")
        await ui.sees("round(sum")
        await ui.press("m", "right")
        (tree / "late.txt").write_text("unseen\n")
        await ui.press("enter")
        await ui.sees("has changed since that diff")
        await ui.press("escape")
        await ui.sees("late.txt", within="FileList")
        await ui.press("m", "enter")
        await ui.sees("Merged ada into main.")
    assert "round(" in (hive.repo / "cart.py").read_text()
    assert hive.git("rev-list", "--count", "main") == "3", "a squash is one commit"


@pytest.mark.full
async def test_a_conflict_is_handed_back_and_removing_asks_before_work_is_lost(hive, console):
    puppets, tree = at_work(hive)
    commit(hive, "cart.py", CART.replace("sum(items)", "0"))
    before = hive.git("rev-parse", "main")
    async with console() as ui:
        await ui.sees("ada")
        await ui.press("d")
        await ui.sees("Conflicts with main in cart.py", "b hand back")
        await ui.press("b", "enter")
        await ui.until(lambda: len(ui.app.screen_stack) == 1)
        assert "conflicts with the branch main in: cart.py" in puppets.prompts("ada", 1)[0]
        await ui.press("d", "X", "y")
        await ui.sees("by force?")
        assert tree.exists()
        await ui.press("y")
        await ui.sees("No lings yet")
    assert hive.git("rev-parse", "main") == before
    assert hive.git("for-each-ref", "refs/hive/removed")


@pytest.mark.full
async def test_ten_thousand_lines_can_be_read_to_their_end(hive, console):
    _, tree = at_work(hive)
    (tree / "big.py").write_text("".join(f"value_{n} = {n}\n" for n in range(1, 10_001)))
    async with console() as ui:
        await ui.sees("ada")
        await ui.press("d")
        await ui.sees("value_1 = 1")
        await ui.press("right")
        await ui.sees("round(sum", within="Patch")
        await ui.press("k", "k")
        await ui.sees("10000 + value_10000 = 10000")
        await ui.until(lambda: "big.py" in ui.text_of("Patch").splitlines()[0])
