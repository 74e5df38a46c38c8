"""`eval`, `doc` and `info` on a real nREPL. `lint` meets only a stand-in, which prints clj-kondo's JSON form."""

import json
import shutil
import socket
import threading

import pytest

from hive_tui.link.errors import HiveError
from tests.code.projects import write
from tests.rig.waiting import until


@pytest.fixture
def clojure(nrepl, hive):
    shutil.copy(nrepl, hive.repo)
    return lambda code, **params: hive.call("code", "eval", code=code, **params)


@pytest.mark.full
def test_values_output_and_definitions_that_last(clojure, hive):
    answer = clojure(
        '(def drink "thé 茶") (println drink) (binding [*out* *err*] (println "hot")) (read-line)'
    )
    assert answer["values"] == ["#'user/drink", "nil", "nil", "nil"]
    assert (answer["out"], answer["err"]) == ("thé 茶\n", "hot\n")
    hive.spawn("ada", worktree=True, tools=["code"])
    theirs = hive.as_ling("ada").call("code", "eval", {"code": "(count drink)"})
    assert (theirs["values"], theirs["repl"]) == (["5"], str(hive.repo))


@pytest.mark.full
def test_failures_say_what_happened(clojure):
    with pytest.raises(HiveError, match=r"(?s)Divide by zero.*It printed: before"):
        clojure('(println "before") (/ 1 0)')
    with pytest.raises(HiveError, match="EOF while reading"):
        clojure("(+ 1")
    with pytest.raises(HiveError, match=r"`no\.such` is not loaded"):
        clojure("1", ns="no.such")


@pytest.mark.full
def test_endless_code_is_stopped_and_endless_values_are_shortened(clojure):
    clojure("(def stopped (atom false))")
    with pytest.raises(HiveError, match=r"interrupted.*It printed: asleep"):
        clojure(
            '(try (println "asleep") (Thread/sleep 600000) (finally (reset! stopped true)))', timeout_ms=3000
        )
    until(lambda: clojure("@stopped")["values"] == ["true"])
    with pytest.raises(HiveError, match="interrupted"):
        clojure('(dotimes [_ 100000000] (println "again"))', timeout_ms=500)
    endless = clojure("(range)")
    assert endless["shortened"]
    assert endless["values"][0].startswith("(0 1 2 ")


@pytest.mark.full
def test_symbols_are_looked_up_and_never_evaluated(clojure, hive, nrepl):
    write(nrepl.parent, {"src/till/tax.clj": '(ns till.tax)\n(defn vat "Adds a fifth." [net] (* net 6/5))'})
    clojure("(require '[till.tax :as tax]) (def touched (atom false))")
    assert hive.call("code", "doc", symbol="tax/vat") == {
        "ns": "till.tax",
        "name": "vat",
        "arglists": "([net])",
        "doc": "Adds a fifth.",
    }
    info = hive.call("code", "info", symbol="vat", ns="till.tax")
    assert (info["file"].endswith("till/tax.clj"), info["line"]) == (True, 2)
    assert "Evaluates test" in hive.call("code", "doc", symbol="if")["doc"]
    for symbol in ("absent", "no.such/name", "map) (reset! touched true", "#=(reset! touched true)"):
        with pytest.raises(HiveError, match="is not known in `user`"):
            hive.call("code", "doc", symbol=symbol)
    assert clojure("@touched")["values"] == ["false"]


def test_a_missing_stale_or_wrong_port_is_named(hive):
    def refusal():
        with pytest.raises(HiveError) as refused:
            hive.call("code", "eval", code="(launch)")
        return str(refused.value)

    def answer_as_http():
        with other.accept()[0] as peer:
            heard.append(peer.recv(1000))
            peer.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    file, heard = hive.repo / ".nrepl-port", []
    assert "There is no .nrepl-port" in refusal()
    for text in ("", "soon", "70000"):
        file.write_text(text)
        assert "does not hold a port number" in refusal()
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        file.write_bytes(b"\xef\xbb\xbf%d\r\n" % other.getsockname()[1])
        assert "Nothing listens on port" in refusal()
        other.listen()
        threading.Thread(target=answer_as_http, daemon=True).start()
        assert "does not answer as an nREPL" in refusal()
    assert b"launch" not in heard[0]


def test_lint_passes_the_path_as_it_is_and_keeps_the_levels_asked_for(hive):
    name = "--fix $(it).clj"
    write(hive.repo, {name: "(ns a)"})
    findings = [
        {"filename": str(hive.repo / name), "row": row, "col": 1, "level": level, "type": "t", "message": "m"}
        for row, level in enumerate(("info", "warning", "error"), 1)
    ]
    (hive.root / "report").write_text(json.dumps({"findings": findings, "summary": {}}))
    hive.script("clj-kondo", f'printf "%s\\n" "$@" > {hive.root}/argv; cat {hive.root}/report; exit 3')

    def lint(**params):
        return [
            (each["path"], each["line"])
            for each in hive.call("code", "lint", path=name, **params)["findings"]
        ]

    assert (lint(level="ERROR"), lint()) == ([(name, 3)], [(name, 3), (name, 2)])
    assert len(lint(level="info")) == 3
    assert (hive.root / "argv").read_text().split("\n")[:2] == ["--lint", str(hive.repo / name)]
    hive.script("clj-kondo", "echo 'bad config' >&2; exit 1")
    with pytest.raises(HiveError, match=r"gave no report \(bad config\)"):
        lint()


def test_lint_names_what_is_missing(hive):
    for path, cause in (
        (".", "`clj-kondo` is not on PATH; install"),
        ("src", "nothing at `src`"),
        ("..", "outside"),
    ):
        with pytest.raises(HiveError, match=cause):
            hive.call("code", "lint", path=path)
