"""How soon a run fills a freed slot: from a `completed` shout to the start of the next card's agent."""

import contextlib

from benchmarks.rig import median_of, throwaway_user
from benchmarks.stand_in import PROGRAM, StandIn
from tests.rig.user import User

ROUNDS = 10


def measure(user: User, cards: int) -> float:
    agent = StandIn(user)
    (user.repo / "plan.md").write_text("".join(f"- [ ] Job {number}\n" for number in range(cards)))
    user.call("kanban", "import", path="plan.md")
    agent.delay("started", lambda: user.call("kanban", "run", argv=[PROGRAM], max_slots=1))

    def refill(_: int) -> float:
        (card,) = user.call("kanban", "list", status="inprogress")["cards"]
        done = {"event_type": "completed", "message": "Done"}
        with contextlib.closing(user.as_ling(card["assignee"])) as ling:
            return agent.delay("started", lambda: ling.call("hivemind", "shout", done))

    return median_of(ROUNDS, refill)


if __name__ == "__main__":
    for count in (20, 2000):
        with throwaway_user() as throwaway:
            print(f"{count:,} cards: {measure(throwaway, count):.0f} ms, with its worktree (at most 1,000)")
