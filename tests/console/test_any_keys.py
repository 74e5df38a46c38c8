import random

import pytest

KEYS = [*"jkgGnampTAwsoixXry12", "question_mark", "slash", "enter", "escape", "escape", "tab", "left", "down"]
KEYS += ["ctrl+p", "ctrl+n", "ctrl+g", "ctrl+j", "ctrl+o", "ctrl+q", "end", "pagedown"]


@pytest.mark.full
@pytest.mark.parametrize("seed", [0, 5])
async def test_no_run_of_keys_resizes_and_events_breaks_the_console(hive, console, monkeypatch, seed):
    monkeypatch.setenv("SHELL", "/bin/cat")  # what is typed into a new ling must not run
    chance = random.Random(seed)
    for name in ("ada", "蜂🐝"):
        hive.spawn(name)
    async with console() as ui:
        for step in range(120):
            ui.hammer(*chance.choices(KEYS, k=chance.choice([1, 1, 4])))
            if step % 15 == 0:
                hive.call(
                    "hivemind", "ask", question=f"Step {step}?", options=["a"] * (step % 4), timeout_ms=0
                )
                hive.call("hivemind", "shout", event_type="progress", message=str(step))
            if step % 40 == 20:
                hive.call(
                    "hivemind",
                    "dismiss",
                    ask_id=hive.call("hivemind", "ask", question="?", timeout_ms=0)["ask_id"],
                )
                await ui.resize(chance.randint(4, 200), chance.randint(2, 60))
            await ui.rests()
        await ui.resize(80, 24)
        await ui.close_all()
        await ui.sees("⬢ hive")
