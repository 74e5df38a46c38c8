async def test_keys_that_come_in_one_burst_go_where_those_before_them_lead(hive, console):
    hive.spawn("ada")
    hive.call("kanban", "create", title="Schema")
    async with console() as ui:
        await ui.type([*"mfix it", "escape", *"/xy", "enter", *"2/exit", "enter", *"cNext", "tab", *"Soon"])
        await ui.press("enter", "1", "escape", "m")
        await ui.sees("Message · ada", "fix it")
        await ui.type(["escape", "2", "escape", *"/next", "enter", "e"])
        await ui.sees("Edit card", "Next", "Soon", within="#box")
    cards = hive.call("kanban", "list")["cards"]
    assert [(card["title"], card["description"]) for card in cards] == [("Schema", ""), ("Next", "Soon")]
